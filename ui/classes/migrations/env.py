"""Alembic runs this with the connection that the store has opened."""

from alembic import context

context.configure(context.config.attributes["connection"], version_table="mlscope_version")
with context.begin_transaction():
    context.run_migrations()
