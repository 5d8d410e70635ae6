"""An uploaded file becomes a table, and a description of how it was read."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd
from pyarrow import default_memory_pool

from algorithms.limits import ANY_MEMORY
from algorithms.source import embed
from algorithms.text import N_, Phrase, UserError
from algorithms.work import cached_property
from datasets.dataset import digest
from datasets.export import written_in
from datasets.reading import cleaning
from datasets.reading.cells import load_text
from datasets.reading.checkboxes import with_checkboxes
from datasets.reading.description import Description, Dialect, runs_of
from datasets.reading.errors import DAMAGED, explain
from datasets.reading.formats import open_file
from datasets.reading.notes import column_notes, row_notes
from datasets.reading.options import Limits, ReadOptions
from datasets.reading.reader import Reader, stored_frame
from datasets.reading.roles import with_role, with_target
from datasets.reading.rows import empty_rows, short_lines, stray_rows
from datasets.reading.totals import summary_rows
from datasets.reading.values import Values, read_column

FIND_ALL = ReadOptions()
Step = tuple[Callable[..., pd.Series], tuple[Any, ...]]


@dataclass(frozen=True, eq=False, kw_only=True)
class Table:
    name: str
    content: bytes
    frame: pd.DataFrame
    description: Description
    notes: tuple[Phrase, ...]
    reader: Reader
    rows: pd.Index  # the number in the file of each row of `frame`
    dropped: Mapping[str, list[Any]] | None  # the arguments of `without`, if it was needed
    steps: Mapping[str, Step]  # for each column whose cells were not yet its values
    settings: tuple[object, ...]  # all that `read_table` was told about the file
    file_key: str = ""  # a digest of `content`, if the caller has one

    @cached_property
    def key(self) -> str:
        return digest(self.file_key or self.content, self.name, *self.settings)

    @property
    def options(self) -> ReadOptions:
        """The options with every guess filled in."""
        return replace(self.reader.options, decimal=self.description.dialect.decimal)

    @property
    def sheets(self) -> tuple[str, ...]:
        return self.reader.sheets

    @cached_property
    def code(self) -> str:
        """Stand-alone Python that defines `frame`, given the file in the working folder."""
        functions = [step for step, __ in self.steps.values()]
        lines = self.reader.code(self.content, self.name)
        if self.dropped:
            dropped = ", ".join(f"{key}={value}" for key, value in self.dropped.items())
            lines += f"{embed(cleaning.without)}frame = without(frame, {dropped})\n"
        lines += embed(*functions) if functions else ""
        by_call: dict[str, list[str]] = {}
        for name, (step, settings) in self.steps.items():
            call = f"{step.__name__}({', '.join(['frame[name]', *map(repr, settings)])})"
            by_call.setdefault(call, []).append(name)
        for call, names in by_call.items():
            lines += f"for name in {names}:\n    frame[name] = {call}\n"
        return lines + "frame = frame.reset_index(drop=True)\n"

    @cached_property
    def frame_bytes(self) -> int:
        return int(self.frame.memory_usage().sum())

    def cells(self, rows: Sequence[int] | None = None) -> pd.DataFrame:
        """The cells below the header as they are written, by row number: all, or at least these."""
        reader, dialect = self.reader, self.description.dialect
        if dialect.format == "parquet":  # whole numbers beside a missing value stay whole
            cells = stored_frame(self.content, dialect, {}, dtype_backend="numpy_nullable")
            names = reader.layout.names
            cells = cells.reset_index(drop=cells.shape[1] == len(names), allow_duplicates=True)
            cells = cells.iloc[:, -len(names) :].set_axis(names, axis=1)
            return reader.sampled(cells.set_axis(cells.index + 1))
        some = {} if rows is None else {"rows": rows}
        names = reader.layout.names
        return reader.load(self.content, text=names, unmarked=names, **some)

    def as_written(self) -> pd.DataFrame:
        """The rows of `frame`, spelled as in the file."""
        cells = self.cells()[self.frame.columns]
        cells = cells if len(cells) == len(self.rows) else cells.loc[self.rows]
        return written_in(self.description, cells.reset_index(drop=True))


def read_table(
    content: bytes,
    name: str,
    options: ReadOptions = FIND_ALL,
    memory: float = ANY_MEMORY,
    like: Description | None = None,
) -> Table:
    """Read a file of any known format, within the limits for so many bytes of memory.

    The columns that it shares with `like`, an earlier file, are read by that file's rules.
    """
    limits, types = Limits.of(memory), dict(options.types)
    known = {column.name: column for column in like.columns} if like else {}
    try:
        reader, cells = open_file(content, options, limits, like)
        if cells is None:
            text = {name for name, kind in types.items() if kind == "text"}
            text |= {name for name, column in known.items() if not column.decimal}
            reader, cells = load_text(content, reader, options, limits, like, text)
    except DAMAGED as error:
        raise explain(error) from None
    types = dict(reader.options.types)  # with those that the file declares
    if like and spelling_of(like.dialect) != spelling_of(reader.dialect):
        mark = reader.dialect.decimal
        known = {name: replace(each, decimal=each.decimal and mark) for name, each in known.items()}
    layout, stored = reader.layout, reader.dialect.format not in ("text", "excel")
    ending = short_lines(content, reader.dialect, len(layout.names))
    stray = empty_rows(cells) if stored else stray_rows(cells, layout, ending)
    skipped = layout.skipped | stray
    skipped |= {row: "chosen" for row in options.skipped_rows if row in cells.index}
    skipped = {
        r: why for r, why in skipped.items() if r not in (*options.kept_rows, *layout.header)
    }

    def read_columns() -> tuple[pd.DataFrame, dict[str, list[Any]] | None, dict[str, Values]]:
        body, dropped = without_skipped(cells, reader, skipped, options.kept_rows, known)
        if body.empty:
            raise UserError(N_("The table has no rows of data. Check the header row or the sheet."))
        limits.check(*body.shape)
        columns = body.items()
        read = {
            n: read_column(c, reader.options, options.decimal, known.get(n)) for n, c in columns
        }
        return body, dropped, read

    body, dropped, read = read_columns()
    numbers = [each.values for each in read.values() if each.column.decimal]
    # A skipped row gets no prediction, so a second file has totals only if the first had some.
    summed = not like or any(run.reason in ("total", "mean", "statistic") for run in like.skipped)
    if summed and not stored and (totals := summary_rows(numbers, body)):
        skipped |= {row: why for row, why in totals.items() if row not in options.kept_rows}
        body, dropped, read = read_columns()
    read = read if like else with_checkboxes(read, body, types)
    notes = *reader.notes, *row_notes(cells, reader, skipped), *column_notes(read, cells)
    frame, rows, last = body, body.index, int(cells.index[-1])
    for place, each in enumerate(read.values()):
        if each.step:
            frame.isetitem(place, each.values)
    frame.index = pd.RangeIndex(len(frame))
    columns = [
        with_role(each, not place, types.get(name))
        for place, (name, each) in enumerate(read.items())
    ]
    labels = reader.labels
    columns = [replace(c, label=labels[c.name]) if c.name in labels else c for c in columns]
    headless = not stored and not layout.header and columns[-1].type == "category"
    marks = (each.column.decimal for each in read.values() if each.step and each.column.decimal)
    description = Description(
        dialect=replace(reader.dialect, decimal=reader.options.decimal or next(marks, ".")),
        rows=reader.lines or last,
        header=tuple(layout.header),
        skipped=runs_of(skipped),
        columns=with_target(columns, frame, headless or reader.dialect.format == "arff"),
        sample=options.sample if reader.lines else 0,
    )
    default_memory_pool().release_unused()
    return Table(
        name=name,
        settings=(options, like),
        content=content,
        frame=frame,
        description=description,
        notes=notes,
        reader=reader,
        rows=rows,
        dropped=dropped,
        steps={name: each.step for name, each in read.items() if each.step},
    )


def spelling_of(dialect: Dialect) -> tuple[str, str]:
    return dialect.separator, dialect.decimal


def without_skipped(
    cells: pd.DataFrame,
    reader: Reader,
    skipped: Mapping[int, str],
    kept: Sequence[int],
    known: Mapping[str, object],
) -> tuple[pd.DataFrame, dict[str, list[Any]] | None]:
    layout = reader.layout
    loaded = {row: reason for row, reason in skipped.items() if row >= layout.start}
    # Wholly empty rows can be very many, so `without` finds them itself.
    rows = cells.loc[list(loaded)].dropna(how="all").index.tolist() if loaded else []
    rows += [row for row in layout.header if row >= layout.start]
    blank = (name for name in layout.unnamed if cells[name].drop(rows).isna().all())
    columns = [name for name in blank if name not in known]
    if not (loaded or rows or columns):
        return cells, None
    dropped: dict[str, list[Any]] = {"rows": sorted(rows), "kept": list(kept), "columns": columns}
    return cleaning.without(cells, **dropped), dropped
