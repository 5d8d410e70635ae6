"""A job is the work for one run of a page, one frame of a drag or one download.

Whoever waits for it is told its progress, and abandons it by raising an exception.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache

from threadpoolctl import ThreadpoolController

from algorithms.work import T, Work, finish


@dataclass
class Job:
    report: Callable[[float], None] = lambda share: None  # called with the share that is done
    queued: Callable[[int], None] = lambda place: None  # called with its place in the queue
    seconds: float = 0  # spent fitting in the server's own process


_current: ContextVar[Job] = ContextVar("job")


def current_job() -> Job:
    return _current.get(None) or Job()


@contextmanager
def watching(
    report: Callable[[float], None], queued: Callable[[int], None] | None = None
) -> Iterator[Job]:
    """Follow the work in this block. Inside another such block, it is part of the same job."""
    # OpenMP takes its limit from the calling thread, and every run of a page has a new one.
    openmp_pools().limit(limits=1)
    outer = current_job()
    job = Job(report, queued or (lambda place: report(0)), outer.seconds)
    token = _current.set(job)
    try:
        yield job
    finally:
        _current.reset(token)
        outer.seconds = job.seconds


def finish_job(work: Work[T]) -> T:
    """Run work to its end. The progress shown is its own, and not that of the steps that it waits for."""
    job, done = current_job(), 0.0

    def report(share: float) -> None:
        nonlocal done
        job.report(done := share)

    with watching(lambda share: job.report(done), job.queued):
        result: T = finish(work, report)
    return result


@cache
def openmp_pools() -> ThreadpoolController:
    import sklearn.cluster  # noqa: F401 - only libraries that are loaded can be limited

    # Visitors already run side by side, so more threads for each would only fight over the cores.
    pools = ThreadpoolController()
    pools.limit(limits=1)
    return pools.select(user_api="openmp")
