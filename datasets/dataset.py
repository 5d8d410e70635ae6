"""What a dataset is, where it comes from, and the settings that prepare it."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any

import pandas as pd

from algorithms.params import Param
from algorithms.text import Phrase
from algorithms.work import cached_property
from datasets.reading.description import Description
from datasets.reshaping.steps import Steps

MOST_CODES = 20  # whole numbers with more values than this are taken for amounts


def digest(*parts: object) -> str:
    """A cache key for bytes and for values whose repr shows all of them."""
    total = hashlib.sha256()
    for each in parts:
        data = each if isinstance(each, bytes) else repr(each).encode()
        total.update(len(data).to_bytes(8))
        total.update(data)
    return total.hexdigest()[:32]


@dataclass(frozen=True, eq=False)
class Reshaping:
    """How a dataset was made from another."""

    source: "Dataset"
    steps: Steps  # with every guess filled in
    lines: pd.DataFrame  # the rows that met the conditions, before any grouping
    formats: Mapping[str, str]  # of the date columns
    latest: Mapping[str, pd.Timestamp]  # the date up to which each new column counts days
    notes: tuple[Phrase, ...]


@dataclass(frozen=True, eq=False, kw_only=True)
class Dataset:
    name: str
    key: str
    frame: pd.DataFrame
    kinds: Mapping[str, str]  # column -> a token of KINDS
    features: tuple[str, ...]
    write_code: Callable[[], str]
    target: str | None = None
    likely_target: str | None = None  # the default only in labs that need a target
    scale: str = "none"
    test_size: float = 0.25
    split_seed: int = 0
    split: str = "random"
    clusters: int | None = None
    row_names: str | None = None
    left_out: Mapping[str, Phrase] = field(default_factory=dict)
    notes: tuple[Phrase, ...] = ()
    read_as_written: Callable[[], pd.DataFrame] | None = None
    uploaded: bool = False
    description: Description | None = None  # how an upload was read
    reshaping: Reshaping | None = None
    # Whether each choice of rows and features has copies, kept so that a slider need not search again.
    copied: dict[object, bool] = field(default_factory=dict, init=False)

    @cached_property
    def code(self) -> str:
        """Stand-alone Python that defines `frame`."""
        return self.write_code()

    @property
    def source(self) -> "Dataset":
        """The dataset before any reshaping."""
        return self.reshaping.source if self.reshaping else self

    @property
    def per(self) -> str:
        """The column for whose values the rows stand, if they are summaries."""
        return self.reshaping.steps.per if self.reshaping else ""

    @property
    def step_notes(self) -> tuple[Phrase, ...]:
        return self.reshaping.notes if self.reshaping else ()

    def as_written(self) -> pd.DataFrame:
        """The rows of `frame` for export: an upload's cells are spelled as in its file."""
        return self.read_as_written() if self.read_as_written else self.frame

    def task_of(self, column: str | None) -> str | None:
        """Would predicting this column mean predicting "classes", "numbers" or nothing?"""
        kind = self.kinds.get(column or "")
        if kind == "number":
            return "classes" if holds_codes(self.frame[column]) else "numbers"
        return "classes" if kind == "category" else None

    @property
    def task(self) -> str | None:
        return self.task_of(self.target)


def holds_codes(column: pd.Series) -> bool:
    """A few whole numbers, each used several times."""
    values = column.dropna().unique()
    few = 2 <= len(values) <= min(MOST_CODES, column.count() / 2)
    return bool(few and all(float(value).is_integer() for value in values))


@dataclass(frozen=True)
class Card:
    row: Phrase
    good_for: Phrase
    source: Phrase | str
    credit: Phrase | str
    licence: Phrase | str
    caution: Phrase | None = None


@dataclass(frozen=True, eq=False)
class Source:
    title: Phrase
    card: Card
    group: str  # a token of GROUPS
    task: str | None
    make: Callable[..., Dataset]
    _: KW_ONLY
    params: tuple[Param, ...] = ()
    kind: str = "table"

    def load(self, **values: Any) -> Dataset:
        """The data. A setting that is not given has its default; one it lacks is ignored."""
        return self.make(**{each.name: values.get(each.name, each.default) for each in self.params})


@dataclass(frozen=True)
class Recipe:
    """How a dataset becomes arrays. The field names are the names in a link."""

    features: tuple[str, ...] = ()
    target: str | None = None
    scale: str = "none"  # or "standard", "minmax"
    missing: str = "impute"  # or "drop"
    log: tuple[str, ...] = ()
    reduce_to: int = 0
    task: str | None = None  # "classes" or "numbers"; None is unsupervised, with no split
    test_size: float = 0.25
    split_seed: int = 0
    split: str = "random"  # or "first", "group", "time"
    split_by: str | None = None
    label_noise: float = 0.0
    sample: int = 0  # use a seeded sample of so many rows; 0 uses all

    def __post_init__(self) -> None:
        for name in ("features", "log"):
            object.__setattr__(self, name, tuple(dict.fromkeys(getattr(self, name))))

    @classmethod
    def of(cls, dataset: Dataset, **changes: Any) -> "Recipe":
        """The recipe that the dataset declares, with some changes."""
        declared = ("features", "target", "scale", "test_size", "split_seed", "split")
        if changes.get("task") and not dataset.target:
            changes = {"target": dataset.likely_target} | changes
        return replace(cls(**{name: getattr(dataset, name) for name in declared}), **changes)
