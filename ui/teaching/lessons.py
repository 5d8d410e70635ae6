"""Reads the lesson files. docs/lessons.md describes their format."""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs

COURSE = Path(__file__).parents[1] / "lessons" / "course"


@dataclass(frozen=True)
class Step:
    lab: str
    settings: Mapping[str, list[str]]  # the lab's link as the step opens
    control: str  # the one that the student moves
    target: str  # where to; in a challenge, one solution
    say: str = ""  # what the picture shows. A step with nothing else is a plain view.
    task: str = ""
    explain: str = ""
    ask: str = ""
    choices: Sequence[str] = ()
    why: Sequence[str] = ()  # for each choice, why it is wrong; "" for the right one
    answer: int = 0  # counted from 1
    goal: Mapping[str, Sequence[float]] = field(default_factory=dict)  # metric -> least, most
    # Where the numbers in the text come from, before and after the move. The tests read these.
    before: Mapping[str, Any] = field(default_factory=dict)
    after: Mapping[str, Any] = field(default_factory=dict)

    def texts(self) -> list[str]:
        texts = self.say, self.ask, *self.choices, *self.why, self.task, self.explain
        return [text for text in texts if text]

    def is_target(self, token: str) -> bool:
        try:
            if self.control == "step":  # the player may run past it
                return float(token) >= float(self.target)
            return float(token) == float(self.target)
        except ValueError:
            return token.replace(" ", "") == self.target

    def is_met(self, metrics: Mapping[str, Any]) -> bool:
        return all(
            metrics.get(name) is not None and least <= metrics[name] <= most
            for name, (least, most) in self.goal.items()
        )


@dataclass(frozen=True)
class Lesson:
    name: str
    title: str
    about: str
    steps: Sequence[Step]
    part: str = ""  # the heading that it stands under in the course
    recap: Sequence[str] = ()


def read_lesson(file: Path) -> Lesson:
    content = tomllib.loads(file.read_text("utf-8"))
    steps = []
    for step in content["steps"]:
        settings = parse_qs(content.get("link", "")) | parse_qs(step.pop("link", ""))
        control, __, target = step.pop("move", "").partition("=")
        steps.append(Step(step.pop("lab", content["lab"]), settings, control, target, **step))
    name, part, recap = (
        file.stem.partition("-")[2],
        content.get("part", ""),
        content.get("recap", ()),
    )
    return Lesson(name, content["title"], content["about"], steps, part, recap)


@cache
def lessons() -> dict[str, Lesson]:
    """By name, in course order: 07-k-means.toml is the seventh, and is named k-means."""
    return {each.name: each for each in map(read_lesson, sorted(COURSE.glob("*.toml")))}


def messages() -> Iterator[str]:
    """Every string of the lesson files that a translation must cover."""
    for lesson in lessons().values():
        yield from filter(None, (lesson.title, lesson.about, lesson.part, *lesson.recap))
        for step in lesson.steps:
            yield from step.texts()
