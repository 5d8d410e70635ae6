"""A file or a table becomes baskets, with the code that does the same."""

import csv
import io
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import pandas as pd
from pandas.api.types import is_numeric_dtype

from algorithms.rules.baskets import Baskets
from algorithms.source import embed
from algorithms.text import N_, Phrase, UserError
from datasets.baskets import forms, guessing
from datasets.dataset import Dataset
from datasets.reading.columns import from_table
from datasets.reading.formats import (
    PARQUET,
    SAMPLE_CHARACTERS,
    WORKBOOK,
    decode,
    find_reader,
    script_engine,
    text_reader,
)
from datasets.reading.options import MOST_ROWS, ReadOptions
from datasets.reading.table import DAMAGED, explain, read_table

FORMS = {
    "lines": N_("A basket a line"),
    "long": N_("Long: an item a row"),
    "flags": N_("0/1 or true/false table"),
    "table": N_("Table: column=value"),
}
SAMPLE_LINES = 1000
MOST_ENTRIES = 3_000_000
MOST_ITEMS = 500_000
IDLE_SHARE, MOST_IDLE = 0.9, 5


@dataclass(frozen=True, eq=False)
class Reading:
    baskets: Baskets
    write_code: Callable[[], str]  # stand-alone Python that defines `baskets`
    notes: Sequence[object] = ()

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


def rows_of(
    content: bytes, name: str, lines: Lines, most: int = MOST_ROWS + 1
) -> tuple[Iterable[list[str]], Callable[[], str]]:
    """A file's first rows of cells, and a writer of the expression that gives the same."""
    if content.startswith(WORKBOOK):
        sheet = find_reader(content, ReadOptions(decimal=".")).options.sheet
        settings = {
            "sheet_name": sheet,
            "engine": "calamine",
            "header": None,
            "dtype": "str",
            "na_filter": False,
        }
        rows = pd.read_excel(io.BytesIO(content), nrows=most, **settings).to_numpy().tolist()

        def write() -> str:
            reading = settings | {"engine": script_engine(content, settings)}
            keywords = ", ".join(f"{key}={value!r}" for key, value in reading.items())
            return f"pd.read_excel({name!r}, {keywords}).to_numpy().tolist()"

        return rows, write
    text = f"Path({name!r}).read_text({lines.encoding!r}).removeprefix('\\ufeff')"
    cells = forms.split_cells(decode(content, lines.encoding)[0], lines.separator)
    return islice(cells, most), lambda: f"split_cells({text}, {lines.separator!r})"


def guess_lines(
    content: bytes, encoding: str | None = None, separator: str | None = None
) -> tuple[Lines, bool]:
    """The layout that the file would have with a basket a line, and whether it seems to."""
    try:
        if content.startswith(WORKBOOK):
            encoding, separator, cells = None, ",", rows_of(content, "", Lines(), SAMPLE_LINES)[0]
        else:
            text, encoding = decode(content, encoding, SAMPLE_CHARACTERS)
            if text.lstrip().startswith(("<", "{", "[{")):
                text_reader(content, ReadOptions(encoding))  # it refuses web pages and JSON
            text = text if len(text) < SAMPLE_CHARACTERS else text.rpartition("\n")[0] or text
            separator = separator or guessing.guess_separator(text)
            cells = forms.split_cells(text, separator)
        rows = list(islice(cells, SAMPLE_LINES))
    except DAMAGED as error:
        raise explain(error) from None
    skip = guessing.guess_skip(rows)
    numbered = guessing.guess_numbered(rows[skip:])
    lines = Lines(encoding, separator, skip, numbered, guessing.guess_packed(rows[skip:], numbered))
    return lines, guessing.holds_lines(rows[skip:], numbered)


def guess_form(content: bytes, name: str) -> str:
    """A token of FORMS."""
    try:
        if not content.startswith(PARQUET) and guess_lines(content)[1]:
            return "lines"
        return guessing.guess_table_form(from_table(read_table(content, name)))
    except UserError:
        return "table"  # whose reader says what is wrong, and has the options that may mend it


def is_basket_list(content: bytes) -> bool:
    """Does the file hold a basket a line, and so make no sense as a table?"""
    try:
        if content.startswith(PARQUET):
            return False
        lines, likely = guess_lines(content)
        if not likely:
            return False
        rows = islice(rows_of(content, "", lines, SAMPLE_LINES)[0], lines.skip, None)
        lengths = {len(guessing.filled_cells(row)) for row in rows} - {0}
    except (UserError, *DAMAGED):
        return False
    return len(lengths) > 2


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


def check_entries(count: int, different: int = 0) -> None:
    if different > MOST_ITEMS:
        raise UserError(
            N_(
                "The baskets hold over {most:,} different items. Leave out whatever only names a row.",
                most=MOST_ITEMS,
            )
        )
    if count > MOST_ENTRIES:
        raise UserError(
            N_(
                "The baskets hold over {most:,} items in all. Use fewer rows or columns.",
                most=MOST_ENTRIES,
            )
        )


