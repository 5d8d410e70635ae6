"""Tables as CSV files that are safe to open in a spreadsheet."""

import codecs
import csv
import io
import re

import pandas as pd

from algorithms.work import slices

FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
SIGNED_NUMBER = re.compile(r"\s*[+-][$€£¥]?[\d.,]*\d\.?(?:[eE][+-]?\d+)?\s?[%€]?\s*")


def as_text(cell: object) -> object:
    """An apostrophe before whatever a spreadsheet would run."""
    if isinstance(cell, str) and FORMULA.match(cell) and not SIGNED_NUMBER.fullmatch(cell):
        return "'" + cell
    return cell


def would_split(cells: pd.Series | pd.Index) -> bool:
    """A spreadsheet may also split a line at semicolons and tabs, and run the =1+2 of x;=1+2."""
    return any(isinstance(cell, str) and (";" in cell or "\t" in cell) for cell in cells.tolist())


def to_csv(frame: pd.DataFrame) -> bytes:
    """UTF-8 with the byte-order mark that Excel needs in order to show Chinese."""
    file = io.BytesIO()
    file.write(codecs.BOM_UTF8)
    for rows in slices(*frame.shape):
        safe = frame.iloc[rows].rename(columns=as_text)
        quote = would_split(safe.columns)
        for index, dtype in enumerate(frame.dtypes):
            if not pd.api.types.is_numeric_dtype(dtype):
                safe.isetitem(index, safe.iloc[:, index].map(as_text))
                quote = quote or would_split(safe.iloc[:, index])
        # The csv module cannot quote chosen cells alone.
        quoting = csv.QUOTE_ALL if quote else csv.QUOTE_MINIMAL
        safe.to_csv(
            file, index=False, header=not rows.start, lineterminator="\r\n", quoting=quoting
        )
    return file.getvalue()
