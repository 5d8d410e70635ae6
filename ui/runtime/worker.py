"""One worker process, seen from the server and from inside. It imports little, to start quickly."""

import gc
import io
import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Generator, Mapping, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, wait
from contextlib import suppress
from ctypes import Structure, c_bool, c_double, c_int
from multiprocessing import spawn
from pathlib import Path
from typing import Any

import cloudpickle
import psutil
from pebble import CONSTS, ProcessExpired, ProcessPool

from ui.runtime.heap import return_unused
from ui.runtime.jobs import openmp_pools

POLL_SECONDS = CONSTS.sleep_unit = 0.025
# An abandoned job that reports progress stops by itself, which saves starting a new process.
GRACE_SECONDS = 0.075
READ_SECONDS = 10  # for a result that is on its way when its job is stopped
# A fork server loads the libraries once for all workers. Windows has none, and on macOS it is unsafe.
START_METHOD = "forkserver" if sys.platform == "linux" else "spawn"
PRELOADED = ["sklearn.cluster", "sklearn.ensemble", "sklearn.compose", "pandas", "pebble"]


class Status(Structure):
    """A job's state, in memory that the server and the worker share."""

    _fields_ = (
        ("pid", c_int),
        ("first", c_double),  # the process's bytes when it had started
        ("share", c_double),
        ("abandoned", c_bool),
    )


class ResultWriter(cloudpickle.Pickler):
    """Pickles a result. An argument inside it is sent as a reference, so the server gets no second copy."""

    def __init__(self, file: io.BytesIO, received: Mapping[int, Any]) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self.numbers = {id(value): number for number, value in received.items()}

    def persistent_id(self, value: Any) -> int | None:
        return self.numbers.get(id(value))


class ResultReader(pickle.Unpickler):
    def __init__(self, content: bytes, sent: pickle.Pickler) -> None:
        super().__init__(io.BytesIO(content))
        self.sent = dict(sent.memo.copy().values())

    def persistent_load(self, number: int) -> Any:
        return self.sent[number]


class Worker:
    """Does one call at a time. Its process starts on first use, and is replaced when killed."""

    pool: ProcessPool | None = None
    status = Status()

    def call(
        self,
        function: Callable[..., Any],
        args: Sequence[Any],
        kwargs: Mapping[str, Any],
        report: Callable[[float], None],
    ) -> Any:
        """`report` is told the progress, and stops the work by raising.

        Raises MemoryError if the process runs out of memory, or the system kills it.
        """
        pool = self.pool if self.pool and self.pool.active else self.start()
        self.status.share, self.status.abandoned = 0, False
        sender = cloudpickle.Pickler(message := io.BytesIO(), pickle.HIGHEST_PROTOCOL)
        sender.dump((function, args, kwargs))
        future = pool.schedule(work, (message.getvalue(),))
        message.close()
        try:
            while not wait([future], POLL_SECONDS).done:
                report(self.status.share)
        except BaseException as cause:
            self.status.abandoned = True
            if isinstance(cause, MemoryError) or not wait([future], GRACE_SECONDS).done:
                self.kill()
            raise
        try:
            return ResultReader(future.result(), sender).load()
        except (ProcessExpired, BrokenExecutor, MemoryError) as error:
            self.kill()
            raise MemoryError from error

    def start(self) -> ProcessPool:
        self.kill()
        context: Any = multiprocessing.get_context(START_METHOD)
        if START_METHOD == "forkserver":
            context.set_forkserver_preload(PRELOADED)
        self.status = context.RawValue(Status)
        self.pool = ProcessPool(1, initializer=begin, initargs=[self.status], context=context)
        return self.pool

    def kill(self) -> None:
        """End the process and discard its pool, whose pipe may hold half a message."""
        if pool := self.pool:
            self.pool, self.status = None, Status()
            pool.stop()
            threading.Thread(target=dismantle, args=[pool], daemon=True).start()

    def growth(self, since: int = 0) -> int:
        """The bytes that it has taken since it started, or since it held `since`."""
        return int(self.memory() - max(since, self.status.first))

    def memory(self) -> int:
        return bytes_of(self.status.pid) if self.status.pid else 0


def bytes_of(pid: int) -> int:
    """What a process holds, without the libraries' files, which the server has loaded too."""
    with suppress(psutil.Error):
        held = psutil.Process(pid).memory_info()
        return int(held.rss - getattr(held, "shared", 0))
    return 0


def dismantle(pool: ProcessPool) -> None:
    # Pebble closes its pipe even under a thread that is halfway through a result. That thread would
    # go on to read whichever socket was given the pipe's number next, so let it finish first.
    if reader := pool._message_manager_loop:
        reader.join(READ_SECONDS)
    pool.join()


def without_main(name: str, prepare: Any = spawn.get_preparation_data) -> dict[str, Any]:
    """A new process's start-up data without `__main__`, which under Streamlit would run the whole app."""
    return {key: value for key, value in prepare(name).items() if not key.startswith("init_main")}


spawn.get_preparation_data = without_main

# The rest runs in the worker.
_status = Status()


def begin(status: Status) -> None:
    global _status
    _status = status
    # Pebble's own handler would wait for a library call to return.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    # A low priority keeps sliders quick. If memory runs out, Linux kills this and not the server.
    with suppress(OSError, psutil.Error):
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 5))
        Path("/proc/self/oom_score_adj").write_text("1000")
    openmp_pools()
    gc.freeze()  # a collection would write to the pages that the fork server shares, and so copy them
    status.first, status.pid = bytes_of(os.getpid()), os.getpid()


def work(message: bytes) -> bytes:
    try:
        return answer(message)
    finally:
        return_unused()


def answer(message: bytes) -> bytes:
    receiver = pickle.Unpickler(io.BytesIO(message))
    function, args, kwargs = receiver.load()
    result = function(*args, **kwargs)
    if isinstance(steps := result, Generator):
        try:
            while not _status.abandoned:
                _status.share = next(steps)
            raise CancelledError
        except StopIteration as done:
            result = done.value
    file = io.BytesIO()
    ResultWriter(file, receiver.memo.copy()).dump(result)
    return file.getvalue()
