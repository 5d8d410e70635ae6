"""A file's format, where its table starts, and the call that loads its cells."""

import io
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Any

import chardet
import pandas as pd
import pyarrow as pa
import pyreadstat
from python_calamine import CalamineSheet, load_workbook

from algorithms.sampling import sample_rows
from algorithms.source import embed
from algorithms.text import N_, Phrase, UserError
from algorithms.work import Array, slices
from datasets.preparation.pipeline import bracket
from datasets.reading import loading
from datasets.reading.description import Description, Dialect
from datasets.reading.dialect import PATTERNS, find_dialect, named_separator, quoting_of, split_rows
from datasets.reading.layout import (
    MISSING,
    SAMPLE_ROWS,
    Layout,
    Rows,
    are_abbreviations,
    are_codes,
    decimal_marks,
    find_decimal,
    find_layout,
    unique_names,
)
from datasets.reading.options import (
    Limits,
    ReadOptions,
    check_lines,
    count_lines,
    markers,
)
from datasets.reading.unpacking import check_parquet, check_stored
from datasets.reading.workbooks import AS_WRITTEN, height_of, read_sheet, script_engine, some_rows

SAMPLE_CHARACTERS = 2**18
WORKBOOK, PARQUET = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"), b"PAR1"
ARFF = re.compile(rb"(?i)(?:\xef\xbb\xbf)?\s*+(?:%[^\r\n]*+\s*+)*+@relation\s")
STATA = re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01")
LABELLED = {"spss": "read_sav", "stata": "read_dta"}
HEAD_ROWS = 1000


@dataclass(frozen=True, eq=False)
class Reader:
    """The settings with which a file's cells are loaded."""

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
    lines: int = 0  # the file's number of rows if only a sample is read, and otherwise 0
    head: Rows = field(default_factory=list)  # a sheet's first rows, as text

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
        grid = some_rows(sheet, None if self.sample is None else self.sample - 1)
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
            sheet = load_workbook(file).get_sheet_by_name(dialect.sheet)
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


def format_of(content: bytes) -> str:
    """A token of FORMATS. It goes by content, since a file's extension is often wrong."""
    if content.startswith(WORKBOOK):
        return "excel"
    if content.startswith(PARQUET) and b"\0" in content:
        return "parquet"
    if content.startswith((b"$FL2", b"$FL3")):
        return "spss"
    return "stata" if STATA.match(content) else "arff" if ARFF.match(content) else "text"


def open_file(
    content: bytes, options: ReadOptions, limits: Limits, like: Description | None = None
) -> tuple[Reader, pd.DataFrame | None]:
    """The file's reader, and its cells if the format had to be loaded whole to find the reader."""
    kind = format_of(content)
    limits.check_loadable(len(content))
    if kind == "text" and len(content) > limits.size:
        limits.check(count_lines(content), size=len(content), sample=options.sample)
    if options.decimal not in (None, ".", ","):
        raise UserError(N_("The decimal mark must be a point or a comma."))
    if kind == "text":
        return text_reader(content, options, like), None
    if kind == "excel":
        return open_workbook(content, options, limits, like)
    return open_stored(content, kind, options, limits, like)


def decode(content: bytes, encoding: str | None = None, length: int = -1) -> tuple[str, str]:
    """A file's text, or `length` characters of it, and the encoding given or found."""
    Limits.of().check(size=len(content))
    if not encoding:
        # Plain ASCII says nothing, so chardet reads on past the first letter that is not.
        parts = (part.stop for part in slices(len(content), 1) if not content[part].isascii())
        encoding = chardet.detect(
            content,
            encoding_era=chardet.EncodingEra.MODERN_WEB,
            max_bytes=(0 if content.isascii() else next(parts)) + SAMPLE_CHARACTERS,
            compat_names=False,
        )["encoding"]
        encoding = "utf-8" if encoding == "ascii" else encoding  # which pandas reads more quickly
    if not encoding:
        raise UserError(N_("This is not a text file. Save the table as CSV, Excel or Parquet."))
    check_lines(content)
    try:
        text = io.TextIOWrapper(io.BytesIO(content), encoding, newline="").read(length)
        return text.removeprefix("\ufeff"), encoding
    except (UnicodeError, LookupError):
        raise wrong_encoding() from None


