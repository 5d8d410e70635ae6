"""The verdict on a step, and the words for it. Lessons and classes share both."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, Literal, NamedTuple

from algorithms.text import _
from ui.teaching.lesson_format import Step

# A plain view is "seen". A prediction is "unanswered", then "untried", then "correct" or "wrong".
Verdict = Literal["seen", "unanswered", "untried", "correct", "wrong", "unsolved", "solved"]
DONE = ("seen", "correct", "wrong", "solved")


@dataclass(frozen=True)
class Attempt:
    choice: int = 0  # the prediction, counted from 1
    moved: bool = False  # the control has reached its target
    changed: bool = False  # a setting other than the control differs from the step's
    metrics: Mapping[str, Any] = field(default_factory=dict)  # of the lab's results file


def verdict(step: Step, attempt: Attempt) -> Verdict:
    if step.goal:
        return "solved" if meets_goal(step, attempt.metrics) and not attempt.changed else "unsolved"
    if not step.ask:
        return "seen"
    if not 1 <= attempt.choice <= len(step.choices):
        return "unanswered"
    if attempt.changed or not attempt.moved:
        return "untried"
    return "correct" if attempt.choice == step.answer else "wrong"


def meets_goal(step: Step, metrics: Mapping[str, Any]) -> bool:
    return all(
        isinstance(metrics.get(name), Real) and least <= metrics[name] <= most
        for name, (least, most) in step.goal.items()
    )


class Remark(NamedTuple):
    """A paragraph of a step's card."""

    lead: str  # its first words, in bold
    text: str
    tone: Literal["", "right", "wrong"] = ""


def remarks(
    step: Step, found: Verdict, choice: int, shown: Callable[[str], str]
) -> Iterator[Remark]:
    """What the student is told. `shown` gives one of the step's texts in their language."""
    chosen = shown(step.choices[choice - 1]) if choice else ""
    match found:
        case "unanswered":
            yield Remark(_("Predict.") if step.answer else _("Question."), shown(step.ask))
        case "untried":
            yield Remark(_("You predict “{choice}”. Now try it.", choice=chosen), shown(step.task))
        case "correct":
            yield Remark(_("Correct: “{choice}”.", choice=chosen), shown(step.explain), "right")
        case "wrong":
            if choice:
                why = step.why[choice - 1] if step.why else ""
                yield Remark(_("Not “{choice}”.", choice=chosen), shown(why), "wrong")
            right = shown(step.choices[step.answer - 1])
            yield Remark(_("The answer is “{choice}”.", choice=right), shown(step.explain))
        case "unsolved":
            yield Remark(_("Challenge."), shown(step.task))
        case "solved":
            yield Remark(_("Solved."), shown(step.explain), "right")
