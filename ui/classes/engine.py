"""Connections to SQLite or PostgreSQL, and the news of changes that servers pass to each other."""

import logging
import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.util import CommandError

from algorithms.text import N_, UserError
from ui.classes.model import AwayError

CHANNEL = "mlscope_classes"
MIGRATION_LOCK = 0x6D6C73
PRAGMAS = ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON")
# Without these, a database that stops answering would hold a thread for many minutes.
TIMEOUTS = {"connect_timeout": 5, "tcp_user_timeout": 10_000, "keepalives_idle": 10}
AWAY = N_("The server cannot reach the database of classes just now. The labs still work.")
# Takes a class's code and a student's id. With 0, anything in the class may have changed, and with
# no code, anything in any class.
Watcher = Callable[[str, int], None]


def engine_for(address: str) -> sa.Engine:
    with suppress(sa.exc.ArgumentError, ValueError):
        url = sa.make_url(address)
        if url.get_backend_name() in ("postgres", "postgresql"):
            url = url.set(drivername="postgresql+psycopg")
            timeouts = {name: each for name, each in TIMEOUTS.items() if name not in url.query}
            return sa.create_engine(
                url, connect_args=timeouts, pool_pre_ping=True, hide_parameters=True
            )
        if url.drivername == "sqlite" and url.database:
            engine = sa.create_engine(url, hide_parameters=True)
            sa.event.listen(engine, "connect", set_pragmas)
            return engine
    raise UserError(N_("MLSCOPE_DATABASE_URL must begin with postgresql:// or sqlite:///."))


def set_pragmas(connection: Any, record: object) -> None:
    for pragma in PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")


class Database:
    def __init__(self, address: str) -> None:
        self.engine = engine_for(address)
        self.is_shared = self.engine.name == "postgresql"
        # SQLite takes one writer at a time, and the others would poll. A lock wakes them sooner.
        self.write_lock = nullcontext() if self.is_shared else threading.Lock()
        self.name = secrets.token_hex(4)  # to tell its own notifications from other servers'
        self.watchers: list[Watcher] = []
        self.closed = threading.Event()
        self.migrate()
        if self.is_shared:
            threading.Thread(target=self.listen, daemon=True).start()

    def migrate(self) -> None:
        config = Config()
        folder = str(Path(__file__).with_name("migrations"))
        config.set_main_option("script_location", folder.replace("%", "%%"))
        with self.writing() as connection:
            if self.is_shared:  # two servers may start together
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(MIGRATION_LOCK)))
            config.attributes["connection"] = connection
            try:
                command.upgrade(config, "head")
            except CommandError:
                raise UserError(
                    N_("The database of classes belongs to a newer MLScope. Upgrade this one.")
                ) from None

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        try:
            with self.engine.connect() as connection:
                yield connection
        except (sa.exc.DBAPIError, sa.exc.TimeoutError) as error:
            logging.getLogger(__name__).warning("The database of classes failed: %s", error)
            raise AwayError(AWAY) from error

    @contextmanager
    def writing(self, code: str = "", student: int = 0) -> Iterator[sa.Connection]:
        """A transaction. With a `code`, every server's watchers hear of it once it is on disk."""
        with self.write_lock, self.reading() as connection, connection.begin():
            if not self.is_shared:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
            if code:
                self.announce(connection, code, student)
        if code:
            self.tell(code, student)

    def announce(self, connection: sa.Connection, code: str, student: int) -> None:
        if self.is_shared:
            news = f"{self.name} {code} {student}"
            connection.execute(sa.select(sa.func.pg_notify(CHANNEL, news)))

    def tell(self, code: str, student: int) -> None:
        for watcher in list(self.watchers):
            watcher(code, student)

    def listen(self) -> None:
        """Pass on the other servers' news, until the database is closed."""
        import psycopg

        options = TIMEOUTS | dict(self.engine.dialect.create_connect_args(self.engine.url)[1])
        while not self.closed.is_set():
            with (
                suppress(psycopg.Error),
                psycopg.connect(autocommit=True, **options) as connection,  # type: ignore[arg-type]
            ):
                connection.execute(f"LISTEN {CHANNEL}")
                self.tell("", 0)  # whatever happened while nobody was listening
                while not self.closed.is_set():
                    for news in connection.notifies(timeout=1):
                        match news.payload.split():
                            case [name, code, student] if name != self.name:
                                self.tell(code, int(student))
            self.closed.wait(1)

    def erase_log(self) -> None:
        """SQLite's log would keep deleted rows until it is written over."""
        if not self.is_shared:
            with self.write_lock, self.reading() as connection:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self.closed.set()
        self.engine.dispose()
