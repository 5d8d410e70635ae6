"""Tables as files that are safe to open in a spreadsheet."""

import codecs
import csv
import io
import math
import re
from datetime import date
from typing import Any

import numpy as np
import pandas as pd
import xlsxwriter

from algorithms.work import slices
from datasets.reading.cleaning import FLAGS, UNITS, as_numbers, spell
from datasets.reading.description import Description

SIGN, OPERATOR = r"[-+@＋－＠]", r"\s*[-+*/^&=<>]\s*"
OPERAND = r"\(*[\d.,]+%?\)*"
# A spreadsheet runs a cell that starts with =, or with a sign followed by a function call,
# a link, a cell reference or arithmetic.
FORMULA = (
    rf"(?s)\s*(?:[=＝].|{SIGN}(?:.*[A-Za-z_][\w.]*\s*\(|.*\|.*!|.*![$A-Za-z]|\s*\[|[-+\s]*\""
    rf"|(?:[-+(\s]*|.*{OPERATOR})\$?[A-Za-z]{{1,3}}\$?\d+\b|\s*{OPERAND}(?:{OPERATOR}{OPERAND})+\s*$))"
)
SHEET_ROWS = 2**20 - 1


def written_in(description: Description, cells: pd.DataFrame) -> pd.DataFrame:
    """The cells with their file's dialect in `attrs`, which `to_csv` and `to_xlsx` follow."""
    dialect = description.dialect
    usual = ";" if dialect.decimal == "," else ","
    separators = {"": usual, "none": usual, " ": "\t", "tabs": "\t"}
    cells.attrs = {
        "separator": separators.get(dialect.separator, dialect.separator),
        "decimal": dialect.decimal,
        "numbers": {each.name: each.decimal for each in description.columns if each.decimal},
    }
    return cells


def without_attrs(frame: pd.DataFrame) -> pd.DataFrame:
    """The frame without `attrs`, which pandas would copy in every operation, slowly if it is wide."""
    frame = frame.copy(deep=False)
    frame.attrs = {}
    return frame


def with_whole_numbers(frame: pd.DataFrame) -> pd.DataFrame:
    """A missing value or a skipped total makes a column of counts floating, and 18 would be written 18.0."""
    for index in np.flatnonzero([dtype.kind == "f" for dtype in frame.dtypes]).tolist():
        values = frame.iloc[:, index].dropna()
        if ((values == values.round()) & (values.abs() < 2**53)).all():
            frame.isetitem(index, frame.iloc[:, index].astype("Int64"))
    return frame


def guarded(cells: pd.Series, decimal: str) -> pd.Series:
    """Text, with an apostrophe before whatever a spreadsheet would run."""

    def text(cell: object) -> str:
        return spell(cell).replace(".", decimal) if isinstance(cell, float) else str(cell)

    if cells.dtype != "str":
        cells = cells.astype(object).map(text, na_action="ignore").astype("str")
    runs = cells.str.match(FORMULA)
    return cells.mask(runs, "'" + cells) if runs.any() else cells


def to_csv(frame: pd.DataFrame) -> bytes:
    """UTF-8 with the byte-order mark that Excel needs in order to show Chinese.

    Rows of an upload keep its separator and decimal mark.
    """
    separator, decimal = frame.attrs.get("separator", ","), frame.attrs.get("decimal", ".")
    # A spreadsheet may split a line at other marks too, and run the =1+2 of x;=1+2.
    splits = "|".join(mark for mark in (";", "\t", r",\s*[-=+@]") if mark[0] != separator)
    file, frame = io.BytesIO(), with_whole_numbers(without_attrs(frame))
    file.write(codecs.BOM_UTF8)
    names = guarded(pd.Series(frame.columns), decimal)
    for rows in slices(*frame.shape):
        safe = frame.iloc[rows].set_axis(names.tolist(), axis=1)
        quote = names.str.contains(splits).any()
        for index, dtype in enumerate(frame.dtypes):
            if dtype.kind == "O":
                safe.isetitem(index, cells := guarded(safe.iloc[:, index], decimal))
                quote = quote or cells.str.contains(splits).any()
        safe.to_csv(
            file,
            sep=separator,
            decimal=decimal,
            index=False,
            header=not rows.start,
            lineterminator="\r\n",
            # The csv module cannot quote chosen cells alone.
            quoting=csv.QUOTE_ALL if quote else csv.QUOTE_MINIMAL,
        )
    return file.getvalue()


def to_xlsx(frame: pd.DataFrame) -> bytes:
    """A workbook in which no text is a formula. Rows beyond a sheet's limit go on the next sheet."""
    marks, frame, file = frame.attrs.get("numbers", {}), without_attrs(frame), io.BytesIO()
    settings = {
        "in_memory": True,
        "remove_timezone": True,
        "default_date_format": "yyyy-mm-dd hh:mm",
    }
    with xlsxwriter.Workbook(file, settings) as book:
        for start in range(0, max(len(frame), 1), SHEET_ROWS):
            sheet = book.add_worksheet()
            sheet.freeze_panes(1, 0)
            for place, (name, cells) in enumerate(frame.iloc[start : start + SHEET_ROWS].items()):
                style = None
                if name in marks and cells.dtype.kind == "O":
                    style = book.add_format({"num_format": unit_format(cells)})
                    cells = with_numbers(cells, marks[name])
                sheet.set_column(place, place, min(max(len(str(name).encode()) + 2, 12), 40), style)
                write_cell(sheet, 0, place, str(name))
                for row, (cell, absent) in enumerate(
                    zip(cells.tolist(), cells.isna(), strict=True)
                ):
                    if not absent:
                        write_cell(sheet, row + 1, place, cell)
    return file.getvalue()


def with_numbers(cells: pd.Series, decimal: str) -> pd.Series:
    """Cells with each written number as a number. One with a flag, such as 12.5 p, stays text."""
    numbers = as_numbers(cells, decimal)
    written = cells.map(type).eq(str) & ~cells.astype("str").str.contains(FLAGS)
    return cells.astype(object).mask(written & numbers.notna(), numbers)


def unit_format(cells: pd.Series) -> str:
    """The spreadsheet format that shows the column's currency or percent sign where it was written."""
    text = cells.astype("str")
    text = text[text.str.contains(UNITS)].tolist()
    if not (text and (unit := re.search(f" ?(?:{UNITS}) ?", text[0].strip()))):
        return "General"
    follows = any(map(str.isdigit, unit.string[: unit.start()]))
    return f'General"{unit[0]}"' if follows else f'"{unit[0]}"General'


def write_cell(sheet: Any, row: int, place: int, cell: object) -> None:
    if isinstance(cell, date) or (isinstance(cell, int | float) and math.isfinite(cell)):
        sheet.write(row, place, cell)
    elif (text := str(cell)).startswith("<r>") and text.endswith("</r>"):
        # The library would take this for its own markup, and copy it unescaped.
        sheet.write_rich_string(row, place, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, place, text)
