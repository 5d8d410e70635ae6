"""One bounded cache for all visitors, keyed on content."""

import hashlib
import inspect
import threading
import weakref
from collections.abc import Callable, Generator, Hashable, Iterable, Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass
from functools import wraps
from typing import Any, ParamSpec, overload

import numpy as np
from cachetools import TTLCache

from algorithms.work import Array, T, Work
from ui.runtime.jobs import current_job, finish_job
from ui.runtime.memory import LIMIT_BYTES, releasers, size_of
from ui.runtime.turns import give_way

P = ParamSpec("P")
BUDGET_BYTES = min(150_000_000, LIMIT_BYTES // 10)
KEPT_SECONDS = 3600

_results: TTLCache = TTLCache(BUDGET_BYTES, KEPT_SECONDS, getsizeof=lambda entry: entry[1])
# A result that was pushed out while a page still holds it must not be made a second time.
_in_use: weakref.WeakValueDictionary[Hashable, Any] = weakref.WeakValueDictionary()
_running: dict[Hashable, threading.Event] = {}
_guard = threading.Lock()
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
        return once(key, lambda: function(*args, **kwargs), [*args, *kwargs.values()])

    return lookup


def known(key: Hashable) -> Any:
    """The result that is kept under this key, or None."""
    with _guard:
        return entry[0] if (entry := _results.get(key)) else None


def once(key: Hashable, make: Callable[[], Any], inputs: Iterable[object] = ()) -> Any:
    """The result under this key, made if need be. Any `inputs` inside it do not count towards its size."""
    while True:
        with _guard:
            if (entry := _results.get(key)) is not None:
                return entry[0]
            if (held := _in_use.get(key)) is not None:
                return held
            if (other := _running.get(key)) is None:
                _running[key] = threading.Event()
                break
        # Another visitor is making this result. If they leave first, we make it ourselves.
        give_way()
        while not other.wait(0.05):
            current_job().report(0)
    try:
        if isinstance(result := make(), Generator):
            result = finish_job(result)
        size = size_of(result, set(map(id, inputs)))
        with _guard:
            # The cap keeps one huge result from being refitted on every move.
            _results[key] = result, min(size + 2000, BUDGET_BYTES // 3)
            with suppress(TypeError):  # a tuple or a number has no weak reference
                _in_use[key] = result
        return result
    finally:
        with _guard:
            _running.pop(key).set()


def drop_oldest(missing: int) -> bool:
    """Free cached results, and return whether any are left."""
    with _guard:
        enough = _results.currsize - max(missing, BUDGET_BYTES // 4)
        while _results and _results.currsize > enough:
            _results.popitem()
        return bool(_results)


releasers.append(drop_oldest)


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
