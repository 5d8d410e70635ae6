"""Frees what departed visitors leave behind, so that the server does not grow all day."""

import asyncio
import gc
import time
from functools import partial

from ui.data.upload_store import MOST_HELD, bytes_held_by
from ui.runtime import memory, workers
from ui.runtime import streamlit_internals as internals
from ui.runtime.heap import return_unused

SESSION_BYTES = 400_000  # about what a session holds without a file
SPARE_BYTES = 75_000_000  # kept free, for what an upload needs between two rounds
AWAY_SECONDS = 30  # after this, a disconnected session keeps only its settings and its files
ROUND_SECONDS = 3
LAST_RUN = ("_panel", "_followers")  # the session's items that hold the last run's results

_away_since: dict[str, float] = {}  # infinite once the session's last run is forgotten


async def keep_house() -> None:
    """Runs in the event loop, for as long as the server does."""
    in_loop = partial(asyncio.run_coroutine_threadsafe, loop=asyncio.get_running_loop())
    internals.limit_disconnected_sessions(MOST_HELD, size_of)

    def close_some(missing: int) -> bool:
        if closed := in_loop(close_disconnected()).result():
            gc.collect()
        return closed

    # Dropping a result from the cache frees nothing while a session still holds it.
    memory.releasers[:0] = lambda missing: in_loop(forget_runs(0)).result(), workers.retire_grown
    memory.releasers.append(close_some)
    while True:
        await asyncio.sleep(ROUND_SECONDS)
        await forget_runs(AWAY_SECONDS)
        await asyncio.to_thread(return_unused)
        await asyncio.to_thread(memory.make_room, workers.bytes_used() + SPARE_BYTES)


def size_of(session: str) -> int:
    return SESSION_BYTES + bytes_held_by(session)


async def forget_runs(seconds: float) -> bool:
    """Let go of the results of sessions that have been away this long. Returns whether there were any."""
    global _away_since
    now = time.monotonic()
    _away_since = {each: _away_since.get(each, now) for each in internals.disconnected_sessions()}
    due = [session for session, since in _away_since.items() if now - since >= seconds]
    for session in due:
        internals.forget_last_run(session, LAST_RUN)  # a reconnect runs the page again
        _away_since[session] = float("inf")
    return bool(due)


async def close_disconnected() -> bool:
    """Close the disconnected sessions without a file, or else the oldest. Returns whether there were any."""
    away = internals.disconnected_sessions()
    closing = [each for each in away if not bytes_held_by(each)] or away[:1]
    for session in closing:
        internals.close_session(session)
    return bool(closing)
