"""A student's own variant of an exercise. Nothing that reaches the browser holds its number."""

import asyncio
import logging
from dataclasses import dataclass
from typing import Any

from algorithms.text import _
from ui.classes import shelf
from ui.classes.markup import Html, tag
from ui.classes.model import Answer
from ui.classes.shelf import Urgency
from ui.runtime.progress import on_click
from ui.teaching.exercise_paper import answer_html, task_html
from ui.teaching.exercise_screen import advice, grid_html
from ui.teaching.exercises import Sheet, sheet_of
from ui.teaching.marking import Mark


@dataclass(frozen=True)
class Paper:
    sheet: Sheet | None
    html: Html
    size: int = 50_000

    @property
    def failed(self) -> bool:
        return not self.sheet

    def marks(self, answer: Answer, revealed: bool, final: bool) -> dict[str, Any] | None:
        """What class.js writes into the sheet."""
        if not self.sheet:
            return None
        wanted, right = self.sheet.answers(), sum(each[0] for each in answer.right)
        score = _("Right so far: {right} of {count} cells.", right=right, count=len(wanted))
        marks: Any = answer.cells
        return {
            "cells": {
                name: [text, verdict, advice(Mark(verdict, 0), wanted[name])]
                for name, (text, verdict) in marks.items()
                if name in wanted
            },
            "keys": [answer_html(each) if revealed else "" for each in self.sheet.questions],
            "score": _("Every cell is right.") if answer.done else score,
            "final": final,
        }


def paper_of(exercise: str, variant: int) -> Paper:
    sheet = sheet_of(exercise, variant)
    questions = (
        tag(
            "li",
            tag("p", question.ask),
            tag(
                "div",
                *(Html(grid_html(g, index, n)) for n, g in enumerate(question.grids)),
                kind="answer",
            ),
            tag("ul", aria_live="polite"),
            tag("div", kind="key"),
            data_question=index,
        )
        for index, question in enumerate(sheet.questions)
    )
    footer = tag("footer", role="status")
    return Paper(
        sheet, tag("div", Html(task_html(sheet)), tag("ol", *questions), footer, kind="exercise")
    )


def order_paper(
    exercise: str, variant: int, language: str, urgency: Urgency
) -> asyncio.Future[Paper]:
    async def make() -> Paper:
        try:
            return await asyncio.to_thread(on_click(lambda: paper_of(exercise, variant)))
        except Exception:
            logging.getLogger(__name__).exception("A class's exercise failed")
            return Paper(
                None, tag("p", _("The exercise could not be made. It will be tried again."))
            )

    return shelf.order((exercise, variant, language), make, urgency)
