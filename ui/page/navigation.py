"""The pages of the app, in the order of the course."""

from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from algorithms.text import N_, Phrase

FOLDER = Path(__file__).resolve().parents[2] / "pages"


@dataclass(frozen=True)
class Page:
    name: str  # its address, and its file in pages/
    title: Phrase
    promise: Phrase | None = None  # a lab's line on the home page
    listed: bool = True  # in the navigation

    @property
    def file(self) -> Path:
        return FOLDER / f"{self.name}.py"


PAGES = [
    Page("home", N_("MLScope")),
    Page("models", N_("Models"), N_("See how trees, neighbours, regressions and SVMs decide.")),
    Page("boosting", N_("Boosting"), N_("Watch weak learners add up, round by round.")),
    Page("clustering", N_("Clustering"), N_("Find groups, and see how to choose k or eps.")),
    Page("reduction", N_("Reduction"), N_("Fold many columns into a few with PCA and LDA.")),
    Page("rules", N_("Rules"), N_("Learn what sells together from grocery baskets.")),
    Page("network", N_("Networks"), N_("Train a neural network and read its arithmetic.")),
    Page("compare", N_("Compare")),
    Page("case", N_("Case study")),
    Page("data", N_("Data")),
    Page("lessons", N_("Lessons")),
    Page("exercises", N_("Exercises")),
    Page("class", N_("Live class")),
    Page("join", N_("Join a class"), listed=False),
    Page("write", N_("Write a lesson"), listed=False),
]
FILES = {page.name: page.file for page in PAGES}
TITLES = {page.name: page.title for page in PAGES}


@cache
def labs() -> dict[str, Any]:
    """Each lab's declaration, by its name. They are imported late, so that the server starts at once."""
    names = [page.name for page in PAGES if page.promise]
    return {name: import_module(f"ui.labs.{name}.lab").LAB for name in names}
