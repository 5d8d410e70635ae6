"""Exercises on paper: the data, the task and blank tables, and the key on pages of its own."""

from collections.abc import Callable
from functools import partial
from html import escape
from io import BytesIO
from itertools import count
from pathlib import Path
from urllib.parse import urlencode, urljoin
from zipfile import ZIP_DEFLATED, ZipFile

from algorithms.text import _
from datasets import Prepared
from ui.charts.board import Table
from ui.export.report import document
from ui.teaching.exercise_answers import Answer
from ui.teaching.exercises import (
    VARIANTS,
    Grid,
    Question,
    Sheet,
    exercise_titles,
    lab_of,
    replay_query,
    sheet_of,
)

STYLE = Path(__file__).with_suffix(".css").read_text("utf-8")
PLOT_SIDE = 200
# The classes differ in shape, since filled and hollow marks would swap their looks in a dark theme.
SHAPES = ('<circle r="7"/>', '<rect x="-7" y="-7" width="14" height="14"/>')


def title_of(name: str, variant: int) -> str:
    return _("{title}, exercise {number}", title=exercise_titles()[name], number=variant)


def printed(name: str, sheets: dict[int, Sheet], *parts: Callable[[int, Sheet], str]) -> str:
    """A file in which each part of each variant begins a new page."""
    body = "".join(part(*each) for each in sheets.items() for part in parts)
    title = title_of(name, next(iter(sheets))) if len(sheets) == 1 else exercise_titles()[name]
    return document(title, f"<style>{STYLE}</style>{body}")


def exercise_page(name: str, variant: int, address: str, with_key: bool = True) -> str:
    """`address` is that of any page of the app."""
    parts = [partial(blank_html, name), partial(key_html, name, address)]
    return printed(name, {variant: sheet_of(name, variant)}, *(parts if with_key else parts[:1]))


def different_sheets(name: str, first: int, size: int) -> dict[int, Sheet]:
    """The variants from `first` on, without any whose data repeats an earlier one's."""
    sheets: dict[int, Sheet] = {}
    variants = (each % VARIANTS for each in count(first))
    while len(sheets) < size:
        sheet = sheet_of(name, variant := next(variants))
        if all(sheet.data != each.data for each in sheets.values()):
            sheets[variant] = sheet
    return sheets


def class_set(name: str, first: int, size: int, address: str) -> bytes:
    """A ZIP archive with all the sheets in one file, and all their keys in another."""
    sheets, content = different_sheets(name, first, size), BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        archive.writestr("sheets.html", printed(name, sheets, partial(blank_html, name)))
        archive.writestr("keys.html", printed(name, sheets, partial(key_html, name, address)))
    return content.getvalue()


def blank_html(name: str, variant: int, sheet: Sheet) -> str:
    questions = "".join(
        f'<li><p>{escape(each.ask)}</p><div class="answer">'
        f"{''.join(table_html(blanked(grid)) for grid in each.grids)}</div></li>"
        for each in sheet.questions
    )
    return f"""<article><h1>{escape(title_of(name, variant))}</h1><p class="name">{escape(_("Name"))}</p>
{task_html(sheet)}<ol class="asked">{questions}</ol></article>"""


def key_html(name: str, address: str, variant: int, sheet: Sheet) -> str:
    """Only the key has the link to the replay, which gives the answers away."""
    query = urlencode(replay_query(name, variant), safe=",")
    link = escape(f"{urljoin(address, lab_of(name))}?{query}")
    title = _("Answer key: {title}", title=title_of(name, variant))
    answers = "".join(
        f"<li><p>{escape(each.ask)}</p>{answer_html(each)}</li>" for each in sheet.questions
    )
    return f"""<article class="key"><h1>{escape(title)}</h1>
<p>{escape(_("Replay it step by step:"))} <a href="{link}">{link}</a></p><ol>{answers}</ol></article>"""


def task_html(sheet: Sheet) -> str:
    plot = plot_of(sheet.points) if sheet.points else ""
    return f'<div class="task"><div><p>{escape(sheet.task)}</p>{table_html(sheet.data)}</div>{plot}</div>'


def answer_html(question: Question) -> str:
    tables = "".join(table_html(grid.key()) for grid in question.grids)
    return f'<div class="answer">{tables}<p class="working">{escape(question.arithmetic)}</p></div>'


def blanked(grid: Grid) -> Table:
    """An empty cell is not used. One with spaces is the student's, and as wide as its column."""
    widths = [max(len(str(cell)) for cell in column) for column in zip(*grid.rows, strict=True)]
    header, *rows = (
        [
            "\N{FIGURE SPACE}" * width if isinstance(cell, Answer) else cell
            for cell, width in zip(line, widths, strict=True)
        ]
        for line in grid.lines
    )
    return Table(header, rows, title=grid.title)


def table_html(table: Table) -> str:
    def cell(text: str, marked: bool) -> str:
        return f"<td{' class=marked' * marked}>{escape(text)}</td>"

    head = "".join(f"<th>{escape(name)}</th>" for name in table.header)
    rows = (
        "".join(cell(text, (down, across) in table.marked) for across, text in enumerate(row))
        for down, row in enumerate(table.rows)
    )
    caption = table.title and f"<caption>{escape(table.title)}</caption>"
    return f"<table>{caption}<tr>{head}</tr>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"


def point(label: int, across: float, down: float, text: str) -> str:
    return f'<g transform="translate({across:.1f} {down:.1f})">{SHAPES[label]}{text}</g>'


def plot_of(data: Prepared) -> str:
    """The numbered points on squared paper. With classes, it has a legend."""
    last = int(data.X.max()) + 1
    unit, marks = PLOT_SIDE / last, []
    for tick in range(last + 1):
        across, down = tick * unit, PLOT_SIDE - tick * unit
        marks.append(f'<path d="M{across:.1f} 0V{PLOT_SIDE}M0 {down:.1f}H{PLOT_SIDE}"/>')
        marks.append(f'<text x="{across:.1f}" y="{PLOT_SIDE + 10}">{tick}</text>')
        marks.append(f'<text x="-10" y="{down:.1f}">{tick}</text>')
    for row, (x1, x2) in enumerate(data.X):
        label = 0 if data.y is None else int(data.y[row])
        marks.append(point(label, x1 * unit, PLOT_SIDE - x2 * unit, f"<text>{row + 1}</text>"))
    for label, name in enumerate(data.classes):
        legend = f'<text x="25">y = {escape(str(name))}</text>'
        marks.append(point(label, 10 + 145 * label, 226, legend))
    marks.append('<text x="100" y="226">x1</text><text x="-26" y="100">x2</text>')
    about = escape(_("The rows of the table, as points"))
    return f'<svg viewBox="-36 -8 246 244" role="img" aria-label="{about}">{"".join(marks)}</svg>'
