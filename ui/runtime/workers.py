"""Runs the maths: quick work in the server, and heavy work in a process that can be killed."""

import inspect
import os
import threading
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from typing import Any, ParamSpec, overload

from algorithms.text import N_, UserError
from algorithms.timing import timed
from algorithms.work import T, Work, finish
from ui.runtime import memory
from ui.runtime.cache import cached, key_of
from ui.runtime.jobs import Job, current_job
from ui.runtime.turns import give_way, others_came
from ui.runtime.worker import POLL_SECONDS, Worker

P = ParamSpec("P")
# A job may run in the server for QUICK_SECONDS. After TRIAL_SECONDS, it moves to a worker if its
# progress so far predicts that it needs longer.
QUICK_SECONDS, TRIAL_SECONDS = 0.5, 0.1
SHARED = 0.1  # of those times, while other visitors want the server
# Work on more input than this starts in a worker. Work that yields no progress cannot be moved
# once it has begun, so it has the lower limit.
LARGE_BYTES, LARGE_SILENT_BYTES = 8_000_000, 40_000
LARGE_TABLE_BYTES = 2_000_000
LIBRARY_BYTES = 120_000_000  # held by the fork server, even while there is no worker
WORKER_BYTES = 200_000_000  # about what one holds, with its libraries, during a small job
SMALL_JOB_BYTES = 35_000_000  # stopping a job that holds less would not help
WORKER_COUNT = min(
    max((os.cpu_count() or 1) - 1, 2), 8, memory.LIMIT_BYTES // 2 // WORKER_BYTES or 1
)


@dataclass(eq=False)
class Ticket:
    """A place in the queue."""

    alone: bool = False  # it needs the memory that other jobs would take
    worker: Worker | None = None


_queue: list[Ticket] = []  # in order of arrival, with those that are running first
_workers = [Worker() for _ in range(WORKER_COUNT)]
_idle = _workers.copy()
_changed = threading.Condition()


@overload
def run(function: Callable[P, Work[T]], /, *args: P.args, **kwargs: P.kwargs) -> T: ...
@overload
def run(function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T: ...
def run(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """The result of a function from `algorithms` or `datasets`, with its progress reported.

    It may run in another process, so the function, its arguments and its result must pickle.
    """
    job = current_job()
    # Work yields progress only if every function passed to it does too.
    stepwise = all(map(inspect.isgeneratorfunction, filter(callable, [function, *args])))
    size = memory.size_of((args, kwargs), set(), samples=4)
    if not should_leave(job.seconds, QUICK_SECONDS) and size < (
        LARGE_BYTES if stepwise else LARGE_SILENT_BYTES
    ):
        start = time.thread_time()
        try:
            if not stepwise:
                return finish(function(*args, **kwargs))
            with closing(function(*args, **kwargs)) as work:
                while True:
                    job.report(share := next(work))
                    seconds = time.thread_time() - start
                    if should_leave(seconds, max(TRIAL_SECONDS, share * QUICK_SECONDS)):
                        break
        except StopIteration as done:
            return done.value
        finally:
            job.seconds += time.thread_time() - start
    return in_worker(job, function, args, kwargs)


def should_leave(spent: float, allowed: float) -> bool:
    """Whether work has had its seconds in the server. It has fewer if a worker can relieve the server."""
    relieves = spent > allowed * SHARED and bool(_idle) and others_came()
    return spent > allowed or relieves


@overload
def compute(function: Callable[P, Work[T]], /, *args: P.args, **kwargs: P.kwargs) -> T: ...
@overload
def compute(function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T: ...
@cached
def compute(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """Like `run`, but done once for all visitors.

    A function that takes `reuse` stays in the server, and has each of its steps computed.
    """
    if has_steps(function):
        return function(*args, reuse=compute, **kwargs)
    return run(function, *args, **kwargs)


def has_steps(function: Callable[..., Any]) -> bool:
    return "reuse" in inspect.signature(function).parameters


@cached
def compute_timed(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> tuple[Any, float]:
    """The result, and the seconds that it takes when nothing is cached."""
    if not has_steps(function):
        return run(timed, function, *args, **kwargs)
    seconds: dict[int, float] = {}  # a step that is asked for twice counts once

    def reuse(step: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        result, seconds[hash(key_of((step, args, kwargs)))] = compute_timed(step, *args, **kwargs)
        return result

    return finish(function(*args, reuse=reuse, **kwargs)), sum(seconds.values())


def run_if_large(function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    """Like `run`, for work whose time grows only in step with its input, such as reading a file."""
    if memory.size_of((args, kwargs), set(), samples=4) < LARGE_TABLE_BYTES:
        return function(*args, **kwargs)
    return in_worker(current_job(), function, args, kwargs)


def in_worker(job: Job, function: Callable[..., Any], args: Any, kwargs: Any) -> Any:
    def report(share: float) -> None:
        job.report(share)
        if worker.growth(before) < SMALL_JOB_BYTES:
            return
        running = [each for each in _queue.copy() if each.worker]
        # At the limit, the newest job is stopped. The others are stopped only when far over it.
        allowance = 0 if ticket is running[-1] else memory.LIMIT_BYTES // 10
        if not memory.make_room(bytes_used() - allowance):
            ticket.alone = ticket.alone or len(running) == 1
            raise MemoryError

    give_way()
    for alone in (False, True):
        ticket = Ticket(alone)
        try:
            worker = wait_for_worker(ticket, job)
            before = worker.memory()
            return worker.call(function, args, kwargs, report)
        except MemoryError:
            if ticket.alone:
                break
        finally:
            leave_queue(ticket)
    raise UserError(
        N_(
            "This job needs more memory than the server has free, of its {most:,} MB. "
            "Use fewer rows or a smaller model, or try again when other pages have closed.",
            most=memory.LIMIT_BYTES // 10**6,
        )
    )


def bytes_used() -> int:
    """What the workers hold. Idle ones hold little but the libraries, which they share with the others."""
    busy = [each for each in _workers if each not in _idle]
    return sum(map(Worker.memory, busy)) or max(LIBRARY_BYTES, *map(Worker.memory, _workers))


def retire_grown(missing: int) -> bool:
    """End the idle workers that have grown, as by loading the file readers. New ones start small."""
    with _changed:
        for each in _idle:
            if each.growth() > SMALL_JOB_BYTES:
                each.kill()
    return False


def wait_for_worker(ticket: Ticket, job: Job) -> Worker:
    with _changed:
        _queue.append(ticket)
    while True:
        with _changed:
            ahead = _queue[: _queue.index(ticket)]
            waiting = sum(not each.worker for each in ahead)
            shares = not ahead or not any(each.alone for each in [*ahead, ticket])
            if _idle and shares and not waiting:
                ticket.worker = _idle.pop()
                return ticket.worker
            _changed.wait(POLL_SECONDS)
        job.queued(waiting + 1)


def leave_queue(ticket: Ticket) -> None:
    with _changed:
        _queue.remove(ticket)
        if ticket.worker:
            _idle.append(ticket.worker)
        _changed.notify_all()


def warm_up() -> None:
    """Start a worker before anyone waits for it, as loading its libraries takes a second."""
    in_worker(Job(), int, (), {})
