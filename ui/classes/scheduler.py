"""Pictures and exercise sheets, each made once for everybody who needs it, the most urgent first."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Hashable
from contextvars import Context, copy_context
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from cachetools import TLRUCache

from algorithms.work import T
from ui.classes.room import writes
from ui.runtime.cache import KEPT_SECONDS
from ui.runtime.memory import LIMIT_BYTES
from ui.runtime.progress import on_click

BUDGET_BYTES = min(LIMIT_BYTES // 20, 200 * 10**6)
FAILURE_SECONDS = 20


class Urgency(IntEnum):
    """An order starts when fewer than this many are being made."""

    SOON = 1
    FOR_ONE = 2
    FOR_ALL = 4


@dataclass(eq=False)
class Order:
    make: Callable[[], Awaitable[Any]]  # its result has `size` and `failed`
    fallback: Any  # the result if `make` raises an error
    urgency: Urgency
    # Holds the language of whoever ordered it, since another's order may start it.
    context: Context = field(default_factory=copy_context)
    result: asyncio.Future[Any] = field(default_factory=asyncio.Future)


_made: TLRUCache[Hashable, Any] = TLRUCache(
    BUDGET_BYTES,
    lambda key, made, now: now + (FAILURE_SECONDS if made.failed else KEPT_SECONDS),
    getsizeof=lambda made: min(made.size, BUDGET_BYTES // 8),
)
_orders: dict[Hashable, Order] = {}
_running: dict[Hashable, asyncio.Task[None]] = {}


def order(
    key: Hashable, make: Callable[[], Awaitable[Any]], fallback: Any, urgency: Urgency
) -> asyncio.Future[Any]:
    """The result, which is done at once if it is cached. Others share it, so never cancel it."""
    if (made := _made.get(key)) is not None:
        ready: asyncio.Future[Any] = asyncio.Future()
        ready.set_result(made)
        return ready
    if key not in _orders or _orders[key].urgency < urgency:
        _orders.setdefault(key, Order(make, fallback, urgency)).urgency = urgency
        start_next()
    return _orders[key].result


def start_next() -> None:
    while waiting := [
        key for key, each in _orders.items() if each.urgency > len(_running) and key not in _running
    ]:
        key = max(waiting, key=lambda each: _orders[each].urgency)
        _running[key] = asyncio.create_task(fulfil(key, _orders[key]), context=_orders[key].context)


async def fulfil(key: Hashable, order: Order) -> None:
    # Python's threads take turns, so an answer is stored many times more slowly beside a fit.
    for __ in range(50):
        if writes and order.urgency < Urgency.FOR_ALL:
            await asyncio.sleep(0.02)
    try:
        made = await order.make()
    except Exception:
        logging.getLogger(__name__).exception("A class's picture or exercise failed")
        made = order.fallback
    finally:
        del _orders[key], _running[key]
    _made[key] = made
    order.result.set_result(made)
    start_next()


async def in_thread(function: Callable[..., T], *arguments: Any) -> T:
    """Run work that may fit a model, outside any run of a page."""
    return await asyncio.to_thread(on_click(lambda: function(*arguments)))
