"""From a file's first rows: where the table starts, its names, and its decimal mark."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from algorithms.text import N_, Phrase, UserError
from datasets.dates import DATE
from datasets.reading.cleaning import TO_ASCII, UNITS, number_pattern
from datasets.reading.options import check_shape

Rows = list[list[str]]

SAMPLE_ROWS = 120
LONGEST_NUMBER = 400
GAPS = ["", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null"]
# These may be real values in a column of text, so they are gaps only among numbers.
NUMBER_GAPS = [
    *("-", "--", "–", "—", ".", "..", "...", "/", "na", "n.a.", "nan", "n/a", "none", "null"),
    *("missing", "<na>", "\\n", "无", "缺失", "#div/0!", "#value!", "#ref!", "#num!", "#name?"),
]
NUMBER = {mark: re.compile(number_pattern(mark)) for mark in ".,"}
DECORATION = re.compile(rf"{UNITS}|[()]|-$")
CODE = re.compile(r"0\d+|\d{16,}")  # as a number, it would lose zeros or digits


@dataclass(frozen=True)
class Layout:
    header: int  # from 1; 0 if there is none
    skip: int  # rows before the data
    names: list[str]
    unnamed: list[str]
    codes: list[str]  # columns of digits that must stay text
    notes: list[Phrase]


def marks(cell: str) -> str:
    """The decimal marks under which a cell is a number."""
    if len(cell) > LONGEST_NUMBER:
        return ""
    if not cell.isascii():
        cell = cell.translate(TO_ASCII)
    cell = " ".join(DECORATION.sub("", cell).split())
    return "".join(mark for mark, pattern in NUMBER.items() if pattern.fullmatch(cell))


def is_value(cell: str) -> bool:
    return bool(marks(cell) or DATE.fullmatch(cell))


def is_gap(cell: str) -> bool:
    return cell in GAPS or cell.lower() in NUMBER_GAPS


def filled(row: list[str]) -> int:
    return len(row) - row.count("")


def cell_at(row: list[str], column: int) -> str:
    return row[column] if column < len(row) else ""


def value_columns(rows: Rows) -> list[int]:
    """The columns that mostly hold numbers or dates, judged below any title."""
    body = [row for row in rows if any(row)]
    body = body[len(body) // 2 :][:12]
    columns = []
    for column in range(max(map(len, body))):
        cells = [cell for row in body if not is_gap(cell := cell_at(row, column))]
        if cells and sum(map(is_value, cells)) >= len(cells) / 2:
            columns.append(column)
    return columns


def names_a_series(row: list[str], below: Rows, columns: list[int]) -> bool:
    """Years, or pandas' 0, 1, 2, are names even though they are numbers."""

    def series(row: list[str]) -> bool:
        cells = [cell for column in columns if (cell := cell_at(row, column))]
        if len(cells) < 2 or not all(cell.isdecimal() and len(cell) < 5 for cell in cells):
            return False
        steps = {int(b) - int(a) for a, b in pairwise(cells)}
        years = all(1800 <= int(cell) <= 2100 for cell in cells) and 0 not in steps
        decimals = any("." in cell for each in below for cell in each)
        return years or (cells[0] == "0" and steps == {1} and (decimals or not row[0]))

    return series(row) and not any(map(series, below[:3]))


def usual_width(rows: Rows) -> int:
    counts = Counter(filled(row) for row in rows if any(row))
    return max(counts, key=lambda width: (counts[width], width))


def table_rows(rows: Rows) -> list[int]:
    """The rows that are too full to be a title, and are no comment or "Label: value" pair."""
    usual = usual_width(rows)
    return [
        index
        for index, row in enumerate(rows)
        if filled(row) + (row[:1] == [""] and any(row)) > usual / 2
        and not (row[0].endswith((":", "：")) or (row[0].startswith("# ") and filled(row) < usual))
    ] or [0]


