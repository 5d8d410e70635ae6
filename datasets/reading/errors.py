"""The libraries' errors, as messages that name the cause."""

import csv
import re
import zipfile
import zlib

import clevercsv
from arff import ArffException
from pyarrow import ArrowException
from pyreadstat import PyreadstatError, ReadstatError
from python_calamine import CalamineError

from algorithms.text import N_, UserError
from datasets.reading.decoding import wrong_encoding
from datasets.reading.layout import too_many_cells

DAMAGED = (
    *(ValueError, OSError, EOFError, RuntimeError, zlib.error, zipfile.BadZipFile),
    *(csv.Error, clevercsv.Error, CalamineError, ArrowException),
    *(ArffException, PyreadstatError, ReadstatError),
)


def explain(error: Exception) -> UserError:
    if isinstance(error, UnicodeError):
        return wrong_encoding()
    if found := re.search(r"Expected (\d+) fields in line (\d+), saw (\d+)", str(error)):
        return too_many_cells(int(found[2]), int(found[3]), int(found[1]))
    if isinstance(error, ArffException):
        return UserError(
            N_("Line {line} of this ARFF file is not valid. Correct it.", line=error.line)
        )
    if "EOF inside string" in str(error) or "field limit" in str(error):
        return UserError(N_("A quotation mark in the file is never closed. Close or remove it."))
    return UserError(
        N_("The file is damaged, locked or not a table. Save it again as CSV, Excel or Parquet.")
    )
