"""Baskets with an account of how they were read, and the limits on them."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from algorithms.limits import TooLargeError
from algorithms.rules.baskets import Baskets
from algorithms.text import N_, Phrase, UserError
from datasets.reading.description import Description

MOST_ENTRIES = 3_000_000
MOST_ITEMS = 500_000


@dataclass(frozen=True, eq=False)
class Reading:
    baskets: Baskets
    write_code: Callable[[], str]  # stand-alone Python that defines `baskets`
    notes: Sequence[object] = ()
    method: Sequence[object] = ()  # how the file was read; only exports state it
    description: Description | None = None  # of an uploaded table

    @property
    def key(self) -> str:
        return self.baskets.key


def look_alikes(baskets: Baskets) -> list[Phrase]:
    """A note on items that may be one item spelled in two ways. They stay apart."""
    seen: dict[str, str] = {}
    for item in baskets.items:
        other = seen.setdefault(unicodedata.normalize("NFKC", item).casefold().rstrip("."), item)
        if other != item:
            return [
                N_(
                    "“{one}” and “{other}” look alike, but count as two items.",
                    one=item,
                    other=other,
                )
            ]
    return []


def check_entries(count: int, different: int = 0, rows: int = 0) -> None:
    """Refuse baskets that hold too many items. With their number of `rows`, a sample is offered."""
    if different > MOST_ITEMS:
        raise UserError(
            N_(
                "The baskets hold over {most:,} different items. Leave out any identifier column.",
                most=MOST_ITEMS,
            )
        )
    if count > MOST_ENTRIES:
        message = N_(
            "The baskets hold over {most:,} items in all. Use fewer rows or columns.",
            most=MOST_ENTRIES,
        )
        fitting = int(0.9 * rows * MOST_ENTRIES / count)  # rows differ in length
        raise TooLargeError(message, fitting, "read_rows") if fitting else UserError(message)
