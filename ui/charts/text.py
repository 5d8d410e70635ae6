"""Names, lists, notes and terms, as every lab writes them."""

from collections.abc import Iterable
from itertools import islice

from algorithms.text import _
from ui.charts.board import number


def clipped(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def first_few(items: Iterable[str], most: int, between: str = ", ") -> str:
    """A list that ends in "…" if it has more than `most` items."""
    first = list(islice(items, most + 1))
    return between.join(first[:most] + ["…"] * (len(first) > most))


def dotted(*notes: object) -> str:
    return " · ".join(str(note) for note in notes if note)


def drawn_note(drawn: int, total: int) -> str:
    return _("{drawn:,} of {total:,} rows drawn", drawn=drawn, total=total) if drawn < total else ""


def fixed(score: float | None, decimals: int = 4) -> str:
    return "—" if score is None else f"{score:z.{decimals}f}".replace("-", "−")


def bracketed(written: str) -> str:
    return f"({written})" if written.startswith("−") else written


def term(value: float) -> str:
    """A number inside a formula, where a negative one needs brackets."""
    return bracketed(number(value))
