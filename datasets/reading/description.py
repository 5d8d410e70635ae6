"""How a file is read, as one value. It holds only text, numbers and tuples."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from algorithms.text import N_

FORMATS = {
    "text": N_("Delimited text"),
    "excel": "Excel",
    "parquet": "Parquet",
    "arff": "ARFF",
    "spss": "SPSS",
    "stata": "Stata",
}
TYPES = {
    "number": N_("Number"),
    "yes-no": N_("Yes or blank"),
    "category": N_("Category"),
    "date": N_("Date or time"),
    "text": N_("Text"),
}
ROLES = {
    "feature": N_("Feature"),
    "target": N_("Target"),
    "identifier": N_("Identifier"),
    "ignored": N_("Ignored"),
}
SKIPS = {
    "title": N_("Title"),
    "heading": N_("Heading"),
    "empty": N_("Empty"),
    "note": N_("Note"),
    "total": N_("Total"),
    "mean": N_("Mean"),
    "statistic": N_("Statistic"),
    "chosen": N_("Skipped"),
}


@dataclass(frozen=True)
class Dialect:
    """How cells are written. A field that does not apply to the format is empty."""

    format: str = "text"  # a token of FORMATS
    encoding: str = ""
    separator: str = ""  # a token of SEPARATORS
    quote: str = ""
    escape: str = ""
    padded: bool = False  # spaces follow the separator
    decimal: str = "."
    sheet: str = ""


@dataclass(frozen=True)
class Skipped:
    """A run of rows that are not data. Rows count from 1, as in a spreadsheet."""

    first: int
    last: int
    reason: str  # a token of SKIPS


@dataclass(frozen=True)
class Column:
    name: str
    type: str = "number"  # a token of TYPES
    role: str = "feature"  # a token of ROLES
    reason: str = ""  # why it is no feature: a token of REASONS
    decimal: str = ""  # empty if the cells stay text
    missing: tuple[str, ...] = ()
    coerce: bool = False  # any cell that is not a number is missing too
    label: str = ""  # what an SPSS or Stata file says about it


@dataclass(frozen=True)
class Description:
    """Each of the file's rows is in the header, is skipped, or is data."""

    dialect: Dialect
    rows: int
    header: tuple[int, ...]
    skipped: tuple[Skipped, ...]
    columns: tuple[Column, ...]
    sample: int = 0  # if not 0, only a seeded sample of so many rows is read

    def with_roles(self, features: Collection[str], target: str | None) -> "Description":
        def role(column: Column) -> str:
            if column.name == target:
                return "target"
            if column.name in features:
                return "feature"
            return "identifier" if column.role == "identifier" else "ignored"

        return replace(self, columns=tuple(replace(c, role=role(c)) for c in self.columns))


def runs_of(reasons: Mapping[int, str]) -> tuple[Skipped, ...]:
    runs: list[Skipped] = []
    for row, reason in sorted(reasons.items()):
        joins = runs and (runs[-1].last + 1, runs[-1].reason) == (row, reason)
        runs.append(Skipped(runs.pop().first if joins else row, row, reason))
    return tuple(runs)
