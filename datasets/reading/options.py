"""The corrections that a link can make to a reading, and the limits on a file."""

from dataclasses import dataclass

import numpy as np

from algorithms.limits import ANY_MEMORY, TooLargeError, scaled
from algorithms.text import N_, UserError
from algorithms.work import slices

MOST_BYTES = 250 * 2**20
MOST_ROWS = 2_000_000
MOST_COLUMNS = 1000
LONGEST_LINE = 1_000_000

EXTENSIONS = (
    *("csv", "tsv", "txt", "data", "dat", "xlsx", "xlsm", "xls"),
    *("parquet", "arff", "sav", "zsav", "dta"),
)
SEPARATORS = {
    ",": N_("Comma"),
    ";": N_("Semicolon"),
    "\t": N_("Tab"),
    "|": N_("Vertical bar"),
    " ": N_("Spaces"),
    "none": N_("None: one column"),
}
TABLE_SEPARATORS = SEPARATORS | {"tabs": N_("One or more tabs")}
# Worth offering in a menu. Any of Python's codecs works.
ENCODINGS = ("utf-8", "utf-16", "gb18030", "big5", "cp932", "cp949", "cp1250", "cp1251", "cp1252")


@dataclass(frozen=True)
class ReadOptions:
    """Corrections to the guesses. A field that is None is detected, if the format has a use for it."""

    encoding: str | None = None
    separator: str | None = None  # a token of TABLE_SEPARATORS
    decimal: str | None = None  # "." or ","
    header: int | None = None  # the row of the column names, from 1; 0 if there is none
    missing: str | None = None  # markers besides the usual ones, such as -200; -999
    sheet: str | None = None
    header_rows: int | None = None  # how many rows, from `header` on, are joined into names
    not_missing: str | None = None  # usual markers that are values in this file, such as NA
    kept_rows: tuple[int, ...] = ()
    skipped_rows: tuple[int, ...] = ()
    types: tuple[tuple[str, str], ...] = ()  # columns, each with a token of TYPES or "identifier"
    sample: int = 0  # read only a seeded sample of so many rows


def markers(text: str | None, column: str = "") -> list[str]:
    """The markers in a list such as -200; age=-1 that hold for this column."""
    if not text:
        return []
    parts = (part.strip().rpartition("=") for part in text.split(";"))
    return [marker.strip() for name, __, marker in parts if marker and name.strip() in ("", column)]


@dataclass(frozen=True)
class Limits:
    size: int
    rows: int
    cells: int
    sheet_cells: int
    unpacked: int

    @classmethod
    def of(cls, memory: float = ANY_MEMORY) -> "Limits":
        return cls(
            size=min(scaled(50 * 2**20, memory), MOST_BYTES),
            rows=min(scaled(500_000, memory), MOST_ROWS),
            cells=scaled(10_000_000, memory),  # 80 MB as numbers, and fitting makes several copies
            sheet_cells=scaled(5_000_000, memory),
            unpacked=scaled(100 * 2**20, memory),
        )

    @property
    def upload(self) -> int:
        """The largest file that is accepted. Above `size`, only a sample of it is read."""
        return min(2 * self.size, MOST_BYTES)

    def check_loadable(self, size: int = 0, unpacked: int = 0) -> None:
        """Refuse a file that is too large even to draw a sample from."""
        if size > self.upload or unpacked > 4 * self.unpacked:
            self.check(size=size, unpacked=unpacked)

    def check(
        self,
        rows: int = 0,
        columns: int = 0,
        *,
        size: int = 0,
        cells: int = 0,
        unpacked: int = 0,
        sample: int = 0,
    ) -> None:
        """Refuse a table that is too large, unless the `sample` of its rows that is asked for fits."""
        if columns > MOST_COLUMNS:
            raise UserError(
                N_(
                    "The table has over {most:,} columns. Save a file with fewer.",
                    most=MOST_COLUMNS,
                )
            )
        large = N_("The file is larger than {most} MB. Save fewer rows.", most=self.size >> 20)
        long = N_("The table has over {most:,} rows. Save a file with fewer.", most=self.rows)
        full = N_("The table has over {most:,} cells. Save fewer rows or columns.", most=self.cells)
        packed = N_(
            "Unpacked, the file is larger than {most} MB. Save just the table, as CSV.",
            most=self.unpacked >> 20,
        )
        measures = (
            (size, self.size, large),
            (rows, self.rows, long),
            (max(cells, rows * columns), self.cells, full),
            (unpacked, self.unpacked, packed),
        )
        if over := [(rows * most // used, said) for used, most, said in measures if used > most]:
            fitting, message = min(each for each, __ in over), over[0][1]
            if not fitting:
                raise UserError(message)
            if not 0 < sample <= fitting:
                raise TooLargeError(message, fitting, "read_rows")


def check_length(length: int) -> None:
    if length > LONGEST_LINE:
        raise UserError(
            N_(
                "A line or a cell is longer than {most:,} characters. Check that the file is a table.",
                most=LONGEST_LINE,
            )
        )


def count_lines(content: bytes) -> int:
    data = np.frombuffer(content, np.uint8)
    marks = [mark for mark in b"\n\r" if mark in content]
    counts = (
        sum(np.count_nonzero(data[part] == m) for part in slices(len(data), 1)) for m in marks
    )
    return int(max(counts, default=0)) + (not content.endswith((b"\n", b"\r")))


def check_lines(content: bytes) -> None:
    """Refuse a file with a line that is too long, without splitting it into lines."""
    start = 0
    while len(content) - start > LONGEST_LINE:
        end = start + LONGEST_LINE + 1
        start = max(content.rfind(mark, start, end) for mark in (b"\n", b"\r")) + 1
        if not start:
            check_length(LONGEST_LINE + 1)
