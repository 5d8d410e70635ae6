"""Numbers as they are written inside a formula."""

from collections.abc import Iterable

import numpy as np

from ui.charts.board import number
from ui.charts.text import first_few, term

TERMS = 4  # of a list that is written out


def precise(value: float) -> str:
    """A value near ±1 gets more digits, because the next line uses its distance from ±1."""
    gap = abs(1 - abs(value))
    return number(value, min(3 - int(np.log10(gap)), 15) + 1 if 0 < gap < 1 else 4)


def before_and_after(weight: float, change: float) -> tuple[str, str]:
    """A weight before and after a change, with enough digits for the two to differ."""
    enough = (n for n in range(4, 9) if not change or abs(change) * 10 ** (n - 2) >= abs(weight))
    digits = next(enough, 9)
    return number(weight, digits), number(weight + change, digits)


def brief(value: float) -> str:
    """Short enough for the inside of a neuron."""
    return number(value, 3 if abs(value) >= 0.1 else 2 if abs(value) >= 0.001 else 1)


def products(left: Iterable[float], right: Iterable[float], most: int = TERMS) -> str:
    terms = (f"{term(a)} × {term(b)}" for a, b in zip(left, right, strict=True))
    return first_few(terms, most, " + ")
