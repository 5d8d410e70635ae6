"""Bounded caches for all visitors, keyed on content."""

import hashlib
import inspect
import threading
import time
import weakref
from collections.abc import Callable, Generator, Hashable, Iterable, Mapping
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass, fields, is_dataclass
from functools import wraps
from typing import Any, ParamSpec, overload

import numpy as np
from cachetools import TTLCache

from algorithms.work import Array, T, Work
from ui.runtime.jobs import current_job, finish_job
from ui.runtime.memory import LIMIT_BYTES, releasers, size_of
from ui.runtime.turns import give_way

P = ParamSpec("P")
KEPT_SECONDS = 3600
KEY_BYTES = 2000  # about what an entry's key holds
_counted: ContextVar[list[object]] = ContextVar("counted")  # for the result that is being made


@dataclass
class Entry:
    result: Any
    size: int
    seconds: float  # that it took to make
    used_at: float

    def use(self) -> Any:
        self.used_at = time.monotonic()
        return self.result

    def worth(self) -> float:
        """High for a result that is slow to make, small, and recently used."""
        return self.seconds / self.size / (1 + time.monotonic() - self.used_at)


class Cache:
    def __init__(self, budget: int) -> None:
        """`budget` is in bytes. Beyond it, the entries of least worth are dropped."""
        self.budget = budget
        self.kept: TTLCache[Hashable, Entry] = TTLCache(
            budget, KEPT_SECONDS, getsizeof=lambda entry: entry.size
        )
        # A result that was pushed out while a page still holds it must not be made a second time.
        self.in_use: weakref.WeakValueDictionary[Hashable, Any] = weakref.WeakValueDictionary()
        self.running: dict[Hashable, threading.Event] = {}
        self.guard = threading.Lock()
        releasers.append(self.release)

    def known(self, key: Hashable) -> Any:
        """The result that is kept under this key, or None."""
        with self.guard:
            return entry.use() if (entry := self.kept.get(key)) else None

    def once(self, key: Hashable, make: Callable[[], Any], inputs: Iterable[object] = ()) -> Any:
        """The result under this key, made if need be.

        Its size leaves out the `inputs` and the other cached results that it holds.
        """
        result = self.find_or_make(key, make, list(inputs))
        _counted.get([]).append(result)
        return result

    def find_or_make(self, key: Hashable, make: Callable[[], Any], counted: list[object]) -> Any:
        while True:
            with self.guard:
                with suppress(KeyError):
                    return self.kept[key].use()
                if (held := self.in_use.get(key)) is not None:
                    return held
                if (other := self.running.get(key)) is None:
                    self.running[key] = threading.Event()
                    break
            # Another visitor is making this result. If they leave first, we make it ourselves.
            give_way()
            while not other.wait(0.05):
                current_job().report(0)
        outer, start = _counted.set(counted), time.monotonic()
        try:
            if isinstance(result := make(), Generator):
                result = finish_job(result)
            seconds = time.monotonic() - start
            # The cap keeps one huge result from being refitted on every move.
            size = min(size_of(result, set(map(id, counted))) + KEY_BYTES, self.budget // 3)
            with self.guard:
                if (excess := self.kept.currsize + size - self.budget) > 0:
                    self.drop(excess)
                self.kept[key] = Entry(result, size, seconds, start + seconds)
                with suppress(TypeError):  # a tuple or a number has no weak reference
                    self.in_use[key] = result
            return result
        finally:
            _counted.reset(outer)
            with self.guard:
                self.running.pop(key).set()

    def release(self, missing: int) -> bool:
        """Free memory, but keep a third of the budget: a class could not wait for all its fits again."""
        with self.guard:
            if self.kept.currsize > self.budget // 2:
                self.drop(min(2 * missing, self.kept.currsize - self.budget // 3))
        return False

    def drop(self, size: float) -> None:
        """Drop at least this many bytes. A few more go, so that sorting is rare."""
        dropped = 0
        with self.kept.timer:  # nothing expires meanwhile
            for key, entry in sorted(self.kept.items(), key=lambda item: item[1].worth()):
                if dropped >= max(size, self.budget // 8):
                    break
                dropped += entry.size
                del self.kept[key]


# A drag makes many boards, each quickly. Among the fits they would push out what is slow to make.
boards = Cache(min(60_000_000, LIMIT_BYTES // 35))
results = Cache(min(150_000_000, LIMIT_BYTES // 18))
_digests: dict[int, str] = {}


@overload
def cached(function: Callable[P, Work[T]]) -> Callable[P, T]: ...
@overload
def cached(function: Callable[P, T]) -> Callable[P, T]: ...
def cached(function: Callable[P, Any]) -> Callable[P, Any]:
    """Call a function once for all visitors, in the server. A generator is run to its end.

    Arguments whose names start with an underscore stay out of the key. The result is shared,
    so nobody may change it, and arrays among the arguments become read-only.
    """
    signature = inspect.signature(function)

    @wraps(function)
    def lookup(*args: P.args, **kwargs: P.kwargs) -> Any:
        call = signature.bind(*args, **kwargs)
        call.apply_defaults()
        key = function, key_of({k: v for k, v in call.arguments.items() if k[0] != "_"})
        return results.once(key, lambda: function(*args, **kwargs), [*args, *kwargs.values()])

    return lookup


def key_of(value: Any) -> Any:
    """A cache key that is equal for equal content. An object can supply its own, as `key`."""
    if isinstance(value, type):
        return value
    if isinstance(value, np.ndarray):
        return digest(value)
    if isinstance(value, Mapping):
        return tuple((name, key_of(each)) for name, each in sorted(value.items()))
    if isinstance(value, list | tuple):
        return tuple(map(key_of, value))
    if hasattr(value, "key"):
        return type(value), value.key
    if is_dataclass(value):
        return type(value), *(key_of(getattr(value, each.name)) for each in fields(value))
    if isinstance(value, bytes):
        return hashlib.sha256(value).digest()
    # 1, 1.0 and True are equal in Python but mean different things to scikit-learn.
    return type(value), value


def digest(array: Array) -> str:
    """A hash of the array's bytes, taken once. The array becomes read-only, so the hash stays valid."""
    if id(array) not in _digests:
        array.flags.writeable = False
        content = repr(array.tolist()).encode() if array.dtype.hasobject else array.ravel().data
        weakref.finalize(array, _digests.pop, id(array), None)
        _digests[id(array)] = f"{array.dtype}{array.shape}{hashlib.sha256(content).hexdigest()}"
    return _digests[id(array)]
