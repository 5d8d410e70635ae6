"""A file or typed text becomes baskets, with the code that does the same."""

import csv
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import islice

from algorithms.limits import ANY_MEMORY
from algorithms.source import embed
from algorithms.text import N_, UserError
from datasets.baskets import forms
from datasets.baskets.converting import read_dataset
from datasets.baskets.lines import (
    filled_cells,
    guess_numbered,
    guess_packed,
    guess_separator,
    guess_skip,
    holds_lines,
)
from datasets.baskets.result import Reading, check_entries, look_alikes
from datasets.baskets.tables import guess_table_form
from datasets.reading.columns import from_table
from datasets.reading.decoding import SAMPLE_CHARACTERS, decode
from datasets.reading.errors import DAMAGED, explain
from datasets.reading.formats import HEAD_ROWS, WORKBOOK, format_of
from datasets.reading.layout import Rows
from datasets.reading.notes import sample_note
from datasets.reading.options import MOST_ROWS, SEPARATORS, Limits, count_lines
from datasets.reading.table import Table, read_table
from datasets.reading.workbooks import height_of, read_sheet, rows_in, script_engine

FORMS = {
    "lines": N_("A basket a line"),
    "long": N_("A row for each item"),
    "flags": N_("A column for each item"),
    "cells": N_("A list of items in a cell"),
    "table": N_("Table: column=value"),
}
LINE_SEPARATORS = {",": SEPARATORS[","], "，": N_("Chinese comma")} | SEPARATORS
OTHER_FORMAT = re.compile(
    r'\A\s*(?:<[?!a-z]|\[?\{\s*")|\0|^@relation\b', re.IGNORECASE | re.MULTILINE
)


@dataclass(frozen=True)
class Lines:
    """How a file with a basket a line is laid out."""

    encoding: str | None = None  # None for a workbook
    separator: str = ","
    skip: int = 0
    numbered: bool = False
    packed: bool = False
    sheet: str = ""
    sample: int = 0  # read only a seeded sample of so many lines


def rows_of(
    content: bytes, name: str, lines: Lines, limits: Limits
) -> tuple[Iterable[list[str]], int, Callable[[], str]]:
    """A file's rows of cells, their number, and a function that writes the code for them."""
    limits.check_loadable(len(content))
    if content.startswith(WORKBOOK):
        loaded, sheet, __ = read_sheet(content, limits, lines.sheet, lines.sample)
        settings = {"sheet_name": sheet, "header": None, "dtype": "str", "na_filter": False}

        def write() -> str:
            engine = script_engine(content, settings)
            keywords = ", ".join(f"{key}={value!r}" for key, value in settings.items())
            return f"pd.read_excel({name!r}, engine={engine!r}, {keywords}).to_numpy().tolist()"

        return ([str(cell) for cell in row] for row in rows_in(loaded)), height_of(loaded), write
    count = count_lines(content)
    replace(limits, rows=MOST_ROWS).check(count, size=len(content), sample=lines.sample)
    text = f"Path({name!r}).read_text({lines.encoding!r}).removeprefix('\\ufeff')"
    cells = forms.split_cells(decode(content, lines.encoding)[0], lines.separator)
    return cells, count, lambda: f"split_cells({text}, {lines.separator!r})"


def guess_lines(
    content: bytes,
    encoding: str | None = None,
    separator: str | None = None,
    memory: float = ANY_MEMORY,
) -> tuple[Lines, Rows]:
    """The layout that the file would have with a basket a line, and its first such lines."""
    try:
        if content.startswith(WORKBOOK):
            # Only the first rows are needed, so any workbook that can be sampled will do.
            encoding, separator = None, ","
            cells = rows_of(content, "", Lines(sample=1), Limits.of(memory))[0]
        else:
            text, encoding = decode(content, encoding, SAMPLE_CHARACTERS)
            if OTHER_FORMAT.search(text):
                return Lines(encoding, separator or ","), []
            text = text if len(text) < SAMPLE_CHARACTERS else text.rpartition("\n")[0] or text
            separator = separator or guess_separator(text)
            cells = forms.split_cells(text, separator)
        return laid_out(list(islice(cells, HEAD_ROWS)), Lines(encoding, separator))
    except DAMAGED as error:
        raise explain(error) from None


