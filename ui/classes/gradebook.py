"""The marks of a class: one row for each student."""

from collections.abc import Collection
from typing import Any

import pandas as pd

from algorithms.text import _
from datasets import to_csv
from ui.classes.model import Activity, Plan, Student
from ui.classes.rules import first_try_points, points
from ui.teaching.exercises import exercise_titles


def kind_of(activity: Activity) -> str:
    if activity.exercise:
        return exercise_titles()[activity.exercise]
    if activity.step.goal:
        return _("Challenge")
    if activity.step.ask:
        return _("Question") if activity.handed else _("Prediction")
    return _("View")


def gradebook(plan: Plan, students: Collection[Student]) -> bytes:
    """Each marked step is worth one point. A question with no right answer gives the choice."""
    columns: dict[str, Any] = {_("Student"): pd.Series([each.name for each in students], dtype=str)}
    marked = [each for each in plan.activities if each.is_marked]
    for number, activity in enumerate(plan.activities, 1):
        answers = [each.answer(activity) for each in students]
        title = f"{number}. {kind_of(activity)}"
        if activity.is_marked:
            columns[title] = pd.Series([points(activity, each) for each in answers], dtype=float)
        elif activity.step.ask:
            choices = ["", *activity.step.choices]
            columns[f"{title}: {activity.step.ask}"] = [choices[each.choice] for each in answers]
        # These may be tried until they are right, so their points alone would say little.
        if activity.exercise:
            shares = pd.Series(map(first_try_points, answers), dtype=float)
            columns[_("{step}: right at the first try", step=title)] = shares
        if activity.exercise or activity.step.goal:
            columns[_("{step}: wrong tries", step=title)] = [each.tries for each in answers]
    columns[_("Total")] = [
        sum(points(activity, each.answer(activity)) or 0.0 for activity in marked)
        for each in students
    ]
    columns[_("Out of")] = [len(marked)] * len(students)
    columns[_("Wrong tries")] = [sum(a.tries for a in each.answers.values()) for each in students]
    return to_csv(pd.DataFrame(columns).round(3))
