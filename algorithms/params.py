"""A setting is declared once. Its control, link, validation and export come from that."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from algorithms.curves import log_stops
from algorithms.text import N_, Phrase

Settings = Mapping[str, Any]


@dataclass(frozen=True)
class Param:
    name: str  # the token in links, widget keys and exports
    label: Phrase | str
    help: Phrase | str
    default: Any
    _: KW_ONLY
    folded: bool = False  # rarely used, so kept out of sight
    # Given the settings declared before this one: is it in use?
    when: Callable[[Settings], bool] = lambda settings: True
    # Given the points and the settings before this one: the fields to replace for this data.
    adapt_to_data: Callable[[Any, Settings], Mapping[str, Any]] | None = None
    # The settings that give the value its meaning. When one changes, the default returns, and the
    # page says so. "file" is the uploaded file and its sheet, however they are read.
    resets_with: tuple[str, ...] = ()

    def parse(self, tokens: Sequence[str]) -> Any:
        """The value that a link's tokens stand for. Raises ValueError for a bad one."""
        return tokens[-1]

    def parse_remaining(self, tokens: Sequence[str]) -> Any:
        """The part of an earlier choice that is still valid. Raises ValueError if none is."""
        return self.parse(tokens)

    def tokens(self, value: Any) -> list[str]:
        return [str(value)]


@dataclass(frozen=True)
class Text(Param):
    """Free text, checked by whatever uses it."""


@dataclass(frozen=True)
class Number(Param):
    """A slider. It holds whole numbers if `step` is an int."""

    low: float
    high: float
    step: float = 1
    _: KW_ONLY
    log: bool = False
    lookup: bool = False  # moving it only reads a fitted path, so it is live on any data
    limits: tuple[float, float] | None = None  # what a link may hold, if wider than the slider

    @property
    def whole(self) -> bool:
        return isinstance(self.step, int)

    def parse(self, tokens: Sequence[str]) -> float:
        value = float(tokens[-1])
        low, high = self.limits or (self.low, self.high)
        if not (math.isfinite(value) and low <= value <= high) or (self.whole and value % 1):
            raise ValueError(value)
        return int(value) if self.whole else value

    def stops(self) -> list[float]:
        """The values on the slider: even steps, or about 20 round values a decade."""
        if self.log:
            inner = log_stops(self.low, self.high)
        else:
            count = round((self.high - self.low) / self.step)
            inner = [float(f"{self.low + i * self.step:.12g}") for i in range(1, count)]
        values = {self.low, self.high, *(value for value in inner if value < self.high)}
        return sorted({round(value) if self.whole else float(value) for value in values})

    def nearest(self, value: float) -> float:
        return min(self.stops(), key=lambda stop: abs(stop - value))


@dataclass(frozen=True)
class Choice(Param):
    """One of several tokens. A Phrase label is translated; a str is shown as it is."""

    options: Mapping[str, Phrase | str]

    def parse(self, tokens: Sequence[str]) -> Any:
        if tokens[-1] not in self.options:
            raise ValueError(tokens[-1])
        return tokens[-1]


@dataclass(frozen=True)
class Names(Param):
    """A tuple of tokens, repeated in the link. One empty token stands for none."""

    def parse(self, tokens: Sequence[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(token for token in tokens if token))

    def tokens(self, value: Sequence[str]) -> list[str]:
        return list(value) or [""]


@dataclass(frozen=True)
class Choices(Names, Choice):
    _: KW_ONLY
    ignored: tuple[str, ...] = ()  # a link may name these although they are not options

    def parse(self, tokens: Sequence[str]) -> tuple[str, ...]:
        chosen = tuple(token for token in super().parse(tokens) if token not in self.ignored)
        if unknown := set(chosen) - set(self.options):
            raise ValueError(unknown)
        return chosen

    def parse_remaining(self, tokens: Sequence[str]) -> tuple[str, ...]:
        known = {"", *self.options, *self.ignored}
        return self.parse([token for token in tokens if token in known] or tokens)


@dataclass(frozen=True)
class Flag(Param):
    def parse(self, tokens: Sequence[str]) -> bool:
        return bool(("false", "true").index(tokens[-1].lower()))

    def tokens(self, value: bool) -> list[str]:
        return [str(value).lower()]


def defaults_of(params: Iterable[Param]) -> dict[str, Any]:
    return {each.name: each.default for each in params}


def algorithm_choice(titles: Mapping[str, Phrase | str], default: str | None = None) -> Choice:
    about = N_("The method to run on the data. Its own settings follow below.")
    return Choice("algorithm", N_("Algorithm"), about, default or next(iter(titles)), titles)


SEED = Number(
    "seed",
    N_("Seed"),
    N_("Another seed makes other random choices; the same seed repeats them."),
    default=0,
    low=0,
    high=99,
    limits=(0, 2**32 - 1),
    folded=True,
)
