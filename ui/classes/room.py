"""A server's copy of each class that has somebody connected, kept up to date by the store's news."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from algorithms.work import T
from ui.classes.model import TEACHER, AwayError, Classroom, Student, UnknownError
from ui.classes.store import Store

RETRY_SECONDS, GATHER_SECONDS = 2, 0.03
# A database that hangs must not take the sliders' threads, and reads must not queue behind writes.
_readers, _writers = ThreadPoolExecutor(2), ThreadPoolExecutor(6)
_rooms: dict[str, "Room"] = {}
writes: set[asyncio.Future[Any]] = set()  # those under way


async def read(function: Callable[..., T], *arguments: Any) -> T:
    return await asyncio.get_running_loop().run_in_executor(_readers, function, *arguments)


async def write(function: Callable[..., None], *arguments: Any) -> None:
    writes.add(future := asyncio.get_running_loop().run_in_executor(_writers, function, *arguments))
    future.add_done_callback(writes.discard)
    await future


class Room:
    def __init__(self, store: Store, code: str) -> None:
        self.store, self.code, self.loop = store, code, asyncio.get_running_loop()
        self.classroom: Classroom | None = None  # None once it has been deleted
        self.students: dict[int, Student] = {}
        self.problem: AwayError | None = None
        self.members: dict[asyncio.Event, int] = {}  # what wakes each connection, and whose it is
        self.outdated: set[int] = set()  # students, or TEACHER for the whole class
        self.prepared: set[tuple[int, str]] = set()  # challenges drawn in advance, by language
        self.news = asyncio.Event()
        self.arrivals: list[asyncio.Event] = []  # those who wait for the next refresh
        self.task = asyncio.create_task(self.follow())

    def hear(self, code: str, student: int) -> None:
        """Called in any thread."""
        if code in (self.code, ""):
            self.loop.call_soon_threadsafe(self.note, student)

    def note(self, student: int) -> None:
        self.outdated.add(student)
        self.news.set()

    async def catch_up(self, member: int) -> None:
        """Wait until somebody who has just been identified is in this copy."""
        self.arrivals.append(arrival := asyncio.Event())
        self.note(member)
        await arrival.wait()
        if self.problem:
            raise AwayError(*self.problem.args)

    async def follow(self) -> None:
        while True:
            await self.news.wait()
            self.news.clear()
            outdated, self.outdated = self.outdated, set()
            arrivals, self.arrivals = self.arrivals, []
            try:
                await self.refresh(outdated)
                self.problem = None
            except AwayError as error:
                self.problem, outdated = error, {TEACHER}
                self.note(TEACHER)
            for arrival in arrivals:
                arrival.set()
            for wake, member in self.members.items():
                if member == TEACHER or member in outdated or TEACHER in outdated:
                    wake.set()
            await asyncio.sleep(RETRY_SECONDS if self.problem else GATHER_SECONDS)

    async def refresh(self, outdated: set[int]) -> None:
        only = None if TEACHER in outdated else outdated
        try:
            classroom, found = await read(self.store.read, self.code, only)
        except UnknownError:
            classroom, found, only = None, {}, None
        for gone in (only or set(self.students)) - found.keys():
            self.students.pop(gone, None)
        if classroom != self.classroom:
            outdated.add(TEACHER)  # everybody's screen depends on it
        self.classroom = classroom
        self.students |= found


@contextmanager
def entering(store: Store, code: str, member: int, wake: asyncio.Event) -> Iterator[Room]:
    if code not in _rooms:
        _rooms[code] = Room(store, code)
        store.watchers.append(_rooms[code].hear)
        _rooms[code].note(TEACHER)
    room = _rooms[code]
    room.members[wake] = member
    try:
        yield room
    finally:
        del room.members[wake]
        if not room.members:
            store.watchers.remove(room.hear)
            _rooms.pop(code).task.cancel()
