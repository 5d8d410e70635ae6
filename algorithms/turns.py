"""Heavy jobs take turns, and give way to quick ones, so that one visitor cannot stall a class."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

# Seconds of a core. Past the first, a job gives way to quicker ones. Past the second, it is heavy.
QUICK_SECONDS, HEAVY_SECONDS = 0.05, 0.5
# A job takes several times the memory of its input, so a large one waits before it begins.
LARGE_BYTES, HUGE_BYTES = 2_000_000, 10_000_000
STEP_BYTES = 250_000_000
PATIENCE = 9  # seconds that a job gives way, for each that it works
# A step cannot be interrupted, so a heavy job begins none in the short lulls of a busy class.
LULL_SECONDS = 0.1
NAP = 0.01


@dataclass
class Line:
    room: int  # how many at its head may work
    need: int  # the bytes that one of its jobs may take
    jobs: list["Job"] = field(default_factory=list)


ORDINARY, HUGE = Line(room=2, need=150_000_000), Line(room=1, need=330_000_000)
_working: set["Job"] = set()


class Job:
    """All the work of one run of a page, or of one answer to a drag."""

    busy_until = 0.0  # for all jobs: when the lull after the latest light one will have passed

    def __init__(self, waiting: Callable[[int], None]) -> None:
        self.waiting = waiting  # told the place in the line; it abandons the job by raising
        self.began, self.arrived = time.thread_time(), time.monotonic()
        self.line: Line | None = None
        self.input_bytes, self.worked, self.patience = 0, 0.0, 0.0

    @property
    def rank(self) -> tuple[bool, float]:
        """Quick jobs come first, and heavy ones last. Longer jobs go in their order of arrival."""
        heavy = self.line is not None
        return heavy, self.arrived if heavy or self.worked >= QUICK_SECONDS else 0.0

    def take_turn(self, input_bytes: int = 0) -> int:
        """Call between steps of work. Returns when the job may go on.

        The result is the memory to set aside: for the job, if its turn has only now come, or
        else for a step that begins on so many `input_bytes`.
        """
        step = time.thread_time() - self.began - self.worked
        self.worked += step
        self.patience = min(self.patience + PATIENCE * step, 2.0)
        self.input_bytes = max(self.input_bytes, input_bytes)
        need = min(3 * input_bytes, STEP_BYTES) if input_bytes >= HUGE_BYTES else 0
        if self.input_bytes >= LARGE_BYTES or self.worked >= HEAVY_SECONDS:
            line = HUGE if self.input_bytes >= HUGE_BYTES else ORDINARY
            if line is not self.line:
                self.stand_aside()
                self.line, need = line, line.need
                line.jobs.append(self)
            while (place := line.jobs.index(self) + 1 - line.room) > 0:
                self.waiting(place)
                time.sleep(0.05)
        _working.add(self)
        self.give_way()
        return need

    def give_way(self) -> None:
        """Python runs one thread at a time, and two busy ones lose much in changing over."""
        rank = self.rank
        while self.patience > 0 and (
            any(other.rank < rank for other in _working.copy())
            or (self.line and time.monotonic() < Job.busy_until)
        ):
            time.sleep(NAP)
            self.patience -= NAP

    def stand_aside(self) -> None:
        _working.discard(self)
        if self.line:
            self.line.jobs.remove(self)
            self.line = None

    def resume(self, worked: float) -> None:
        """Go on from earlier runs that worked so long, or long work would count as quick in each."""
        self.began -= worked
        self.worked += worked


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
            if not own.line:
                Job.busy_until = time.monotonic() + LULL_SECONDS
            own.stand_aside()
