"""The sidebar's choice of baskets, from any dataset or file."""

from contextlib import nullcontext
from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from algorithms.params import Choice, Choices, Flag, Number, Param, Text
from algorithms.rules import Baskets
from algorithms.text import N_, Phrase, _, listed
from datasets import BUILT_IN, Dataset
from datasets.baskets import FORMS, Reading, read_dataset, read_text
from datasets.baskets.converting import read_orders
from datasets.baskets.example import FIVE_BASKETS
from datasets.baskets.orders import OrderLines, guess_long, merged_columns
from datasets.baskets.reading import (
    LINE_SEPARATORS,
    Lines,
    guess_lines,
    read_lines,
)
from datasets.baskets.tables import guess_table_form, near_constant_columns, usual_columns
from ui.controls.markdown import plain
from ui.controls.panel import Panel
from ui.data.draw import add_canvas
from ui.data.questions import ask, marker_questions
from ui.data.reading_params import ENCODING, OF_FILE, READING
from ui.data.reshaping import add_steps
from ui.data.sampling import add_read_all, offering_sample
from ui.data.source import add_dataset_choice, is_file, load_source
from ui.data.upload import add_file, add_upload, lines_in, lines_of_sheet, loaded_sheet
from ui.data.upload_store import Upload
from ui.labs.rules.algorithms import TIED
from ui.runtime.cache import cached
from ui.runtime.memory import LIMIT_BYTES

