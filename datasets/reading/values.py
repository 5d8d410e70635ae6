"""Whether a column's cells are numbers or text, which of them are missing, and so its values."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from algorithms.text import N_, Phrase, UserError
from datasets.reading import cleaning
from datasets.reading.description import Column
from datasets.reading.layout import CODE, MISSING, decimal_marks, find_decimal, is_missing
from datasets.reading.options import ReadOptions, check_length, markers

ABBREVIATION = re.compile(r"(?!TRUE$|FALSE$|YES$)[A-Z]{2,5}")


@dataclass(frozen=True, eq=False)
class Values:
    """A column as it was read, and the step that made it from its cells, if it took one."""

    column: Column
    values: pd.Series
    step: tuple[Callable[..., pd.Series], tuple[Any, ...]] | None = None
    note: Phrase | None = None
    distinct: pd.Series | None = None  # its different values, if they are already known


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
        if not (
            numeric := [
                each for each in column.missing if each not in MISSING and decimal_marks(each)
            ]
        ):
            return Values(column, cells)
        return with_step(column, cells, cleaning.as_numbers, column.decimal, numeric)
    coerce = like.coerce if like else kind == "number"
    try:
        distinct = pd.Series(cells.unique(), dtype=cells.dtype).dropna()
    except TypeError:  # Parquet can hold lists
        distinct = cleaning.as_text(cells).dropna()
    if not coerce and cells.dtype == "str" and are_plain_words(distinct, column.missing):
        return Values(replace(column, decimal=""), cells, distinct=distinct)
    words = cleaning.as_text(distinct)
    check_length(words.str.len().max() if words.notna().any() else 0)
    words = words[words.notna() & ~words.isin(column.missing)]
    note = None
    if not as_text:
        # Cells that a workbook stores as numbers need no parsing.
        stored: Any = []
        if cells.dtype == object:
            stored = distinct[words.index].map(type).isin([int, float])
        written = words[~stored] if len(stored) else words
        first = like.decimal if like else options.decimal
        codes_stay = not like and not coerce
        mark, note = mark_of(name, written, len(written) < len(words), first, options, chosen_mark)
        if codes_stay and mark and written.str.fullmatch(CODE.pattern).any():
            mark = None
        if coerce or (mark and not written.isin(literal).any()):
            column = replace(column, decimal=mark or first or ".", coerce=coerce)
            own = [each for each in column.missing if each not in MISSING]
            read = with_step(column, cells, cleaning.as_numbers, column.decimal, own)
            # As codes, 1.1 and 1.10 differ.
            if kind not in ("category", "identifier") or read.values.nunique() >= words.nunique():
                return replace(
                    read, note=None if mark else lost_cells(cells, read, strict=not like)
                )
    if not like and "NA" not in extra and is_among_abbreviations(words):
        column = replace(column, missing=tuple(each for each in column.missing if each != "NA"))
        if (distinct == "NA").any():
            note = N_("In “{column}”, NA is a value like the other abbreviations.", column=name)
    column = replace(column, decimal="")
    if cells.dtype == "str" and words.equals(distinct):
        return Values(column, cells, note=note)
    return replace(with_step(column, cells, cleaning.as_text, list(column.missing)), note=note)


def with_step(
    column: Column, cells: pd.Series, step: Callable[..., pd.Series], *settings: Any
) -> Values:
    return Values(column, step(cells, *settings).rename(column.name), (step, settings))


def are_plain_words(distinct: pd.Series, missing: Collection[str]) -> bool:
    """Whether the column holds a few words that need no cleaning. This common case is quick to check."""
    return 0 < len(distinct) <= 100 and all(
        word == word.strip()
        and len(word) < 100
        and not (
            decimal_marks(word) or is_missing(word) or word in missing or word in cleaning.TRUTHS
        )
        and not ABBREVIATION.fullmatch(word)
        for word in distinct.tolist()
    )


def is_among_abbreviations(words: pd.Series) -> bool:
    """Whether all the words are abbreviations such as EU, among which NA is North America."""
    return len(words) > 1 and all(map(ABBREVIATION.fullmatch, words[:50]))


def mark_of(
    name: str,
    words: pd.Series,
    has_numbers: bool,
    first: str | None,
    options: ReadOptions,
    chosen_mark: str | None,
) -> tuple[str | None, Phrase | None]:
    """The decimal mark under which all the words are numbers in one unit, or why there is none."""
    head = [word for word in words[:20] if len(word) > 20 or not is_missing(word)]
    if (
        not has_numbers
        and head
        and sum(bool(decimal_marks(word)) for word in head) <= len(head) / 2
    ):
        return None, None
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
    if not has_numbers and max(each.mean() for each in fits.values()) <= 0.5:
        return None, None
    return None, N_(
        "“{column}” stays text because of cells such as “{value}”. If it should be "
        "numbers, set the missing-value marker or decimal mark, or change its type.",
        column=name,
        value=words[~fits[chosen_mark or usual]].iloc[0][:60],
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
        if values.dtype.kind not in "fO" or len(set(map(str, values.array[:20]))) > 2:
            return False
        found = values.dropna().unique()
        return (
            len(found) == 1
            and values.hasnans
            and cleaning.spell(found[0]).lower() in cleaning.TICKS
        )

    ticked = [name for name, each in read.items() if is_ticked(each.values)]
    return dict(read) | {
        name: with_step(Column(name, "yes-no", decimal="."), cells[name], cleaning.as_ticks)
        for name in ticked
        if len(ticked) > 1 and chosen.get(name, "number") == "number"
    }
