"""The sidebar's reshaping steps, and the offer to make one row per customer."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields, replace
from functools import partial

import streamlit as st

from algorithms.params import Choice, Choices, Names, Param, Settings
from algorithms.text import N_, Phrase, _, shown
from datasets import BUILT_IN, Dataset
from datasets.reshaping.days import UnclearDatesError
from datasets.reshaping.reshaped import reshape
from datasets.reshaping.steps import Steps
from datasets.reshaping.transactions import with_guesses
from ui.charts.text import clipped
from ui.controls.markdown import plain
from ui.controls.panel import Panel, pick
from ui.data.questions import answer, roles_in, stated
from ui.data.step_forms import Add, condition_form, dates_in, formula_form, numbers_in, summary_form
from ui.runtime.cache import cached

STEP_SETTINGS = tuple(each.name for each in fields(Steps))
OF_DATA = ("dataset", "file")
COMPUTE = Names("compute", N_("Computed columns"), "", (), resets_with=OF_DATA)
WHERE = Names("where", N_("Conditions"), "", (), resets_with=OF_DATA)
SUMMARY = Names("summary", N_("Summaries"), "", (), resets_with=OF_DATA)
PER = Choice(
    "per",
    N_("One row per"),
    N_("Rows with the same value in this column become one row of summaries."),
    "",
    {},
    resets_with=OF_DATA,
)
DATE_ORDERS = {"day": N_("The day comes first"), "month": N_("The month comes first")}
DATE_ORDER = Choice(
    "date_order",
    N_("Order in dates"),
    N_("It applies only to dates that can be read both ways."),
    "",
    {"": N_("Automatic"), **DATE_ORDERS},
    resets_with=OF_DATA,
)
reshaped = cached(reshape)


def apply_steps(source: Dataset, settings: Settings) -> Dataset:
    steps = Steps(**pick(settings, STEP_SETTINGS))
    return reshaped(source, steps) if steps else source


def add_steps(panel: Panel, source: Dataset, grouping: bool = True) -> Dataset:
    """Draw the steps and the forms that add one, and return the reshaped table."""
    linked = any(stated(panel, name) not in (None, [""]) for name in ("compute", "where", "per"))
    for param in (COMPUTE, WHERE, DATE_ORDER):
        panel.read(param)
    built_in = BUILT_IN.get(panel["dataset"])
    if not (linked or source.uploaded or (built_in and built_in.group == "real")):
        return source
    hidden = all(name in panel.hidden for name in ("compute", "where", "per"))
    in_lesson = panel.screen.name == "lesson" and not hidden
    lazy, fold = not (linked or source.uploaded or in_lesson), None
    if not hidden:
        title = _("Reshape the table")
        fold = st.expander(
            title, key="reshaping", on_change="ignore" if source.uploaded else "rerun"
        )
    # Built-in data is seldom reshaped, so its forms are drawn only while the fold is open.
    if lazy and not (fold and fold.open):
        return source
    with fold or st.container(), asking_date_order(panel):
        if panel["date_order"]:
            panel.add(DATE_ORDER)
        list_steps(panel, COMPUTE)
        table = apply_steps(source, pick(panel.values, ["compute", "date_order"]))
        add_form(panel, COMPUTE, _("Add a column…"), partial(formula_form, table))
        list_steps(panel, WHERE)
        add_form(panel, WHERE, _("Keep rows where…"), partial(condition_form, table))
        if grouping:
            add_grouping(panel, source, table)
        dataset = apply_steps(source, panel.values)
    if grouping and source.uploaded:
        offer_customers(panel, source)
    return dataset


def add_grouping(panel: Panel, source: Dataset, table: Dataset) -> None:
    """Draw `per` and what it needs. `table` is the source with its computed columns."""

    def one_of(names: list[str], none: Phrase) -> dict[str, Phrase | str]:
        return {"": none} | {name: name for name in names}

    columns, none = list(table.kinds), N_("None")
    if not panel.add(replace(PER, options=one_of(columns, N_("Row of the table")))):
        return
    guess = roles_in(source)
    roles: list[Param] = [
        Choice(
            "per_date",
            N_("Date"),
            N_("Recency is the number of days since the last of these dates."),
            guess.date,
            one_of(dates_in(table), none),
        ),
        Choices(
            "per_order",
            N_("Order"),
            N_(
                "Frequency counts the orders that these columns name together, such as a date and a "
                "receipt's number. With none, each row is an order."
            ),
            guess.order,
            {name: name for name in columns},
        ),
        Choices(
            "per_amount",
            N_("Amount"),
            N_(
                "Spend is the sum of this column. Two columns, such as quantity and price, are multiplied."
            ),
            guess.amount,
            {name: name for name in numbers_in(table)},
        ),
        Choice(
            "per_item",
            N_("Item"),
            N_("The case study mines each segment's orders for items that go together."),
            guess.item,
            one_of(columns, none),
        ),
    ]
    for param in roles:
        panel.add(replace(param, resets_with=OF_DATA))
    chosen = Steps(**pick(panel.values, ["per", *(param.name for param in roles)]))
    panel.read(replace(SUMMARY, default=with_guesses(chosen, source).summary))
    list_steps(panel, SUMMARY)
    add_form(panel, SUMMARY, _("Add a summary…"), partial(summary_form, table))


def list_steps(panel: Panel, param: Param) -> None:
    """Draw the steps of one kind, each as a button that removes it."""
    if param.name in panel.hidden or not (tokens := panel[param.name]):
        return
    st.caption(str(param.label))
    with st.container(horizontal=True, gap="xsmall"):
        for place, token in enumerate(tokens):
            st.button(
                plain(clipped(shown(token), 60)),
                key=f"remove_{param.name}_{place}",
                icon=":material/close:",
                help=_("Remove this step"),
                on_click=panel.set,
                args=({param.name: [each for each in tokens if each != token]},),
            )


def add_form(panel: Panel, param: Param, title: str, form: Callable[[Add], None]) -> None:
    def add(token: str, column: str) -> None:
        panel.set({param.name: (*panel[param.name], token)})
        # Features that a link has fixed would otherwise leave the new column unused.
        reaches_model = param is SUMMARY or not panel.values.get("per")
        if column and reaches_model and "features" in panel.values and stated(panel, "features"):
            panel.set({"features": (*panel["features"], column)})

    if param.name not in panel.hidden:
        with st.popover(title, width="stretch"):
            form(add)


@contextmanager
def asking_date_order(panel: Panel) -> Iterator[None]:
    try:
        yield
    except UnclearDatesError:
        with panel.notices.container(horizontal=True):
            for token, label in DATE_ORDERS.items():
                st.button(
                    str(label),
                    key=f"{token}_first",
                    on_click=panel.set,
                    args=({"date_order": token},),
                )
        raise


def offer_customers(panel: Panel, source: Dataset) -> None:
    declined = "transactions" in panel["as_read"] or "per" in panel.hidden
    if (
        panel["per"]
        or declined
        or not dates_in(source)
        or not (column := roles_in(source).customer)
    ):
        return
    said = _(
        "This table looks like transactions, with several rows for each “{column}”. To study the "
        "customers, give each one row with their recency, frequency and spend.",
        column=clipped(column, 30),
    )
    keep = {"as_read": (*panel["as_read"], "transactions")}
    with panel.notices.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(plain(said), width="stretch")
        st.button(
            _("One row per customer"),
            key="offer_per",
            type="primary",
            on_click=panel.set,
            args=({"per": column},),
        )
        st.button(_("Keep as read"), key="offer_rows", on_click=answer, args=(panel, keep))
