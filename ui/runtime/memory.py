"""How much memory the server and its workers may use, and what is freed when they need more."""

import os
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import psutil

from ui.runtime.heap import return_unused

CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
# Functions that free memory, in the order in which they are tried. Each is given the number of
# bytes that are needed, and returns whether to call it again if that was not enough.
releasers: list[Callable[[int], bool]] = []


def memory_limit() -> int:
    """MLSCOPE_MEMORY_MB, or else half of the machine's memory, and no more than its container's."""
    if megabytes := os.environ.get("MLSCOPE_MEMORY_MB"):
        return int(megabytes) * 10**6
    limits = [max(psutil.virtual_memory().total // 2, 10**9)]
    for file in CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            limits.append(int(Path(file).read_text()))
    return int(min(limits))


LIMIT_BYTES = memory_limit()


def make_room(need: int) -> bool:
    """Free memory until `need` bytes fit beside the server, and return whether they do."""
    if need > free_bytes():
        return_unused()
    for release in releasers:
        while (missing := need - free_bytes()) > 0 and release(missing):
            return_unused()
    return need <= free_bytes()


def free_bytes() -> int:
    return LIMIT_BYTES - int(this_process().memory_info().rss)


@cache
def this_process() -> psutil.Process:
    return psutil.Process()


def size_of(result: object, seen: set[int], samples: int = 100) -> int:
    """About how many bytes a result holds, beyond the objects already `seen`."""
    total, waiting, alive = 0, [(result, 1.0)], []
    while waiting:
        value, weight = waiting.pop()
        if id(value) in seen or callable(value):
            continue
        seen.add(id(value))
        alive.append(value)  # or a temporary's id could be used again
        parts: list[Any] = []
        if isinstance(value, np.ndarray):
            total += int(weight * value.nbytes)
            continue
        if isinstance(value, Mapping):
            parts = [*value, *value.values()]
        elif isinstance(value, list | tuple | set | frozenset):
            parts = list(value)
        elif not isinstance(value, pd.DataFrame | pd.Series | pd.Index | int | float | str | bytes):
            parts = [value.__getstate__()]
        total += int(weight * sys.getsizeof(value))
        # A long list is estimated from a sample. A short one may be mixed, so all of it counts.
        stride = len(parts) // samples | 1 if len(parts) >= 100 else 1
        waiting += [(each, weight * stride) for each in parts[::stride]]
    return total
