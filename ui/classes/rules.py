"""What a student may do to an answer, and what it earns. The store applies these in a transaction."""

from collections.abc import Sequence
from dataclasses import replace

from algorithms.text import N_, UserError
from ui.classes.model import Activity, Answer, Classroom
from ui.teaching.exercises import Sheet
from ui.teaching.marking import LONGEST, mark_sheet
from ui.teaching.verdict import Verdict

CLOSED = N_("This class has closed, so it takes no more answers.")
REVEALED = N_("The answer has been revealed, so yours can no longer change.")
BAD_REQUEST = N_("That cannot be used here.")


def is_final(classroom: Classroom, activity: Activity) -> bool:
    return classroom.is_closed or activity.id in classroom.revealed


def check_open(classroom: Classroom, activity: Activity) -> None:
    if classroom.is_closed:
        raise UserError(CLOSED)
    if activity.id in classroom.revealed:
        raise UserError(REVEALED)


def may_choose(classroom: Classroom, activity: Activity, answer: Answer) -> bool:
    """At their own pace a prediction unlocks the control, which reveals the answer."""
    could_know = answer.value or (
        answer.choice and activity.step.target and not classroom.following
    )
    return not is_final(classroom, activity) and not could_know


def may_move(classroom: Classroom, activity: Activity, answer: Answer) -> bool:
    if not activity.step.ask or activity.id in classroom.revealed:
        return True
    return bool(answer.choice and activity.step.target and not classroom.following)


def choose(classroom: Classroom, activity: Activity, answer: Answer, choice: int) -> Answer:
    if not 1 <= choice <= len(activity.step.choices):
        raise UserError(BAD_REQUEST)
    # A phone that lost its connection sends its last request again.
    if choice != answer.choice and not may_choose(classroom, activity, answer):
        check_open(classroom, activity)
        raise UserError(N_("You have made your prediction, and it can no longer change."))
    return replace(answer, choice=choice)


def move(classroom: Classroom, activity: Activity, answer: Answer, value: Sequence[str]) -> Answer:
    """Once an answer is done or final, a move only explores."""
    if answer.done or is_final(classroom, activity) or list(value) == list(answer.value):
        return answer
    if not may_move(classroom, activity, answer):
        raise UserError(BAD_REQUEST)
    step = activity.step
    reached = bool(step.ask) and step.is_target(value[-1])
    return replace(answer, value=value, done=reached, tries=answer.tries + bool(step.goal))


def solve(classroom: Classroom, activity: Activity, answer: Answer, value: Sequence[str]) -> Answer:
    """The server has found that this value meets the goal. It counts if it arrived in time."""
    if answer.done or list(value) != list(answer.value):
        return answer
    return replace(answer, done=True, tries=answer.tries - 1)


def fill(
    classroom: Classroom, activity: Activity, answer: Answer, sheet: Sheet, cell: str, text: str
) -> Answer:
    typed = {name: each[0] for name, each in answer.cells.items()}
    if cell not in sheet.answers() or len(text) > LONGEST:
        raise UserError(BAD_REQUEST)
    if typed.get(cell, "") == text:
        return answer
    check_open(classroom, activity)
    marks = mark_sheet(sheet, typed := typed | {cell: text})
    right = [[0, 0] for __ in sheet.questions]
    for name, mark in marks.items():
        counts = right[int(name.partition(".")[0])]
        counts[0] += mark.verdict == "right"
        counts[1] += 1
    wrong = marks[cell].verdict in ("wrong", "close")
    return Answer(
        done=all(mark.verdict == "right" for mark in marks.values()),
        tries=answer.tries + wrong,
        cells={name: [text, marks[name].verdict or ""] for name, text in typed.items()},
        right=right,
        missed=sorted({*answer.missed, cell}) if wrong else answer.missed,
    )


def verdict_for(classroom: Classroom, activity: Activity, answer: Answer) -> Verdict:
    """What the student's card says. A question stays open until they may try it or know its answer."""
    step = activity.step
    if step.goal:
        return "solved" if answer.done else "unsolved"
    if not step.ask:
        return "seen"
    if step.answer and (answer.done or activity.id in classroom.revealed):
        return "correct" if answer.choice == step.answer else "wrong"
    return "untried" if step.target and may_move(classroom, activity, answer) else "unanswered"


def points(activity: Activity, answer: Answer) -> float | None:
    """From 0 to 1, or None if there is no answer or nothing to mark."""
    if answer.right:
        right, count = map(sum, zip(*answer.right, strict=True))
        return float(right / count)
    if activity.step.goal and answer.value:
        return float(answer.done)
    if activity.step.answer and answer.choice:
        return float(answer.choice == activity.step.answer)
    return None


def first_try_points(answer: Answer) -> float | None:
    """The share of an exercise's cells that are right, and never had a wrong entry."""
    right = {name for name, (__, mark) in answer.cells.items() if mark == "right"}
    cells = sum(count for __, count in answer.right)
    return len(right - set(answer.missed)) / cells if cells else None
