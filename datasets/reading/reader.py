"""The settings with which a file's cells are loaded, and the same call as exported code."""

import io
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
import pyarrow as pa
from python_calamine import CalamineSheet, load_workbook

from algorithms.sampling import sample_rows
from algorithms.source import embed
from algorithms.text import Phrase
from algorithms.work import Array
from datasets.preparation.pipeline import bracket
from datasets.reading import loading
from datasets.reading.decoding import decode
from datasets.reading.description import Dialect
from datasets.reading.dialect import PATTERNS, quoting_of
from datasets.reading.layout import Layout, Rows
from datasets.reading.options import ReadOptions
from datasets.reading.spelling import MISSING
from datasets.reading.workbooks import AS_WRITTEN, script_engine, some_rows

LABELLED = {"spss": "read_sav", "stata": "read_dta"}


@dataclass(frozen=True, eq=False)
class Reader:
    dialect: Dialect
    layout: Layout
    options: ReadOptions  # with the guesses filled in; `decimal` is None if no cell showed a mark
    notes: list[Phrase] = field(default_factory=list)
    sheets: tuple[str, ...] = ()
    labels: Mapping[str, str] = field(default_factory=dict)
    # Whether an SPSS or Stata column holds its value labels, where an earlier file settles that.
    labelled: Mapping[str, bool] = field(default_factory=dict)
    text: tuple[str, ...] = ()  # the columns that pandas must not take for numbers
    unmarked: tuple[str, ...] = ()  # the columns in which a marker such as NA may be a value
    digits: tuple[str, ...] = ()  # the columns that start with whole numbers, which may be codes
    zeros: float = 0  # at most how many cells are whole numbers that begin with 0
    lines: int = 0  # the file's number of rows if only a sample is read, and otherwise 0
    head: Rows = field(default_factory=list)  # a sheet's first rows, as text
    merged: list[loading.Corners] = field(default_factory=list)  # cells that span rows of data

    @property
    def sample(self) -> Array | None:
        """The numbers of the rows that are read, unless all are."""
        start = self.layout.start
        return (
            start + sample_rows(self.lines - start + 1, self.options.sample) if self.lines else None
        )

    def sampled(self, cells: pd.DataFrame) -> pd.DataFrame:
        return cells.loc[self.sample] if self.lines else cells

    def sheet_cells(self, sheet: CalamineSheet) -> pd.DataFrame:
        merged, rows = self.merged, self.sample
        tops = [first[0] for first, __ in merged]
        grid = some_rows(sheet, None if rows is None else [*(rows - 1), *tops])
        grid = loading.fill_merged(grid, merged) if merged else grid
        grid = grid if rows is None else grid.loc[rows - 1]
        return loading.grid_cells(grid, self.layout.start, self.layout.names)

    def text_settings(self) -> dict[str, Any]:
        dialect = self.dialect
        settings: dict[str, Any] = {
            "start": self.layout.start,
            "names": self.layout.names,
            "text": list(self.text),
            "markers": MISSING,
            "unmarked": list(self.unmarked),
            "encoding": dialect.encoding,
            "sep": PATTERNS.get(dialect.separator, dialect.separator),
            "decimal": dialect.decimal,
        }
        # pandas replaces a header much more quickly than it skips a row.
        whole = [*map(len, self.layout.above)] == [len(self.layout.names)]
        if self.layout.start == 2 and whole and dialect.separator != " ":
            settings["header"] = 0
        return settings | quoting_of(dialect)

    def load(self, content: bytes, **changes: Any) -> pd.DataFrame:
        """The cells, indexed by row number. `changes` are for the call that reads text."""
        file, dialect, layout = io.BytesIO(content), self.dialect, self.layout
        if dialect.format == "text":
            settings: dict[str, Any] = self.text_settings() | {"rows": self.sample} | changes
            # pandas reads Arrow's text directly, but "str" by way of Python's strings.
            return loading.read_text(file, text_type=pd.ArrowDtype(pa.large_string()), **settings)
        if dialect.format == "excel":
            sheet = load_workbook(file).get_sheet_by_name(dialect.sheet, load_merged_cells=False)
            return self.sheet_cells(sheet)
        frame = stored_frame(content, dialect, self.labelled)
        return self.sampled(loading.stored_cells(frame, layout.names))

    def code(self, content: bytes, name: str) -> str:
        """Python code that loads the same cells as `load`."""
        dialect, layout, file = self.dialect, self.layout, repr(name)
        count = self.lines - layout.start + 1
        rows = f"rows = {layout.start} + sample_rows({count}, {self.options.sample})\n"
        rows = embed(sample_rows) + rows if self.lines else ""
        if dialect.format == "text":
            parts = [file, *(f"{key}={value!r}" for key, value in self.text_settings().items())]
            parts += ["rows=rows"] * bool(rows)
            return f"{embed(loading.read_text)}{rows}frame = read_text{bracket('()', parts)}\n"
        if dialect.format == "excel":
            reading = {"sheet_name": dialect.sheet}
            engine = "calamine" if rows else script_engine(content, reading | AS_WRITTEN)
            grid = "grid.loc[rows - 1]" if rows else "grid"
            if self.merged:
                rows += f"{embed(loading.fill_merged)}grid = fill_merged(grid, {self.merged})\n"
            return (
                f"import pandas as pd\n\ngrid = pd.read_excel({file}, {dialect.sheet!r}, "
                f"engine={engine!r}, header=None, dtype=object, na_filter=False)\n{rows}"
                f"{embed(loading.grid_cells)}frame = grid_cells({grid}, {layout.start}, {layout.names})\n"
            )
        helpers, call = "", f"pd.read_parquet({file}, engine='pyarrow')"
        if dialect.format == "arff":
            helpers = f"from pathlib import Path\n{embed(loading.read_arff)}"
            call = f"read_arff(Path({file}).read_text({dialect.encoding!r}))"
        elif dialect.format in LABELLED:
            helpers = embed(loading.read_labelled)
            call = f"read_labelled({file}, {LABELLED[dialect.format]!r}, {self.labelled})"
        call = f"stored_cells({call}, {layout.names})" + ".loc[rows]" * bool(rows)
        return f"{helpers}{embed(loading.stored_cells)}{rows}frame = {call}\n"


def stored_frame(
    content: bytes, dialect: Dialect, labelled: Mapping[str, bool], **settings: Any
) -> pd.DataFrame:
    """A table from a format that stores its names and types."""
    if dialect.format == "arff":
        return loading.read_arff(decode(content, dialect.encoding)[0])
    if dialect.format in LABELLED:
        return loading.read_labelled(io.BytesIO(content), LABELLED[dialect.format], labelled)
    return pd.read_parquet(io.BytesIO(content), engine="pyarrow", **settings)
