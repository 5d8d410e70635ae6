"""A visitor's own file, or a course's. It stays in memory, and follows them from page to page."""

from contextlib import nullcontext, suppress
from dataclasses import replace
from pathlib import PurePath
from urllib.parse import urlencode

import streamlit as st

from algorithms.params import Settings
from algorithms.text import UserError, _
from datasets import Dataset, ReadOptions, Table, from_table, read_table
from datasets.baskets.reading import are_ragged, basket_lines, sheet_lines
from datasets.reading.description import FORMATS, Description
from datasets.reading.formats import format_of
from datasets.reading.layout import Rows
from datasets.reading.options import TABLE_SEPARATORS
from ui.charts.text import clipped
from ui.controls.links import DATA_SETTINGS
from ui.controls.markdown import plain
from ui.controls.panel import Panel
from ui.data.course_files import PREFIX, READING_SUFFIX, course_file, saved_reading
from ui.data.notes import import_link
from ui.data.reading_params import READING, TYPE_LISTS, dialect_options, row_numbers
from ui.data.sampling import offering_sample
from ui.data.upload_store import MOST_MEGABYTES, OWN_FILE, Upload, hold, receive
from ui.export.downloads import download
from ui.page.navigation import labs
from ui.runtime.cache import cached
from ui.runtime.memory import LIMIT_BYTES
from ui.runtime.progress import PromptError
from ui.runtime.workers import run_if_large

SMALL_FILE = 2**21
lines_of_sheet = cached(sheet_lines)


def uploader(panel: Panel, key: str) -> tuple[Upload | None, str]:
    """Draw an uploader. Streamlit's labels are English only, so the style sheet replaces them."""
    limit = _("CSV, Excel and more, up to {most} MB", most=MOST_MEGABYTES)
    button = _("Choose a file")
    st.html(f'<style>:root {{ --upload-button: "{button}"; --upload-limit: "{limit}"; }}</style>')
    return receive(panel, key)


def choose_file(panel: Panel) -> None:
    """Put the file that `dataset` names in the session, and make its saved reading the default."""
    name, state = panel["dataset"], st.session_state
    state["_upload"] = course_file(name) if name.startswith(PREFIX) else state.get(OWN_FILE)
    panel.saved = saved_reading(name)


def add_file(panel: Panel) -> Upload:
    """Draw the uploader or a course's file, and return the file that is in use."""
    if panel["dataset"].startswith(PREFIX):
        upload: Upload = st.session_state["_upload"]
        label = _("Download this file")
        download(label, lambda: upload.content, upload.name, "course_file", type="tertiary")
    else:
        upload = st.session_state["_upload"] = add_uploader(panel)
    panel.values["latest_file"] = upload.key
    if panel.link.page in ("data", "rules"):
        offer_reading(panel, upload)
    return upload


def offer_reading(panel: Panel, upload: Upload) -> None:
    """Draw a button that saves the data settings in use, to go beside the file in a course."""
    names = getattr(labs().get(panel.link.page), "data_settings", DATA_SETTINGS) - {"dataset"}

    def reading() -> str:
        # Called on a click, when the page has read all of its settings.
        stated = {n: tokens for n, tokens in panel.link.in_use.items() if n in names and tokens}
        lines = (
            urlencode({name: tokens}, doseq=True) + "\n"
            for name, tokens in {**panel.saved, **stated}.items()
        )
        return "".join(lines)

    file = PurePath(upload.name).stem + READING_SUFFIX
    about = _("Put it beside the file in a course's folder, and everyone reads the file this way.")
    download(_("Save this reading"), reading, file, "reading", help=about, type="tertiary")


def add_uploader(panel: Panel) -> Upload:
    # A lesson hides the sidebar.
    in_sight = panel.screen.name == "lesson" and not st.session_state["_upload"]
    with panel.notices if in_sight else nullcontext():
        upload, refusal = uploader(panel, "upload")
    if refusal:
        panel.notices.error(plain(refusal), icon=":material/error:")
    if not upload:
        raise PromptError(
            _(
                "Upload a CSV, Excel, Parquet, ARFF, SPSS or Stata file in the sidebar (on a phone, under "
                "“Controls and pages”). A link's settings will apply to it."
            )
        )
    return upload


