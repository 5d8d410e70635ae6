"""The kinds of answer that a cell can ask for, and how typed text is compared with each."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

from algorithms.text import N_, Phrase
from ui.charts.board import Rounded

Verdict = Literal["right", "close", "wrong", "unreadable"]
BEST_FIRST: tuple[Verdict, ...] = ("right", "close", "wrong", "unreadable")
NEAR_MISS = 0.02  # as a share of the answer
DECIMAL = r"\d+(?:[.,]\d*)?|[.,]\d+"
TERM = re.compile(rf"([-+]?)(?:({DECIMAL})|(?:√|sqrt)\(?({DECIMAL})\)?)", re.ASCII)


@dataclass(frozen=True)
class Reading:
    value: float
    half_unit: float  # of the last digit typed: the most that rounding can have changed
    precise: bool = True  # it has three significant digits, or two and a decimal


def read_number(text: str) -> Reading | None:
    """A decimal, a square root, a fraction of those, or a percentage."""
    text, scale = text.strip().removesuffix("%"), 0.01 if text.strip().endswith("%") else 1
    matches = [TERM.fullmatch(re.sub(r"(?<!\d) | (?!\d)", "", each)) for each in text.split("/")]
    terms = [each.groups("") for each in matches if each]
    if len(terms) != len(matches) or len(terms) > 2:
        return None
    top, *bottom = (
        float(f"{sign}1") * float((digits or square).replace(",", ".")) ** (0.5 if square else 1)
        for sign, digits, square in terms
    )
    if bottom == [0]:
        return None
    if bottom or terms[0][2]:
        # Its parts may have been rounded, so it need only agree to three decimals.
        return Reading(scale * top / math.prod(bottom), 0.0005)
    whole, __, decimals = terms[0][1].replace(",", ".").partition(".")
    unit = scale / 10 ** len(decimals)
    precise = len((whole + decimals).lstrip("0")) >= (2 if unit < 1 else 3)
    return Reading(scale * top, unit / 2, precise)


def worst(verdicts: Sequence[Verdict]) -> Verdict:
    return max(verdicts, key=BEST_FIRST.index)


@dataclass(frozen=True)
class Answer(ABC):
    """A cell that the student fills in."""

    text: str  # as the key writes it
    step: int  # of the replay, where it is worked out
    how: ClassVar[Phrase]  # what to type, for a student whose text could not be read
    placeholder: ClassVar[Phrase | str] = ""

    def __str__(self) -> str:
        return self.text

    @abstractmethod
    def judge(self, typed: str) -> Verdict:
        """`typed` is in lower case, with ASCII digits and signs."""


@dataclass(frozen=True)
class Amount(Answer):
    value: float
    slack: float = 0  # how far it can move if the cells before it are rounded to three decimals
    how = N_("Type a number, such as 0.75 or 3/4.")

    def judge(self, typed: str) -> Verdict:
        """Each side of “3/4 = 0.75” must be right."""
        return worst([self.judge_reading(read_number(side)) for side in typed.split("=")])

    def judge_reading(self, reading: Reading | None) -> Verdict:
        if reading is None:
            return "unreadable"
        error = abs(reading.value - self.value) - 1e-9
        if error <= self.slack + reading.half_unit * reading.precise:
            return "right"
        near = error <= max(reading.half_unit, NEAR_MISS * abs(self.value))
        return "close" if near and reading.value and round(self.value, 9) % 1 else "wrong"


def amount(text: str, step: int, slack: float = 0) -> Amount:
    """The answer for a number in one of the lab's tables."""
    value = text.value if isinstance(text, Rounded) else text.replace("−", "-")
    return Amount(text, step, float(value), slack)


@dataclass(frozen=True)
class Point(Answer):
    values: Sequence[float]
    how = N_("Type both coordinates, such as (2.5, 4) or (2,5; 4).")
    placeholder = "x1; x2"

    def judge(self, typed: str) -> Verdict:
        typed = re.sub(r" ?/ ?", "/", typed.strip("()[] "))
        parts = re.split(r" ?; ?| ?, | ", typed)
        if len(parts) == 1:
            parts = typed.split(",")
        if len(parts) != len(self.values):
            return "unreadable"
        pairs = zip(parts, self.values, strict=True)
        return worst([Amount("", 0, float(value)).judge(part) for part, value in pairs])


@dataclass(frozen=True)
class Members(Answer):
    """Points or items in any order. Each is one digit or one letter."""

    how = N_("List the points or items, such as 1, 4, 5 or AB.")
    pattern: ClassVar[str] = r"[a-z\d,;、.{}()\[\] ]+"

    def read(self, text: str) -> object:
        return sorted(re.findall(r"\w", text))

    def judge(self, typed: str) -> Verdict:
        if not re.fullmatch(self.pattern, typed):
            return "unreadable"
        return "right" if self.read(typed) == self.read(self.text.lower()) else "wrong"


@dataclass(frozen=True)
class Itemsets(Members):
    how = N_("List the itemsets, such as AB, AC. For none, type a dash.")
    placeholder = N_("XY XZ or -")
    pattern = r"[\w,;、+{}() -]+"

    def read(self, text: str) -> object:
        if text in ("none", "no", "无", "0"):
            return []
        words = re.findall(r"\{.*?\}|\(.*?\)|\w+", text)
        return sorted(filter(None, (sorted(re.findall(r"\w", word)) for word in words)))


@dataclass(frozen=True)
class Rule(Members):
    how = N_("Type a rule, such as AB -> C.")
    placeholder = "XY -> Z"
    pattern = r"[a-z,、{}() ]+(?:[-=]*>|[→⇒-])[a-z,、{}() ]+"

    def read(self, text: str) -> object:
        return [sorted(re.findall(r"\w", side)) for side in re.split("[-=>→⇒]+", text)]


@dataclass(frozen=True)
class Pick(Answer):
    """One of several options. What is typed is its token, which is the same in every language."""

    options: Mapping[str, str]
    how = N_("Choose one of the options.")

    def judge(self, typed: str) -> Verdict:
        if typed not in self.options:
            return "unreadable"
        return "right" if self.options[typed] == self.text else "wrong"
