"""Codes such as 007 and 1.10, which lose their spelling if they are read as numbers."""

import codecs
import math
import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import accumulate

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import compute

from algorithms.work import Array
from datasets.reading.dialect import split_rows
from datasets.reading.reader import Reader
from datasets.reading.spelling import CODE, MISSING

LONGEST_CODE, MOST_LINES = 20, 30
PIECE = 2**17  # bytes that are searched at a time, few enough to stay in the processor's cache
WHOLE = re.compile(r"[-+\d\s]*")


def scan_for_codes(content: bytes, reader: Reader, head: Mapping[str, set[str]]) -> Reader:
    """The reader with a count of leading zeros, and the columns of some of them as text.

    `head` has each column's first cells. `with_codes_as_text` finds the rest, but reads twice.
    """
    usual = set(MISSING)
    digits = tuple(name for name, cells in head.items() if WHOLE.fullmatch("".join(cells - usual)))
    if not digits or codecs.lookup(reader.dialect.encoding).name.startswith(("utf-16", "utf-32")):
        return replace(reader, digits=digits, zeros=math.inf)
    places, codes = leading_zeros(content, reader.dialect.separator), set[str]()
    names = reader.layout.names
    for place in places[:: len(places) // MOST_LINES + 1].tolist():
        if line := line_at(content, place).decode(reader.dialect.encoding, "replace"):
            row = split_rows([line], reader.dialect, 1)[0]
            if len(row) == len(names):
                codes |= {
                    name for name, cell in zip(names, row, strict=True) if CODE.fullmatch(cell)
                }
    text = (*reader.text, *(name for name in digits if name in codes))
    return replace(reader, text=text, digits=digits, zeros=len(places))


def line_at(content: bytes, place: int) -> bytes:
    """The line that holds this byte, or nothing if it is the first, which may be the header."""
    start = content.rfind(b"\n", max(place - PIECE, 0), place)
    end = content.find(b"\n", place, place + PIECE)
    return content[start + 1 : end].partition(b"\r")[0] if min(start, end) >= 0 else b""


def leading_zeros(content: bytes, separator: str) -> Array:
    """A place in each cell that is a whole number and begins with 0, and perhaps in a few others."""
    data, mark = np.frombuffer(content, np.uint8), separator.encode()[0]
    # Spaces, quotation marks and the ends of lines all come before "(" in ASCII.
    ends = (np.arange(256) < ord("(")) | (np.arange(256) == mark)
    found = [np.array([0] * content.startswith((b"0", codecs.BOM_UTF8 + b"0")), int)]
    starts = [np.zeros(0, int)]
    for start in range(0, len(data), PIECE):
        piece = data[start : start + PIECE + 3]
        before = piece[:-2] <= ord(",")
        if mark > ord(","):
            before |= piece[:-2] == mark
        before &= piece[1:-1] == ord("0")
        before &= piece[2:] >= ord("0")
        before[:-1] &= piece[3:] != ord(":")  # times of day would be most of the work
        if before[:PIECE].any():
            starts.append(start + np.flatnonzero(before[:PIECE]))
    places = np.concatenate(starts)
    places = places[ends[data[places]] & (data[places + 2] <= ord("9"))] + 2
    for __ in range(LONGEST_CODE):
        following = data.take(places := places + 1, mode="clip")
        found.append(places[ends[following]] - 1)
        if not len(places := places[following - ord("0") < 10]):
            break
    return np.concatenate([*found, places])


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
    dtypes = cells.dtypes.to_dict()
    words = [name for name, dtype in dtypes.items() if dtype == np.dtype(object)]
    numbers = {name for name, dtype in dtypes.items() if dtype.kind in "iuf"}
    whole = numbers & set(reader.digits)
    texts = [*reader.text, *(n for n in cells if dtypes[n] == "str" and n not in reader.text)]
    counted = accumulate((count_codes(cells[name]) for name in texts), initial=0)
    # If the columns of text account for every leading zero, only long numbers can be codes.
    if whole and any(count >= reader.zeros for count in counted):
        columns = (each for name, each in cells.items() if name in whole)
        whole = {each.name for each in columns if np.fmax.reduce(each.values, initial=0) >= 1e15}
    named = [name for name, kind in types.items() if kind in ("category", "identifier")]
    named = [name for name in named if name in numbers]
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
