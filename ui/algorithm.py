"""How a lab declares an algorithm, and how it shows one."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, Generic, TypeVar

from algorithms.params import Param
from algorithms.text import N_, Phrase
from ui.charts.board import Board

Scene = TypeVar("Scene")
# A tab's title, and the function that fills it, given the page's Panel and the scene.
Tab = tuple[Phrase, Callable[[Any, Any], None]]
ROUND = N_("Round")


@dataclass(frozen=True, eq=False)
class Algorithm:
    name: str  # its value of `algorithm` in a link
    title: Phrase
    params: tuple[Param, ...]
    # A pure function from `algorithms`. It takes the lab's `inputs`, then the params by name.
    fit: Callable[..., Any]
    code: Callable[..., str]  # writes the lines of an exported script that repeat the fit
    _: KW_ONLY
    tasks: tuple[str, ...] = ()  # the targets it learns from: "classes", "numbers", both or none
    path: str | None = None  # the param that picks a stage of one fit, such as n_estimators
    unit: Phrase = ROUND  # what a stage is called on screen
    heading: Phrase | None = None  # its name written out, if the title is short for it
    # For a fit that trains in view: yields the model after each stretch of training.
    train: Callable[..., Iterator[Any]] | None = None

    @property
    def key(self) -> str:
        return self.name


def by_name(*algorithms: Algorithm) -> dict[str, Algorithm]:
    return {each.name: each for each in algorithms}


@dataclass(frozen=True)
class Display(Generic[Scene]):
    overview: Callable[[Scene], Board]  # the main picture, which follows the sliders
    tabs: Callable[[Scene], Mapping[str, Tab]]  # by their value of `tab` in a link
    replay: Callable[[Scene], Iterable[Board]] | None = None
