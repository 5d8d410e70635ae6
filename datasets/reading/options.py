"""The settings and limits of reading a file."""

from dataclasses import dataclass, field
from typing import Any

from algorithms.text import N_, Phrase, UserError

MOST_BYTES = 50 * 2**20
MOST_UNPACKED = 100 * 2**20
MOST_ROWS = 500_000
MOST_COLUMNS = 1000
MOST_CELLS = 10_000_000  # 80 MB as numbers, and reading and fitting make several copies
MOST_SHEET_CELLS = 5_000_000
LONGEST_LINE = 1_000_000

EXTENSIONS = ("csv", "tsv", "txt", "data", "dat", "xlsx", "xlsm", "xls", "parquet")
SEPARATORS = {
    ",": N_("Comma"),
    ";": N_("Semicolon"),
    "\t": N_("Tab"),
    "|": N_("Vertical bar"),
    " ": N_("Spaces"),
    "none": N_("None: one column"),
}
# Worth offering in a menu. Any of Python's codecs works.
ENCODINGS = ("utf-8", "utf-16", "gb18030", "big5", "cp932", "cp949", "cp1250", "cp1251", "cp1252")


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. None means: find it, or in a result, that it does not apply."""

    encoding: str | None = None
    separator: str | None = None  # a token of SEPARATORS
    decimal: str | None = None  # "." or ","
    header: int | None = None  # the row of the column names, from 1; 0 if there is none
    missing: str | None = None  # a marker besides the usual ones, such as -200
    sheet: str | None = None


@dataclass(frozen=True)
class Reader:
    """One pandas call, with every setting resolved."""

    function: str
    settings: dict[str, Any]
    options: ReadOptions
    notes: list[Phrase] = field(default_factory=list)
    unnamed: list[str] = field(default_factory=list)  # columns that we had to name
    sheets: tuple[str, ...] = ()


def check_bytes(content: bytes) -> None:
    if len(content) > MOST_BYTES:
        raise UserError(
            N_("The file is larger than {most} MB. Save fewer rows.", most=MOST_BYTES >> 20)
        )


def check_length(length: int) -> None:
    if length > LONGEST_LINE:
        raise UserError(
            N_(
                "A line or a cell is longer than {most:,} characters. Check that the file is a table.",
                most=LONGEST_LINE,
            )
        )


def check_lines(content: bytes) -> None:
    """Leaps to the last line break within the limit, and on from there."""
    start = 0
    while len(content) - start > LONGEST_LINE:
        end = start + LONGEST_LINE + 1
        start = max(content.rfind(mark, start, end) for mark in (b"\n", b"\r")) + 1
        if not start:
            check_length(LONGEST_LINE + 1)


def check_shape(rows: int, columns: int, cells: int = 0, most_cells: int = MOST_CELLS) -> None:
    if rows > MOST_ROWS:
        raise UserError(N_("The table has over {most:,} rows. Save fewer.", most=MOST_ROWS))
    if columns > MOST_COLUMNS:
        raise UserError(N_("The table has over {most:,} columns. Save fewer.", most=MOST_COLUMNS))
    if max(rows * columns, cells) > most_cells:
        raise UserError(
            N_("The table has over {most:,} cells. Save fewer rows or columns.", most=most_cells)
        )