OF_TABLE = ("dataset", "file", "form")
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
    *("order_column", "item_column", "quantity_column", "drop_returns", "fill_orders"),
    *("item_columns", "bins", "exclude"),
)
# By the field of Lines that each one sets.
LINE_PARAMS: dict[str, Param] = {
    "skip": Number(
        "skip_rows",
        N_("Rows to skip"),
        N_("Skips this many rows, such as a title or a header, above the first basket."),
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

FORM = Choice(
    "form",
    N_("Read the file as"),
    N_("Guessed from the file. Change it if the items look wrong."),
    "table",
    FORMS,
    resets_with=OF_FILE,
)
ORDER = Choices(
    "order_column",
    N_("Order"),
    N_("Rows that agree in these columns form one basket. Add the date if numbers restart daily."),
    (),
    {},
    resets_with=OF_TABLE,
)
ITEM = Choice(
    "item_column",
    N_("Item"),
    N_("The column that names what was bought."),
    "",
    {},
    resets_with=OF_TABLE,
)
QUANTITY = Choice(
    "quantity_column",
    N_("Quantity"),
    N_("It is summed for each order and item, so that a return cancels a purchase."),
    "",
    {},
    resets_with=OF_TABLE,
)
DROP_RETURNS = Flag(
    "drop_returns",
    N_("Leave out returns"),
    N_("An item counts as bought only if its quantities in the order add up to more than 0."),
    True,
    resets_with=OF_TABLE,
)
FILL_ORDERS = Flag(
    "fill_orders",
    N_("Fill in empty orders"),
    N_("A row with an empty order cell belongs to the order above it."),
    False,
    resets_with=(*OF_TABLE, ORDER.name),
)
COLUMNS = Choices(
    "item_columns",
    N_("Columns"),
    N_("The columns whose values become items."),
    (),
    {},
    resets_with=OF_TABLE,
)
EXCLUDE = Choices(
    "exclude",
    N_("Leave out items"),
    N_("For placeholders such as NONE or POSTAGE. A basket with nothing else is left out too."),
    (),
    {},
    resets_with=TIED,
)

order_baskets = cached(read_orders)
table_baskets = cached(read_dataset)
typed_baskets = cached(read_text)
without = cached(Baskets.without)
form_of = cached(guess_table_form)
columns_of = cached(usual_columns)
near_constant_in = cached(near_constant_columns)


@cached
def order_lines_of(dataset: Dataset) -> OrderLines:
    return guess_long(dataset.frame)[0]


@cached
def merged_orders(dataset: Dataset, order: tuple[str, ...]) -> bool | None:
    """Do these columns look like merged cells? None if they have no empty cell."""
    names = dataset.frame[list(order)]
    return bool(merged_columns(names)) if names.isna().any(axis=None) else None


@cached
def layout_of(upload: Upload, encoding: str | None, separator: str | None) -> Lines:
    return guess_lines(upload.content, encoding, separator, LIMIT_BYTES)[0]


@cached
def line_baskets(upload: Upload, lines: Lines) -> Reading:
    return read_lines(upload.content, upload.name, lines, LIMIT_BYTES)


@cached
def item_options(baskets: Baskets) -> dict[str, str]:
    return {baskets.items[item]: baskets.items[item] for item in baskets.by_frequency}


def add_baskets(panel: Panel, below: DeltaGenerator | None = None) -> Reading:
    """Draw all the data controls, with the least important `below` the algorithm's.

    Sets `reading`, and `origin`, which identifies where the baskets came from.
    """
    name = add_dataset_choice(panel, "baskets")
    if is_file(name):
        reading = add_file_baskets(panel)
    elif name == "five-baskets":
        reading = add_typed(panel)
    else:
        reading = add_built_in(panel, name)
    made_from = ("latest_file", "file", "form", "order_column", "item_column")
    panel.values["origin"] = name, *map(panel.values.get, made_from)
    with below or st.container():
        panel.values["reading"] = reading = add_exclusions(panel, reading)
    return reading


def add_exclusions(panel: Panel, reading: Reading) -> Reading:
    options, notes = item_options(reading.baskets), list(reading.notes)
    if not (excluded := panel.add(replace(EXCLUDE, options=options))):
        if suspect := next((name for name in options if name.upper() in PLACEHOLDERS), None):
            hint = N_(
                "“{item}” may be a placeholder and not a product. You can remove it under “Leave out items”.",
                item=suspect,
            )
            notes.insert(0, hint)
        return replace(reading, notes=notes)
    baskets = without(reading.baskets, excluded)
    if emptied := len(reading.baskets) - len(baskets):
        notes.append(
            N_(
                "{count:,} of the {total:,} baskets held only items that you left out, and did not count.",
                count=emptied,
                total=len(reading.baskets),
            )
        )
    return Reading(
        baskets,
        lambda: f"{reading.write_code()}baskets = baskets.without({excluded!r})\n",
        notes,
        [*reading.method, N_("These items were left out: {items}.", items=listed(excluded))],
        reading.description,
    )


def add_typed(panel: Panel) -> Reading:
    st.session_state["typed"] = text = panel.read(TYPED)
    if "typed" not in panel.hidden:
        st.text_area(
            plain(TYPED.label),
            key="typed",
            help=plain(TYPED.help),
            height="content",
            on_change=lambda: panel.link.choose("typed", [st.session_state["typed"]], ()),
        )
    return typed_baskets(text)


def add_table(panel: Panel) -> Dataset:
    """The table after its reshaping steps. Rows are not grouped, as that would lose their items."""
    return add_steps(panel, load_source(panel.values), grouping=False)


def add_built_in(panel: Panel, name: str) -> Reading:
    if name == "draw":
        add_canvas(panel)
    elif BUILT_IN[name].kind == "baskets":
        panel.add_all(BUILT_IN[name].params)
        return order_baskets(add_table(panel), OrderLines(("basket",), "item"))
    steps = st.container()
    with st.expander(_("Items are column=value")):
        for param in BUILT_IN[name].params if name in BUILT_IN else ():
            panel.add(param)
        with steps:
            dataset = add_table(panel)
        return add_columns(panel, dataset, "table")


def add_file_baskets(panel: Panel) -> Reading:
    """Draw the uploader, and above the result, the controls that decide what a basket is."""
    upload: Upload | None = st.session_state.get("_upload")
    if not upload:
        return add_lines(panel, add_file(panel))
    panel.values["latest_file"] = upload.key
    place = st.container() if panel.values.get("projector") else panel.notices
    row = place.container(horizontal=True, vertical_alignment="bottom", key="basket_columns")
    for param in READING:
        panel.read(param)
    form = FORM
    try:
        if lines_in(upload, panel.values):
            form = replace(FORM, default="lines")
        if panel.read(form) != "lines":
            add_upload(panel)
            source = load_source(panel.values)
            form = replace(FORM, default=form_of(source)) if form is FORM else form
    finally:  # drawn even if reading fails, so that the visitor can choose another form
        with row:
            panel.add(form, width=200)
    if panel["form"] == "lines":
        return add_lines(panel, add_file(panel))
    dataset = add_table(panel)
    if panel["form"] == "long":
        with row:
            return add_order_lines(panel, dataset)
    with row if panel["form"] == "cells" else st.expander(_("Which columns give the items")):
        return add_columns(panel, dataset, panel["form"])


def add_lines(panel: Panel, upload: Upload) -> Reading:
    st.caption(plain(upload.name))
    for param in READING:
        panel.read(param)

    def add(param: Param, *tied: str) -> Any:
        return panel.add(replace(param, resets_with=(*OF_FILE, *tied)))

    with st.expander(_("How the file is read")):
        encoding = panel.add(ENCODING) or None
        table = loaded_sheet(upload, panel.values)
        lines = lines_of_sheet(table)[0] if table else layout_of(upload, encoding, None)
        if lines.encoding:
            marks = Choice(
                "line_separator", N_("Separator"), ENCODING.help, lines.separator, LINE_SEPARATORS
            )
            lines = layout_of(upload, encoding, add(marks))
        chosen = {
            field: add(replace(param, default=getattr(lines, field)), "line_separator")
            for field, param in LINE_PARAMS.items()
        }
    add_read_all(panel)
    with offering_sample(panel):
        return line_baskets(upload, replace(lines, **chosen, sample=panel["read_rows"]))


def add_order_lines(panel: Panel, dataset: Dataset) -> Reading:
    names, guess = {name: name for name in dataset.frame}, order_lines_of(dataset.source)
    order = panel.add(replace(ORDER, default=guess.order, options=names), width=270)
    item = panel.add(replace(ITEM, default=guess.item, options=names), width=165)
    amounts: dict[str, Phrase | str] = {"": N_("None"), **names}
    quantity = panel.add(replace(QUANTITY, default=guess.quantity, options=amounts), width=150)
    merged = merged_orders(dataset, order)
    with st.container(width="content", gap=None):
        net = bool(quantity) and panel.add(DROP_RETURNS)
        fill = merged is not None and panel.add(replace(FILL_ORDERS, default=merged))
    reading = order_baskets(dataset, OrderLines(order, item, quantity if net else "", fill))
    if quantity and not net:
        note = N_(
            "Every row counts as a purchase, even if “{column}” is 0 or less.", column=quantity
        )
        return replace(reading, notes=[note, *reading.notes])
    return reading


def add_columns(panel: Panel, dataset: Dataset, form: str) -> Reading:
    names = {name: name for name in dataset.frame}
    columns = panel.add(replace(COLUMNS, default=columns_of(dataset, form), options=names))
    chosen, near_constant = {"columns": columns}, set[str]()
    if form == "table":
        chosen["bins"], near_constant = panel.add(BINS), {*near_constant_in(dataset)} - {*columns}
        if dataset.uploaded:
            ask(panel, marker_questions(panel, dataset, columns))
    with offering_sample(panel) if dataset.uploaded else nullcontext():
        reading = table_baskets(dataset, form, **chosen)
    notes = list(reading.notes)
    if near_constant:
        notes.append(
            N_(
                "A column with one value in nearly every row makes trivial rules, so {count:,} of the "
                "columns did not count. You can add them back under Columns.",
                count=len(near_constant),
            )
        )
    if unused := [name for name in names if name not in {*columns, *near_constant}]:
        notes.append(N_("These columns give no items: {columns}.", columns=listed(unused, 12)))
    return replace(reading, notes=notes)