def add_upload(panel: Panel) -> None:
    """Draw the uploader, and put the `table` among the settings. The Data page has its options."""
    upload = add_file(panel)
    for param in READING:
        panel.read(param)
    if panel.link.page != "rules" and are_ragged(lines_in(upload, panel.values)):
        panel.notices.info(
            _(
                "This file looks like a list of baskets, one a line, and not like a table. "
                "The Rules lab reads it as it is."
            )
        )
    summary = st.container(key="file_summary", gap=None)
    try:
        with offering_sample(panel):
            table = read_held(upload, options := read_options(panel.values))
        if upload.session:
            st.session_state["_readable"] = upload, options
    except UserError as error:
        panel.link.slot("sheet").clear()
        if panel.link.page != "data":
            with panel.notices:
                import_link()
        earlier, options = st.session_state.get("_readable", (None, None))
        if not earlier or not upload.session:
            raise
        table = read(earlier, options)
        kept = _(
            "{file}: {error} Still showing {kept}.", file=upload.name, error=error, kept=table.name
        )
        panel.notices.error(plain(kept), icon=":material/error:")
        upload = earlier
    # Read in another way, it is still the same table, so the visitor's settings stay.
    panel.values |= {"table": table, "file": (upload.key, table.options.sheet)}
    if panel.link.page != "data":
        with summary:
            rows, columns = table.frame.shape
            st.caption(plain(f"{clipped(table.name, 26)} · {rows:,} × {columns:,}"))
            import_link()


def read_options(settings: Settings) -> ReadOptions:
    return replace(
        dialect_options(settings),
        sheet=settings["sheet"] or None,
        not_missing=settings["not_missing"] or None,
        kept_rows=row_numbers(settings["kept_rows"]),
        skipped_rows=row_numbers(settings["skipped_rows"]),
        types=tuple((n, kind) for kind, param in TYPE_LISTS.items() for n in settings[param.name]),
        sample=settings["read_rows"],
    )


def describe(table: Table) -> str:
    (rows, columns), header = table.frame.shape, table.description.header
    dialect = table.description.dialect
    parts = [
        _("Rows × columns: {rows:,} × {columns:,}", rows=rows, columns=columns),
        dialect.sheet,
        dialect.encoding,
    ]
    if dialect.format != "text":
        parts.insert(1, str(FORMATS[dialect.format]))
    else:
        parts.append(_("separator: {name}", name=TABLE_SEPARATORS[dialect.separator]))
        parts.append(_("decimal mark “{mark}”", mark=dialect.decimal))
    if header:
        parts.append(
            _("header in row {row}", row="–".join(map(str, sorted({header[0], header[-1]}))))
        )
    return " · ".join(filter(None, parts))


def lines_in(upload: Upload, settings: Settings) -> Rows:
    """The file's first lines if it seems to hold a basket a line, and otherwise none."""
    table = loaded_sheet(upload, settings)
    return lines_of_sheet(table)[1] if table else lines_of_file(upload)


def loaded_sheet(upload: Upload, settings: Settings) -> Table | None:
    """A workbook as a table, if it is one. Even its first rows take loading it, so that is shared."""
    with suppress(UserError):
        if format_of(upload.content) == "excel":
            return read(upload, read_options(settings))
    return None


@cached
def lines_of_file(upload: Upload) -> Rows:
    workbook = format_of(upload.content) == "excel"
    if workbook and len(upload.content) > SMALL_FILE:
        return []  # it was refused as a table, and loading it again would delay the message
    return basket_lines(upload.content, LIMIT_BYTES)


@cached
def read(upload: Upload, options: ReadOptions, like: Description | None = None) -> Table:
    table = run_if_large(read_table, upload.content, upload.name, options, LIMIT_BYTES, like)
    return replace(table, content=upload.content, file_key=upload.key)  # one copy, hashed once


def read_held(upload: Upload, options: ReadOptions, like: Description | None = None) -> Table:
    """The table, if the visitors' budget has room for it."""
    table = read(upload, options, like)
    if upload.session:  # no visitor's upload can crowd out a course's file
        hold(upload, table.frame_bytes)
    return table


def uploaded_dataset(table: Table) -> Dataset:
    return dataset_of(table, table.frame)


@cached
def dataset_of(table: Table, _frame: object) -> Dataset:
    """`_frame` is passed so that the cache, which ignores arguments, does not count its size twice."""
    return from_table(table)
