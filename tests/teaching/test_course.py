"""Every step of every lesson is taken as a student takes it, and its numbers are checked."""

import re
from dataclasses import replace

import pytest

from algorithms.params import Number
from datasets.builtin.examples import EXAMPLES
from tests.lab import Lab
from tests.teaching.student import bar, press
from ui.page.navigation import PAGES
from ui.teaching.lessons import lessons, messages

NUMBER = re.compile(r"(?<![\w.])−?\d+(?:,\d{3})*(?:\.\d+)?%?")
STEPS = {
    f"{lesson.name}-{number}": (lesson.name, number, step)
    for lesson in lessons().values()
    for number, step in enumerate(lesson.steps, 1)
}


def value_of(written):
    """A number as the text writes it, and half of its last digit."""
    digits = written.replace("−", "-").replace(",", "").removesuffix("%")
    unit = 0.01 if written.endswith("%") else 1
    return float(digits) * unit, 0.5 * unit * 10 ** -len(digits.partition(".")[2])


def uncovered(step):
    """The numbers in the text that are neither checked, nor a setting, nor part of the goal."""
    given = [step.target, *(token for tokens in step.settings.values() for token in tokens)]
    known = {float(each) for each in re.findall(r"(?<![\w.])-?\d+(?:\.\d+)?", " ".join(given))}
    known |= {end for ends in step.goal.values() for end in ends}
    checked = set()
    for checks in step.before, step.after:
        for expected in checks.values():
            parts = expected if isinstance(expected, list) else [expected]
            checked |= set(NUMBER.findall(" ".join(map(str, parts))))
    stated = set(NUMBER.findall(" ".join(step.texts()))) - checked
    return {each for each in stated if round(value_of(each)[0], 12) not in known}


def words(content):
    if isinstance(content, dict):
        content = [
            content.get(part, "") for part in ("numbers", "sentence", "formula", "tables", "rows")
        ]
    return " ".join(map(words, content)) if isinstance(content, list) else str(content)


def on_screen(lab):
    return words(
        [
            board["frames"][lab.panel["step"] if key == "player" else 0]
            for key, board in lab.boards().items()
        ]
    )


def check(lab, checks):
    results = lab.results() if set(checks) - {"shows"} else None
    for name, expected in checks.items():
        if name == "shows":
            for phrase in expected:
                assert re.search(rf"(?<![\d.]){re.escape(phrase)}(?!\.?\d)", on_screen(lab)), (
                    phrase,
                    on_screen(lab)[:700],
                )
        elif name == "apart":
            labels = results["labels"]
            cluster = labels[expected[0] - 1]
            assert cluster >= 0
            assert [row for row, each in enumerate(labels, 1) if each == cluster] == expected
        else:
            key, __, index = name.partition(".")
            found = (results | results["metrics"])[key]
            value, slack = value_of(expected)
            assert (found[int(index)] if index else found) == pytest.approx(
                value, abs=slack * 1.000001
            ), name


def move(lab, step):
    """Through the lab's own control. The player and buttons have no value to set."""
    if step.control in ("step", "search", "reveal"):
        return press(lab, "lesson_move")
    param = lab.panel.params[step.control]
    value = param.parse([step.target])
    if isinstance(param, Number):
        assert value in param.stops()
    return lab.set(**{step.control: value})


@pytest.mark.parametrize("case", STEPS)
def test_step(case):
    name, number, step = STEPS[case]
    assert not uncovered(step)
    lab = Lab(f"{step.lab}?lesson={name}&lesson_step={number}")
    assert not lab.messages and step.say in bar(lab)
    check(lab, step.before)
    declared = set(lab.panel.params)
    if not step.task:
        assert {*step.settings, step.control} - {""} <= declared
        return
    assert step.explain not in bar(lab)
    if not step.goal:
        assert step.ask in bar(lab)
        press(lab, f"lesson_choice_{step.answer}")
    assert step.task in bar(lab)
    move(lab, step)
    assert not lab.messages and step.explain in bar(lab)
    check(lab, step.after)
    # The lab would ignore a misspelt setting.
    assert set(step.settings) <= declared | set(lab.panel.params)


def test_a_number_without_a_check_is_caught():
    step = lessons()["density"].steps[0]
    assert uncovered(replace(step, explain="The ARI is 0.98, on 1,500 rows.")) == {"0.98"}
    with pytest.raises(AssertionError):
        check(Lab("clustering?lesson=density"), {"ari": "0.48"})


def test_the_course_covers_every_lab_and_worked_example():
    steps = [step for __, __, step in STEPS.values()]
    assert {step.lab for step in steps} >= {page.name for page in PAGES if page.promise} | {"case"}
    used = {name for step in steps for name in step.settings.get("dataset", ())}
    assert used >= {"iris", "boston", *dict(EXAMPLES)}


def test_messages_suit_the_catalogue_and_the_bar():
    texts = list(messages())
    assert lessons()["density"].steps[0].choices[1] in texts
    assert [text for text in texts if re.search("[{}]", text) or len(text) > 260] == []
    # Nothing could check a number there.
    assert not any(NUMBER.search(f"{each.title} {each.about}") for each in lessons().values())