def checked(rows: Iterable[list[str]], lines: Lines) -> Iterable[list[str]]:
    entries, different = 0, set[str]()
    for number, row in enumerate(rows, start=1):
        items = row[lines.numbered :]
        items = ",".join(items).split(",") if lines.packed else items
        different.update(items)
        check_entries(entries := entries + len(items) - items.count(""), len(different))
        if number > MOST_ROWS:
            raise UserError(N_("The file has over {most:,} lines. Save fewer.", most=MOST_ROWS))
        if "".join(row).count("\n") > 2:
            raise csv.Error("EOF inside string")  # a stray quote has swallowed the next baskets
        yield row


def read_lines(content: bytes, name: str, lines: Lines) -> Reading:
    layout = lines.skip, lines.numbered, lines.packed
    try:
        rows, source = rows_of(content, name, lines)
        baskets = forms.from_lines(checked(rows, lines), *layout)
    except DAMAGED as error:
        raise explain(error) from None

    def write_code() -> str:
        helpers = embed(forms.split_cells, forms.from_lines)
        return f"from pathlib import Path\n{helpers}rows = {source()}\nbaskets = from_lines(rows, *{layout})\n"

    notes = [N_("Rows skipped above the first basket: {count}.", count=lines.skip)] * bool(
        lines.skip
    )
    notes += [
        N_("The first cell of each line is taken for a number, not an item.")
    ] * lines.numbered
    return Reading(baskets, write_code, notes + look_alikes(baskets))


def read_text(text: str) -> Reading:
    """Baskets as someone types them: a line each, with commas or spaces between the items."""
    text = text.replace("，", ",").replace("、", ",").replace('"', "")
    separator = guessing.guess_separator(text)
    rows = [line.split(separator) for line in text.splitlines()]
    baskets = forms.from_lines(rows, 0, False, False)
    return Reading(
        baskets,
        lambda: f"{embed(forms.from_lines)}baskets = from_lines({rows!r}, 0, False, False)\n",
        look_alikes(baskets),
    )


def usual_columns(dataset: Dataset, form: str) -> tuple[str, ...]:
    """The columns that become items unless the visitor chooses others."""
    if form == "flags":
        return tuple(guessing.flag_columns(dataset.frame))
    used = {*dataset.features, dataset.target}
    names = [name for name in dataset.frame if name in used or dataset.kinds[name] == "category"]
    idle = idle_columns(dataset)
    return tuple(name for name in names if name not in idle) or tuple(names)


def idle_columns(dataset: Dataset) -> list[str]:
    """Features with one value in nearly every row, if they are enough to crowd out all other rules."""
    frame = dataset.frame
    idle = [
        name
        for name in dataset.features
        if frame[name].value_counts().max() > IDLE_SHARE * len(frame)
    ]
    return idle if len(idle) > MOST_IDLE else []


def read_dataset(dataset: Dataset, form: str, **chosen: Any) -> Reading:
    """A table as baskets. Long takes `order`, `item` and `quantity`; the others `columns` and `bins`."""
    frame, notes = dataset.frame, list(dataset.notes)
    convert: Callable[..., Baskets]
    settings: dict[str, Any]
    if form == "long":
        order, item, __ = guessing.guess_long(frame)
        convert, settings = forms.from_long, {"order": order, "item": item} | chosen
        if settings["order"] == settings["item"]:
            raise UserError(N_("The order and the item must be two different columns. Change one."))
        # Long format reads its two columns as names, so what stays text is of no concern.
        notes = [note for note in notes if "column" not in note.values]
        if gaps := int(frame[[settings["order"], settings["item"]]].isna().any(axis=1).sum()):
            notes.append(N_("Rows left out for having no order or no item: {count:,}.", count=gaps))
    else:
        columns = list(chosen.get("columns", usual_columns(dataset, form)))
        if not columns:
            raise UserError(N_("No column gives items. Choose some columns, or another form."))
        convert, settings = forms.from_flags, {"columns": columns}
        if form == "table":
            classes = [dataset.target] if dataset.task == "classes" else []
            codes = [
                name for name in columns if dataset.kinds[name] == "category" or name in classes
            ]
            words = [n for n in columns if n in codes or not is_numeric_dtype(frame[n])]
            check_entries(len(frame) * len(columns), sum(frame[name].nunique() for name in words))
            convert = forms.from_values
            settings |= {"bins": chosen.get("bins", 3), "codes": codes}
    baskets = convert(frame, **settings)
    check_entries(baskets.holds.nnz)
    arguments = ", ".join(f"{name}={value!r}" for name, value in settings.items())
    call = f"baskets = {convert.__name__}(frame, {arguments})\n"
    return Reading(
        baskets, lambda: f"{dataset.code}\n{embed(convert)}{call}", notes + look_alikes(baskets)
    )


def read_baskets(content: bytes, name: str) -> Reading:
    """A file's baskets, with every guess accepted."""
    form = guess_form(content, name)
    if form == "lines":
        return read_lines(content, name, guess_lines(content)[0])
    return read_dataset(from_table(read_table(content, name)), form)
