"""Pictures and exercise sheets, each made once for everybody who needs it, the most urgent first."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from cachetools import TLRUCache

from ui.classes.room import writes
from ui.runtime.cache import KEPT_SECONDS
from ui.runtime.memory import LIMIT_BYTES

BUDGET_BYTES = min(LIMIT_BYTES // 20, 200 * 10**6)
FAILURE_SECONDS = 20


class Urgency(IntEnum):
    """An order starts when fewer than this many are being made."""

    SOON = 1
    FOR_ONE = 2
    FOR_ALL = 4


@dataclass(eq=False)
class Order:
    make: Callable[[], Awaitable[Any]]  # its result has `size` and `failed`, and it raises nothing
    urgency: Urgency
    result: asyncio.Future[Any] = field(default_factory=asyncio.Future)


_made: TLRUCache[Hashable, Any] = TLRUCache(
    BUDGET_BYTES,
    lambda key, made, now: now + (FAILURE_SECONDS if made.failed else KEPT_SECONDS),
    getsizeof=lambda made: min(made.size, BUDGET_BYTES // 8),
)
_orders: dict[Hashable, Order] = {}
_running: dict[Hashable, asyncio.Task[None]] = {}


def order(
    key: Hashable, make: Callable[[], Awaitable[Any]], urgency: Urgency
) -> asyncio.Future[Any]:
    """The result, which is done at once if it is on the shelf. Others share it, so never cancel it."""
    if (made := _made.get(key)) is not None:
        ready: asyncio.Future[Any] = asyncio.Future()
        ready.set_result(made)
        return ready
    if key not in _orders or _orders[key].urgency < urgency:
        _orders.setdefault(key, Order(make, urgency)).urgency = urgency
        start_next()
    return _orders[key].result


def start_next() -> None:
    while waiting := [
        key for key, each in _orders.items() if each.urgency > len(_running) and key not in _running
    ]:
        key = max(waiting, key=lambda each: _orders[each].urgency)
        _running[key] = asyncio.create_task(fulfil(key, _orders[key]))


async def fulfil(key: Hashable, order: Order) -> None:
    try:
        # Python's threads take turns, so an answer is stored many times more slowly beside a fit.
        for __ in range(50):
            if writes and order.urgency < Urgency.FOR_ALL:
                await asyncio.sleep(0.02)
        _made[key] = made = await order.make()
        order.result.set_result(made)
    finally:
        del _orders[key], _running[key]
    start_next()
