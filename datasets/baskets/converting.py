"""A table becomes baskets, with the code that does the same."""

import re
from collections.abc import Callable, Iterable
from dataclasses import asdict, replace
from typing import Any

from pandas.api.types import is_numeric_dtype

from algorithms.rules.baskets import Baskets
from algorithms.source import embed
from algorithms.text import N_, UserError
from datasets.baskets import forms
from datasets.baskets.orders import OrderLines, guess_long
from datasets.baskets.result import Reading, check_entries, look_alikes
from datasets.baskets.tables import list_marks, usual_columns
from datasets.dataset import Dataset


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