def find_header(rows: Rows) -> int:
    """The header's row number, or 0 if there is none."""
    columns, usual, wide = value_columns(rows), usual_width(rows), table_rows(rows)

    def is_data(row: list[str]) -> bool:
        cells = [cell_at(row, column) for column in columns]
        return all(is_value(cell) or is_gap(cell) for cell in cells)

    # Metadata such as "Rows, 120" has fewer cells than the table, and is not its start.
    start = next((i for i in wide if is_data(rows[i]) and len(rows[i]) >= usual), len(rows))
    if above := [index for index in wide if index < start]:
        # The fullest row, in the block of rows nearest to the data if several are as full.
        blanks = {index: sum(not any(row) for row in rows[:index]) for index in above}
        size = {index: filled(rows[index][1:]) for index in above}
        header = max(above, key=lambda index: (min(size[index], usual), blanks[index], -index))
        return header + 1
    first, below = rows[start], rows[start + 1 :]
    if start and len(rows[start - 1]) == 1 and len(first) == 2 and "".join(first).isdecimal():
        return start  # maybe one column with decimal commas, so let its rows be found too long
    if columns:
        named = names_a_series(first, below, columns)
    else:  # all text: a name does not come again in its own column
        named = not any(
            cell and cell == cell_at(row, i)
            for row in below
            if row != first
            for i, cell in enumerate(first)
        )
    return start + 1 if named else 0


def unique_names(cells: list[str]) -> list[str]:
    """Names without padding or line breaks, with blanks filled and repeats numbered."""
    cells = [" ".join(cell.replace("\ufeff", "").split()) for cell in cells]
    names: dict[str, None] = {}
    for index, cell in enumerate(cells):
        name = stem = cell or f"column {index + 1}"
        copy = 1
        while name in names or (name != cell and name in cells):
            copy += 1
            name = f"{stem} ({copy})"
        names[name] = None
    return list(names)


def find_layout(rows: Rows, header: int | None, ragged_is_wrong: bool = False) -> Layout:
    rows = [[cell.strip() for cell in row] for row in rows]
    if not any(map(any, rows)):
        raise UserError(N_("There is no table in this file or sheet. Choose another."))
    check_shape(0, max(map(len, rows)))
    if header is not None and not 0 <= header <= len(rows):
        raise UserError(N_("There is no row {row} to take names from. Choose another.", row=header))
    header = find_header(rows) if header is None else header
    skip = header or table_rows(rows)[0]
    cells, body = rows[header - 1] if header else [], [row for row in rows[skip:] if any(row)]
    if body and header and has_row_names(cells, body):
        cells = ["", *cells]
    notes = []
    if ragged_is_wrong and body:
        notes += check_lengths(rows, skip, len(cells or body[0]))
    width = max(1, *map(len, [cells, *rows[skip:]]))
    cells = cells + [""] * (width - len(cells))
    names = unique_names(cells)
    if titles := [row for row in rows[: skip - bool(header)] if any(row)]:
        text = " ".join(titles[0]).strip()[:60]
        notes.append(
            N_(
                "Rows skipped above the table: {count}, from “{text}”.",
                count=len(titles),
                text=text,
            )
        )
    if not header:
        notes.append(N_("No row was taken for the header, so the columns are numbered."))
    if repeats := [cell for cell, count in Counter(cells).items() if cell and count > 1]:
        notes.append(N_("Repeated names were numbered: {columns}.", columns=", ".join(repeats)))
    codes = [name for index, name in enumerate(names) if holds_digit_codes(body, index)]
    unnamed = [name for name, cell in zip(names, cells, strict=True) if not cell]
    return Layout(header, skip, names, unnamed, codes, notes)


def has_row_names(header: list[str], body: Rows) -> bool:
    """R writes no name above its row names, so that the header is one cell short."""
    if not all(len(row) == len(header) + 1 for row in body) or not any(row[-1] for row in body):
        return False
    first = [row[0] for row in body]
    counts_up = first == [str(number + 1) for number in range(len(first))]
    return counts_up or (len(set(first)) == len(first) and not any(map(marks, first)))


def holds_digit_codes(body: Rows, column: int) -> bool:
    return any(map(CODE.fullmatch, [row[column] for row in body if column < len(row)]))


def check_lengths(rows: Rows, skip: int, width: int) -> list[Phrase]:
    """A row with cells beyond the header was split wrongly, and its values have shifted."""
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


def find_decimal(cells: list[str], separator: str | None) -> str | None:
    """The decimal mark that the cells prove, or None if they have no need of one."""
    votes = {cell: marks(cell) for cell in cells if "." in cell or "," in cell}
    counts = Counter(votes.values())
    if counts["."] or counts[","]:
        return "." if counts["."] >= counts[","] else ","
    for cell, possible in votes.items():
        # 1,234 and 1.234 are read the English way, unless the separator speaks against it.
        if possible and separator != "," and (separator == ";" or "," in cell):
            raise UserError(
                N_(
                    "In “{value}” the mark could separate decimals or thousands, and no other "
                    "cell settles it. Choose the decimal mark.",
                    value=cell,
                )
            )
    return None
