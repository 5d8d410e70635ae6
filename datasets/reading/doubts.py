"""Uncertain guesses about a file, which the labs ask the visitor to settle."""

import re
from itertools import chain, islice

import numpy as np
import pandas as pd

from datasets.dataset import Dataset, holds_codes
from datasets.reading.agreement import DOUBTFUL
from datasets.reading.cleaning import spell
from datasets.reading.rows import blank_in
from datasets.reading.spelling import CODE, decimal_marks
from datasets.reading.table import Table
from datasets.reading.totals import summary_rows

MOST_HEADINGS = 300  # their numbers must fit in a link
MOST_WORDS, FEWEST_NUMBERS = 3, 10  # different ones, in a column that may be meant as numbers
COMMON_ENCODINGS = "cp1252", "gb18030"
NINES = re.compile(r"-9+(?:\.9+)?|99+(?:\.9+)?")


def likely_markers(dataset: Dataset) -> dict[str, dict[str, int]]:
    """Numbers that may stand for a missing value, with their count in each column whose extreme they are."""
    names = [name for name, kind in dataset.kinds.items() if kind == "number"]
    columns = {name: dataset.frame[name].to_numpy(float) for name in names}
    ends = {name: outlying_ends(x[np.isfinite(x)]) for name, x in columns.items()}
    found: dict[str, dict[str, int]] = {}
    for value in sorted({end for each in ends.values() for end in each}):
        counts = found[spell(value)] = {}
        for name, x in columns.items():
            if (count := int((x == value).sum())) and value in (np.nanmin(x), np.nanmax(x)):
                counts[name] = count
    return found


def outlying_ends(x: np.ndarray) -> list[float]:
    """The lowest or highest value, if it stands well apart and is all nines, or negative and common."""
    found = []
    for end in (float(x.min()), float(x.max())) if len(x) else ():
        nines = NINES.fullmatch(spell(end))
        if not (nines or (end < 0 and end.is_integer())) or not len(rest := x[x != end]):
            continue
        apart = rest.min() > end / 2 if end < 0 else rest.max() < end / 2
        glaring = abs(end) >= 99 and (nines or end % 100 == 0)
        if apart and (glaring or (len(x) - len(rest) >= 3 and len(pd.unique(rest)) > 5)):
            found.append(end)
    return found


def likely_summaries(table: Table) -> list[int]:
    """The rows that may be totals or means, though too few digits agree to be sure."""
    numbers = [table.frame[each.name] for each in table.description.columns if each.decimal]
    rows = table.rows[sorted(summary_rows(numbers, table.frame, DOUBTFUL))]
    return [row for row in rows.tolist() if row not in table.options.kept_rows]


def likely_headings(table: Table) -> list[int]:
    """The rows that may head sections: two or more that hold only a word, each above a record."""
    frame = table.frame
    if frame.shape[1] < 3 or table.description.columns[0].decimal:
        return []
    lone = np.zeros(len(frame), bool)
    lone[blank_in(frame, range(1, frame.shape[1]))] = True
    if not 1 < lone.sum() <= MOST_HEADINGS or lone[-1] or (lone[1:] & lone[:-1]).any():
        return []
    return [row for row in table.rows[lone].tolist() if row not in table.options.kept_rows]


def likely_numbers(dataset: Dataset) -> dict[str, list[str]]:
    """The text columns that hold many numbers and a few words, such as "unknown", with those words."""
    found = {}
    for name in (name for name, kind in dataset.kinds.items() if kind in ("category", "text")):
        # The first rows rule out most columns quickly.
        column = dataset.frame[name]
        if words_among_numbers(column[:200]) is not None and (words := words_among_numbers(column)):
            found[name] = words
    return found


def words_among_numbers(column: pd.Series) -> list[str] | None:
    """None if the words are many, the numbers are few, or some are codes such as 007."""
    values = [spell(value) for value in column.dropna().unique()]
    words = [*islice((value for value in values if not decimal_marks(value)), MOST_WORDS + 1)]
    few = len(words) <= MOST_WORDS and len(values) - len(words) >= FEWEST_NUMBERS
    return words if few and not any(map(CODE.fullmatch, values)) else None


def other_spellings(table: Table) -> dict[str, str]:
    """A text as it was read, and then in the common encodings, if a rarer one of single bytes was guessed.

    A file with few letters misleads that guess.
    """
    guess = table.description.dialect.encoding
    if not guess or guess.startswith(("utf", *COMMON_ENCODINGS)):
        return {}
    texts = (column.dropna().unique() for __, column in table.frame.select_dtypes("str").items())
    for text in (each for each in chain(table.frame, *texts) if not each.isascii()):
        if len(written := text.encode(guess, "replace")) > len(text):
            break
        others = {each: written.decode(each, "replace") for each in COMMON_ENCODINGS}
        if text not in others.values():
            return {guess: text} | {k: v for k, v in others.items() if "\ufffd" not in v}
    return {}


def likely_codes(dataset: Dataset) -> list[str]:
    names = [name for name in dataset.features if dataset.kinds[name] == "number"]
    return [name for name in names if looks_like_codes(dataset.frame[name])]


def looks_like_codes(column: pd.Series) -> bool:
    """Whether the values run 1, 2, 3 as numbered categories do. 0 and 1 work as either type."""
    if column[:1000].nunique() > 10 or not holds_codes(column):
        return False
    values = np.sort(column.dropna().unique())
    counts_things = (column == 0).mean() > 0.5
    steady = values[0] in (0, 1) and values[-1] > 1 and (np.diff(values) == 1).all()
    return bool(steady and not counts_things)