def wrong_encoding() -> UserError:
    return UserError(N_("The file is not text in that encoding. Choose another encoding."))


def stored_names(frame: pd.DataFrame) -> list[str]:
    """The names of a Parquet table's columns, after those of an index that holds data."""
    positional = frame.index.names == [None] and pd.api.types.is_integer_dtype(frame.index)
    labels = [*([] if positional else frame.index.names), *frame.columns]
    return unique_names(["" if each is None else str(each) for each in labels])


def names_in(like: Description | None) -> list[str]:
    return [column.name for column in like.columns] if like else []


def number_cells(rows: Rows, names: list[str], like: Description | None) -> list[str]:
    """The text cells that may show the decimal mark, without columns known to hold codes like 1.10."""
    codes = {column.name for column in like.columns if not column.decimal} if like else set()
    pairs = (pair for row in rows for pair in zip(names, row, strict=False))
    return [cell for name, cell in pairs if isinstance(cell, str) and name not in codes]


def resolved(
    options: ReadOptions, dialect: Dialect, layout: Layout, mark: str | None
) -> ReadOptions:
    return replace(
        options,
        encoding=dialect.encoding or None,
        separator=dialect.separator or None,
        decimal=mark,
        sheet=dialect.sheet or None,
        header=layout.header.start,
        header_rows=len(layout.header) or None,
    )


