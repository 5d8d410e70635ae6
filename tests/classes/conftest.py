import os
import secrets

import pytest
import sqlalchemy as sa

from ui.classes import database, limits
from ui.classes.engine import engine_for
from ui.classes.store import Store


@pytest.fixture(params=["sqlite", "postgresql"])
def address(request, tmp_path):
    """An empty database. On PostgreSQL, that is a schema of the test's own."""
    if request.param == "sqlite":
        yield f"sqlite:///{tmp_path}/classes.sqlite"
        return
    if not (named := os.environ.get("MLSCOPE_TEST_POSTGRES")):
        assert not os.environ.get("CI"), "CI must have PostgreSQL"
        pytest.skip("no PostgreSQL: set MLSCOPE_TEST_POSTGRES to its URL, as .ci/run does")
    engine, schema = engine_for(named), f"test_{secrets.token_hex(4)}"
    with engine.begin() as connection:
        connection.execute(sa.schema.CreateSchema(schema))
    own = {"options": f"-csearch_path={schema}", "application_name": schema}
    yield sa.make_url(named).update_query_dict(own).render_as_string(hide_password=False)
    with engine.begin() as connection:
        connection.execute(sa.schema.DropSchema(schema, cascade=True))
    engine.dispose()


@pytest.fixture
def store(address):
    yield (opened := Store(address))
    opened.close()


@pytest.fixture
def app_store(tmp_path, monkeypatch):
    """The store that pages and servers use."""
    monkeypatch.setenv("MLSCOPE_DATABASE_URL", f"sqlite:///{tmp_path}/classes.sqlite")
    for limit in limits.GUESSES, limits.JOINS, limits.STARTS:
        limit.counts.clear()
    yield (opened := database.store())
    opened.close()
