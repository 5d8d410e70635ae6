"""What a student has predicted and finished, as their browser keeps it."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from ui.runtime.browser_storage import Storage
from ui.teaching.lesson_format import Lesson, Step

PREFIX = "progress/"
LAST = f"{PREFIX}last"


def item(kind: str, lesson: Lesson, step: Step) -> str:
    """A step is known by its content, so progress follows one that moves, and a new question is asked."""
    content = step.lab, step.settings, step.control, step.target, step.goal, step.answer
    words = step.ask or step.task or step.say, list(step.choices)
    digest = hashlib.sha256(repr((content, words)).encode()).hexdigest()[:10]
    return f"{PREFIX}{kind}/{lesson.name}/{digest}"


@dataclass(frozen=True)
class Progress:
    storage: Storage

    def choice(self, lesson: Lesson, step: Step) -> int:
        """The prediction, counted from 1, or 0 if there is none."""
        numbers = {str(number): number for number in range(1, len(step.choices) + 1)}
        return numbers.get(self.storage.get(item("choice", lesson, step)), 0)

    def choose(self, lesson: Lesson, step: Step, choice: int) -> None:
        self.storage.set(item("choice", lesson, step), str(choice or ""))

    def finish(self, lesson: Lesson, step: Step) -> None:
        self.storage.set(item("done", lesson, step), "1")

    def visit(self, lesson: Lesson) -> None:
        self.storage.set(LAST, lesson.name)

    def steps_left(self, lesson: Lesson) -> list[int]:
        steps = enumerate(lesson.steps, 1)
        return [n for n, step in steps if not self.storage.get(item("done", lesson, step))]

    def has_begun(self) -> bool:
        return bool(self.storage.get(LAST))

    def next_lesson(self, course: Sequence[Lesson]) -> Lesson | None:
        """The first unfinished lesson, looking on from the one that was open last."""
        last = next((i for i, each in enumerate(course) if each.name == self.storage.get(LAST)), 0)
        return next(filter(self.steps_left, [*course[last:], *course[:last]]), None)

    def forget(self) -> None:
        for name in list(self.storage.items):
            if name.startswith(PREFIX):
                self.storage.set(name, "")
