"""The sidebar's choice of baskets, from any dataset or file."""

from dataclasses import replace
from typing import Any

import streamlit as st

from algorithms.params import Choice, Choices, Flag, Number, Param, Settings, Text
from algorithms.rules import Baskets
from algorithms.text import N_, Phrase, _
from datasets import BUILT_IN, ENCODINGS, SEPARATORS, Dataset
from datasets.baskets import FORMS, Reading, read_dataset, read_text
from datasets.baskets.example import FIVE_BASKETS
from datasets.baskets.guessing import guess_long, returns_column
from datasets.baskets.reading import (
    Lines,
    guess_form,
    guess_lines,
    idle_columns,
    read_lines,
    usual_columns,
)
from ui.charts.text import first_few
from ui.controls.markdown import plain
from ui.controls.panel import Panel
from ui.data.choose import add_dataset_choice, load_dataset
from ui.data.draw import add_canvas
from ui.data.upload import add_file, add_upload
from ui.data.upload_store import Upload
from ui.runtime.cache import cached

OF_FILE, OF_TABLE = ("latest_file",), ("dataset", "file", "form")
TYPED = Text(
    "typed", N_("Baskets"), N_("A basket a line, with commas between its items."), FIVE_BASKETS
)
BINS = Number(
    "bins", N_("Ranges for each number"), N_("More ranges make narrower, rarer items."), 3, 2, 10
)
PLACEHOLDERS = ("NONE", "POSTAGE", "DOTCOM POSTAGE", "ADJUSTMENT", "UNKNOWN")
# The settings that say how the data became baskets.
SHAPING = (
    *("form", "typed", "line_separator", "skip_rows", "numbered", "packed"),
    *("order_column", "item_column", "drop_returns", "item_columns", "bins", "exclude"),
)
# By the field of Lines that each one sets.
LINE_PARAMS: dict[str, Param] = {
    "skip": Number(
        "skip_rows",
        N_("Rows to skip"),
        N_("More skips a title or a header above the first basket."),
        default=0,
        low=0,
        high=20,
    ),
    "numbered": Flag(
        "numbered",
        N_("Lines start with a number or id"),
        N_("Takes the first cell of each line as its name, and not as an item."),
        False,
    ),
    "packed": Flag(
        "packed",
        N_("Split cells at commas"),
        N_("For a file that holds a whole basket in one cell."),
        False,
    ),
}
DROP_RETURNS = Flag(
    "drop_returns",
    N_("Leave out returns"),
    N_("Rows whose quantity is 0 or less."),
    False,
    resets_with=OF_TABLE,
)

table_baskets, typed_baskets = cached(read_dataset), cached(read_text)
without, idle_in = cached(Baskets.without), cached(idle_columns)


@cached
def form_of(upload: Upload) -> str:
    return guess_form(upload.content, upload.name)


@cached
def layout_of(upload: Upload, encoding: str | None, separator: str | None) -> Lines:
    return guess_lines(upload.content, encoding, separator)[0]


@cached
def line_baskets(upload: Upload, lines: Lines) -> Reading:
    return read_lines(upload.content, upload.name, lines)


@cached
def guesses(dataset: Dataset, form: str) -> Settings:
    if form != "long":
        return {"columns": usual_columns(dataset, form)}
    order, item, __ = guess_long(dataset.frame)
    return {"order": order, "item": item, "quantity": returns_column(dataset.frame)}


@cached
def item_options(baskets: Baskets) -> dict[str, str]:
    return {baskets.items[item]: baskets.items[item] for item in baskets.by_frequency}


def add_baskets(panel: Panel) -> Reading:
    """Draw all the data controls. Sets `origin`, which changes when the baskets are other ones."""
    name = add_dataset_choice(panel, "baskets")
    if name == "upload":
        reading = add_file_baskets(panel)
    elif name == "five-baskets":
        reading = add_typed(panel)
    else:
        reading = add_built_in(panel, name)
    made_from = ("latest_file", "file", "form", "order_column", "item_column")
    panel.values["origin"] = name, *map(panel.values.get, made_from)
    about = N_(
        "For placeholders such as NONE or POSTAGE. A basket with nothing else is left out too."
    )
    options = item_options(reading.baskets)
    if excluded := panel.add(
        Choices("exclude", N_("Leave out items"), about, (), options, resets_with=("origin",))
    ):
        baskets, write_code = without(reading.baskets, excluded), reading.write_code
        notes = list(reading.notes)
        if emptied := len(reading.baskets) - len(baskets):
            notes.append(
                N_("Baskets left out for holding only excluded items: {count:,}.", count=emptied)
            )
        return Reading(
            baskets, lambda: f"{write_code()}baskets = baskets.without({excluded!r})\n", notes
        )
    if fillers := [name for name in options if name.upper() in PLACEHOLDERS]:
        hint = N_(
            "“{item}” may be a placeholder and not a product. You can remove it under “Leave out items”.",
            item=fillers[0],
        )
        return noted(reading, [hint])
    return reading


