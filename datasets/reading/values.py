"""Whether a column's cells are numbers or text, which of them are missing, and so its values."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import compute

from algorithms.text import N_, Phrase, UserError
from algorithms.work import Array
from datasets.reading import cleaning
from datasets.reading.description import Column
from datasets.reading.layout import (
    CODE,
    MISSING,
    are_abbreviations,
    decimal_marks,
    find_decimal,
    is_missing,
)
from datasets.reading.options import LONGEST_LINE, ReadOptions, check_length, markers

FIRST_ROWS = 2000


@dataclass(frozen=True, eq=False)
class Values:
    """A column as it was read, and the step that made it from its cells, if it took one."""

    column: Column
    values: pd.Series
    step: tuple[Callable[..., pd.Series], tuple[Any, ...]] | None = None
    note: Phrase | None = None
    distinct: pd.Series | None = None  # the different values of a column of text


def read_column(
    cells: pd.Series, options: ReadOptions, chosen_mark: str | None, like: Column | None
) -> Values:
    """A column's values. If `like` gives this column in an earlier file, its type and markers apply."""
    name, kind = str(cells.name), dict(options.types).get(str(cells.name))
    if like and like.type == "yes-no":
        return with_step(like, cells, cleaning.as_ticks)
    extra, literal = markers(options.missing, name), markers(options.not_missing, name)
    usual = like.missing if like else (gap for gap in MISSING if gap not in literal)
    column = replace(like or Column(name), missing=tuple(dict.fromkeys([*usual, *extra])))
    as_text = not like.decimal if like else kind == "text"
    if cells.dtype.kind in "mM":
        return Values(replace(column, type="date"), cells)
    if cells.dtype.kind in "iuf" and not as_text:
        column = replace(column, decimal=options.decimal or ".")
        if not (numeric := [each for each in own_markers(column) if decimal_marks(each)]):
            return Values(column, cells)
        return with_step(column, cells, cleaning.as_numbers, column.decimal, numeric)
    coerce = like.coerce if like else kind == "number"
    distinct = distinct_values(cells)
    tidy = cells.dtype == "str" and are_tidy(distinct, column.missing)
    words = distinct if tidy else cleaning.as_text(distinct, column.missing).dropna()
    check_length(longest(words))
    note = None
    if not as_text:
        # Cells that a workbook stores as numbers need no parsing.
        stored: Any = []
        if cells.dtype == object:
            stored = distinct[words.index].map(type).isin([int, float])
        written = words[~stored] if len(stored) else words
        first = like.decimal if like else options.decimal
        mark, codes_stay = None, not like and not coerce
        if not (codes_stay and any(map(CODE.fullmatch, written.array[:200].tolist()))):
            has_numbers = len(written) < len(words)
            mark, note = mark_of(name, written, has_numbers, first, options, chosen_mark)
        if codes_stay and mark and written.str.fullmatch(CODE.pattern).any():
            mark = None
        if coerce or (mark and not written.isin(literal).any()):
            column = replace(column, decimal=mark or first or ".", coerce=coerce)
            read = with_step(
                column, cells, cleaning.as_numbers, column.decimal, own_markers(column)
            )
            # As codes, 1.1 and 1.10 differ.
            if kind not in ("category", "identifier") or read.values.nunique() >= words.nunique():
                return replace(
                    read, note=None if mark else lost_cells(cells, read, strict=not like)
                )
    first_words = words.array[:50].tolist()
    if not like and "NA" not in extra and len(words) > 1 and are_abbreviations(first_words):
        column = replace(column, missing=tuple(each for each in column.missing if each != "NA"))
        if not tidy and (distinct == "NA").any():
            note = N_("In “{column}”, NA is a value like the other abbreviations.", column=name)
    column = replace(column, decimal="")
    if tidy:
        return Values(column, cells, note=note, distinct=distinct)
    return replace(with_step(column, cells, cleaning.as_text, list(column.missing)), note=note)


def own_markers(column: Column) -> list[str]:
    return [each for each in column.missing if each not in MISSING]


def with_step(
    column: Column, cells: pd.Series, step: Callable[..., pd.Series], *settings: Any
) -> Values:
    return Values(column, step(cells, *settings).rename(column.name), (step, settings))


def distinct_values(cells: pd.Series) -> pd.Series:
    """The different cells, or all of them if most of the first rows differ, as names and codes do."""
    head = cells.array[:FIRST_ROWS].unique()
    many = len(head) > FIRST_ROWS * 0.9
    values = cells.array if many else head if len(cells) <= FIRST_ROWS else cells.array.unique()
    return pd.Series(values.dropna(), dtype=cells.dtype, copy=False)


def longest(words: pd.Series) -> int:
    """The length of the longest word. Bytes are counted first, as that is much quicker."""
    size = compute.max(compute.binary_length(array := pa.array(words))).as_py() or 0
    return size if size <= LONGEST_LINE else compute.max(compute.utf8_length(array)).as_py()