def laid_out(rows: Rows, lines: Lines) -> tuple[Lines, Rows]:
    """Like `guess_lines`, for the first rows of a file that is already split into cells."""
    skip = guess_skip(rows)
    numbered = guess_numbered(rows := rows[skip:])
    return replace(lines, skip=skip, numbered=numbered, packed=guess_packed(rows, numbered)), rows


def basket_lines(content: bytes, memory: float = ANY_MEMORY) -> Rows:
    """The file's first lines if it seems to hold a basket a line, and otherwise none."""
    if format_of(content) not in ("text", "excel"):
        return []
    try:
        lines, rows = guess_lines(content, memory=memory)
    except UserError:
        return []  # the reader of tables says what is wrong, and has options that may mend it
    return rows if holds_lines(rows, lines.numbered) else []


def sheet_lines(table: Table) -> tuple[Lines, Rows]:
    """A loaded sheet's layout with a basket a line, and its first lines if it seems to be so."""
    lines, rows = laid_out(table.reader.head, Lines(sheet=table.description.dialect.sheet))
    return lines, rows if holds_lines(rows, lines.numbered) else []


def are_ragged(rows: Rows) -> bool:
    """Whether baskets have so many lengths that they make no sense as a table."""
    return len({len(filled_cells(row)) for row in rows} - {0}) > 2


def checked(rows: Iterable[list[str]], lines: Lines) -> Iterable[list[str]]:
    entries, different = 0, set[str]()
    for number, row in enumerate(rows, start=1):
        items = row[lines.numbered :]
        items = forms.split_list(",".join(items), forms.COMMAS) if lines.packed else items
        different.update(items)
        check_entries(entries := entries + len(items) - items.count(""), len(different), number)
        if "".join(row).count("\n") > 2:
            raise csv.Error("EOF inside string")  # a stray quote has swallowed the next baskets
        yield row


def read_lines(content: bytes, name: str, lines: Lines, memory: float = ANY_MEMORY) -> Reading:
    layout = lines.skip, lines.numbered, lines.packed
    try:
        rows, count, source = rows_of(content, name, lines, Limits.of(memory))
        count -= lines.skip
        sample = (lines.skip, count, lines.sample) if 0 < lines.sample < count else None
        rows = forms.sampled(rows, *sample) if sample else rows
        baskets = forms.from_lines(checked(rows, lines), *layout)
    except DAMAGED as error:
        raise explain(error) from None

    def write_code() -> str:
        helpers = embed(forms.split_cells, forms.from_lines, *[forms.sampled] * bool(sample))
        rows = f"sampled({source()}, *{sample})" if sample else source()
        return f"from pathlib import Path\n{helpers}rows = {rows}\nbaskets = from_lines(rows, *{layout})\n"

    notes = [sample_note(lines.sample, count)] if sample else []
    method = [N_("Each line of {file} is a basket.", file=name)]
    if lines.skip:
        notes.append(
            N_(
                "The baskets start at row {row}. The rows above it were skipped.",
                row=lines.skip + 1,
            )
        )
    if lines.numbered:
        notes.append(
            N_("The first cell of each line is read as the basket's number, and not as an item.")
        )
    if lines.encoding:
        mark = LINE_SEPARATORS[lines.separator]
        method.append(
            N_(
                "Its encoding is {encoding}, and its separator is: {mark}.",
                encoding=lines.encoding,
                mark=mark,
            )
        )
    if lines.packed:
        method.append(N_("Its cells were split at commas."))
    return Reading(baskets, write_code, notes + look_alikes(baskets), method)


def read_text(text: str) -> Reading:
    """Baskets as someone types them: a line each, with commas or spaces between the items."""
    text = re.sub(f"[{forms.COMMAS}]", ",", text).replace('"', "")
    separator = guess_separator(text)
    rows = [line.split(separator) for line in text.splitlines()]
    baskets = forms.from_lines(rows, 0, False, False)
    return Reading(
        baskets,
        lambda: f"{embed(forms.from_lines)}baskets = from_lines({rows!r}, 0, False, False)\n",
        look_alikes(baskets),
    )


def read_baskets(content: bytes, name: str, memory: float = ANY_MEMORY) -> Reading:
    """A file's baskets, with every guess accepted."""
    if basket_lines(content, memory):
        return read_lines(content, name, guess_lines(content, memory=memory)[0], memory)
    dataset = from_table(read_table(content, name, memory=memory))
    return read_dataset(dataset, guess_table_form(dataset))
