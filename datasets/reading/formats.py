"""A file's format, and the reader that its first rows call for."""

import io
import re
from dataclasses import replace
from itertools import zip_longest

import pandas as pd
import pyreadstat

from algorithms.text import N_, UserError
from datasets.reading import loading
from datasets.reading.codes import scan_for_codes
from datasets.reading.decoding import SAMPLE_CHARACTERS, decode
from datasets.reading.description import Description, Dialect
from datasets.reading.dialect import find_dialect, named_separator, split_rows
from datasets.reading.layout import SAMPLE_ROWS, Layout, Rows, find_layout
from datasets.reading.names import unique_names
from datasets.reading.options import (
    Limits,
    ReadOptions,
    count_lines,
    markers,
)
from datasets.reading.reader import LABELLED, Reader, stored_frame
from datasets.reading.spelling import MISSING, are_abbreviations, decimal_marks, find_decimal
from datasets.reading.unpacking import check_parquet, check_stored
from datasets.reading.workbooks import height_of, merged_down, read_sheet, some_rows

WORKBOOK, PARQUET = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"), b"PAR1"
ARFF = re.compile(rb"(?i)(?:\xef\xbb\xbf)?\s*+(?:%[^\r\n]*+\s*+)*+@relation\s")
STATA = re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01")
HEAD_ROWS = 1000
TRUTHS = {*MISSING, "True", "TRUE", "true", "False", "FALSE", "false"}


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
    columns = dict(zip(layout.names, map(set, zip_longest(*body, fillvalue="")), strict=False))
    unmarked = tuple(
        name
        for name in layout.names
        if markers(options.not_missing, name) or are_abbreviations(columns.get(name, ()))
    )
    # pandas would make Python objects of these, which are slow to turn back into text.
    truths = tuple(
        name for name, cells in columns.items() if cells <= TRUTHS and cells.difference(MISSING)
    )
    options = resolved(options, dialect, layout, decimal)
    reader = Reader(dialect, layout, options, notes, text=truths, unmarked=unmarked)
    return scan_for_codes(content, reader, columns)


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
    merged = merged_down(loaded, layout.start)
    reader = Reader(
        dialect, layout, options, notes, sheets, lines=lines, head=written, merged=merged
    )
    return reader, reader.sheet_cells(loaded)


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
