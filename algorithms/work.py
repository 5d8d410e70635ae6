"""Long work is a generator: it yields the share that is done and returns its result."""

from collections.abc import Callable, Generator, Iterator
from typing import Any, Generic, TypeAlias, TypeVar

from numpy.typing import NDArray

T = TypeVar("T")
Array: TypeAlias = NDArray[Any]
Work: TypeAlias = Generator[float, None, T]
# Calls a costly step of a fit. A caller with a cache passes its own, as with `memory` in scikit-learn.
Reuse: TypeAlias = Callable[..., Any]
SLICE_CELLS = 500_000


def finish(work: Any, report: Callable[[float], None] = lambda share: None) -> Any:
    """Run work to its end. A plain result passes through."""
    if not isinstance(work, Generator):
        return work
    while True:
        try:
            report(next(work))
        except StopIteration as done:
            return done.value


def afresh(step: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """The default `reuse`, which keeps nothing."""
    return finish(step(*args, **kwargs))


def part(work: Work[T] | T, index: int, count: int) -> Work[T]:
    """Run work as part `index` (from 0) of `count` equal parts of a larger job."""
    yield index / count
    if not isinstance(work, Generator):
        return work
    while True:
        try:
            yield (index + next(work)) / count
        except StopIteration as done:
            result: T = done.value
            return result


def row_blocks(X: Array, size: int) -> Iterator[Array]:
    """The rows, `size` at a time. A table without rows gives one empty block."""
    return (X[start : start + size] for start in range(0, max(len(X), 1), size))


def slices(rows: int, columns: int) -> Iterator[slice]:
    """Slices of a table's rows, each small enough to copy."""
    size = max(SLICE_CELLS // max(columns, 1), 1)
    return (slice(start, start + size) for start in range(0, max(rows, 1), size))


class cached_property(Generic[T]):  # noqa: N801
    """Like functools.cached_property, which on Python 3.11 has one lock for all instances.

    One visitor who waited for a worker inside that lock would hold up all the others.
    """

    def __init__(self, make: Callable[[Any], T]) -> None:
        self.make = make

    def __get__(self, instance: object, owner: type) -> T:
        value = vars(instance)[self.make.__name__] = self.make(instance)
        return value
