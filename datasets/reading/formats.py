"""For each kind of file, the one pandas call that reads it."""

import csv
import io
import warnings
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

import chardet
import clevercsv
import pandas as pd

from algorithms.text import N_, UserError
from datasets.reading.layout import (
    GAPS,
    SAMPLE_ROWS,
    Layout,
    find_decimal,
    find_layout,
    unique_names,
)
from datasets.reading.options import (
    MOST_ROWS,
    SEPARATORS,
    Reader,
    ReadOptions,
    check_bytes,
    check_lines,
)
from datasets.reading.unpacking import check_parquet, check_xls, check_xlsx, is_small_xlsx

SAMPLE_CHARACTERS = 2**18
WORKBOOK, PARQUET = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"), b"PAR1"


def decode(content: bytes, encoding: str | None = None, length: int = -1) -> tuple[str, str]:
    """A file's text, or `length` characters of it, and the encoding given or found."""
    check_bytes(content)
    if not encoding:
        encoding = chardet.detect(
            content,
            encoding_era=chardet.EncodingEra.MODERN_WEB,
            max_bytes=len(content) + 1,
            compat_names=False,
        )["encoding"]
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


def table_settings(layout: Layout, options: ReadOptions, text_type: str) -> dict[str, Any]:
    return {
        "header": None,
        "skiprows": layout.skip,
        "names": layout.names,
        "na_values": [*GAPS, *([options.missing] if options.missing else [])],
        "keep_default_na": False,
    } | ({"dtype": dict.fromkeys(layout.codes, text_type)} if layout.codes else {})


