"""Classes, their students, answers and shared files."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "mlscope_classes",
        sa.Column("code", sa.String(6), primary_key=True),
        sa.Column("key_hash", sa.String(64), nullable=False),
        sa.Column("plan", sa.Text, nullable=False),
        sa.Column("expires", sa.Double, nullable=False),
        sa.Column("place", sa.Integer, nullable=False),
        sa.Column("following", sa.Boolean, nullable=False),
        sa.Column("locked", sa.Boolean, nullable=False),
        sa.Column("revealed", sa.Text, nullable=False),
        sa.Column("due", sa.Text, nullable=False),
    )
    op.create_table(
        "mlscope_students",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("code", sa.String(6), nullable=False),
        sa.Column("key_hash", sa.String(64), nullable=False, unique=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("seed", sa.String(32), nullable=False),
        sa.Column("place", sa.Integer, nullable=False),
        sa.ForeignKeyConstraint(["code"], ["mlscope_classes.code"], ondelete="CASCADE"),
        sa.UniqueConstraint("code", "name"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "mlscope_answers",
        sa.Column("student", sa.Integer, primary_key=True),
        sa.Column("activity", sa.Integer, primary_key=True),
        sa.Column("work", sa.Text, nullable=False),
        sa.ForeignKeyConstraint(["student"], ["mlscope_students.id"], ondelete="CASCADE"),
    )
    op.create_table(
        "mlscope_files",
        sa.Column("code", sa.String(6), primary_key=True),
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("content", sa.LargeBinary, nullable=False),
        sa.ForeignKeyConstraint(["code"], ["mlscope_classes.code"], ondelete="CASCADE"),
    )
