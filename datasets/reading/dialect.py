"""Finds a text file's separator and quoting, and splits its first lines into rows."""

import csv
import re
from itertools import islice
from statistics import mode
from typing import Any

import clevercsv

from algorithms.text import N_, UserError
from datasets.reading.description import Dialect
from datasets.reading.layout import SAMPLE_ROWS
from datasets.reading.options import SEPARATORS, TABLE_SEPARATORS
from datasets.reading.pattern import Rows, filled

# For "none", the separator is a control character that no text file holds.
PATTERNS = {" ": r"\s+", "tabs": "\t+", "none": "\x1f"}
QUOTED = re.compile(r'"[^"\n]*"')
OTHER_QUOTING = re.compile(r"\\|(?<!\w)'")


def quoting_of(dialect: Dialect) -> dict[str, Any]:
    """The settings that differ from the usual ones, as csv and pandas both take them."""
    settings = {
        "quoting": not dialect.quote and csv.QUOTE_NONE,
        "quotechar": dialect.quote == "'" and "'",
        "escapechar": dialect.escape,
        "skipinitialspace": dialect.padded,
    }
    return {name: value for name, value in settings.items() if value}


def named_separator(lines: list[str], names: list[str]) -> str | None:
    """The separator that splits the first line into names that are known."""
    for separator in ",;\t|" if lines else "":
        cells = [cell.strip().strip('"') for cell in lines[0].split(separator)]
        if len(cells) > 1 and all(cell in names for cell in cells):
            return separator
    return None


def find_dialect(lines: list[str], separator: str | None) -> Dialect:
    if separator and separator not in TABLE_SEPARATORS:
        raise UserError(N_("“{text}” is not a known separator. Choose another.", text=separator))
    candidates = [each for each in ([separator] if separator else SEPARATORS) if len(each) == 1]
    # A name may hold a space, so spaces separate columns only if most lines have some.
    if not separator and 2 * sum(" " in line for line in lines[:SAMPLE_ROWS]) <= len(
        lines[:SAMPLE_ROWS]
    ):
        candidates.remove(" ")
    sample = "".join(lines[:20])
    sample = sample if len(sample) < 20_000 else "".join(lines[:4])
    # If one separator splits every line into as many cells, no detector is needed.
    unquoted = [QUOTED.sub("x", line) for line in lines[:20]]
    widths = {mark: {len(line.split(mark)) for line in unquoted} for mark in (*"\t;|,", None)}
    steady = [mark or " " for mark, seen in widths.items() if len(seen) == 1 and 1 not in seen]
    plain = len(steady) == 1 and steady != [" "] and not OTHER_QUOTING.search(sample)
    found = None if plain else clevercsv.Detector().detect(sample, candidates)
    if not separator:
        if not (found or steady) and sample.strip():
            raise UserError(N_("It is unclear what separates the columns. Choose the separator."))
        # A tab is seldom part of a cell, so it overrules the detector.
        guess = found.delimiter if found and "\t" not in steady else next(iter(steady), "")
        separator = guess or "none"
        separator = "tabs" if separator == "\t" and lines_up_with_tabs(lines) else separator
    bare = QUOTED.sub("x", "".join(["\n", *lines[:SAMPLE_ROWS]]))
    return Dialect(
        separator=separator,
        quote="'" if found and found.quotechar == "'" else '"',
        escape="\\" if found and found.escapechar == "\\" else "",
        # Skipping spaces slows pandas down, so it is asked for only if the file has some.
        padded=separator != " " and any(f"{mark} " in bare for mark in (separator, "\n")),
    )


def lines_up_with_tabs(lines: list[str]) -> bool:
    """Do the rows differ in their number of tabs, but not in their number of values?"""
    if not any("\t\t" in line for line in lines):
        return False
    rows = [row for line in lines if filled(row := line.strip().split("\t")) > 1]
    return len(set(map(len, rows))) > 1 and len(set(map(filled, rows))) == 1


def split_rows(lines: list[str], dialect: Dialect, count: int) -> Rows:
    delimiter = PATTERNS["none"] if dialect.separator == "none" else dialect.separator
    if delimiter == "tabs":
        return [re.split("\t+", line.strip()) for line in lines[:count]]
    if delimiter == " ":
        lines = [line.replace("\t", " ").strip(" \r\n") + "\n" for line in lines]
    settings: dict[str, Any] = quoting_of(dialect) | {"skipinitialspace": True}
    rows = list(islice(csv.reader(lines, delimiter=delimiter, **settings), count))
    return with_comments_joined(rows, delimiter)


def with_comments_joined(rows: Rows, delimiter: str) -> Rows:
    """A line that starts with "# " is one cell, unless it has a name for each column, as "# x y" has."""
    comments = {at: row for at, row in enumerate(rows) if delimiter.join(row[:2]).startswith("# ")}
    if not comments:
        return rows
    width = mode([len(row) for at, row in enumerate(rows) if row and at not in comments] or [0])
    for at, row in comments.items() if width else ():
        names = row[1:] if delimiter == " " else row
        rows[at] = names if len(names) == width else [delimiter.join(row)]
    return rows
