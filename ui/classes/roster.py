"""The teacher's table of who has done what, and who is stuck where."""

from collections.abc import Sequence

from algorithms.text import _
from ui.classes.gradebook import kind_of
from ui.classes.markup import Html, button, tag, together
from ui.classes.model import END, Activity, Answer, Classroom, Student
from ui.classes.rules import points

STUCK_TRIES = 4


def is_stuck(answer: Answer) -> bool:
    return not answer.done and answer.tries >= STUCK_TRIES


def cell(activity: Activity, answer: Answer) -> Html:
    earned = points(activity, answer)
    text, kind = _("Wrong tries: {count}", count=answer.tries), is_stuck(answer) and "stuck"
    if earned == 1:
        return tag("td", "✓", answer.tries and tag("small", text), kind="right")
    if earned is None:
        return tag("td", "●" if answer.choice else "")
    if activity.step.ask:
        return tag("td", "✗", kind="wrong")
    if answer.right:
        first = next(n for n, (right, count) in enumerate(answer.right, 1) if right < count)
        where = _("{share:.0%}, at question {number}", share=earned, number=first)
        return tag("td", where, tag("small", text), kind=kind)
    return tag("td", text, kind=kind)


def roster(classroom: Classroom, students: Sequence[Student], names: bool) -> Html:
    """Those who are stuck come first. Without `names`, the page holds none."""
    plan = classroom.plan
    asked = {n: each for n, each in enumerate(plan.activities, 1) if each.takes_answers}

    def row(number: int, student: Student) -> Html:
        name = student.name if names else _("Student {number}", number=number)
        place = student.place_in(classroom)
        sure = _("Remove {name} and their answers?", name=name)
        return tag(
            "tr",
            tag("th", tag("bdi", name), scope="row"),
            tag("td", _("Recap") if place == END else str(plan.places.index(place) or "—")),
            *(cell(each, student.answer(each)) for each in asked.values()),
            tag("td", button(_("Remove"), "remove", student.id, data_confirm=sure)),
        )

    def title(number: int, activity: Activity) -> Html:
        stuck = sum(is_stuck(each.answer(activity)) for each in students)
        note = stuck and tag("small", _("Stuck: {count}", count=stuck), kind="wrong")
        return tag("th", f"{number}. {kind_of(activity)}", note)

    numbered = sorted(
        enumerate(students, 1), key=lambda each: not any(map(is_stuck, each[1].answers.values()))
    )
    titles = (title(*each) for each in asked.items())
    head = tag("tr", tag("th", _("Student")), tag("th", _("Now at step")), *titles, tag("td"))
    table = tag(
        "table", tag("thead", head), tag("tbody", *(row(*each) for each in numbered)), kind="roster"
    )
    about = _("A shaded cell is unfinished after {count} or more wrong tries.", count=STUCK_TRIES)
    return together(table, tag("small", about))
