"""The link's settings that correct how a file is read."""

import re
from collections.abc import Iterable, Mapping

from algorithms.params import Choice, Names, Number, Param, Settings, Text
from algorithms.text import N_, Phrase, UserError
from datasets import ENCODINGS, ReadOptions
from datasets.reading.options import MOST_ROWS, TABLE_SEPARATORS

OF_FILE, OF_SHEET = ("latest_file",), ("latest_file", "sheet")
MOST_LISTED_ROWS = 10_000


def guessed(name: str, label: Phrase, options: Mapping[str, Phrase | str]) -> Choice:
    about = N_("Set this by hand if the file was read wrongly.")
    return Choice(name, label, about, "", {"": N_("Automatic"), **options}, resets_with=OF_FILE)


ROWS = {str(row): N_("Row {row}", row=row) for row in range(1, 31)}
ENCODING = guessed("encoding", N_("Encoding"), {name: name for name in ENCODINGS})
DIALECT: tuple[Param, ...] = (
    ENCODING,
    guessed("separator", N_("Separator"), TABLE_SEPARATORS),
    guessed("decimal", N_("Decimal mark"), {".": N_("Point: 1,234.5"), ",": N_("Comma: 1.234,5")}),
    guessed("header", N_("Header row"), {"0": N_("None"), **ROWS}),
    guessed("header_rows", N_("Rows in the header"), {count: count for count in "123"}),
    Text(
        "marker",
        N_("Also missing"),
        N_("Empty cells, ? and N/A always count as missing. Add others, as in -200; age=-1."),
        "",
        resets_with=OF_FILE,
    ),
)
NOT_MISSING = Text(
    "not_missing",
    N_("Not missing"),
    N_("A marker that is a real value in this file, such as NA for North America."),
    "",
    resets_with=OF_FILE,
)
# Any name is accepted here: only the reader knows which sheets and columns there are.
SHEET = Text("sheet", "", "", "", resets_with=OF_FILE)
LISTING = N_("Row numbers, such as 3, 10-12. A click on a row's label does the same.")
KEPT = Text("kept_rows", N_("Rows to keep"), LISTING, "", resets_with=OF_SHEET)
SKIPPED = Text("skipped_rows", N_("Rows to skip"), LISTING, "", resets_with=OF_SHEET)
TYPE_LISTS = {
    kind: Names(f"as_{kind}", "", "", (), resets_with=OF_SHEET)
    for kind in ("number", "category", "text", "date", "identifier")
}
READ_ROWS = Number("read_rows", "", "", 0, 0, MOST_ROWS, resets_with=OF_FILE)
# The questions that were answered with "Keep as read".
AS_READ = Names("as_read", "", "", (), resets_with=OF_SHEET)
READING = (*DIALECT, NOT_MISSING, SHEET, KEPT, SKIPPED, *TYPE_LISTS.values(), READ_ROWS, AS_READ)


def dialect_options(settings: Settings, prefix: str = "") -> ReadOptions:
    encoding, separator, decimal, header, count, marker = (
        settings[prefix + each.name] or None for each in DIALECT
    )
    row, count = (each and int(each) for each in (header, count))
    return ReadOptions(encoding, separator, decimal, row, marker, header_rows=count)


def row_numbers(text: str) -> tuple[int, ...]:
    rows: set[int] = set()
    for part in filter(None, re.split(r"[\s,;，]+", text)):
        found = re.fullmatch(r"([0-9]{1,8})(?:-([0-9]{1,8}))?", part)
        span = range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)
        if not span or len(rows) + len(span) > MOST_LISTED_ROWS:
            raise UserError(
                N_(
                    "List up to {most:,} rows by number, as in 3, 10-12, and not as “{text}”.",
                    most=MOST_LISTED_ROWS,
                    text=part[:40],
                )
            )
        rows.update(span)
    return tuple(sorted(rows))


def retyped(settings: Settings, columns: Iterable[str], kind: str) -> dict[str, tuple[str, ...]]:
    """The settings that give these columns this type, and no other."""
    names = tuple(columns)
    return {
        param.name: tuple(name for name in settings[param.name] if name not in names)
        + names * (each == kind)
        for each, param in TYPE_LISTS.items()
    }
