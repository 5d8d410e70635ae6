"""Which cleaning steps a table needs. Each is noted, and kept for the exported code."""

import re
from collections.abc import Callable
from typing import Any

import pandas as pd
from pandas.api.types import is_object_dtype, is_string_dtype

from algorithms.text import N_, Phrase
from datasets.reading import cleaning
from datasets.reading.layout import CODE, GAPS, NUMBER_GAPS, find_decimal, is_gap, is_value
from datasets.reading.options import Reader, check_length

TOTAL = re.compile(r"(?i)(?:(?:grand )?totals?|sum|summe|gesamt|合计|总计|合計|總計)[:：]?")
SENTINELS = (-99, -200, -999, -9999, -99999)
MOST_FOOTER_ROWS = 10


class Repairs:
    """A frame on its way from the pandas call to a clean table."""

    def __init__(self, frame: pd.DataFrame, reader: Reader) -> None:
        self.frame, self.reader = frame, reader
        self.decimal = reader.options.decimal  # None until some cell has needed one
        self.notes: list[Phrase] = []
        self.steps: list[tuple[Callable[..., pd.DataFrame], dict[str, Any]]] = []

    def apply(self, step: Callable[..., pd.DataFrame], **settings: Any) -> None:
        self.frame = step(self.frame, **settings)
        self.steps.append((step, settings))

    def apply_to(self, columns: list[str], step: Callable[..., pd.DataFrame], **rest: Any) -> None:
        """One step, taken a column at a time so that each old column is freed."""
        for name in columns:
            self.frame = step(self.frame, columns=[name], **rest)
        self.steps.append((step, {"columns": columns, **rest}))

    def text_columns(self) -> list[str]:
        return [name for name, dtype in self.frame.dtypes.items() if is_string_dtype(dtype)]

    def tidy_text(self) -> None:
        gaps = [*GAPS, *filter(None, [self.reader.options.missing])]

        def untidy(column: pd.Series) -> bool:
            if is_object_dtype(column):
                return True
            cells = pd.Series(column.unique())
            check_length(cells.str.len().max())
            return bool(cells.isin(gaps).any() or not cells.str.strip().equals(cells))

        if columns := [name for name in self.text_columns() if untidy(self.frame[name])]:
            self.apply_to(columns, cleaning.tidy_text, gaps=gaps, decimal=self.decimal or ".")

    def drop_non_data(self) -> pd.Index:
        """Leave out what is not data. Returns the positions of the rows that stay."""
        frame, present = self.frame, self.frame.notna()
        columns = [name for name in self.reader.unnamed if not present[name].any()]
        kept = frame.index[present.any(axis=1)]
        if columns:
            self.notes.append(N_("Empty columns left out: {count}.", count=len(columns)))
        if empty := len(frame) - len(kept):
            self.notes.append(N_("Empty rows left out: {count:,}.", count=empty))
        rows: list[int] = []
        if self.text_columns() and self.reader.function != "read_parquet":
            table = frame.drop(columns=columns)
            table = table.loc[kept] if empty else table
            headings = units_row(table) + repeated_headers(table)
            rows = sorted({*(headings if self.reader.options.header else []), *footer(table)})
        for row in rows[:MOST_FOOTER_ROWS]:
            text = ", ".join(map(str, frame.loc[row].dropna()))[:60]
            self.notes.append(
                N_("Left out a row that looks like a heading, total or note: “{text}”.", text=text)
            )
        if (more := len(rows) - MOST_FOOTER_ROWS) > 0:
            self.notes.append(N_("More such rows left out: {count:,}.", count=more))
        if rows or columns or empty:
            self.apply(cleaning.without, rows=rows, columns=columns)
        return kept.drop(rows)

    def read_numbers(self, chosen_mark: str | None) -> None:
        """Turn columns of text into numbers where every cell is one."""
        # A workbook's stored numbers have been spelled with one mark, so no other will do.
        if self.reader.function == "read_excel":
            chosen_mark = self.decimal or "."
        by_mark: dict[str, list[str]] = {}
        for name in self.text_columns():
            cells = pd.Series(self.frame[name].unique(), dtype="str").dropna()
            cells = cells[~cells.str.slice(stop=20).str.lower().isin(NUMBER_GAPS)]
            if sum(map(is_value, cells[:20])) <= len(cells[:20]) / 2:
                continue
            if cells.str.fullmatch(CODE.pattern).any():
                continue
            if mark := self.mark_of(name, cells, chosen_mark):
                by_mark.setdefault(mark, []).append(name)
        for mark, names in by_mark.items():
            self.decimal = self.decimal or mark
            self.apply_to(names, cleaning.to_numbers, decimal=mark)
            self.notes.append(
                N_(
                    "Read as numbers with “{mark}” as the decimal mark, dropping any percent "
                    "signs, currency signs and thousands separators: {columns}.",
                    mark=mark,
                    columns=", ".join(names),
                )
            )

    def mark_of(self, name: str, cells: pd.Series, chosen_mark: str | None) -> str | None:
        """The decimal mark under which all the cells are numbers in one unit."""
        options, plain = self.reader.options, cleaning.bare(cells)
        fits = {mark: plain.str.fullmatch(cleaning.number_pattern(mark)) for mark in ".,"}
        usual = options.decimal or "."
        if fits["."].all() and fits[","].all() and not options.decimal:
            find_decimal(cells[plain.str.contains("[.,]")][:1].tolist(), options.separator)
        signed = cells[cells.str.contains(cleaning.UNITS)]
        units = signed.str.replace(rf"[-−+\d.,'’()]|{cleaning.SPACES}", "", regex=True)
        for mark in chosen_mark or (usual, *".,"):
            if fits[mark].all():
                if units.nunique() <= 1:
                    return mark
                note = N_("“{column}” mixes units or currencies, so it stays text.", column=name)
                self.notes.append(note)
                return None
        if max(each.mean() for each in fits.values()) > 0.5:
            self.notes.append(
                N_(
                    "“{column}” stays text because of cells such as “{value}”. If it should be "
                    "numbers, set the missing-value marker or decimal mark, or change its type.",
                    column=name,
                    value=cells[~fits[usual]].iloc[0][:60],
                )
            )
        return None

    def mark_gaps(self) -> None:
        numbers = self.frame.select_dtypes("number")
        marker = pd.to_numeric((self.reader.options.missing or "").replace(",", "."), "coerce")
        if pd.notna(marker) and numbers.eq(marker).any(axis=None):
            self.apply(cleaning.blank_out, marker=float(marker))
            numbers = self.frame.select_dtypes("number")
        lowest = numbers.min()
        for value in sorted(set(lowest) & set(SENTINELS)):
            columns = numbers.loc[:, lowest == value]
            # It must stand well apart from the real values of some column.
            if not (columns.mask(columns == value).min() < value / 2).all():
                self.notes.append(
                    N_(
                        "{value} may stand for a missing value (cells: {count:,}). "
                        "If so, make it the missing-value marker.",
                        value=int(value),
                        count=int((columns == value).sum(axis=None)),
                    )
                )
        if gaps := int(self.frame.isna().to_numpy().sum()):
            self.notes.append(
                N_("Cells that are empty or marked as missing, as by NA or ?: {n:,}.", n=gaps)
            )


