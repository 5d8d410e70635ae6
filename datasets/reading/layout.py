"""From a file's first rows: where the table starts, its names, and its decimal mark."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise, zip_longest

from algorithms.text import N_, Phrase, UserError
from datasets.dates import DATE
from datasets.reading.cleaning import FLAGS, TO_ASCII, UNITS, number_pattern
from datasets.reading.options import Limits, ReadOptions

Rows = list[list[str]]

SAMPLE_ROWS = 120
MOST_HEADINGS = 3
LONGEST_NUMBER = 400
MISSING = ["", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null"]
# These may be real values in a column of text, so they count as missing only among numbers.
MISSING_AMONG_NUMBERS = [
    *("-", "--", "–", "—", ".", "..", "...", "/", ":", "…", "无", "缺失", "missing", "none"),
    *("na", "n.a.", "nan", "n/a", "null", "<na>", "\\n"),
    *("#div/0!", "#value!", "#ref!", "#num!", "#name?"),
]
DIGIT, FLAG = re.compile(r"\d"), re.compile(FLAGS)
NUMBER = {mark: re.compile(number_pattern(mark)) for mark in ".,"}
SIMPLE_DECIMAL = re.compile(r"-?\d+[.,](?:\d\d?|\d{4,})")
DECORATION = re.compile(rf"{UNITS}|[()]|-$|{FLAGS}")
CODE = re.compile(r"0\d+|\d{16,}")  # as a number, it would lose zeros or digits
LEADING_ZERO = re.compile(r" 0\d")
PLAIN_NUMBER = re.compile(r"-?\d{1,99}(?:\.\d+)?")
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
    return bool(PLAIN_NUMBER.fullmatch(cell) or decimal_marks(cell) or DATE.fullmatch(cell))


def is_missing(cell: str) -> bool:
    return not cell[-1:].isdigit() and (
        cell in MISSING or FLAG.sub("", cell).lower() in MISSING_AMONG_NUMBERS
    )


def are_abbreviations(cells: Iterable[str]) -> bool:
    """Whether all the words are abbreviations such as EU, among which NA is North America."""
    return all(cell in MISSING or ABBREVIATION.fullmatch(cell.strip()) for cell in cells)


def are_codes(cells: Sequence[str]) -> bool:
    """Whether all the cells are whole numbers, and one of them has a leading zero."""
    return bool(LEADING_ZERO.search(" " + " ".join(cells))) and all(
        cell.isdecimal() or cell in MISSING for cell in cells
    )


def filled(row: list[str]) -> int:
    return len(row) - row.count("")


def cell_at(row: list[str], column: int) -> str:
    return row[column] if column < len(row) else ""


def usual_width(rows: Rows) -> int:
    counts = Counter(filled(row) for row in rows if any(row))
    return max(counts, key=lambda width: (counts[width], width), default=0)


@dataclass(frozen=True)
class Pattern:
    """What the rows of a table are like. Titles, headings and notes are the rows that do not fit."""

    width: int  # how many cells a row usually fills
    values: list[int]  # the columns that mostly hold numbers or dates

    @classmethod
    def of(cls, rows: Rows) -> "Pattern":
        """The pattern of the rows in the middle, which are below any title and above any note."""
        body = [row for row in rows if any(row)]
        body, values = body[len(body) // 2 :][:12], []
        for column in range(max(map(len, body), default=0)):
            cells = [cell for row in body if not is_missing(cell := cell_at(row, column))]
            half = islice(filter(is_value, cells), (len(cells) - 1) // 2 if cells else 0, None)
            if next(half, None):
                values.append(column)
        return cls(usual_width(rows), values)

    def misfits(self, row: list[str]) -> list[int]:
        """The columns in which the row has a word where a number or a date belongs."""
        cells = ((column, cell_at(row, column)) for column in self.values)
        return [column for column, cell in cells if not (is_missing(cell) or is_value(cell))]

    def is_title(self, row: list[str]) -> bool:
        """Whether a row fills no more than half of the columns, or is a "Label: value" pair."""
        return reach(row) <= self.width / 2 or is_label(row)

    def is_record(self, row: list[str]) -> bool:
        # Metadata such as "Rows, 120" has fewer cells than the table.
        return len(row) >= self.width and not self.is_title(row) and not self.misfits(row)

    def is_heading(self, row: list[str], below: Rows) -> bool:
        """Whether a row has only words, such as units, above the columns of numbers."""
        if any(is_value(cell_at(row, column)) for column in self.values):
            return False
        # One word alone may be a stray cell in a row of data, unless that row has nothing else.
        return len(self.misfits(row)) >= min(2, filled(row) or 2) and is_new(row, below)


def reach(row: list[str]) -> int:
    """How many columns a row fills. A header may leave the first one blank."""
    return any(row) + filled(row[1:])


def is_label(row: list[str]) -> bool:
    return next(filter(None, row), "").endswith((":", "："))


def is_new(row: list[str], below: Rows) -> bool:
    """Whether no word of a row comes again in its column, as no name would."""
    words = [(column, cell) for column, cell in enumerate(row) if not is_missing(cell)]
    return not any(cell == cell_at(each, at) for each in below if each != row for at, cell in words)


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


def find_header(rows: Rows, pattern: Pattern) -> int:
    """The header's row number, or 0 if there is none."""
    wide = [index for index, row in enumerate(rows) if not pattern.is_title(row)] or [0]
    start = next((index for index in wide if pattern.is_record(rows[index])), len(rows))
    if above := [index for index in wide if index < start]:
        # The row that is most nearly as wide as the table. Of several, the top one of the last block.
        width = max(map(len, rows[start:]), default=pattern.width)
        blanks = {index: sum(not any(row) for row in rows[:index]) for index in above}
        return 1 + min(above, key=lambda at: (abs(reach(rows[at]) - width), -blanks[at], at))
    first, below = rows[start], rows[start + 1 :]
    if start and len(rows[start - 1]) == 1 and len(first) == 2 and "".join(first).isdecimal():
        return start  # may be one column with decimal commas, which `check_lengths` reports
    named = names_a_series(first, below, pattern.values) if pattern.values else is_new(first, below)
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
    rows = [[*map(str.strip, row)] for row in rows]
    if not any(map(any, rows)):
        raise UserError(N_("There is no table in this file or sheet. Choose another."))
    Limits.of().check(columns=max(map(len, rows)))
    pattern = Pattern.of(rows)
    if header := header_rows(rows, pattern, options, known):
        below = range(header[-1], min(header[-1] + MOST_HEADINGS, len(rows)))
        data = (at for at in below if not pattern.is_heading(rows[at], rows[at + 1 :]))
        skip = next(data, below.stop)
    else:
        skip = next((at for at, row in enumerate(rows) if not pattern.is_title(row)), 0)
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


