"""An uploaded file becomes a table: one pandas call, then only the repairs that it needs."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import clevercsv
import pandas as pd
from pyarrow import ArrowException, default_memory_pool
from python_calamine import CalamineError

from algorithms.source import embed
from algorithms.text import N_, Phrase, UserError
from algorithms.work import cached_property
from datasets.dataset import digest
from datasets.preparation.pipeline import bracket
from datasets.reading.cleaning import plain_columns
from datasets.reading.formats import find_reader, script_engine, stored_names, wrong_encoding
from datasets.reading.layout import too_many_cells
from datasets.reading.options import MOST_CELLS, MOST_ROWS, Reader, ReadOptions, check_shape
from datasets.reading.repairs import Repairs

FIND_ALL = ReadOptions()
DAMAGED = (
    *(ValueError, OSError, EOFError, RuntimeError, zlib.error, zipfile.BadZipFile),
    *(csv.Error, clevercsv.Error, CalamineError, ArrowException),
)


@dataclass(frozen=True, eq=False, kw_only=True)
class Table:
    name: str
    key: str
    content: bytes
    frame: pd.DataFrame
    options: ReadOptions  # as resolved
    sheets: tuple[str, ...]
    notes: tuple[Phrase, ...]
    write_code: Callable[[], str]
    as_written: Callable[[], pd.DataFrame]  # the rows of `frame`, spelled as in the file

    @cached_property
    def code(self) -> str:
        """Stand-alone Python that defines `frame`, given the file in the working folder."""
        return self.write_code()

    @cached_property
    def frame_bytes(self) -> int:
        return int(self.frame.memory_usage().sum())


def read_table(content: bytes, name: str, options: ReadOptions = FIND_ALL) -> Table:
    """Read CSV or other delimited text, an Excel workbook or Parquet."""
    try:
        reader = find_reader(content, options)
        frame = run(reader, content)
        if reader.function == "read_csv" and (mixed := mixed_columns(frame)):
            types = reader.settings.get("dtype", {}) | dict.fromkeys(mixed, "str")
            reader = replace(reader, settings=reader.settings | {"dtype": types})
            del frame
            frame = run(reader, content)
    except DAMAGED as error:
        raise explain(error) from None
    stored = reader.function == "read_parquet"
    check_shape(*frame.shape)
    repairs = Repairs(frame, reader)
    del frame  # or every column that is repaired would be held twice
    if stored:
        repairs.apply(plain_columns, names=stored_names(repairs.frame))
    repairs.tidy_text()
    rows = repairs.drop_non_data()
    if repairs.frame.empty:
        raise UserError(N_("The table has no rows of data. Check the header row or the sheet."))
    repairs.read_numbers(options.decimal)
    repairs.mark_gaps()
    frame = repairs.frame
    default_memory_pool().release_unused()

    def as_written() -> pd.DataFrame:
        if stored:
            cells = run(reader, content, dtype_backend="numpy_nullable")
            cells = cells.reset_index(drop=cells.shape == frame.shape, allow_duplicates=True)
            cells = cells.iloc[:, -frame.shape[1] :].set_axis(frame.columns, axis=1)
        else:
            kind = "str" if reader.function == "read_csv" else object
            cells = run(reader, content, dtype=kind, na_values=[""])
        cells = cells if len(rows) == len(cells) else cells.iloc[rows]
        return cells[frame.columns].reset_index(drop=True)

    def write_code() -> str:
        reading = reader.settings
        if reader.function == "read_excel":
            reading = reading | {"engine": script_engine(content, reading)}
        call = call_text(f"pd.{reader.function}", repr(name), reading)
        steps = [call_text(step.__name__, "frame", settings) for step, settings in repairs.steps]
        helpers = embed(*(step for step, _settings in repairs.steps)) if steps else ""
        return f"import pandas as pd\n\n{helpers}{call}{''.join(steps)}"

    return Table(
        name=name,
        key=digest(content, name, options),
        content=content,
        frame=frame,
        options=replace(reader.options, decimal=repairs.decimal or "."),
        sheets=reader.sheets,
        notes=(*reader.notes, *repairs.notes),
        write_code=write_code,
        as_written=as_written,
    )


def run(reader: Reader, content: bytes, **changes: Any) -> pd.DataFrame:
    settings = reader.settings | changes
    if "names" in settings:  # stop one row past the limits
        settings["nrows"] = min(MOST_ROWS, MOST_CELLS // len(settings["names"])) + 1
    return getattr(pd, reader.function)(io.BytesIO(content), **settings)


def mixed_columns(frame: pd.DataFrame) -> list[str]:
    """pandas types each block of rows by itself, so late text leaves 1, 1.0 and "1" together."""
    return [name for name, dtype in frame.dtypes.items() if pd.api.types.is_object_dtype(dtype)]


def call_text(function: str, first: str, settings: dict[str, Any]) -> str:
    parts = [first, *(f"{key}={value!r}" for key, value in settings.items())]
    return f"frame = {function}{bracket('()', parts)}\n"


def explain(error: Exception) -> UserError:
    if isinstance(error, UnicodeError):
        return wrong_encoding()
    if found := re.search(r"Expected (\d+) fields in line (\d+), saw (\d+)", str(error)):
        return too_many_cells(int(found[2]), int(found[3]), int(found[1]))
    if "EOF inside string" in str(error) or "field limit" in str(error):
        return UserError(N_("A quotation mark in the file is never closed. Close or remove it."))
    return UserError(
        N_("The file is damaged, locked or not a table. Save it again as CSV, Excel or Parquet.")
    )
