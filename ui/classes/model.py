"""A class, its students and their answers."""

import hashlib
import json
import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from datetime import UTC, date, datetime, tzinfo
from functools import lru_cache
from typing import Any
from zoneinfo import ZoneInfo

from algorithms.text import N_, UserError
from algorithms.work import cached_property
from ui.teaching.exercises import VARIANTS
from ui.teaching.lesson_format import Lesson, Step

WELCOME, END = 0, -1  # the places before the first activity and after the last
TEACHER = 0  # in place of a student's id
NOT_IN_CLASS = N_("You are not in this class. It may have been deleted.")
KEPT_DAYS, LONGEST_DAYS = 30, 366
DAY = 86_400


class AwayError(UserError):
    """The database cannot be reached. The same request may succeed later."""


class UnknownError(UserError):
    """There is no such class, or the key belongs to nobody in it."""


@dataclass(frozen=True)
class Activity:
    """A lesson's step, a view that the teacher handed out, or an exercise."""

    id: int
    step: Step = field(default_factory=lambda: Step("", {}, "", ""))
    exercise: str = ""
    handed: bool = False
    file: str = ""  # the key of the upload that the view shows

    @property
    def is_marked(self) -> bool:
        return bool(self.exercise or self.step.goal or self.step.answer)

    @property
    def takes_answers(self) -> bool:
        return self.is_marked or bool(self.step.ask)

    @cached_property
    def key(self) -> str:
        """Equal for equal content, also in different classes."""
        return hashlib.sha256(json.dumps(asdict(self) | {"id": 0}).encode()).hexdigest()


@dataclass(frozen=True)
class Plan:
    """A copy of the lesson, so that editing its file changes no class that has begun."""

    activities: Sequence[Activity] = ()
    title: str = ""
    recap: Sequence[str] = ()
    built_in: bool = False

    @property
    def lesson(self) -> Lesson:
        """A lesson without steps, which translates the texts of this plan."""
        return Lesson("", self.title, "", (), built_in=self.built_in)

    @property
    def places(self) -> list[int]:
        return [WELCOME, *(each.id for each in self.activities), END]

    def find(self, place: object) -> Activity | None:
        return next((each for each in self.activities if each.id == place), None)

    def beside(self, place: int, offset: int) -> int | None:
        index = self.places.index(place) + offset
        return self.places[index] if 0 <= index < len(self.places) else None

    def text(self) -> str:
        return json.dumps(asdict(self))


@lru_cache(64)
def read_plan(text: str) -> Plan:
    fields = json.loads(text)
    activities = [
        Activity(**each | {"step": Step(**each["step"])}) for each in fields["activities"]
    ]
    return Plan(**fields | {"activities": activities})


def plan_of(lesson: Lesson | None, exercises: Sequence[str] = ()) -> Plan:
    parts: list[dict[str, Any]] = [{"step": step} for step in (lesson.steps if lesson else ())]
    parts += [{"exercise": name} for name in exercises]
    activities = [Activity(number, **part) for number, part in enumerate(parts, 1)]
    if not lesson:
        return Plan(activities)
    return Plan(activities, lesson.title, lesson.recap, lesson.built_in)


@dataclass(frozen=True)
class Classroom:
    code: str
    plan: Plan
    expires: float  # when it is deleted
    place: int = WELCOME  # where the teacher is
    following: bool = True  # every phone shows the teacher's place
    locked: bool = False  # nobody else may join
    revealed: Sequence[int] = ()  # the activities whose answers are known, and so are final
    due: str = ""  # homework's last moment, in ISO format with the teacher's offset

    @property
    def is_closed(self) -> bool:
        return bool(self.due) and time.time() > datetime.fromisoformat(self.due).timestamp()


def end_of(last_day: date | str, zone: str | None) -> str:
    """The last second of a day in the teacher's time zone, as `Classroom.due` holds it."""
    try:
        day = date.fromisoformat(str(last_day))
    except ValueError:
        day = date.min
    if not -1 <= (day - date.today()).days <= LONGEST_DAYS:
        raise UserError(N_("Choose a date within the next year."))
    try:
        place: tzinfo = ZoneInfo(zone or "UTC")
    except (KeyError, ValueError, OSError):
        place = UTC
    return datetime(day.year, day.month, day.day, 23, 59, 59, tzinfo=place).isoformat()


def expiry(due: str) -> float:
    return (datetime.fromisoformat(due).timestamp() if due else time.time()) + KEPT_DAYS * DAY


@dataclass(frozen=True)
class Answer:
    choice: int = 0  # counted from 1
    value: Sequence[str] = ()  # the control's tokens
    done: bool = False  # the control reached its target, the goal was met, or every cell is right
    tries: int = 0  # a challenge's values and an exercise's entries that were not right
    cells: Mapping[str, Sequence[str]] = field(default_factory=dict)  # what was typed, and its mark
    right: Sequence[Sequence[int]] = ()  # for each question, the right cells and all cells
    missed: Sequence[str] = ()  # the cells that have had a wrong entry


@dataclass(frozen=True)
class Student:
    id: int
    name: str
    seed: str  # never leaves the server
    place: int  # where they are when they go at their own pace
    answers: dict[int, Answer] = field(default_factory=dict)  # by activity

    def answer(self, activity: Activity) -> Answer:
        return self.answers.get(activity.id) or Answer()

    def variant(self, exercise: str) -> int:
        """Always the same, and beyond every number that a link or the Exercises page accepts."""
        digest = hashlib.sha256(f"{self.seed} {exercise}".encode()).digest()
        return VARIANTS + int.from_bytes(digest[:7])

    def place_in(self, classroom: Classroom) -> int:
        if classroom.following:
            return classroom.place
        return self.place or classroom.plan.places[1]