def text_reader(content: bytes, options: ReadOptions) -> Reader:
    text, encoding = decode(content, options.encoding, SAMPLE_CHARACTERS + 2)
    if text[:200].lstrip().startswith(("<?xml", "<!DOCTYPE", "<html", "<table", '{"', "[{", "{\n")):
        raise UserError(N_("This is a web page, XML or JSON. Save the table as CSV or Excel."))
    lines = io.StringIO(text, newline="").readlines()
    lines = (lines[:-1] or lines) if len(text) > SAMPLE_CHARACTERS else lines
    separator, quoting = find_dialect(lines, options.separator)
    delimiter = "\x1f" if separator == "none" else separator  # a character that no text has
    if separator == " ":
        lines = [line.replace("\t", " ").strip(" \r\n") + "\n" for line in lines]
    cells = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, **quoting)
    rows = list(islice(cells, SAMPLE_ROWS + (options.header or 0)))
    layout = find_layout(rows, options.header, ragged_is_wrong=True)
    body = [cell for row in rows[layout.skip :][: 1 + 400 // len(layout.names)] for cell in row]
    decimal = options.decimal or find_decimal(body, separator)
    settings = {
        "encoding": encoding,
        "sep": r"\s+" if separator == " " else delimiter,
        **quoting,
        "decimal": decimal or ".",
        **table_settings(layout, options, "str"),
        "index_col": False,
    }
    if any(f"{delimiter} " in line for line in lines[: len(rows)]):  # it slows pandas down
        settings["skipinitialspace"] = True
    notes = layout.notes
    if not options.encoding and not encoding.startswith(("utf", "ascii")):
        notes.append(
            N_("The encoding looks like {name}. If the text is garbled, change it.", name=encoding)
        )
    resolved = ReadOptions(encoding, separator, decimal, layout.header, options.missing)
    return Reader("read_csv", settings, resolved, notes, layout.unnamed)


def find_dialect(lines: list[str], separator: str | None) -> tuple[str, dict[str, Any]]:
    """The separator, and the quoting settings that differ from the usual ones."""
    if separator and separator not in SEPARATORS:
        raise UserError(N_("“{text}” is not a known separator. Choose another.", text=separator))
    candidates = [separator] if separator else list(SEPARATORS)
    sample = "".join(lines[:20])
    sample = sample if len(sample) < 20_000 else "".join(lines[:4])
    dialect = clevercsv.Detector().detect(sample, [each for each in candidates if each != "none"])
    if dialect is None:
        if separator or not sample.strip():
            return separator or "none", {}
        raise UserError(N_("It is unclear what separates the columns. Choose the separator."))
    quoting = {"quotechar": "'"} if dialect.quotechar == "'" else {}
    quoting |= {"escapechar": "\\"} if dialect.escapechar == "\\" else {}
    return separator or dialect.delimiter or "none", quoting


def excel_reader(content: bytes, options: ReadOptions) -> Reader:
    (check_xlsx if content.startswith(b"PK") else check_xls)(content)
    with pd.ExcelFile(io.BytesIO(content), engine="calamine") as book:
        sheets = tuple(book.sheet_names)
        if options.sheet and options.sheet not in sheets:
            raise UserError(N_("There is no sheet “{sheet}”. Choose another.", sheet=options.sheet))
        size = SAMPLE_ROWS + (options.header or 0)
        samples = {}
        for sheet in [options.sheet] if options.sheet else sheets:
            samples[sheet] = pd.read_excel(
                book, sheet, header=None, nrows=size, dtype=object, na_filter=False
            )
            if min(samples[sheet].shape) > 1:  # not a blank sheet, nor a cover with a few notes
                break
        else:
            sheet = max(samples, key=lambda name: samples[name].size)
    grid = samples[sheet].to_numpy().tolist()
    layout = find_layout([[str(cell) for cell in row] for row in grid], options.header)
    texts = [cell for row in grid[layout.skip :] for cell in row if isinstance(cell, str)]
    decimal = options.decimal or find_decimal(texts, ";")  # as wary as with semicolons
    if decimal == ",":  # pandas would take the text 68.840 for 68.84
        columns = zip(layout.names, zip(*grid[layout.skip :], strict=True), strict=False)
        typed = [name for name, cells in columns if any(isinstance(c, str) and c for c in cells)]
        layout = replace(layout, codes=[*layout.codes, *typed])
    settings = {"sheet_name": sheet, "engine": "calamine"}
    settings |= table_settings(layout, options, "object")
    notes = layout.notes
    if len(sheets) > 1 and not options.sheet:
        notes.append(
            N_("Read the sheet “{sheet}”, one of {count}.", sheet=sheet, count=len(sheets))
        )
    resolved = ReadOptions(None, None, decimal, layout.header, options.missing, sheet)
    return Reader("read_excel", settings, resolved, notes, layout.unnamed, sheets)


def script_engine(content: bytes, settings: dict[str, Any]) -> str:
    """openpyxl, which students have, if it reads the same cells as the page's own engine."""
    if not content.startswith(b"PK") or not is_small_xlsx(content):
        return "calamine"
    read = partial(pd.read_excel, **settings | {"nrows": MOST_ROWS + 1})
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles that it does not know
            theirs = read(io.BytesIO(content), engine="openpyxl")
    except Exception:  # it fails in many ways on workbooks that Excel opens
        return "calamine"
    return "openpyxl" if theirs.equals(read(io.BytesIO(content))) else "calamine"


def parquet_reader(content: bytes, options: ReadOptions) -> Reader:
    check_parquet(content)
    resolved = ReadOptions(decimal=options.decimal, missing=options.missing)
    return Reader("read_parquet", {"engine": "pyarrow"}, resolved)


def stored_names(frame: pd.DataFrame) -> list[str]:
    """The names of a Parquet table's columns, after those of an index that holds data."""
    positional = frame.index.names == [None] and pd.api.types.is_integer_dtype(frame.index)
    labels = [*([] if positional else frame.index.names), *frame.columns]
    return unique_names(["" if each is None else str(each) for each in labels])


def find_reader(content: bytes, options: ReadOptions) -> Reader:
    """Goes by content, since a file's extension is often wrong."""
    check_bytes(content)
    if options.decimal not in (None, ".", ","):
        raise UserError(N_("The decimal mark must be a point or a comma."))
    options = replace(options, missing=(options.missing or "").strip() or None)
    if content.startswith(WORKBOOK):
        return excel_reader(content, options)
    if content.startswith(PARQUET) and b"\0" in content:
        return parquet_reader(content, options)
    return text_reader(content, options)
