"""Loading a text file's cells so that no quotation mark swallows a row."""

import re
from collections.abc import Collection
from dataclasses import replace

import pandas as pd

from algorithms.text import N_, UserError
from datasets.reading.codes import with_codes_as_text
from datasets.reading.description import Description
from datasets.reading.formats import text_reader
from datasets.reading.options import Limits, ReadOptions, count_lines
from datasets.reading.reader import Reader
from datasets.reading.spelling import is_value

TITLE_ROOM = 30  # lines that may be a title or a header, and so do not count towards a limit
QUOTED_CELL = re.compile(rb'"[^"\r\n]*"[,;\t|\r\n]')


def load_text(
    content: bytes,
    reader: Reader,
    options: ReadOptions,
    limits: Limits,
    like: Description | None,
    text: Collection[str],
) -> tuple[Reader, pd.DataFrame]:
    """The cells, and the reader that gives them in one call. The `text` columns stay as written."""
    names, lines = reader.layout.names, count_lines(content)
    rows = lines - reader.layout.start + 1
    limits.check(rows - TITLE_ROOM, len(names), sample=options.sample)
    reader = replace(
        reader,
        text=tuple(name for name in names if name in text or name in reader.text),
        unmarked=tuple(name for name in names if name in text or name in reader.unmarked),
        lines=lines if 0 < options.sample < rows else 0,
    )
    try:
        cells = reader.load(content)
        joined = len(cells) <= lines - reader.layout.start and b'"' in content
        stray = swallowing_row(cells, reader) if joined else None
    except pd.errors.ParserError as error:
        if not (found := re.search(r"EOF inside string starting at row (\d+)", str(error))):
            raise
        stray = int(found[1]) + 1
    if stray:
        # Quotes can be read as ordinary characters only if no other cell is quoted.
        if QUOTED_CELL.search(content) or reader.dialect.quote != '"':
            raise UserError(
                N_(
                    "A quotation mark in row {row} is never closed, so its cell swallows the rows "
                    "below. Close or remove it.",
                    row=stray,
                )
            )
        reader = text_reader(content, options, like, quoted=False)
        note = N_("Row {row} has a stray quotation mark, so quotes were read as text.", row=stray)
        reader = replace(reader, notes=[*reader.notes, note])
        return load_text(content, reader, options, limits, like, text)
    return with_codes_as_text(content, reader, cells, dict(options.types))


def swallowing_row(cells: pd.DataFrame, reader: Reader) -> int | None:
    """The first row with a quoted cell whose lines are really rows of the table."""
    separator, width = reader.dialect.separator, cells.shape[1]
    if len(separator) > 1 or not reader.dialect.quote:
        return None
    numeric = [place for place, dtype in enumerate(cells.dtypes) if dtype.kind in "iuf"]
    for place, (_name, column) in enumerate(cells.items()):
        if column.dtype != "str":
            continue
        for row, cell in column[column.str.contains("\n", regex=False)].items():
            lines = (separator * place + cell + separator * (width - 1 - place)).split("\n")
            split = [line.split(separator) for line in lines]
            whole = [each for each in split if len(each) == width]
            numbers = any(is_value(each[at].strip()) for each in whole for at in numeric)
            if len(whole) > 0.7 * len(lines) and (numbers or (not numeric and len(lines) > 2)):
                return int(row)
    return None
