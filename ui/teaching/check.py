"""`mlscope check`: takes every step as a student does, in the real lab, and verifies its numbers."""

import re
from collections.abc import Collection, Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from algorithms.params import Number
from algorithms.text import UserError
from ui.controls.markdown import plain
from ui.data.course_files import data_files, saved_reading
from ui.page.navigation import labs
from ui.page.visit import PageError, Visit
from ui.teaching.lesson_format import ENDS, LONGEST_TEXT, Lesson, Step
from ui.teaching.lessons import read_course
from ui.teaching.stated_numbers import unchecked_in_recap, unchecked_in_step, value_of


def words(content: Any) -> str:
    if isinstance(content, dict):
        parts = ("numbers", "sentence", "formula", "tables", "rows")
        content = [content.get(part, "") for part in parts]
    return " ".join(map(words, content)) if isinstance(content, list) else str(content)


def on_screen(visit: Visit) -> str:
    boards = visit.boards().items()
    return words([b["frames"][visit.panel["step"] if key == "player" else 0] for key, b in boards])


def card_says(visit: Visit, text: str) -> bool:
    return any(plain(text) in each.value for each in visit.app.main.markdown)


def number_fault(results: Mapping[str, Any], name: str, expected: str) -> str:
    key, __, index = name.partition(".")
    entries = {**results, **results.get("metrics", {})}
    if key not in entries:
        return f"The results have no “{key}”. The metrics are: {', '.join(results.get('metrics', ()))}."
    try:
        found = entries[key][int(index)] if index else entries[key]
        value, slack = value_of(expected)
        if abs(found - value) <= slack * 1.000001:
            return ""
    except (LookupError, TypeError, ValueError):
        return f"{name} = “{expected}” does not compare a number with a number."
    return f"{name} is {found:.6g} in the lab, and not {expected}."


def failed_checks(visit: Visit, checks: Mapping[str, Any]) -> Iterator[str]:
    results = (visit.results() or {}) if set(checks) - {"shows"} else {}
    for name, expected in checks.items():
        if name == "shows":
            screen = on_screen(visit)
            for phrase in expected:
                if not re.search(rf"(?<![\d.]){re.escape(phrase)}(?!\.?\d)", screen):
                    yield f"The lab does not show “{phrase}”. It shows: {screen[:700]}"
        elif name == "apart":
            labels = dict(enumerate(results.get("labels", ()), 1))
            cluster = labels.get(expected[0], -1)
            if cluster < 0 or [row for row in labels if labels[row] == cluster] != expected:
                yield f"Rows {expected} do not form a cluster of their own."
        elif fault := number_fault(results, name, expected):
            yield fault


def state_faults(visit: Visit, when: str, checks: Mapping[str, Any]) -> Iterator[str]:
    if visit.messages:
        yield f"{when}, the page says: {visit.messages}"
    yield from (f"{when}: {fault}" for fault in failed_checks(visit, checks))


def unknown_settings(names: Collection[str], declared: Collection[str]) -> Iterator[str]:
    """The lab would ignore a misspelt setting."""
    for name in names:
        if name and name not in declared:
            like = "".join(
                f" Did you mean “{each}”?" for each in get_close_matches(name, declared, 1)
            )
            yield f"The lab has no setting “{name}” here.{like}"


def move(visit: Visit, step: Step) -> Iterator[str]:
    """Reach the target through the lab's own control. Yields what prevents that."""
    param = visit.panel.params.get(step.control)
    # The player and buttons have no value to set.
    if step.control in ("step", "search", "reveal"):
        if "lesson_move" not in {each.key for each in visit.app.button}:
            visit.run()  # it appears once the prediction is made
        visit.press("lesson_move")
    elif not param or step.control not in {getattr(each, "key", None) for each in visit.app}:
        yield f"The lab has no control “{step.control}” here."
    else:
        try:
            value = param.parse([step.target])
        except ValueError:
            yield f"{step.control} cannot be {step.target}."
            return
        if isinstance(param, Number) and value not in param.stops():
            yield f"The slider has no stop at {step.target}. The nearest is {param.nearest(value):g}."
        else:
            visit.set(**{step.control: value})