def add_typed(panel: Panel) -> Reading:
    st.session_state["typed"] = text = panel.read(TYPED)
    st.text_area(
        plain(TYPED.label),
        key="typed",
        help=plain(TYPED.help),
        height="content",
        on_change=lambda: panel.link.choose("typed", [st.session_state["typed"]], ()),
    )
    return typed_baskets(text)


def add_built_in(panel: Panel, name: str) -> Reading:
    if name == "draw":
        add_canvas(panel)
    elif BUILT_IN[name].kind == "baskets":
        panel.add_all(BUILT_IN[name].params)
        return table_baskets(load_dataset(panel.values), "long", order="basket", item="item")
    with st.expander(_("Items are column=value")):
        for param in BUILT_IN[name].params if name in BUILT_IN else ():
            panel.add(param)
        return add_columns(panel, "table")


def add_file_baskets(panel: Panel) -> Reading:
    # The form decides how the file is read. Its control comes first, so that it outlasts an error.
    upload: Upload | None = st.session_state.get("_upload")
    form = "lines"
    if upload:
        panel.values["latest_file"] = upload.key
        about = N_("Guessed from the file. Change it if the items look wrong.")
        form = panel.add(
            Choice(
                "form", N_("Read the file as"), about, form_of(upload), FORMS, resets_with=OF_FILE
            )
        )
    if form == "lines":
        return add_lines(panel, add_file(panel))
    add_upload(panel)
    with st.expander(_("Which columns give the items")):
        return add_columns(panel, form)


def add_lines(panel: Panel, upload: Upload) -> Reading:
    st.caption(plain(upload.name))
    by_hand = N_("Set this by hand if the file was read wrongly.")
    encodings: dict[str, Phrase | str] = {"": N_("Find it"), **{name: name for name in ENCODINGS}}

    def add(param: Param, *tied: str) -> Any:
        return panel.add(replace(param, resets_with=(*OF_FILE, *tied)))

    with st.expander(_("How the file is read")):
        encoding = add(Choice("encoding", N_("Encoding"), by_hand, "", encodings)) or None
        lines = layout_of(upload, encoding, None)
        if lines.encoding:
            marks = Choice("line_separator", N_("Separator"), by_hand, lines.separator, SEPARATORS)
            lines = layout_of(upload, encoding, add(marks))
        chosen = {
            field: add(replace(param, default=getattr(lines, field)), "line_separator")
            for field, param in LINE_PARAMS.items()
        }
    return line_baskets(upload, replace(lines, **chosen))


def add_order_lines(panel: Panel, dataset: Dataset) -> Reading:
    names, chosen = {name: name for name in dataset.frame}, dict(guesses(dataset, "long"))
    about = N_("Lines with the same order form one basket of their items.")
    for name, label in (("order", N_("Order column")), ("item", N_("Item column"))):
        choice = Choice(f"{name}_column", label, about, chosen[name], names, resets_with=OF_TABLE)
        chosen[name] = panel.add(choice)
    notes = [N_("A basket for each “{order}”, holding its values of “{item}”.", **chosen)]
    if chosen["quantity"] and not panel.add(DROP_RETURNS):
        notes.append(
            N_(
                "Rows where “{column}” is 0 or less count as purchases, unless you leave out returns.",
                column=chosen.pop("quantity"),
            )
        )
    return noted(table_baskets(dataset, "long", **chosen), notes)


def add_columns(panel: Panel, form: str) -> Reading:
    dataset = load_dataset(panel.values)
    if form == "long":
        return add_order_lines(panel, dataset)
    names, usual = {name: name for name in dataset.frame}, guesses(dataset, form)["columns"]
    about = N_("The columns whose values become items.")
    choice = Choices("item_columns", N_("Columns"), about, usual, names, resets_with=OF_TABLE)
    chosen, notes, idle = {"columns": panel.add(choice)}, [], set[str]()
    if form == "table":
        chosen["bins"], idle = panel.add(BINS), {*idle_in(dataset)} - {*chosen["columns"]}
        notes.append(
            N_(
                "Each row is a basket of column=value items. "
                "Numbers are cut into ranges with about equally many rows, unless one value is very common."
            )
        )
    if idle:
        notes.append(
            N_(
                "Columns left out for having one value in nearly every row, which would make "
                "every rule trivial: {count:,}. Add them back under Columns.",
                count=len(idle),
            )
        )
    if unused := [name for name in names if name not in {*chosen["columns"], *idle}]:
        notes.append(N_("Columns that give no items: {columns}.", columns=first_few(unused, 12)))
    return noted(table_baskets(dataset, form, **chosen), notes)


def noted(reading: Reading, notes: list[Phrase]) -> Reading:
    return replace(reading, notes=[*notes, *reading.notes])
