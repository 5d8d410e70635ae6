"""A file or a table becomes baskets, with the code that does the same."""

import csv
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import islice
from typing import Any

from pandas.api.types import is_numeric_dtype

from algorithms.limits import ANY_MEMORY, TooLargeError
from algorithms.rules.baskets import Baskets
from algorithms.source import embed
from algorithms.text import N_, Phrase, UserError
from datasets.baskets import forms
from datasets.baskets.lines import (
    filled_cells,
    guess_numbered,
    guess_packed,
    guess_separator,
    guess_skip,
    holds_lines,
)
from datasets.baskets.orders import OrderLines, guess_long
from datasets.baskets.tables import guess_table_form, list_marks, usual_columns
from datasets.dataset import Dataset
from datasets.reading.columns import from_table
from datasets.reading.decoding import SAMPLE_CHARACTERS, decode
from datasets.reading.description import Description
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
MOST_ENTRIES = 3_000_000
MOST_ITEMS = 500_000


@dataclass(frozen=True, eq=False)
class Reading:
    baskets: Baskets
    write_code: Callable[[], str]  # stand-alone Python that defines `baskets`
    notes: Sequence[object] = ()
    method: Sequence[object] = ()  # how the file was read; only exports state it
    description: Description | None = None  # of an uploaded table

    @property
    def key(self) -> str:
        return self.baskets.key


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


def look_alikes(baskets: Baskets) -> list[Phrase]:
    """A note on items that may be one item spelled in two ways. They stay apart."""
    seen: dict[str, str] = {}
    for item in baskets.items:
        other = seen.setdefault(unicodedata.normalize("NFKC", item).casefold().rstrip("."), item)
        if other != item:
            return [
                N_(
                    "“{one}” and “{other}” look alike, but count as two items.",
                    one=item,
                    other=other,
                )
            ]
    return []


def check_entries(count: int, different: int = 0, rows: int = 0) -> None:
    """Refuse baskets that hold too many items. With their number of `rows`, a sample is offered."""
    if different > MOST_ITEMS:
        raise UserError(
            N_(
                "The baskets hold over {most:,} different items. Leave out any identifier column.",
                most=MOST_ITEMS,
            )
        )
    if count > MOST_ENTRIES:
        message = N_(
            "The baskets hold over {most:,} items in all. Use fewer rows or columns.",
            most=MOST_ENTRIES,
        )
        fitting = int(0.9 * rows * MOST_ENTRIES / count)  # rows differ in length
        raise TooLargeError(message, fitting, "read_rows") if fitting else UserError(message)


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


def quoted(names: Iterable[str]) -> str:
    return " + ".join(f"“{name}”" for name in names)


def convert(dataset: Dataset, function: Callable[..., Baskets], **settings: Any) -> Reading:
    baskets = function(dataset.frame, **settings)
    # A sample of rows would cut orders apart.
    rows = 0 if function is forms.from_long else len(dataset.frame)
    check_entries(baskets.holds.nnz, len(baskets.items), rows)
    arguments = ", ".join(f"{name}={value!r}" for name, value in settings.items())
    call = f"baskets = {function.__name__}(frame, {arguments})\n"
    rows, columns = dataset.source.frame.shape
    shape = N_(
        "{file} was read as a table of {rows:,} rows and {columns:,} columns.",
        file=dataset.name,
        rows=rows,
        columns=columns,
    )
    return Reading(
        baskets,
        lambda: f"{dataset.code}\n{embed(function)}{call}",
        [*dataset.step_notes, *look_alikes(baskets)],
        [shape] * dataset.uploaded,
        dataset.description,
    )