def are_tidy(words: pd.Series, missing: Collection[str]) -> bool:
    """Whether `as_text` would leave these words as they are."""
    array, changed = pa.array(words), ["", *missing, *cleaning.TRUTHS]
    for chunk in getattr(array, "chunks", [array]):
        if len(chunk) > FIRST_ROWS:
            chunk = chunk.filter(may_change(chunk, changed))
        padded = not compute.utf8_trim_whitespace(chunk).equals(chunk)
        if padded or compute.any(compute.is_in(chunk, pa.array(changed))).as_py():
            return False
    return True


def may_change(words: pa.Array, changed: Collection[str]) -> Array:
    """Which words may be padded or one of `changed`, judged by their first and last bytes."""
    __, offsets, data = words.cast(pa.large_string()).buffers()
    bounds = np.frombuffer(offsets, np.int64)[words.offset :][: len(words) + 1]
    text = np.frombuffer(data or b" ", np.int8)  # a byte outside ASCII is negative
    first, last = text.take(bounds[:-1], mode="clip"), text.take(bounds[1:] - 1, mode="clip")
    initials = np.zeros(256, bool)
    initials[[word.encode()[0] for word in changed if word]] = True
    return (first <= ord(" ")) | (last <= ord(" ")) | initials[first] | (bounds[1:] == bounds[:-1])


def mark_of(
    name: str,
    words: pd.Series,
    has_numbers: bool,
    first: str | None,
    options: ReadOptions,
    chosen_mark: str | None,
) -> tuple[str | None, Phrase | None]:
    """The decimal mark under which all the words are numbers in one unit, or why there is none."""
    head = [word for word in words.array[:20].tolist() if len(word) > 20 or not is_missing(word)]
    others = [word for word in head if not decimal_marks(word)]
    if others:
        mostly_numbers = has_numbers or len(others) < len(head) / 2
        return None, stays_text(name, others[0]) if mostly_numbers else None
    digits = words.str.match(r"[^#]*[\d０-９]")  # the 0 of #DIV/0! does not count
    words = words.drop([row for row, word in words[~digits][:100].items() if is_missing(word)])
    plain, usual = cleaning.without_units(words), first or "."
    fits = {mark: plain.str.fullmatch(cleaning.number_pattern(mark)) for mark in ".,"}
    if fits["."].all() and fits[","].all() and not options.decimal:
        find_decimal(words[plain.str.contains("[.,]")][:1].tolist(), options.separator)
    signed = words[words.str.contains(cleaning.UNITS)].str.replace(cleaning.FLAGS, "", regex=True)
    units = signed.str.replace(rf"[-−+\d.,'’()]|{cleaning.SPACES}", "", regex=True)
    for mark in chosen_mark or (usual, *".,"):
        if fits[mark].all():
            if units.nunique() <= 1:
                return mark, None
            return None, N_("“{column}” mixes units or currencies, so it stays text.", column=name)
    return None, stays_text(name, words[~fits[chosen_mark or usual]].iloc[0])


def stays_text(name: str, cell: str) -> Phrase:
    return N_(
        "“{column}” stays text because of cells such as “{value}”. If it should be "
        "numbers, set the missing-value marker or decimal mark, or change its type.",
        column=name,
        value=cell[:60],
    )


def lost_cells(cells: pd.Series, read: Values, strict: bool) -> Phrase:
    if strict and read.values.isna().all():
        raise UserError(N_("“{column}” holds no numbers. Change its type.", column=cells.name))
    before = cleaning.as_text(cells, read.column.missing)
    return N_(
        "“{column}” was changed to numbers, so its other cells ({count:,}) are now missing values.",
        column=cells.name,
        count=int(read.values.isna().sum() - before.isna().sum()),
    )


def with_checkboxes(
    read: Mapping[str, Values], cells: pd.DataFrame, chosen: Mapping[str, str]
) -> dict[str, Values]:
    """The columns, with checkbox columns as 1 and 0 if several hold only one mark and blanks."""

    def is_ticked(values: pd.Series) -> bool:
        if values.dtype.kind not in "fO":
            return False
        if any(
            pd.notna(x) and cleaning.spell(x).lower() not in cleaning.TICKS
            for x in values.array[:20]
        ):
            return False
        found = values.array.unique()
        marks = [cleaning.spell(mark).lower() for mark in found.dropna()[:2]]
        return len(found) == 2 and len(marks) == 1 and marks[0] in cleaning.TICKS

    ticked = [name for name, each in read.items() if is_ticked(each.values)]
    return dict(read) | {
        name: with_step(Column(name, "yes-no", decimal="."), cells[name], cleaning.as_ticks)
        for name in ticked
        if len(ticked) > 1 and chosen.get(name, "number") == "number"
    }
