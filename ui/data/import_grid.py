"""A file's first, last and skipped rows as an HTML table, with each column's type and role."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape

import pandas as pd

from algorithms.text import _, ngettext
from datasets import Table
from datasets.reading.cleaning import spell
from datasets.reading.columns import REASONS
from datasets.reading.description import ROLES, SKIPS, TYPES, Column, Description
from ui.charts.text import clipped

FIRST_ROWS, LAST_ROWS, ALL_ROWS, MOST_RUNS = 6, 3, 14, 20


def excerpt(table: Table) -> dict[int, list[str]]:
    """The cells of the rows to show, as they are written, by row number."""
    description, layout = table.description, table.reader.layout
    runs = sorted(description.skipped, key=lambda run: run.reason == "empty")[:MOST_RUNS]
    rows = {*description.header, *table.rows[:FIRST_ROWS], *table.rows[-LAST_ROWS:]}
    rows |= {*table.rows} if len(table.rows) <= ALL_ROWS else set()
    rows |= {*table.options.kept_rows[:MOST_RUNS]}
    for run in runs:
        count = 1 if run.reason == "empty" else MOST_RUNS
        rows |= {*range(run.first, run.last + 1)[:count], run.last}
    written = dict(enumerate(layout.above, 1))
    cells = table.cells(sorted(row for row in rows if row >= layout.start))
    for row, *values in cells[cells.index.isin(rows)].astype(object).itertuples():
        written[row] = ["" if pd.isna(cell) is True else spell(cell) for cell in values]
    places = [place for place, name in enumerate(layout.names) if name in table.frame]
    padding = [""] * len(layout.names)
    full = {row: [*written[row], *padding] for row in sorted(rows & written.keys())}
    # A title may stand in a column that is otherwise empty.
    return {
        row: [cells[place] for place in places]
        if any(cells[place] for place in places)
        else [" ".join(filter(None, cells)), *padding][: len(places)]
        for row, cells in full.items()
    }


def skip_reason(description: Description, row: int) -> str | None:
    return next((run.reason for run in description.skipped if run.first <= row <= run.last), None)


def grid_html(table: Table, description: Description, cells: Mapping[int, list[str]]) -> str:
    columns, body, before = description.columns, [], 0
    for row, texts in cells.items():
        if count := row - before - 1:
            more = ngettext("{n:,} more row", "{n:,} more rows", count)
            body.append(
                f'<tr class="between"><th></th><td colspan="{len(columns)}">{more}</td></tr>'
            )
        body.append(row_html(table, description, before := row, texts))
    return f"<table><thead>{head_html(columns)}</thead><tbody>{''.join(body)}</tbody></table>"


def head_html(columns: Sequence[Column]) -> str:
    names, types, roles = [], [], []
    for place, column in enumerate(columns):
        why = REASONS.get(column.reason, "") if column.role in ("ignored", "identifier") else ""
        hint = escape(f"{column.name}\n{column.label}\n{why}".replace("\n\n", "\n").strip())
        likely = column.reason == "likely-target" and column.role != "target"
        marks = filter(None, [column.label, _("Likely target") * likely])
        label = "".join(f"<small>{escape(mark)}</small>" for mark in marks)
        names.append(
            f'<th scope="col" class="{column.role}" title="{hint}">{escape(column.name)}{label}</th>'
        )
        # The yes-no type cannot be chosen by hand, and no model takes dates.
        kinds = (kind for kind in TYPES if kind != "yes-no" or column.type == kind)
        unusable = column.type == "date" or column.reason == "empty"
        uses = (role for role in ROLES if not unusable or role in (column.role, "ignored"))
        types.append(menu("type", _("Type"), place, column, kinds, TYPES))
        roles.append(menu("role", _("Role"), place, column, uses, ROLES))
    rows = {_("Column"): names, _("Type"): types, _("Role"): roles}
    return "".join(f"<tr><th>{title}</th>{''.join(row)}</tr>" for title, row in rows.items())


def menu(
    name: str,
    title: str,
    place: int,
    column: Column,
    tokens: Iterable[str],
    labels: Mapping[str, object],
) -> str:
    options = "".join(
        f'<option value="{each}"{" selected" * (each == getattr(column, name))}>{labels[each]}</option>'
        for each in tokens
    )
    return (
        f'<td class="{column.role}"><select id="{name}-{place}" name="{name}" data-column="{place}" '
        f'aria-label="{title}: {escape(column.name)}">{options}</select></td>'
    )


def row_html(table: Table, description: Description, row: int, texts: list[str]) -> str:
    number, reason = f'<span class="row-number">{row}</span>', skip_reason(description, row)
    is_data = not reason and row not in description.header
    absent = table.frame.iloc[table.rows.get_loc(row)].isna() if is_data else {}
    cells = "".join(
        f'<td class="{column.role} {column.type}{" missing" * bool(absent.get(column.name))}">'
        f"{escape(clipped(text, 80))}</td>"
        for column, text in zip(description.columns, texts, strict=True)
    )
    if row in description.header:
        return f'<tr class="header"><th>{number}<span class="mark">{_("Header")}</span></th>{cells}</tr>'
    if reason and not any(texts[1:]):
        cells = f'<td colspan="{len(texts)}">{escape(clipped(texts[0], 120))}</td>'
    hint, mark = (_("Keep this row"), SKIPS[reason]) if reason else (_("Skip this row"), _("Data"))
    return (
        f'<tr class="{"skipped" if reason else "data"}" data-row="{row}" title="{hint}"><th>{number}'
        f'<button id="row-{row}" class="mark" title="{hint}">{mark}</button></th>{cells}</tr>'
    )
