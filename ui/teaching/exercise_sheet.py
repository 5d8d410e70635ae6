"""A printable exercise: the data, the task and blank tables, then the key on a page of its own."""

from html import escape
from pathlib import Path
from urllib.parse import urlencode, urljoin

import streamlit as st

from algorithms.params import Settings
from algorithms.text import _
from datasets import Prepared
from datasets.builtin.practice import EXERCISE
from ui.charts.board import Table
from ui.export.downloads import download
from ui.export.report import document
from ui.locales.language import speak
from ui.page.navigation import FILES
from ui.page.share import page_address
from ui.teaching.exercises import Question, exercises

STYLE = Path(__file__).with_suffix(".css").read_text("utf-8")
PLOT_SIDE = 200


def settings_of(algorithm: str, seed: int) -> Settings:
    return {"algorithm": algorithm, **exercises()[algorithm][1].settings, "data_seed": seed}


def replay_query(algorithm: str, seed: int) -> dict[str, str]:
    return {name: str(value) for name, value in {**settings_of(algorithm, seed), "step": 0}.items()}


def exercise_page(algorithm: str, seed: int, address: str) -> str:
    """`address` is that of any page of the app. Only the key has the link, which gives it away."""
    lab, exercise = exercises()[algorithm]
    sheet = exercise.sheet(lab.fit_link(settings_of(algorithm, seed)))
    title = _("{title}, exercise {number}", title=exercise.title, number=seed)
    query = urlencode(replay_query(algorithm, seed), safe=",")
    link = escape(f"{urljoin(address, lab.name)}?{query}")
    plot = plot_of(sheet.points) if sheet.points else ""
    asked, answered = (
        "".join(question_html(each, key) for each in sheet.questions) for key in (False, True)
    )
    body = f"""<style>{STYLE}</style><p class="name">{escape(_("Name"))}</p>
<div class="task"><div><p>{escape(sheet.task)}</p>{table_html(sheet.data)}</div>{plot}</div>
<ol class="asked">{asked}</ol>
<div class="key"><h1>{escape(_("Answer key: {title}", title=title))}</h1>
<p>{escape(_("Replay it step by step:"))} <a href="{link}">{link}</a></p><ol>{answered}</ol></div>"""
    return document(title, body)


def question_html(question: Question, key: bool) -> str:
    tables = (table if key else blanked(table, question) for table in question.tables)
    working = f'<p class="working">{escape(question.arithmetic * key)}</p>'
    return (
        f"<li><p>{escape(question.ask)}</p>"
        f'<div class="answer">{"".join(map(table_html, tables))}{working}</div></li>'
    )


def blanked(table: Table, question: Question) -> Table:
    """An empty cell is not used. One with spaces is the student's, and as wide as its column."""
    blanks = ["\N{FIGURE SPACE}" * max(map(len, cells)) for cells in zip(*table.rows, strict=True)]
    rows = [
        [cell if at < question.given else cell and blanks[at] for at, cell in enumerate(row)]
        for row in table.rows
    ]
    header = [cell and " " if question.secret_header else cell for cell in table.header]
    return Table(header, rows, title=table.title)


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


def plot_of(data: Prepared) -> str:
    """The numbered points on squared paper. With classes, the second one's are filled."""
    last = int(data.X.max()) + 1
    unit, marks = PLOT_SIDE / last, []
    for tick in range(last + 1):
        across, down = tick * unit, PLOT_SIDE - tick * unit
        marks.append(f'<path d="M{across:.1f} 0V{PLOT_SIDE}M0 {down:.1f}H{PLOT_SIDE}"/>')
        marks.append(f'<text x="{across:.1f}" y="{PLOT_SIDE + 10}">{tick}</text>')
        marks.append(f'<text x="-10" y="{down:.1f}">{tick}</text>')
    for row, (x1, x2) in enumerate(data.X):
        across, down = x1 * unit, PLOT_SIDE - x2 * unit
        filled = data.y is not None and data.y[row] == 1
        marks.append(
            f'<g class="{"filled" * int(filled)}" transform="translate({across:.1f} {down:.1f})">'
            f'<circle r="7"/><text>{row + 1}</text></g>'
        )
    legend = f"  (○ y = {data.classes[0]},  ● y = {data.classes[1]})" if data.classes else ""
    marks.append(f'<text x="100" y="224">x1{escape(legend)}</text><text x="-26" y="100">x2</text>')
    about = escape(_("The rows of the table, as points"))
    return f'<svg viewBox="-36 -8 246 240" role="img" aria-label="{about}">{"".join(marks)}</svg>'


def exercise_controls(algorithm: str) -> None:
    """For a dialog: the exercise's number, its file, and the way to its replay."""
    address = page_address()
    lab, exercise = exercises()[algorithm]
    in_use = st.query_params.get("dataset") == exercise.settings["dataset"]
    shown = st.query_params.get("data_seed", "") if in_use else ""
    with st.container(key="exercise_row", horizontal=True, vertical_alignment="bottom"):
        seed = st.number_input(
            str(EXERCISE.label),
            0,
            2**32 - 1,
            int(shown) if shown.isdecimal() else 0,
            help=str(EXERCISE.help),
            key=f"exercise_{algorithm}",
            width=150,
        )
        download(
            _("Exercise with answer key (HTML)"),
            lambda: exercise_page(algorithm, seed, address),
            f"mlscope_exercise_{algorithm}_{seed}.html",
            "exercise",
            icon=":material/print:",
        )
        page, label = FILES[lab.name], f"{_('Replay it in the lab')} →"
        st.page_link(page, label=label, query_params=replay_query(algorithm, seed))


def exercise_dialog(lab: str, algorithm: str | None) -> None:
    """Opens on this algorithm's exercise, or else on the lab's first."""
    names = list(exercises())
    first = max(names, key=lambda name: (name == algorithm, exercises()[name][0].name == lab))

    @st.dialog(_("Printable exercise"), width="medium")
    def dialog() -> None:
        speak()
        titles = {name: str(each.title) for name, (__, each) in exercises().items()}
        chosen = st.selectbox(
            _("Exercise"), names, names.index(first), titles.__getitem__, key="exercise"
        )
        exercise_controls(chosen)
        st.caption(_("Open the file in a browser and print it. The key starts on a new page."))

    dialog()
