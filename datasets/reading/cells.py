"""Loading a text file's cells so that none is misread: codes stay text, and no row is swallowed."""

import codecs
import math
import re
from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.types import is_object_dtype
from pyarrow import compute

from algorithms.text import N_, UserError
from datasets.reading.description import Description
from datasets.reading.formats import Reader, text_reader
from datasets.reading.layout import CODE, is_value
from datasets.reading.options import Limits, ReadOptions, count_lines

TITLE_ROOM = 30  # lines that may be a title or a header, and so do not count towards a limit
LONGEST_CODE = 20
PIECE = 2**17  # bytes that are searched at a time, few enough to stay in the processor's cache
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


def count_leading_zeros(content: bytes, reader: Reader) -> float:
    """At most how many cells are whole numbers that begin with 0. Far quicker than reading text."""
    if codecs.lookup(reader.dialect.encoding).name.startswith(("utf-16", "utf-32")):
        return math.inf
    data, separator = np.frombuffer(content, np.uint8), reader.dialect.separator.encode()[0]
    # Spaces, quotation marks and the ends of lines all come before "(" in ASCII.
    ends = (np.arange(256) < ord("(")) | (np.arange(256) == separator)
    found = [np.array([0] * content.startswith((b"0", codecs.BOM_UTF8 + b"0")), int)]
    for start in range(0, len(data), PIECE):
        piece = data[start : start + PIECE + 2]
        before = piece[:-2] <= ord(",")
        if separator > ord(","):
            before |= piece[:-2] == separator
        before &= piece[1:-1] == ord("0")
        before &= piece[2:] >= ord("0")
        places = np.flatnonzero(before)
        found.append(start + 2 + places[ends[piece[places]] & (piece[places + 2] <= ord("9"))])
    count, places = len(found[0]), np.concatenate(found[1:])
    for __ in range(LONGEST_CODE):
        following = data.take(places := places + 1, mode="clip")
        count += int(ends[following].sum())
        places = places[following - ord("0") < 10]
    return count + len(places)


def count_codes(column: pd.Series) -> int:
    """How many cells of a column of text are whole numbers that begin with 0."""
    cells = pa.array(column)
    cells = cells.filter(compute.starts_with(cells, "0"))
    codes = compute.and_(compute.ascii_is_decimal(cells), compute.not_equal(cells, "0"))
    return int(compute.sum(codes, min_count=0).as_py())


def with_codes_as_text(
    content: bytes, reader: Reader, cells: pd.DataFrame, types: dict[str, str]
) -> tuple[Reader, pd.DataFrame]:
    """Read again the columns in which numbers may have lost their spelling, as 007 or 1.10 would."""
    # pandas types each block of rows by itself, so late text leaves 1, 1.0 and "1" together.
    words = [name for name, dtype in cells.dtypes.items() if is_object_dtype(dtype)]
    numbers = {name: each.to_numpy() for name, each in cells.items() if each.dtype.kind in "iuf"}
    whole = [name for name, x in numbers.items() if all_whole(x)]
    if whole and count_leading_zeros(content, reader) <= sum(
        count_codes(cells[name]) for name in reader.text
    ):
        whole = [name for name in whole if np.fmax.reduce(numbers[name], initial=0) >= 1e15]
    named = [name for name in numbers if types.get(name) in ("category", "identifier")]
    if not (doubtful := {*words, *whole, *named}):
        return reader, cells
    written = reader.load(content, text=doubtful, usecols=list(doubtful))
    for name in doubtful - {*words}:
        spellings = written[name][cells[name].notna()].drop_duplicates().str.strip()
        merged = name in named and spellings.nunique() > cells[name].nunique()
        if merged or spellings.str.fullmatch(CODE.pattern).any():
            words.append(name)
    for name in words:
        cells[name] = written[name]
    return replace(reader, text=tuple(n for n in cells if n in words or n in reader.text)), cells


def all_whole(values: np.ndarray) -> bool:
    parts = (values[:100], values) if values.dtype.kind == "f" else ()  # the first rows often tell
    return not any((np.floor(part) < part).any() for part in parts)
