"""What a written cell is: missing, a number, a date, a code or a word."""

import re
from collections import Counter
from collections.abc import Iterable

from algorithms.text import N_, UserError
from datasets.dates import DATE
from datasets.reading.cleaning import FLAGS, MYRIADS, TO_ASCII, UNITS, ZERO, number_pattern

LONGEST_NUMBER = 400
MISSING = ["", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null"]
# These may be real values in a column of text, so they count as missing only among numbers.
MISSING_AMONG_NUMBERS = [
    *("-", "--", "–", "—", ".", "..", "...", "/", ":", "…", "无", "缺失", "missing", "none"),
    *("na", "n.a.", "nan", "n/a", "null", "<na>", "\\n"),
    *("#div/0!", "#value!", "#ref!", "#num!", "#name?"),
]
DIGIT, FLAG = re.compile(r"\d"), re.compile(FLAGS)
ACCOUNTING_ZERO = re.compile(ZERO)
NUMBER = {mark: re.compile(number_pattern(mark)) for mark in ".,"}
DECORATION = re.compile(rf"{UNITS}|[()]|-$|{FLAGS}|[{''.join(MYRIADS)}](?=元?$)")
CODE = re.compile(r"0\d+|\d{16,}")  # as a number, it would lose zeros or digits
ABBREVIATION = re.compile(r"(?!TRUE$|FALSE$|YES$)[A-Z]{2,5}")


def decimal_marks(cell: str) -> str:
    """The decimal marks under which a cell is a number."""

    def marks(text: str) -> str:
        return "." * bool(NUMBER["."].fullmatch(text)) + "," * bool(NUMBER[","].fullmatch(text))

    if len(cell) > LONGEST_NUMBER or not DIGIT.search(cell):
        return ".," if ACCOUNTING_ZERO.match(cell) else ""
    return marks(cell) or marks(" ".join(DECORATION.sub("", cell.translate(TO_ASCII)).split()))


def is_value(cell: str) -> bool:
    """Whether a cell is a number or a date."""
    return bool(decimal_marks(cell) or (DIGIT.search(cell) and DATE.fullmatch(cell)))


def is_missing(cell: str) -> bool:
    return cell in MISSING or (
        len(cell) < 20 and FLAG.sub("", cell).lower() in MISSING_AMONG_NUMBERS
    )


def is_word(cell: str) -> bool:
    return not (is_value(cell) or is_missing(cell))


def are_abbreviations(cells: Iterable[str]) -> bool:
    """Whether all the words are abbreviations such as EU, among which NA is North America."""
    return all(cell in MISSING or ABBREVIATION.fullmatch(cell.strip()) for cell in cells)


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
