"""The built-in lessons go through the check that `mlscope check` gives a teacher's."""

import re

import pytest

from datasets.builtin.examples import EXAMPLES
from ui.page.navigation import PAGES
from ui.teaching.check import lesson_faults
from ui.teaching.lessons import built_in_course, messages
from ui.teaching.stated_numbers import NUMBER

LESSONS = built_in_course().lessons


def test_every_file_is_read():
    assert {file: str(fault) for file, fault in built_in_course().faults.items()} == {}


@pytest.mark.parametrize("name", LESSONS)
def test_lesson(name):
    assert list(lesson_faults(LESSONS[name])) == []


def test_the_course_covers_every_lab_and_worked_example():
    steps = [step for lesson in LESSONS.values() for step in lesson.steps]
    assert {step.lab for step in steps} >= {page.name for page in PAGES if page.promise} | {"case"}
    used = {name for step in steps for name in step.settings.get("dataset", ())}
    assert used >= {"iris", "boston", *dict(EXAMPLES)}


def test_messages_suit_the_catalogue():
    texts = set(messages())
    assert all(set(step.choices) <= texts for each in LESSONS.values() for step in each.steps)
    assert [text for text in texts if re.search("[{}]", text)] == []
    # Nothing could check a number there.
    assert not any(NUMBER.search(f"{each.title} {each.about}") for each in LESSONS.values())


def test_a_step_that_asks_for_a_drag_has_a_control_to_move():
    for lesson in LESSONS.values():
        for step in lesson.steps:
            # Turning a 3-D picture changes no setting, and a step never locks your own line.
            if re.search("(Drag|Move) (?!the picture|the diamonds to)", step.say):
                assert step.control, step.say
