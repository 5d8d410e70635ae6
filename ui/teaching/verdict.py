"""The verdict on a step. It needs no page or session, so anything that has an attempt can ask."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, Literal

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
