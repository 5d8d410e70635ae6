"""From a file's first rows: where the table starts, its names, and its decimal mark."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import islice, pairwise

from algorithms.text import N_, Phrase, UserError
from datasets.dates import DATE
from datasets.reading.cleaning import FLAGS, TO_ASCII, UNITS, number_pattern
from datasets.reading.options import Limits, ReadOptions

Rows = list[list[str]]

SAMPLE_ROWS = 120
MOST_HEADER_ROWS = 3
LONGEST_NUMBER = 400
MISSING = ["", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null"]
# These may be real values in a column of text, so they count as missing only among numbers.
MISSING_AMONG_NUMBERS = [
    *("-", "--", "–", "—", ".", "..", "...", "/", ":", "…", "无", "缺失", "missing", "none"),
    *("na", "n.a.", "nan", "n/a", "null", "<na>", "\\n"),
    *("#div/0!", "#value!", "#ref!", "#num!", "#name?"),
]
DIGIT = re.compile(r"\d")
NUMBER = {mark: re.compile(number_pattern(mark)) for mark in ".,"}
SIMPLE_DECIMAL = re.compile(r"-?\d+[.,](?:\d\d?|\d{4,})")
DECORATION = re.compile(rf"{UNITS}|[()]|-$|{FLAGS}")
CODE = re.compile(r"0\d+|\d{16,}")  # as a number, it would lose zeros or digits
ABBREVIATION = re.compile(r"(?!TRUE$|FALSE$|YES$)[A-Z]{2,5}")


@dataclass(frozen=True)
class Layout:
    header: range  # the rows that give the names, from 1
    start: int  # the first row that is loaded
    names: list[str]
    unnamed: list[str]  # columns that we had to name
    skipped: dict[int, str]  # the other rows above the data, each with a token of SKIPS
    above: Rows  # all rows above the data, as written
    notes: list[Phrase]


def decimal_marks(cell: str) -> str:
    """The decimal marks under which a cell is a number."""
    if len(cell) > LONGEST_NUMBER or not DIGIT.search(cell):
        return ""
    if cell.isdecimal():  # the two usual cases are quickly seen
        return ".,"
    if SIMPLE_DECIMAL.fullmatch(cell):
        return "." if "." in cell else ","
    if not cell.isascii():
        cell = cell.translate(TO_ASCII)
    cell = " ".join(DECORATION.sub("", cell).split())
    return "".join(mark for mark, pattern in NUMBER.items() if pattern.fullmatch(cell))


def is_value(cell: str) -> bool:
    return bool(decimal_marks(cell) or DATE.fullmatch(cell))


def is_missing(cell: str) -> bool:
    return cell in MISSING or (
        not cell[-1].isdigit() and re.sub(FLAGS, "", cell).lower() in MISSING_AMONG_NUMBERS
    )


def are_abbreviations(cells: Iterable[str]) -> bool:
    """Whether all the words are abbreviations such as EU, among which NA is North America."""
    return all(cell in MISSING or ABBREVIATION.fullmatch(cell.strip()) for cell in cells)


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
        cells = [cell for row in body if not is_missing(cell := cell_at(row, column))]
        values = islice(filter(is_value, cells), (len(cells) - 1) // 2 if cells else 0, None)
        if next(values, None):  # at least half of the cells are values
            columns.append(column)
    return columns


def names_a_series(row: list[str], below: Rows, columns: list[int]) -> bool:
    """Whether a row of numbers is a header, because it holds years or pandas' names 0, 1, 2."""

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
        return all(is_value(cell) or is_missing(cell) for cell in cells)

    # Metadata such as "Rows, 120" has fewer cells than the table, and is not its start.
    start = next((i for i in wide if is_data(rows[i]) and len(rows[i]) >= usual), len(rows))
    if above := [index for index in wide if index < start]:
        # A title with commas in it can have more cells than any row of data.
        longest = max(map(len, rows[start:]), default=usual)
        above = [index for index in above if filled(rows[index]) <= longest] or above
        # The fullest row, in the block of rows nearest to the data if several are as full.
        blanks = {index: sum(not any(row) for row in rows[:index]) for index in above}
        size = {index: filled(rows[index][1:]) for index in above}
        header = max(above, key=lambda index: (min(size[index], usual), blanks[index], -index))
        return header + 1
    first, below = rows[start], rows[start + 1 :]
    if start and len(rows[start - 1]) == 1 and len(first) == 2 and "".join(first).isdecimal():
        return start  # may be one column with decimal commas, which `check_lengths` reports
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


