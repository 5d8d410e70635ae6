"""Where classes are kept. SQLAlchemy is imported, and the file made, only when a class needs them."""

import asyncio
import os
import threading
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from cachetools import TTLCache, cached
from platformdirs import user_data_path

from algorithms.text import N_, UserError

if TYPE_CHECKING:
    from ui.classes.store import Store
    from ui.data.upload_store import Upload

NO_CLASS = N_("There is no class with this code. Check it, and try again.")
FIRST_SWEEP, SWEEP_SECONDS = 60, 3600
_stores: dict[str, "Store"] = {}
_opening = threading.Lock()


def named_database() -> str:
    return os.environ.get("MLSCOPE_DATABASE_URL", "").strip()


def default_file() -> Path:
    return user_data_path("mlscope", appauthor=False) / "classes.sqlite"


def exists() -> bool:
    return bool(named_database()) or os.access(default_file(), os.F_OK)


def store(create: bool = False) -> "Store":
    from ui.classes.model import UnknownError

    address = named_database() or f"sqlite:///{default_file()}"
    if address in _stores:
        return _stores[address]
    if not exists():
        if not create:
            raise UnknownError(NO_CLASS)
        make_folder(default_file().parent)
    with _opening:
        from ui.classes.store import Store

        if address not in _stores:
            _stores[address] = Store(address)
    return _stores[address]


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
    except OSError as error:
        message = N_(
            "The folder for classes cannot be made: {error}. Set MLSCOPE_DATABASE_URL.",
            error=error.strerror,
        )
        raise UserError(message) from None


@cached(TTLCache(4, ttl=600), condition=threading.Condition())
def shared_file(code: str, key: str) -> "Upload":
    """A table that the teacher handed out, held once for everybody in the class."""
    return store().file(code, key)


async def keep_deleting_expired() -> None:
    """Runs for as long as the server does, so that old classes go even if nobody starts another."""
    await asyncio.sleep(FIRST_SWEEP)
    while True:
        if exists():
            with suppress(UserError):
                await asyncio.to_thread(lambda: store().delete_expired())
        await asyncio.sleep(SWEEP_SECONDS)
