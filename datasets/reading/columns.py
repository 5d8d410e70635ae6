"""A table as a dataset, with the types and roles of its description."""

from collections.abc import Mapping
from dataclasses import replace

from pandas.api.types import is_numeric_dtype

from algorithms.text import N_
from datasets.dataset import Dataset
from datasets.reading.description import TYPES, Column
from datasets.reading.table import Table, read_table

KINDS = {
    **{name: TYPES[name] for name in ("number", "category", "date", "text")},
    "identifier": N_("Identifier"),
    "constant": N_("Constant"),
    "row-number": N_("Row number"),
    "empty": N_("Empty"),
}
TARGET = N_("It is the target.")
REASONS = {
    "identifier": N_("It holds names or codes, and not measurements."),
    "like-a-code": N_("It looks like a code that identifies rows."),
    "date": N_("It holds dates or times."),
    "text": N_("It is text, and does not look like a category."),
    "constant": N_("It has only one value."),
    "row-number": N_("It only numbers the rows."),
    "empty": N_("It has no values."),
    "target": TARGET,
    "likely-target": N_("It looks like a target, so the labs that predict start with it."),
}
SAME_KIND = {"like-a-code": "identifier", "yes-no": "number"}


def kind_of(column: Column) -> str:
    """A token of KINDS."""
    kind = column.type if column.reason in ("", "target", "likely-target") else column.reason
    return SAME_KIND.get(kind, kind)


def from_table(table: Table, types: Mapping[str, str] | None = None) -> Dataset:
    """An upload as a dataset. `types` gives some columns another token of TYPES, or "identifier"."""
    if types:
        options = replace(table.reader.options, types=(*table.options.types, *types.items()))
        table = read_table(table.content, table.name, options)
    frame, columns = table.frame, table.description.columns
    naming = [c.name for c in columns if kind_of(c) == "identifier" and frame[c.name].is_unique]
    return Dataset(
        name=table.name,
        key=table.key,
        frame=frame,
        kinds={each.name: kind_of(each) for each in columns},
        features=tuple(each.name for each in columns if each.role == "feature"),
        write_code=lambda: table.code,
        target=next((each.name for each in columns if each.role == "target"), None),
        likely_target=next((c.name for c in columns if c.reason == "likely-target"), None),
        scale="standard",
        row_names=min(naming, key=lambda name: is_numeric_dtype(frame[name]), default=None),
        left_out={each.name: REASONS[each.reason] for each in columns if each.role != "feature"},
        notes=table.notes,
        read_as_written=table.as_written,
        uploaded=True,
        description=table.description,
    )
