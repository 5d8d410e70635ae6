"""An exercise on screen: tables to type into, with marks that come from the server."""

from collections.abc import Collection, Mapping, Sequence
from html import escape
from typing import Any

import streamlit as st

from algorithms.text import _
from ui.page.navigation import FILES
from ui.runtime.components import component
from ui.teaching.exercise_answers import Amount, Answer, Pick
from ui.teaching.exercise_paper import answer_html, task_html
from ui.teaching.exercises import Grid, Sheet, cell_name, lab_of, replay_query, sheet_of
from ui.teaching.marking import LONGEST, mark_sheet


def show_exercise(name: str, variant: int) -> None:
    """The browser keeps what is typed, and sends it as `work`, with the keys that are asked for."""
    sheet, key = sheet_of(name, variant), f"work_{name}_{variant}"
    typed, opened = read_work(st.session_state.get(key, {}).get("work"))
    marks = mark_sheet(sheet, typed)
    cells = {cell: (typed[cell], each.verdict) for cell, each in marks.items() if each.verdict}
    data = feedback(sheet, cells, opened)
    if all(each.verdict == "right" for each in marks.values()):
        data["score"] = _("Every cell is right. Another exercise number gives you a new one.")
    buttons = button_html("key", _("Answer key")) + button_html("replay", _("Open the replay"))
    data |= {
        "id": f"{name} {variant}",
        "html": sheet_html(sheet, f"<p>{buttons}</p>", button_html("clear", _("Start again"))),
        "received": bool(typed or opened),
        "words": {"replay": _("See this step"), "clear": _("Erase all that you typed here?")},
    }
    events = component("exercise", ["dom.js", "cells.js", "exercise.js", "exercise.css"])(
        key=key, data=data, on_work_change=lambda: None, on_replay_change=lambda: None
    )
    if chosen := marks.get(str(events.get("replay"))):
        query = replay_query(name, variant, chosen.step)
        st.switch_page(FILES[lab_of(name)], query_params=query)


def read_work(work: object) -> tuple[dict[str, str], list[object]]:
    """The typed cells, and the questions whose key is open. The browser's storage may hold anything."""
    match work:
        case {"cells": dict(cells), "keys": list(opened)}:
            return {name: text for name, text in cells.items() if isinstance(text, str)}, opened
    return {}, []


def feedback(
    sheet: Sheet, cells: Mapping[str, Sequence[str]], opened: Collection[object]
) -> dict[str, Any]:
    """What cells.js shows, given each typed cell's text and verdict, and the questions whose key is open."""
    answers, right = sheet.answers(), sum(verdict == "right" for __, verdict in cells.values())
    score = _("Right so far: {right} of {count} cells.", right=right, count=len(answers))
    return {
        "cells": {
            name: [text, verdict, advice(verdict, answers[name])]
            for name, (text, verdict) in cells.items()
            if name in answers
        },
        "keys": [answer_html(q) if at in opened else "" for at, q in enumerate(sheet.questions)],
        "score": _("Every cell is right.") if right == len(answers) else score,
    }


def advice(verdict: str, answer: Answer) -> str:
    if verdict == "unreadable":
        return str(answer.how)
    if verdict == "close":
        return _("This is close. Check your arithmetic, and keep more digits.")
    return _("This is not right.") if verdict == "wrong" else ""


def sheet_html(sheet: Sheet, under_question: str = "", in_footer: str = "") -> str:
    """The exercise with no answer in it."""
    questions = "".join(
        f'<li data-question="{index}"><p>{escape(question.ask)}</p><div class="answer">'
        + "".join(grid_html(grid, index, place) for place, grid in enumerate(question.grids))
        + f'</div><ul aria-live="polite"></ul>{under_question}<div class="key"></div></li>'
        for index, question in enumerate(sheet.questions)
    )
    footer = f'<footer><span role="status"></span>{in_footer}</footer>'
    return f"{task_html(sheet)}<ol>{questions}</ol>{footer}"


def button_html(action: str, label: str) -> str:
    return f'<button data-action="{action}">{escape(label)}</button>'


def grid_html(grid: Grid, question: int, place: int) -> str:
    def cell_html(down: int, across: int) -> str:
        if not isinstance(cell := grid.lines[down][across], Answer):
            tag = "th" if cell and not (down and across) else "td"
            return f"<{tag}>{escape(cell)}</{tag}>"
        name, label = cell_name(question, place, down, across), label_of(grid, down, across)
        is_heading = not down or (not across and not grid.header[0])
        placeholder = _("Cluster") if is_heading else str(cell.placeholder)
        field = field_html(cell, name, label, placeholder)
        return f"<td{' class=heading' * is_heading}>{field}</td>"

    lines = (
        f"<tr>{''.join(cell_html(down, across) for across in range(len(line)))}</tr>"
        for down, line in enumerate(grid.lines)
    )
    caption = grid.title and f"<caption>{escape(grid.title)}</caption>"
    return f"<table>{caption}{''.join(lines)}</table>"


def label_of(grid: Grid, down: int, across: int) -> str:
    """Where a cell is, in words. A heading that the student must find is not given away."""
    column, row, corner = grid.header[across], grid.lines[down][0], grid.header[0]
    if isinstance(column, Answer) or not column:
        column = _("column {number}", number=across) if across else _("heading")
    elif column.isdecimal():
        column = _("point {number}", number=column)
    if not down:
        return _("Heading of {column}", column=column)
    if len(grid.rows) == 1:
        return column
    if isinstance(row, Answer):
        row = _("Line {number}", number=down)
    elif row.isdecimal():
        row = f"{corner or _('Point')} {row}"
    return f"{row}, {column}"


def field_html(answer: Answer, name: str, label: str, placeholder: str) -> str:
    common = f'name="{name}" aria-label="{escape(label)}"'
    if isinstance(answer, Pick):
        options = (
            f'<option value="{escape(token)}">{escape(text)}</option>'
            for token, text in {"": "", **answer.options}.items()
        )
        return f"<select {common}>{''.join(options)}</select>"
    # A phone's numeric keypad may have no minus sign or slash, so these are plain text fields.
    return (
        f'<input {common} class="{"number" if isinstance(answer, Amount) else "list"}" maxlength="{LONGEST}" '
        f'placeholder="{escape(placeholder)}" autocomplete="off" autocapitalize="off" spellcheck="false" '
        'enterkeyhint="next">'
    )
