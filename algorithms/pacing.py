"""For long work that cannot be a generator: the points at which it may be paused or abandoned."""

from collections.abc import Iterator
from typing import Any

from ui.runtime.cache import pause

SLICE_CELLS = 500_000


def slices(rows: int, columns: int) -> Iterator[slice]:
    """A table's rows, so few at a time that a copy of them is small."""
    size = max(SLICE_CELLS // max(columns, 1), 1)
    for start in range(0, max(rows, 1), size):
        pause(start / max(rows, 1))
        yield slice(start, start + size)


def pausing(model: type, *steps: str) -> Any:
    """A library's class that pauses before each of these methods, as its `fit` has no hook."""

    def announce(step: Any) -> Any:
        def announced(*args: Any, **kwargs: Any) -> Any:
            pause(0)
            return step(*args, **kwargs)

        return announced

    return type(model.__name__, (model,), {name: announce(getattr(model, name)) for name in steps})
