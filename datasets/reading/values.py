"""Whether a column's cells are numbers or text, which of them are missing, and so its values."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from algorithms.text import N_, Phrase, UserError
from datasets.reading import cleaning
from datasets.reading.description import Column
from datasets.reading.options import ReadOptions, check_length, markers
from datasets.reading.spelling import (
    CODE,
    DIGIT,
    MISSING,
    are_abbreviations,
    decimal_marks,
    find_decimal,
    is_missing,
)
from datasets.reading.words import Words


@dataclass(frozen=True, eq=False)
class Values:
    """A column as it was read, and the step that made it from its cells, if it took one."""

    column: Column
    values: pd.Series
    step: tuple[Callable[..., pd.Series], tuple[Any, ...]] | None = None
    note: Phrase | None = None
    words: Words | None = None  # if the values are text


def read_column(
    cells: pd.Series, options: ReadOptions, chosen_mark: str | None, like: Column | None
) -> Values:
    """A column's values. If `like` gives this column in an earlier file, its type and markers apply."""
    name, dtype = str(cells.name), cells.dtype
    kind = dict(options.types).get(name)
    if like and like.type == "yes-no":
        return with_step(like, cells, cleaning.as_ticks)
    extra, literal = markers(options.missing, name), markers(options.not_missing, name)
    usual = like.missing if like else [gap for gap in MISSING if gap not in literal]
    missing, as_text = (
        tuple(dict.fromkeys([*usual, *extra])),
        not like.decimal if like else kind == "text",
    )
    numeric = dtype.kind in "iuf" and not as_text
    mark = options.decimal or "." if numeric else ""
    column = (
        replace(like, missing=missing, decimal=mark)
        if like
        else Column(name, missing=missing, decimal=mark)
    )
    if dtype.kind in "mM":
        return Values(replace(column, type="date"), cells)
    if numeric:
        if not (numbers := [each for each in own_markers(column) if decimal_marks(each)]):
            return Values(column, cells)
        return with_step(column, cells, cleaning.as_numbers, mark, numbers)
    words, typed, tidy = words_in(cells, missing)
    check_length(words.longest())
    coerce, note = like.coerce if like else kind == "number", None
    if not as_text:
        first = like.decimal if like else options.decimal
        codes_stay, stored = not like and not coerce, len(typed) < len(words)
        found, note = mark_of(name, typed, stored, codes_stay, first, options, chosen_mark)
        if coerce or (found and not (literal and typed.series().isin(literal).any())):
            number = replace(column, decimal=found or first or ".", coerce=coerce)
            read = with_step(
                number, cells, cleaning.as_numbers, number.decimal, own_markers(number)
            )
            # As codes, 1.1 and 1.10 differ.
            if kind not in ("category", "identifier") or read.values.nunique() >= len(words):
                return replace(
                    read, note=None if found else lost_cells(cells, read, strict=not like)
                )
    if not like and "NA" not in extra and len(words) > 1 and are_abbreviations(words.first[:50]):
        column = replace(column, missing=tuple(each for each in missing if each != "NA"))
        if not tidy and (cells == "NA").any():
            note = N_("In “{column}”, NA is a value like the other abbreviations.", column=name)
        words = words if tidy else words_in(cells, column.missing)[0]
    if tidy:
        return Values(column, cells, note=note, words=words)
    read = with_step(column, cells, cleaning.as_text, list(column.missing))
    return replace(read, note=note, words=words)


def words_in(cells: pd.Series, missing: tuple[str, ...]) -> tuple[Words, Words, bool]:
    """A column's words, those that were typed and not stored as numbers, and whether all were tidy."""
    if cells.dtype != "str":
        distinct = cells.drop_duplicates()
    elif (words := Words.of(cells)).are_tidy(missing):
        return words, words, True
    else:
        distinct = words.series()
    words = typed = Words.of(text := cleaning.as_text(distinct, missing))
    if cells.dtype == object:
        typed = Words.of(text[~distinct.map(type).isin([int, float])])
    return words, typed, False


def own_markers(column: Column) -> list[str]:
    return [each for each in column.missing if each not in MISSING]


def with_step(
    column: Column, cells: pd.Series, step: Callable[..., pd.Series], *settings: Any
) -> Values:
    return Values(column, step(cells, *settings).rename(column.name), (step, settings))


def mark_of(
    name: str,
    typed: Words,
    has_numbers: bool,
    codes_stay: bool,
    first: str | None,
    options: ReadOptions,
    chosen_mark: str | None,
) -> tuple[str | None, Phrase | None]:
    """The decimal mark under which all the words are numbers in one unit, or why there is none."""
    if codes_stay and any(map(CODE.fullmatch, typed.first)):
        return None, None
    head = typed.first[:20]
    others = (word for word in head if not decimal_marks(word) and not is_missing(word))
    if other := next(others, None):
        numbers = sum(bool(decimal_marks(word)) for word in filter(DIGIT.search, head))
        mostly_numbers = has_numbers or (numbers and numbers > 1 + len([*others]))
        return None, stays_text(name, other) if mostly_numbers else None
    words = typed.examples()
    if codes_stay and words.str.fullmatch(CODE.pattern).any():
        return None, None
    digits = words.str.match(r"[^#]*[\d０-９]")  # the 0 of #DIV/0! does not count
    words = words.drop([row for row, word in words[~digits][:100].items() if is_missing(word)])
    plain, usual = cleaning.without_units(words), first or "."
    fits = {mark: plain.str.fullmatch(cleaning.number_pattern(mark)) for mark in ".,"}
    if fits["."].all() and fits[","].all() and not options.decimal:
        find_decimal(words[plain.str.contains("[.,]")][:1].tolist(), options.separator)
    signed = words[words.str.contains(cleaning.UNITS)].str.replace(cleaning.FLAGS, "", regex=True)
    units = signed.str.replace(rf"[-−+\d.,'’()万亿]|{cleaning.SPACES}", "", regex=True)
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