def read_orders(dataset: Dataset, columns: OrderLines) -> Reading:
    frame, order = dataset.frame, list(columns.order)
    if not order:
        raise UserError(N_("Choose the column that names each order."))
    if dataset.description and dataset.description.sample:
        raise UserError(
            N_(
                "Only a sample of this file's rows was read, so its orders are incomplete. "
                "Choose “Read all rows” on the Data page, or upload a shorter period."
            )
        )
    if columns.item in order:
        raise UserError(N_("The order and the item must be two different columns. Change one."))
    reading = convert(dataset, forms.from_long, **asdict(columns))
    # Orders and items are names, so notes about a column that stayed text do not apply.
    notes = [note for note in dataset.notes if "column" not in note.values]
    how = [
        N_(
            "Rows with the same {order} form a basket of their values of “{item}”.",
            order=quoted(order),
            item=columns.item,
        )
    ]
    if columns.fill:
        how.append(N_("A row with an empty order cell belongs to the order above it."))
    names = frame[order].ffill() if columns.fill else frame[order]
    known = names.notna().all(axis=1) & frame[columns.item].notna()
    if missing := int((~known).sum()):
        notes.append(
            N_(
                "{count:,} of the {total:,} rows had no order or no item, and did not count.",
                count=missing,
                total=len(frame),
            )
        )
    if columns.quantity:
        how.append(
            N_(
                "“{column}” is summed for each order and item, and only a sum above 0 counts as bought. "
                "A cell without a number counts as 1.",
                column=columns.quantity,
            )
        )
        every = forms.from_long(frame, order, columns.item, fill=columns.fill)
        if returned := every.holds.nnz - reading.baskets.holds.nnz:
            notes.append(
                N_(
                    "Returns are left out: for {count:,} of the {total:,} items in orders, “{column}” "
                    "adds up to 0 or less. That leaves {kept:,} of {orders:,} orders.",
                    count=returned,
                    total=every.holds.nnz,
                    column=columns.quantity,
                    kept=len(reading.baskets),
                    orders=len(every),
                )
            )
    method = [*reading.method, *how] if dataset.uploaded else []
    return replace(reading, notes=[*notes, *reading.notes], method=method)


def read_dataset(dataset: Dataset, form: str, **chosen: Any) -> Reading:
    """A table as baskets. Long takes the fields of OrderLines; the others `columns` and `bins`."""
    frame = dataset.frame
    if form == "long":
        return read_orders(dataset, replace(guess_long(frame)[0], **chosen))
    columns = list(chosen["columns"] if "columns" in chosen else usual_columns(dataset, form))
    if not columns:
        raise UserError(N_("No column gives items. Choose some columns, or another form."))
    if form == "flags":
        reading = convert(dataset, forms.from_flags, columns=columns)
        how = N_(
            "Each row is a basket. It holds the items whose column has a yes, or a number above 0."
        )
    elif form == "cells":
        marks = "".join(dict.fromkeys(list_marks(frame[name]) or forms.COMMAS for name in columns))
        lists = frame[columns].astype("str").stack()
        check_entries(
            len(lists) + int(lists.str.count(f"[{re.escape(marks)}]").sum()), 0, len(frame)
        )
        reading = convert(dataset, forms.from_cells, columns=columns, marks=marks)
        how = N_(
            "Each row is a basket of the items listed in {columns}, which are split at “{mark}”.",
            columns=quoted(columns),
            mark=marks[0].replace("\n", "↵"),
        )
    else:
        classes = [dataset.target] if dataset.task == "classes" else []
        codes = [name for name in columns if dataset.kinds[name] == "category" or name in classes]
        words = [name for name in columns if name in codes or not is_numeric_dtype(frame[name])]
        different = sum(frame[name].nunique() for name in words)
        check_entries(len(frame) * len(columns), different, len(frame))
        bins = chosen.get("bins", 3)
        reading = convert(dataset, forms.from_values, columns=columns, bins=bins, codes=codes)
        how = N_(
            "Each row is a basket of column=value items. "
            "Numbers are cut into ranges with about equally many rows, unless one value is very common."
        )
    return replace(reading, notes=[how, *dataset.notes, *reading.notes])


def read_baskets(content: bytes, name: str, memory: float = ANY_MEMORY) -> Reading:
    """A file's baskets, with every guess accepted."""
    if basket_lines(content, memory):
        return read_lines(content, name, guess_lines(content, memory=memory)[0], memory)
    dataset = from_table(read_table(content, name, memory=memory))
    return read_dataset(dataset, guess_table_form(dataset))
