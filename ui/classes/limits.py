"""Rate limits. A tab's is low, and an address's allows for a whole school behind it."""

import ipaddress
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from cachetools import TTLCache

from algorithms.text import N_, UserError
from ui.classes.model import UnknownError

MINUTES = 10
Visitor = tuple[str, str]  # a session and its address


class Limit:
    """The most attempts that a tab or an address may make in ten minutes, from its first."""

    def __init__(self, for_tab: int, for_address: int) -> None:
        self.most = for_tab, for_address
        self.counts: TTLCache[str, list[int]] = TTLCache(100_000, 60 * MINUTES)
        self.guard = threading.Lock()

    def spend(self, visitor: Visitor, amount: int = 1) -> None:
        """Count an attempt, or refuse it. An amount of 0 only checks."""
        with self.guard:
            counts = [self.counts.setdefault(each, [0]) for each in visitor]
            if any(count[0] >= most for count, most in zip(counts, self.most, strict=True)):
                raise UserError(
                    N_("There have been too many attempts. Try again in {n} minutes.", n=MINUTES)
                )
            for count in counts:
                count[0] += amount


GUESSES, JOINS, STARTS = Limit(10, 600), Limit(10, 3000), Limit(10, 100)


def network_of(address: str | None) -> str:
    """One household has a whole block of IPv6 addresses."""
    with suppress(ValueError):
        if not (parsed := ipaddress.IPv6Address(address or "")).ipv4_mapped:
            return str(ipaddress.IPv6Network((parsed, 64), strict=False))
    return str(address)


@contextmanager
def joining(visitor: Visitor) -> Iterator[None]:
    """After too many wrong codes even a right one is refused, or guessing could go on."""
    GUESSES.spend(visitor, 0)
    JOINS.spend(visitor, 0)
    try:
        yield
    except UnknownError:
        GUESSES.spend(visitor)
        raise
    with suppress(UserError):  # the student is in, whoever else joined meanwhile
        JOINS.spend(visitor)