def find_layout(
    rows: Rows, options: ReadOptions, known: Collection[str] = (), ragged_is_wrong: bool = False
) -> Layout:
    """The header, names and start of the table. `known` are the names in an earlier file."""
    rows = [[cell.strip() for cell in row] for row in rows]
    if not any(map(any, rows)):
        raise UserError(N_("There is no table in this file or sheet. Choose another."))
    Limits.of().check(columns=max(map(len, rows)))
    header = header_rows(rows, options, known)
    skip = header[-1] if header else table_rows(rows)[0]
    skip += count_headings(rows, skip) if header else 0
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
    return Layout(header, start, names, unnamed, skipped, rows[:skip], notes)


def header_rows(rows: Rows, options: ReadOptions, known: Collection[str]) -> range:
    first, count = options.header, options.header_rows or 1
    if first is not None and not 0 <= first <= len(rows) - count + 1:
        raise UserError(N_("There is no row {row} to take names from. Choose another.", row=first))
    if first is None and known:
        named = (n for n, row in enumerate(rows, 1) if sum(c in known for c in row) > len(row) / 2)
        first = next(named, 0 if list(known) == unique_names([""] * usual_width(rows)) else None)
    if first is None and (first := find_header(rows)) and not options.header_rows:
        return whole_header(rows, first)
    return range(first, min(first + count, len(rows) + 1)) if first else range(0)


def whole_header(rows: Rows, found: int) -> range:
    """The row that was found, with the rows around it that are needed to name every column."""
    first = last = found
    used = {place for row in rows[found:][:30] for place, cell in enumerate(row) if cell}

    def complete() -> bool:
        cells = joined(rows[first - 1 : last])
        names = [cell_at(cells, place) for place in used]
        return all(names) and len(set(names)) == len(names)

    def groups(row: list[str]) -> bool:
        """Whether a row holds names that each span several columns, and so is not a title."""
        places = [place for place, cell in enumerate(row) if cell]
        if not places or places == [0] or row[places[0]].endswith((":", "：")):
            return False
        spanning = len(places) > 1 and places[-1] - places[0] >= len({*row} - {""})
        return spanning or (not complete() and places != [min(used, default=0)])

    while first > 1 and last - first + 1 < MOST_HEADER_ROWS and groups(rows[first - 2]):
        first -= 1
    while last - first + 1 < MOST_HEADER_ROWS and not complete() and last < len(rows):
        years = names_a_series(rows[last], rows[last + 1 :], value_columns(rows))
        if not any(rows[last]) or not (years or count_headings(rows, last)):
            break
        last += 1
    return range(first, last + 1)


def joined(rows: Rows) -> list[str]:
    """Names from several rows. A merged cell is blank in all its columns but the first."""
    width = max(map(len, rows), default=0)
    columns = [[cell_at(row, place) for row in rows] for place in range(width)]
    for left, column in pairwise(columns):
        depth = next((index for index, cell in enumerate(column) if cell), 0)
        if any(left[depth:]):
            column[:depth] = left[:depth]
    return [" ".join(dict.fromkeys(filter(None, column))) for column in columns]


def count_headings(rows: Rows, start: int) -> int:
    """How many rows from here on have words, such as units, above the columns of numbers."""
    below = rows[start:]
    if not below or sum(map(is_value, below[0])) > len(below[0]) / 2:
        return 0
    columns = value_columns(rows)
    for count, row in enumerate(below[:MOST_HEADER_ROWS]):
        cells = {place: cell for place in columns if not is_missing(cell := cell_at(row, place))}
        if any(map(is_value, cells.values())):
            return count
        later = below[count + 1 :]
        words = [c for at, c in cells.items() if all(c != cell_at(each, at) for each in later)]
        # One word alone may be a stray cell in a row of data, unless that row has nothing else.
        plain = len(words) > 1 or len(words) == filled(row) > 0
        if not plain or len(later) < 2:
            return count
    return MOST_HEADER_ROWS if len(below) > MOST_HEADER_ROWS else 0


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


def find_decimal(cells: list[str], separator: str | None, usual: str | None = None) -> str | None:
    """The decimal mark that the cells prove, or else the `usual` one, if any is known."""
    votes = {cell: decimal_marks(cell) for cell in cells if "." in cell or "," in cell}
    counts = Counter(votes.values())
    if counts["."] or counts[","]:
        return "." if counts["."] >= counts[","] else ","
    if usual:
        return usual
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
