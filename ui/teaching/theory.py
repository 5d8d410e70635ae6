"""One screen of theory for each algorithm. The text is in each lab's theory.toml."""

import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parents[1] / "labs"


@dataclass(frozen=True)
class Preset:
    """A link into the lab. The other fields say where each number of the reason comes from."""

    query: str  # without the algorithm, which is the screen's
    reason: str
    metrics: Mapping[str, str] = field(default_factory=dict)  # as the reason writes them
    shown: tuple[str, ...] = ()  # passages of the page, for numbers that are not metrics
    rival: str = ""  # what the reason compares with, as changes to the link
    rival_metrics: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Theory:
    lab: str
    title: str
    idea: str
    steps: list[str]
    formulas: list[str]  # LaTeX, which is not translated
    symbols: str
    cost: str
    strengths: list[str]
    weaknesses: list[str]
    works: Preset
    fails: Preset

    def texts(self) -> list[str]:
        lists = *self.steps, *self.strengths, *self.weaknesses
        reasons = self.works.reason, self.fails.reason
        return [self.title, self.idea, self.symbols, self.cost, *lists, *reasons]


@cache
def theories() -> dict[str, Theory]:
    """Every theory screen, by the algorithm's name in a link."""
    return {
        name: Theory(
            file.parent.name, **text | {side: Preset(**text[side]) for side in ("works", "fails")}
        )
        for file in sorted(FOLDER.glob("*/theory.toml"))
        for name, text in tomllib.loads(file.read_text("utf-8")).items()
    }


def messages() -> Iterator[str]:
    """Every translatable string of the screens, once."""
    yield from dict.fromkeys(text for theory in theories().values() for text in theory.texts())