def units_row(table: pd.DataFrame) -> list[int]:
    """A second header row has words above all the columns of numbers."""
    if len(table) < 3:
        return []
    top = [["" if pd.isna(cell) else str(cell) for cell in row] for row in table[:12].to_numpy()]
    heads = [
        column[0]
        for column in zip(*top, strict=True)
        if any(map(is_value, column[1:])) and all(is_value(c) or is_gap(c) for c in column[1:])
    ]
    words = [cell for cell in heads if not is_gap(cell)]
    # One word alone may be a stray cell in a row of data, unless that row has nothing else.
    plain = len(words) > 1 or (heads and all(is_gap(cell) or cell in words for cell in top[0]))
    return [int(table.index[0])] if plain and not any(map(is_value, words)) else []


def repeated_headers(table: pd.DataFrame) -> list[int]:
    """Files that were joined end to end repeat their header."""
    if table.shape[1] < 2 or not all(map(is_string_dtype, table.dtypes)):
        return []
    suspects = table[table.iloc[:, 0] == table.columns[0]]
    return suspects.index[suspects.eq(list(table.columns)).all(axis=1)].tolist()


def footer(table: pd.DataFrame) -> list[int]:
    """The last rows, while they are a total or a lone remark such as “Source: ...”."""
    rows = []
    for position, row in table[1:].tail(MOST_FOOTER_ROWS)[::-1].iterrows():
        cells = row.dropna()
        text = cells.iloc[0]
        if not isinstance(text, str) or is_value(text) or len(row) < 2:
            break
        column = table[cells.index[0]]
        among_values = is_value(str(column.iloc[0]))
        sentence = re.search(r"[:：]|^[#*(`]|(?:\S+ ){3}", text)
        remark = len(cells) == 1 and cells.index[0] == row.index[0] and (among_values or sentence)
        if not (remark or (TOTAL.fullmatch(text) and (column == text).sum() == 1)):
            break
        rows.append(int(position))
    return rows
