"""How long a fit takes."""

import time
from collections.abc import Callable
from functools import cache
from typing import Any

from algorithms.work import Work, part

QUICK_SECONDS = 0.05


@cache
def tick() -> float:
    """The step of the processor's clock. On Windows it is 15.6 ms, though Python reports less."""
    start = time.thread_time()
    while (now := time.thread_time()) == start:
        pass
    return now - start


def stopwatch() -> Callable[[], float]:
    """Starts timing this thread's work, and returns a function that reads the seconds.

    The processor's clock can be a tick short, and the wall clock also counts other visitors'
    work. So each gives an upper bound, and the lower of the two is taken.
    """
    step, processor, wall = tick(), time.thread_time(), time.perf_counter()
    return lambda: min(time.perf_counter() - wall, time.thread_time() - processor + step)


def timed(fit: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Work[tuple[Any, float]]:
    """The result of a fit, and the seconds that it took."""
    times: list[float] = []
    # A quick fit is repeated, because the first one also pays for warming up.
    while len(times) < 2 and sum(times) < QUICK_SECONDS:
        seconds = stopwatch()
        result = yield from part(fit(*args, **kwargs), 0, 1)
        times.append(seconds())
    return result, min(times)
