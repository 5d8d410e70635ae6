"""Keeps the whole server within its memory."""

import gc
import os
import sys
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
import psutil
import pyarrow as pa

from algorithms.text import UserError, _

MEMORY_BYTES = int(os.environ.get("MLSCOPE_MEMORY_MB", "1000")) * 1_000_000
# In the order in which they are used. Told the bytes that are missing, each lets something go,
# and says whether it has more.
reserves: list[Callable[[int], bool | None]] = []


def make_room(need: int) -> None:
    """Let go of what can be spared until so many more bytes fit. What open pages hold has to stay."""
    for release in reserves:
        more: bool | None = True
        while more and (missing := need - free_bytes()) > 0:
            more = release(missing)
            gc.collect()
            for pool in (pa.default_memory_pool(), pa.system_memory_pool()):
                pool.release_unused()
    # Part of the need is the job's own input, which by now is in memory.
    if free_bytes() < 0.6 * need:
        raise UserError(
            _(
                "The open pages leave too little of the server's {most:,} MB for this job. "
                "Try again when some have closed, or use fewer rows.",
                most=MEMORY_BYTES // 1_000_000,
            )
        )


def free_bytes() -> int:
    return MEMORY_BYTES - int(psutil.Process().memory_info().rss)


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
        # A long list is sized from so many of its items. A short one may hold unlike things.
        stride = len(parts) // samples | 1 if len(parts) >= 100 else 1
        waiting += [(each, weight * stride) for each in parts[::stride]]
    return total
