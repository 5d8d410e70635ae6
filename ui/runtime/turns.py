"""Work in the server takes turns. Python runs one thread at a time, so many at once would all end late."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

TURN_SECONDS = 0.1  # longer work goes on beside the next in line


class Turn:
    def __init__(self, line: "Line") -> None:
        self.line, self.begun, self.over = line, threading.Event(), threading.Event()
        self.ends_at = 0.0


class Line:
    def __init__(self) -> None:
        self.last: Turn | None = None
        self.guard = threading.Lock()

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Wait for those who came earlier."""
        with self.guard:
            before, self.last = self.last, (mine := Turn(self))
        if before:
            before.begun.wait()
            before.over.wait(before.ends_at - time.monotonic())
        mine.ends_at = time.monotonic() + TURN_SECONDS
        mine.begun.set()
        token = _held.set((*_held.get(), mine))
        try:
            yield
        finally:
            _held.reset(token)
            mine.over.set()


_held: ContextVar[tuple[Turn, ...]] = ContextVar("turns", default=())
# The frames of drags join the server's line one at a time, so that they never crowd out the pages.
server, drags = Line(), Line()


def others_came() -> bool:
    """Whether anybody else has wanted the server since this work joined the line."""
    return any(turn is not turn.line.last for turn in _held.get())


def give_way() -> None:
    """End this work's turns, because it is about to wait for something else."""
    for turn in _held.get():
        turn.over.set()
