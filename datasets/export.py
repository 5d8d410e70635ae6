"""Tables as CSV files that are safe to open in a spreadsheet."""

import codecs
import io
import re

import pandas as pd

from algorithms.pacing import slices

FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
SIGNED_NUMBER = re.compile(r"\s*[+-][$€£¥]?[\d.,]*\d\.?(?:[eE][+-]?\d+)?\s?[%€]?\s*")


def as_text(cell: object) -> object:
    """An apostrophe before whatever a spreadsheet would run."""
    if isinstance(cell, str) and FORMULA.match(cell) and not SIGNED_NUMBER.fullmatch(cell):
        return "'" + cell
    return cell


def to_csv(frame: pd.DataFrame) -> bytes:
    """UTF-8 with the byte-order mark that Excel needs in order to show Chinese."""
    file = io.BytesIO()
    file.write(codecs.BOM_UTF8)
    for rows in slices(*frame.shape):
        safe = frame.iloc[rows].rename(columns=as_text)
        for index, dtype in enumerate(frame.dtypes):
            if not pd.api.types.is_numeric_dtype(dtype):
                safe.isetitem(index, safe.iloc[:, index].map(as_text))
        safe.to_csv(file, index=False, header=not rows.start, lineterminator="\r\n")
    return file.getvalue()
