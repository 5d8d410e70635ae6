"""A visitor's own file. It stays in memory, and follows them from page to page."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import streamlit as st

from algorithms.params import Choice, Choices, Text
from algorithms.text import N_, Phrase, UserError, _
from datasets import (
    ENCODINGS,
    SEPARATORS,
    Dataset,
    ReadOptions,
    Table,
    from_table,
    read_table,
)
from datasets.baskets.reading import is_basket_list
from ui.controls.markdown import plain
from ui.controls.panel import Panel
from ui.data.upload_store import Upload, hold, receive
from ui.runtime.cache import cached
from ui.runtime.progress import PromptError
from ui.runtime.workers import run_if_large

DECIMALS = {".": N_("Point: 1,234.5"), ",": N_("Comma: 1.234,5")}
HEADERS: dict[str, Phrase] = {"0": N_("None")}
HEADERS |= {str(row): N_("Row {row}", row=row) for row in range(1, 31)}


def uploader(panel: Panel, key: str) -> tuple[Upload | None, str]:
    """Streamlit's own words here are English only, so the style sheet swaps in ours."""
    limit = _("CSV, Excel or Parquet, up to {most} MB", most=st.get_option("server.maxUploadSize"))
    button = _("Choose a file")
    st.html(f'<style>:root {{ --upload-button: "{button}"; --upload-limit: "{limit}"; }}</style>')
    return receive(panel, key)


def add_file(panel: Panel) -> Upload:
    """Draw the uploader, and return the latest file."""
    upload, refusal = uploader(panel, "upload")
    if refusal:
        panel.notices.error(plain(refusal), icon=":material/error:")
    if not upload:
        raise PromptError(
            _(
                "Upload a CSV, Excel or Parquet file in the sidebar (on a phone, under “Controls and "
                "pages”). A link's settings will apply to it."
            )
        )
    panel.values["latest_file"] = upload.key
    return upload


def add_upload(panel: Panel) -> None:
    """Draw the uploader and the reading options, and put the `table` among the settings."""
    upload = add_file(panel)
    if panel.link.page != "rules" and lists_baskets(upload):
        panel.notices.info(
            _(
                "This file looks like a list of baskets, one a line, and not like a table. "
                "The Rules lab reads it as it is."
            )
        )
    summary, menu = st.empty(), st.expander(_("How the file is read"))
    sheets: Sequence[str] = ()
    with menu:
        options = add_read_options(panel)
        # Any name is let through: only the reader knows which sheets there are.
        sheet = panel.read(Text("sheet", "", "", "", resets_with=("latest_file",)))
    try:
        options = replace(options, sheet=sheet or None)
        table = read_held(upload, options)
        sheets, st.session_state["_readable"] = table.sheets, (upload, options)
    except UserError as error:
        panel.link.slot("sheet").clear()
        earlier, options = st.session_state.get("_readable", (None, None))
        if not earlier:
            raise
        table = read(earlier, options)
        kept = _(
            "{file}: {error} Still showing {kept}.", file=upload.name, error=error, kept=table.name
        )
        panel.notices.error(plain(kept), icon=":material/error:")
        upload = earlier
    # Read in another way, it is still the same table, so the visitor's settings stay.
    panel.values |= {"table": table, "file": (upload.key, table.options.sheet)}
    summary.caption(plain(describe(table)))
    with menu:
        if len(sheets) > 1:
            names = {name: name for name in sheets}
            panel.add(
                Choice(
                    "sheet",
                    N_("Sheet"),
                    N_("Which sheet of the workbook to read."),
                    table.options.sheet,
                    names,
                    resets_with=("latest_file",),
                )
            )
        columns = {name: name for name in table.frame}
        codes = N_("For numbers that are only codes, such as a region's.")
        panel.add(
            Choices(
                "as_category", N_("Treat as categories"), codes, (), columns, resets_with=("file",)
            )
        )
        amounts = N_("A cell that is not a number becomes a gap, and the page says how many did.")
        panel.add(
            Choices(
                "as_number", N_("Treat as numbers"), amounts, (), columns, resets_with=("file",)
            )
        )


def add_read_options(panel: Panel, prefix: str = "") -> ReadOptions:
    def choose(name: str, label: Phrase, options: Mapping[str, Phrase | str]) -> str | None:
        choices = {"": N_("Find it"), **options}
        return (
            panel.add(
                Choice(
                    prefix + name,
                    label,
                    N_("Set this by hand if the file was read wrongly."),
                    "",
                    choices,
                    resets_with=("latest_file",),
                )
            )
            or None
        )

    encoding = choose("encoding", N_("Encoding"), {name: name for name in ENCODINGS})
    separator = choose("separator", N_("Separator"), SEPARATORS)
    decimal = choose("decimal", N_("Decimal mark"), DECIMALS)
    header = choose("header", N_("Column names"), HEADERS)
    about = N_("Empty cells, ? and N/A always count as gaps. Add another, such as -200.")
    marker = panel.add(
        Text(prefix + "marker", N_("Missing-value marker"), about, "", resets_with=("latest_file",))
    )
    return ReadOptions(
        encoding, separator, decimal, int(header) if header else None, marker.strip() or None
    )


def describe(table: Table) -> str:
    read, (rows, columns) = table.options, table.frame.shape
    header = _("names in row {row}", row=read.header) if read.header else _("no column names")
    parts = [
        _(
            "{file}, rows × columns: {rows:,} × {columns:,}",
            file=table.name,
            rows=rows,
            columns=columns,
        ),
        read.sheet,
        read.encoding,
        read.separator
        and _("separator: {name}", name=SEPARATORS.get(read.separator, read.separator)),
        read.decimal and _("decimal mark “{mark}”", mark=read.decimal),
        read.header is not None and header,
    ]
    return " · ".join(part for part in parts if part)


@cached
def lists_baskets(upload: Upload) -> bool:
    return is_basket_list(upload.content)


@cached
def read(upload: Upload, options: ReadOptions) -> Table:
    return run_if_large(read_table, upload.content, upload.name, options)


def read_held(upload: Upload, options: ReadOptions) -> Table:
    """The table, if the visitors' budget has room for it."""
    table = read(upload, options)
    hold(upload, table.frame_bytes)
    return table


def uploaded_dataset(table: Table, numbers: Sequence[str], categories: Sequence[str]) -> Dataset:
    return dataset_of(table, numbers, categories, table.frame)


@cached
def dataset_of(
    table: Table, numbers: Sequence[str], categories: Sequence[str], _frame: object
) -> Dataset:
    """The cache does not charge for an argument, and has charged for the frame already."""
    types = dict.fromkeys(numbers, "number") | dict.fromkeys(categories, "category")
    dataset = from_table(table, types)
    return replace(dataset, notes=(*table.notes, *dataset.notes))
