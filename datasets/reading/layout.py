"""Where a table starts in its file, and what its columns are called."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field

from algorithms.text import N_, Phrase, UserError
from datasets.reading.header import header_rows, start_of_data
from datasets.reading.names import joined, unique_names
from datasets.reading.options import Limits, ReadOptions
from datasets.reading.pattern import Pattern, filled
from datasets.reading.pattern import Rows as Rows
from datasets.reading.spelling import decimal_marks

SAMPLE_ROWS = 120


@dataclass(frozen=True)
class Layout:
    header: range  # the rows that give the names, from 1
    start: int  # the first row that is loaded
    names: list[str]
    unnamed: list[str]  # columns that we had to name
    skipped: dict[int, str]  # the other rows above the data, each with a token of SKIPS
    above: Rows  # all rows above the data, as written
    notes: list[Phrase]
    pattern: Pattern = field(default_factory=Pattern)


def find_layout(
    rows: Rows, options: ReadOptions, known: Collection[str] = (), ragged_is_wrong: bool = False
) -> Layout:
    """The header, names and start of the table. `known` are the names in an earlier file."""
    rows = [[*map(str.strip, row)] for row in rows]
    if not any(map(any, rows)):
        raise UserError(N_("There is no table in this file or sheet. Choose another."))
    Limits.of().check(columns=max(map(len, rows)))
    pattern = Pattern.of(rows)
    header = header_rows(rows, pattern, options, known)
    skip = start_of_data(rows, pattern, header)
    skipped = {
        number: "empty" if not any(row) else "heading" if 0 < header.start < number else "title"
        for number, row in enumerate(rows[:skip], 1)
        if number not in header
    }
    cells, body = joined([rows[n - 1] for n in header]), [row for row in rows[skip:] if any(row)]
    if body and header and has_row_names(cells, body):
        cells = ["", *cells]
    notes = []
    if ragged_is_wrong and body:
        notes += check_lengths(rows, skip, len(cells or body[0]))
    width = max(1, *map(len, [cells, *rows[skip:]]))
    cells = cells + [""] * (width - len(cells))
    names = unique_names(cells)
    if not header:
        notes.append(N_("No row was taken for the header, so the columns are numbered."))
    if repeats := [cell for cell, count in Counter(cells).items() if cell and count > 1]:
        notes.append(
            N_(
                "These column names occur more than once, so they were numbered: {columns}.",
                columns=", ".join(repeats),
            )
        )
    unnamed = [name for name, cell in zip(names, cells, strict=True) if not cell]
    start = min([skip + 1, *(row for row in options.kept_rows if row in skipped)])
    return Layout(header, start, names, unnamed, skipped, rows[:skip], notes, pattern)


def has_row_names(header: list[str], body: Rows) -> bool:
    """Whether the header is one cell short because rows start with a name, as R writes them."""
    if not all(len(row) == len(header) + 1 for row in body) or not any(row[-1] for row in body):
        return False
    first = [row[0] for row in body]
    counts_up = first == [str(number + 1) for number in range(len(first))]
    return counts_up or (len(set(first)) == len(first) and not any(map(decimal_marks, first)))


def check_lengths(rows: Rows, skip: int, width: int) -> list[Phrase]:
    """A note on short rows. A row that is too long is refused, since its values have shifted."""
    short = []
    for number, row in enumerate(rows[skip:], skip + 1):
        if any(row[width:]):
            raise too_many_cells(number, len(row), width)
        if len(row) < width and filled(row) > 1:
            short.append(number)
    note = N_(
        "Some rows have fewer cells than the table, starting with row {row}. "
        "Their last columns were left empty.",
        row=min(short, default=0),
    )
    return [note] if short else []


def too_many_cells(row: int, count: int, width: int) -> UserError:
    return UserError(
        N_(
            "Row {row} has {count} cells, but the table has {width} columns. Check the separator "
            "and the header row, or put quotes around cells that contain the separator.",
            row=row,
            count=count,
            width=width,
        )
    )
