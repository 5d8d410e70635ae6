"""A workbook's sheets and their cells."""

import io
import warnings
from collections.abc import Iterable, Iterator
from datetime import date, datetime
from functools import partial
from itertools import islice
from typing import Any

import pandas as pd
from python_calamine import CalamineSheet, SheetTypeEnum, load_workbook

from algorithms.text import N_, UserError
from datasets.reading.loading import Corners
from datasets.reading.options import MOST_ROWS, Limits
from datasets.reading.unpacking import check_xls, check_xlsx, is_small_xlsx

AS_WRITTEN: dict[str, Any] = {"header": None, "dtype": object, "na_filter": False}


def read_sheet(
    content: bytes, limits: Limits, wanted: str = "", sample: int = 0
) -> tuple[CalamineSheet, str, tuple[str, ...]]:
    """The `wanted` sheet, or else the first table, with its name and all sheets' names."""
    (check_xlsx if content.startswith(b"PK") else check_xls)(content, limits, sample)
    book, loaded = load_workbook(io.BytesIO(content)), []
    names = tuple(s.name for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet)
    for name in [wanted] if wanted in names else names:
        loaded.append(sheet := book.get_sheet_by_name(name, load_merged_cells=True))
        if min(sheet.height, sheet.width) > 1:  # not a blank sheet, nor a cover with a few notes
            return sheet, name, names
    if not loaded:
        raise UserError(N_("There is no table in this file or sheet. Choose another."))
    sheet = max(loaded, key=lambda each: each.height * each.width)
    return sheet, sheet.name, names


def height_of(sheet: CalamineSheet) -> int:
    return sheet.end[0] + 1 if sheet.end else 0


def rows_in(sheet: CalamineSheet) -> Iterator[list[object]]:
    """The rows from A1 on, with the cells that pandas reads with AS_WRITTEN."""
    margin = [""] * (sheet.start[1] if sheet.start else 0)
    return ([*margin, *map(as_pandas, row)] for row in (sheet.iter_rows() if sheet.end else ()))


def some_rows(sheet: CalamineSheet, rows: Iterable[int] | None = None) -> pd.DataFrame:
    """These rows, counted from 0, or all."""
    wanted = range(height_of(sheet)) if rows is None else set(rows)
    lines = islice(rows_in(sheet), max(wanted, default=-1) + 1)
    found = {number: row for number, row in enumerate(lines) if number in wanted}
    return pd.DataFrame(list(found.values()), index=list(found), dtype=object)


def merged_down(sheet: CalamineSheet, start: int) -> list[Corners]:
    """The cells that are merged down one column, from row `start` (counted from 1) on."""
    merged = sheet.merged_cell_ranges or ()
    return [(top, end) for top, end in merged if top[0] >= start - 1 and top[1] == end[1]]


def as_pandas(cell: object) -> object:
    if type(cell) is float and cell.is_integer():
        return int(cell)
    return datetime(cell.year, cell.month, cell.day) if type(cell) is date else cell


def script_engine(content: bytes, settings: dict[str, Any]) -> str:
    """The Excel engine for exported code: the common openpyxl, if it reads the same cells as calamine."""
    if not content.startswith(b"PK") or not is_small_xlsx(content):
        return "calamine"
    read = partial(pd.read_excel, **settings)
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles that it does not know
            theirs = read(io.BytesIO(content), engine="openpyxl", nrows=MOST_ROWS + 1)
    except Exception:  # it fails in many ways on workbooks that Excel opens
        return "calamine"
    return "openpyxl" if theirs.equals(read(io.BytesIO(content), engine="calamine")) else "calamine"
