"""Heavy jobs take turns, and give way to quick ones, so that one visitor cannot stall a class."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

QUICK_SECONDS = 0.5  # of a core; past it, a job is heavy
# A job takes several times the memory of its input, so a large one waits before it begins.
LARGE_BYTES, HUGE_BYTES = 2_000_000, 10_000_000
PATIENCE = 4  # seconds that a heavy job gives way, for each that it works


@dataclass
class Line:
    room: int  # how many at its head may work
    need: int  # the bytes that one of its jobs may take
    jobs: list["Job"] = field(default_factory=list)


ORDINARY, HUGE = Line(room=2, need=150_000_000), Line(room=1, need=330_000_000)
_quick: set["Job"] = set()


class Job:
    """All the work of one run of a page, or of one answer to a drag."""

    def __init__(self, waiting: Callable[[int], None]) -> None:
        self.waiting = waiting  # told the place in the line; it abandons the job by raising
        self.began = self.resumed = time.thread_time()
        self.line: Line | None = None
        self.input_bytes, self.patience = 0, 0.0

    def take_turn(self, input_bytes: int = 0) -> int:
        """Call between steps of work. Returns when the job may go on.

        The result is the memory to set aside for it, if its turn has only now come.
        """
        self.input_bytes = max(self.input_bytes, input_bytes)
        if self.input_bytes < LARGE_BYTES and time.thread_time() - self.began < QUICK_SECONDS:
            _quick.add(self)
            return 0
        line = HUGE if self.input_bytes >= HUGE_BYTES else ORDINARY
        if joining := line is not self.line:
            self.stand_aside()
            self.line = line
            line.jobs.append(self)
        while (place := line.jobs.index(self) + 1 - line.room) > 0:
            self.waiting(place)
            time.sleep(0.05)
        self.give_way()
        return line.need * joining

    def give_way(self) -> None:
        """Python runs one thread at a time, so working on would halve the speed of quick jobs."""
        self.patience = min(self.patience + PATIENCE * (time.thread_time() - self.resumed), 0.5)
        while _quick and self.patience > 0:
            time.sleep(0.004)
            self.patience -= 0.004
        self.resumed = time.thread_time()

    def stand_aside(self) -> None:
        _quick.discard(self)
        if self.line:
            self.line.jobs.remove(self)
            self.line = None


current: ContextVar[Job | None] = ContextVar("job", default=None)


@contextmanager
def job(waiting: Callable[[int], None]) -> Iterator[None]:
    """Inside another job this is a part of it, or it would wait behind itself for ever."""
    own = current.get() or Job(waiting)
    outer_waiting, own.waiting = own.waiting, waiting
    outer = current.set(own)
    try:
        own.take_turn()
        yield
    finally:
        current.reset(outer)
        own.waiting = outer_waiting
        if not current.get():
            own.stand_aside()
