"""Long work is a generator: it yields the share that is done and returns its result."""

from collections.abc import Callable, Generator
from typing import Any, Generic, TypeAlias, TypeVar

from numpy.typing import NDArray

T = TypeVar("T")
Array: TypeAlias = NDArray[Any]
Work: TypeAlias = Generator[float, None, T]


def finish(work: Any) -> Any:
    """Run work to its end with nobody watching. A plain result passes through."""
    if not isinstance(work, Generator):
        return work
    while True:
        try:
            next(work)
        except StopIteration as done:
            return done.value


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


class cached_property(Generic[T]):  # noqa: N801
    """As in functools, whose own on Python 3.11 has one lock for all instances.

    A job that waited for its turn inside that lock would stop the jobs ahead of it for ever.
    """

    def __init__(self, make: Callable[[Any], T]) -> None:
        self.make = make

    def __get__(self, instance: object, owner: type) -> T:
        value = vars(instance)[self.make.__name__] = self.make(instance)
        return value
