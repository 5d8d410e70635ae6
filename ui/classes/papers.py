"""A student's own variant of an exercise. Nothing that reaches the browser holds its number."""

import asyncio
from dataclasses import dataclass
from typing import Any

from algorithms.text import _
from ui.classes.markup import Html, tag
from ui.classes.model import Answer
from ui.classes.scheduler import Urgency, in_thread, order
from ui.teaching.exercise_screen import feedback, sheet_html
from ui.teaching.exercises import Sheet, sheet_of


@dataclass(frozen=True)
class Paper:
    sheet: Sheet | None
    html: Html
    size: int = 50_000  # about the bytes that it holds

    @property
    def failed(self) -> bool:
        return not self.sheet

    def marks(self, answer: Answer, revealed: bool, final: bool) -> dict[str, Any] | None:
        """What class.js writes into the sheet."""
        if not self.sheet:
            return None
        keys = range(len(self.sheet.questions) if revealed else 0)
        return feedback(self.sheet, answer.cells, keys) | {"final": final}


def paper_of(exercise: str, variant: int) -> Paper:
    sheet = sheet_of(exercise, variant)
    return Paper(sheet, tag("div", Html(sheet_html(sheet)), kind="exercise"))


def order_paper(name: str, variant: int, language: str, urgency: Urgency) -> asyncio.Future[Paper]:
    failure = Paper(None, tag("p", _("The exercise could not be made. It will be tried again.")))
    key = name, variant, language
    return order(key, lambda: in_thread(paper_of, name, variant), failure, urgency)