def text_reader(
    content: bytes, options: ReadOptions, like: Description | None = None, quoted: bool = True
) -> Reader:
    text, encoding = decode(content, options.encoding, SAMPLE_CHARACTERS + 2)
    earlier = like.dialect if like else Dialect()
    unsure = not options.encoding and not encoding.startswith(("utf", "ascii"))
    if unsure and earlier.encoding and not earlier.encoding.startswith(("utf", "ascii")):
        # A few rows say little about an encoding, and the first file had more.
        text, encoding = decode(content, earlier.encoding, SAMPLE_CHARACTERS + 2)
    if text[:200].lstrip().startswith(("<?xml", "<!DOCTYPE", "<html", "<table", '{"', "[{", "{\n")):
        raise UserError(N_("This is a web page, XML or JSON. Save the table as CSV or Excel."))
    lines = io.StringIO(text, newline="").readlines()
    lines = (lines[:-1] or lines) if len(text) > SAMPLE_CHARACTERS else lines
    dialect = find_dialect(lines, options.separator or named_separator(lines, names_in(like)))
    dialect = replace(dialect, encoding=encoding, quote=dialect.quote if quoted else "")
    rows = split_rows(lines, dialect, SAMPLE_ROWS + (options.header or 0))
    layout = find_layout(rows, options, names_in(like), ragged_is_wrong=True)
    body = rows[len(layout.above) :]
    cells = number_cells(body[: 1 + 400 // len(layout.names)], layout.names, like)
    usual = earlier.decimal if earlier.separator == dialect.separator else None
    decimal = options.decimal or find_decimal(cells, dialect.separator, usual)
    dialect = replace(dialect, decimal=decimal or ".")
    notes = layout.notes
    if unsure:
        notes.append(
            N_("The encoding looks like {name}. If the text is garbled, change it.", name=encoding)
        )
    columns = dict(zip(layout.names, zip_longest(*body, fillvalue=""), strict=False))
    unmarked = tuple(
        name
        for name in layout.names
        if markers(options.not_missing, name) or are_abbreviations(columns.get(name, ()))
    )
    # Codes that show in the first rows need not be read as numbers first.
    codes = tuple(name for name, cells in columns.items() if are_codes(cells))
    options = resolved(options, dialect, layout, decimal)
    return Reader(dialect, layout, options, notes, text=codes, unmarked=unmarked)


def open_workbook(
    content: bytes, options: ReadOptions, limits: Limits, like: Description | None
) -> tuple[Reader, pd.DataFrame]:
    wanted = options.sheet or (like.dialect.sheet if like else "")
    first = max(SAMPLE_ROWS + (options.header or 0), HEAD_ROWS)
    loaded, sheet, sheets = read_sheet(content, limits, wanted, options.sample)
    if options.sheet and options.sheet != sheet:
        raise UserError(N_("There is no sheet “{sheet}”. Choose another.", sheet=options.sheet))
    head = some_rows(loaded, range(first)).to_numpy().tolist()
    written = [[str(cell) for cell in row] for row in head]
    head = head[: SAMPLE_ROWS + (options.header or 0)]
    layout = find_layout(written[: len(head)], options, names_in(like))
    texts = number_cells(head[len(layout.above) :], layout.names, like)
    usual = like.dialect.decimal if like and like.dialect.format == "excel" else None
    decimal = options.decimal or find_decimal(texts, ";", usual)  # so that 1.234 is not guessed at
    dialect, notes = Dialect("excel", decimal=decimal or ".", sheet=sheet), layout.notes
    if len(sheets) > 1 and not options.sheet:
        notes.append(
            N_(
                "The workbook has {count} sheets, and “{sheet}” was read.",
                sheet=sheet,
                count=len(sheets),
            )
        )
    options, height = resolved(options, dialect, layout, decimal), height_of(loaded)
    lines = height if 0 < options.sample <= height - layout.start else 0
    reader = Reader(dialect, layout, options, notes, sheets, lines=lines, head=written)
    return reader, reader.sheet_cells(loaded)


def stored_frame(
    content: bytes, dialect: Dialect, labelled: Mapping[str, bool], **settings: Any
) -> pd.DataFrame:
    """A table from a format that stores its names and types."""
    if dialect.format == "arff":
        return loading.read_arff(decode(content, dialect.encoding)[0])
    if dialect.format in LABELLED:
        return loading.read_labelled(io.BytesIO(content), LABELLED[dialect.format], labelled)
    return pd.read_parquet(io.BytesIO(content), engine="pyarrow", **settings)


def open_stored(
    content: bytes, kind: str, options: ReadOptions, limits: Limits, like: Description | None
) -> tuple[Reader, pd.DataFrame]:
    dialect, labels = Dialect(kind, decimal=options.decimal or "."), {}
    if kind == "arff":
        text, encoding = decode(content, options.encoding)
        dialect = replace(dialect, encoding=encoding)
        # A sparse row is short, however many columns it has.
        shape = text.count("\n"), text.lower().count("@attribute")
        check_stored(content, limits, options.sample, *shape)
    elif kind in LABELLED:
        about = getattr(pyreadstat, LABELLED[kind])(io.BytesIO(content), metadataonly=True)[1]
        check_stored(content, limits, options.sample, about.number_rows or 0, about.number_columns)
        labels = {name: label for name, label in about.column_names_to_labels.items() if label}
    else:
        check_parquet(content, limits, options.sample)
    labelled = {each.name: not each.decimal for each in like.columns} if like else {}
    frame = stored_frame(content, dialect, labelled)
    layout = Layout(range(0), 1, stored_names(frame), [], {}, [], [])
    options = replace(options, encoding=dialect.encoding or None, header=None, sheet=None)
    columns = zip(layout.names[::-1], frame.dtypes[::-1], strict=False)  # an index comes first
    declared = [(name, "category") for name, dtype in columns if declares_codes(dtype)]
    options = replace(options, types=tuple(dict([*declared, *options.types]).items()))
    lines = len(frame) if 0 < options.sample < len(frame) else 0
    reader = Reader(dialect, layout, options, labels=labels, labelled=labelled, lines=lines)
    return reader, reader.sampled(loading.stored_cells(frame, layout.names))


def declares_codes(dtype: object) -> bool:
    """Whether a stored type says that numbers are categories. 0 and 1 work either way."""
    values = set(map(str, dtype.categories)) if isinstance(dtype, pd.CategoricalDtype) else set()
    return len(values) > 1 and values != {"0", "1"} and all(map(decimal_marks, values))
