"""The forms that build a reshaping step from choices."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from algorithms.text import N_, Phrase, _, shown
from datasets import Dataset
from datasets.reshaping.steps import ARITHMETIC, PRESENCE
from datasets.reshaping.transactions import date_columns
from ui.runtime.cache import cached

# Takes the new step's token, and the name of the column that it makes, if any.
Add = Callable[[str, str], None]
LISTED_VALUES = 500
TESTS: dict[str, Phrase | str] = {
    **{"=": "=", "!=": "≠", ">": ">", ">=": "≥", "<": "<", "<=": "≤"},
    "contains": N_("contains"),
    "is missing": N_("is missing"),
    "is not missing": N_("is not missing"),
}
OPERATIONS = {
    "*": N_("Multiply"),
    "/": N_("Divide"),
    "+": N_("Add up"),
    "-": N_("Subtract"),
    "month": N_("Month of a date"),
    "weekday": N_("Weekday of a date"),
    "days_since": N_("Days since a date"),
}
SUMMARIES = {
    "count": N_("Number of rows"),
    "sum": N_("Sum"),
    "mean": N_("Mean"),
    "min": N_("Minimum"),
    "max": N_("Maximum"),
    "distinct": N_("Number of different values"),
    "first": N_("First value"),
    "days_since": N_("Days since the last date"),
    "recency": N_("Recency"),
    "frequency": N_("Frequency"),
    "spend": N_("Spend"),
}
dates_in = cached(date_columns)


def numbers_in(dataset: Dataset) -> list[str]:
    dtypes = dataset.frame.dtypes.items()
    return [name for name, dtype in dtypes if dtype.kind in "iuf" and dataset.kinds[name] != "date"]


@cached
def commonest_values(dataset: Dataset, column: str) -> list[str]:
    return [str(each) for each in dataset.frame[column].value_counts().index[:LISTED_VALUES]]


def choose(label: str, options: Mapping[str, object] | list[str], key: str, **more: Any) -> Any:
    names = options if isinstance(options, Mapping) else {}
    # Streamlit may call format_func outside the run, where the visitor's language is unknown.
    labels = {each: shown(str(names.get(each, each))) for each in options}
    more |= {"format_func": lambda each: labels.get(each, each), "placeholder": _("Choose")}
    if st.session_state.get(key) not in (None, *labels):  # it was chosen for another table
        del st.session_state[key]
    return st.selectbox(label, list(labels), key=key, **more)


def condition_form(dataset: Dataset, add: Add) -> None:
    column = choose(_("Column"), list(dataset.kinds), "where_column")
    is_date, is_number = column in dates_in(dataset), column in numbers_in(dataset)
    unsuited = ("contains",) if is_date or is_number else (">", ">=", "<", "<=")
    tests = {token: label for token, label in TESTS.items() if token not in unsuited}
    test = choose(_("Comparison"), tests, "where_test")
    value: object
    if test in PRESENCE:
        value = ""
    elif is_date:
        ends: dict[str, Any] = {"min_value": "1900-01-01", "max_value": "2100-01-01"}
        value = st.date_input(_("Value"), None, key="where_date", format="YYYY-MM-DD", **ends)
    elif is_number:
        value = f"{st.number_input(_('Value'), value=0.0, format='%.15g', key='where_number'):.15g}"
    elif test == "contains":
        value = st.text_input(_("Value"), key="where_text").strip() or None
    else:
        values = commonest_values(dataset, column)
        value = choose(_("Value"), values, "where_value", accept_new_options=True)
    token = f"{column} {test} {value}".strip()
    st.button(
        _("Keep these rows"),
        key="add_where",
        disabled=value is None,
        on_click=add,
        args=(token, ""),
    )


def formula_form(dataset: Dataset, add: Add) -> None:
    dates, numbers = dates_in(dataset), numbers_in(dataset)
    offered = {token: label for token, label in OPERATIONS.items() if dates or token in ARITHMETIC}
    operation = choose(_("Calculation"), offered, "compute_operation")
    if operation in ARITHMETIC:
        first = choose(_("Column"), numbers + dates * (operation == "-"), "compute_first")
        others = dates if first in dates else numbers
        second = choose(
            _("Second column, or type a number"), others, "compute_second", accept_new_options=True
        )
        formula = first and second and f"{first} {operation} {second}"
    else:
        formula = f"{operation}({choose(_('Column'), dates, 'compute_date')})"
    typed = st.text_input(_("Name of the new column"), key="compute_name", placeholder=formula)
    name = typed.replace("=", " ").strip()
    step = (f"{name} = {formula}", name) if name else (formula, formula)
    taken = step[1] in dataset.kinds
    if taken:
        st.caption(_("The table already has a column of this name."))
    st.button(
        _("Add the column"),
        key="add_compute",
        disabled=taken or not formula,
        on_click=add,
        args=step,
    )


def summary_form(dataset: Dataset, add: Add) -> None:
    token = how = choose(_("Summary"), SUMMARIES, "summary_how")
    columns = {name: numbers_in(dataset) for name in ("sum", "mean", "min", "max")}
    columns |= {name: list(dataset.kinds) for name in ("distinct", "first")}
    columns["days_since"] = dates_in(dataset)
    if how in columns:
        column = choose(_("Column"), columns[how], "summary_column")
        token = column and f"{how}({column})"
    st.button(
        _("Add the summary"),
        key="add_summary",
        disabled=not token,
        on_click=add,
        args=(token, token),
    )
