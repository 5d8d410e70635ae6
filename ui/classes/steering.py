"""What a teacher may do to a class. Each function returns the class as it is afterwards."""

from dataclasses import replace

from algorithms.text import N_, UserError
from ui.classes.model import END, Activity, Classroom, expiry
from ui.classes.rules import BAD_REQUEST

MOST_ACTIVITIES = 300


def go(classroom: Classroom, place: int) -> Classroom:
    if place not in classroom.plan.places:
        raise UserError(BAD_REQUEST)
    return replace(classroom, place=place)


def reveal(classroom: Classroom, place: int) -> Classroom:
    if not classroom.plan.find(place):
        raise UserError(BAD_REQUEST)
    return replace(classroom, revealed=sorted({*classroom.revealed, place}))


def open_until(classroom: Classroom, due: str) -> Classroom:
    """Make it homework, or move its date."""
    return replace(classroom, due=due, expires=expiry(due), following=False)


def hand_out(classroom: Classroom, activity: Activity) -> Classroom:
    """Put a view after the teacher's step, and go to it. In a lecture, every phone comes along."""
    plan = classroom.plan
    activities, place = list(plan.activities), len(plan.activities) + 1
    if place > MOST_ACTIVITIES:
        raise UserError(N_("A class may have at most {most} steps.", most=MOST_ACTIVITIES))
    index = len(activities) if classroom.place == END else plan.places.index(classroom.place)
    activities.insert(index, replace(activity, id=place))
    following = classroom.following or not classroom.due
    return replace(
        classroom, plan=replace(plan, activities=activities), place=place, following=following
    )