def end_faults(visit: Visit, step: Step) -> Iterator[str]:
    """A challenge that a slider's end solves can be passed without a thought."""
    param = visit.panel.params.get(step.control)
    if not isinstance(param, Number) or step.control not in visit.panel.sliders:
        return
    for end, value in zip(ENDS, (param.stops()[0], param.stops()[-1]), strict=True):
        solved = card_says(visit.set(**{step.control: value}), step.explain)
        if solved and end not in step.solving_ends:
            yield (
                f"The {end} end of the slider, {value:g}, solves the challenge. Tighten the goal, "
                f'or if that is a true solution, add solving_ends = ["{end}"].'
            )
        elif end in step.solving_ends and not solved:
            yield f"solving_ends names the {end} end, but {value:g} does not solve the challenge."


def step_faults(lesson: Lesson, number: int) -> Iterator[str]:
    """A plain view takes one run of its page, a prediction two or three, and a challenge four."""
    step = lesson.steps[number - 1]
    for each in unchecked_in_step(step):
        yield f"Nothing checks the number {each}. Add a check under “before” or “after”."
    visit = Visit(f"{step.lab}?{urlencode({'lesson': lesson.name, 'lesson_step': number})}")
    if step.ask:
        visit.app.button(f"lesson_choice_{step.answer}").click()
        if "shows" in step.before:
            visit.run()  # the lab's sentence is hidden until the student has predicted
    yield from state_faults(visit, "At the start", step.before)
    declared = set(visit.panel.params)
    if not step.task:
        yield from unknown_settings([*step.settings, step.control], declared)
        return
    if card_says(visit, step.explain):
        yield "The step is solved as it opens."
        return
    if step.ask and any(map(step.is_target, visit.panel.link.in_use.get(step.control, ()))):
        yield f"{step.control} is already at {step.target} as the step opens."
    if faults := list(move(visit, step)):
        yield from faults
        return
    yield from state_faults(visit, "After the move", step.after)
    yield from unknown_settings(step.settings, declared | set(visit.panel.params))
    if not card_says(visit, step.explain):
        metrics = (visit.results() or {}).get("metrics", {})
        found = ", ".join(f"{name} is {metrics.get(name, 'not a metric')}" for name in step.goal)
        yield f"{step.control}={step.target} does not finish the step{found and ': '}{found}."
    elif step.goal:
        yield from end_faults(visit, step)


def text_faults(lesson: Lesson) -> Iterator[str]:
    for text in lesson.texts():
        if len(text) > LONGEST_TEXT:
            yield f"“{text[:30]}…” has {len(text)} characters. At most {LONGEST_TEXT} fit a phone."
    for each in unchecked_in_recap(lesson.steps, lesson.recap):
        yield f"No step checks the number {each} in the recap."


def lesson_faults(lesson: Lesson) -> Iterator[str]:
    yield from text_faults(lesson)
    for number in range(1, len(lesson.steps) + 1):
        try:
            for fault in step_faults(lesson, number):
                yield f"Step {number}: {fault}"
        except (PageError, UserError, RuntimeError) as error:
            yield f"Step {number}: The lab failed: {str(error).splitlines()[-1]}"


def data_faults(name: str) -> Iterator[str]:
    """A file must open, with every setting of its saved reading in force."""
    saved = saved_reading(name)
    visit = Visit(f"{'rules' if 'form' in saved else 'data'}?{urlencode({'dataset': name})}")
    yield from (error.value.replace("\\", "") for error in visit.app.error)
    yield from unknown_settings(saved, labs()["rules"].data_settings)
    for setting in saved.keys() & visit.panel.params.keys():
        try:
            visit.panel.params[setting].parse(saved[setting])
        except ValueError:
            yield f"The saved reading's {setting} = {', '.join(saved[setting])} cannot be used."


def report(folder: Path, names: Collection[str] = ()) -> bool:
    """Print the faults of the folder that is being served, or of some lessons. Were there any?"""
    course = read_course(folder)
    checks: dict[str, Any] = {file: [fault] for file, fault in course.faults.items()}
    if not names:
        checks |= {file.name: data_faults(name) for name, file in data_files().items()}
    for name in names or course.lessons:
        lesson = course.lessons.get(name)
        missing = ["The folder has no lesson of this name."]
        checks[course.files.get(name, name)] = lesson_faults(lesson) if lesson else missing
    checks = checks or {folder.name: ["The folder has no lessons and no data files."]}
    faulty = 0
    for file, found in checks.items():
        faults = list(found)
        faulty += bool(faults)
        print("\n".join(f"{file}: {fault}" for fault in faults or ["OK"]), flush=True)
    print(f"\nFiles checked: {len(checks)}. With faults: {faulty}.")
    return bool(faulty)