def header_rows(
    rows: Rows, pattern: Pattern, options: ReadOptions, known: Collection[str]
) -> range:
    first, count = options.header, options.header_rows or 1
    if first is not None and not 0 <= first <= len(rows) - count + 1:
        raise UserError(N_("There is no row {row} to take names from. Choose another.", row=first))
    if first is None and known:
        named = (n for n, row in enumerate(rows, 1) if sum(c in known for c in row) > len(row) / 2)
        first = next(named, 0 if list(known) == unique_names([""] * pattern.width) else None)
    if first is None and (first := find_header(rows, pattern)) and not options.header_rows:
        return whole_header(rows, pattern, first)
    return range(first, min(first + count, len(rows) + 1)) if first else range(0)


def whole_header(rows: Rows, pattern: Pattern, found: int) -> range:
    """The row that was found, with the rows around it that tell more of the columns apart."""
    first = last = found
    used = [at for at, cells in enumerate(zip_longest(*rows[found:][:30])) if any(cells)]

    def helps(start: int, end: int) -> bool:
        joins = joined(rows[first - 1 : last]), joined(rows[start - 1 : end])
        before, after = ({cell_at(names, place) for place in used} - {""} for names in joins)
        return len(after) > len(before)

    while first > 1 and any((row := rows[first - 2])[min(used, default=0) + 1 :]):
        if is_label(row) or not (names_groups(row) or helps(first - 1, last)):
            break
        first -= 1
    while last < len(rows) and helps(first, last + 1):
        row, below = rows[last], rows[last + 1 :]
        if not (pattern.is_heading(row, below) or names_a_series(row, below, pattern.values)):
            break
        last += 1
    return range(first, last + 1)


def names_groups(row: list[str]) -> bool:
    """Whether a row holds names that span several columns, as merged cells do."""
    places = [place for place, cell in enumerate(row) if cell]
    return places[-1] - places[0] >= len({*row} - {""})


def joined(rows: Rows) -> list[str]:
    """Names from several rows. A merged cell is blank in all its columns but the first."""
    width = max(map(len, rows), default=0)
    columns = [[cell_at(row, place) for row in rows] for place in range(width)]
    for left, column in pairwise(columns):
        depth = next((index for index, cell in enumerate(column) if cell), 0)
        if any(left[depth:]):
            column[:depth] = left[:depth]
    return [" ".join(dict.fromkeys(filter(None, column))) for column in columns]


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
