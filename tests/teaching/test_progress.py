"""What the browser keeps of a student's work, and what the list of lessons makes of it."""

import pytest

from tests.lab import Lab
from tests.teaching.student import bar, browser_holds, stored
from ui.runtime.browser_storage import Storage
from ui.teaching.lessons import lessons
from ui.teaching.progress import Progress

pytestmark = pytest.mark.usefixtures("course")


def links(lab):
    return [(each.proto.label, each.proto.query_string) for each in lab.app.get("page_link")]


def test_the_list_starts_at_the_first_lesson_and_links_to_all():
    (label, first), *tiles, __ = links(Lab("lessons"))
    assert "Start" in label and first == "lesson=blobs&lesson_step=1"
    assert [link for __, link in tiles] == [f"lesson={name}&lesson_step=1" for name in lessons()]


def test_a_new_session_goes_on_from_what_the_browser_holds():
    held = stored(Lab("clustering?lesson=blobs").press("lesson_choice_2").set(k=15))
    again = Lab("clustering?lesson=blobs&k=15")
    assert "Predict." in bar(again) and "Correct" in bar(browser_holds(again, held))
    listed = browser_holds(Lab("lessons"), held)
    label, link = links(listed)[0]
    assert "Continue" in label and link == "lesson=blobs&lesson_step=2"
    assert "1 of 2 steps done" in listed.notes
    assert not any(stored(listed.press("forget_progress")).values())


def test_a_lesson_ends_with_its_recap_and_what_is_left():
    lab = Lab("clustering?lesson=blobs&lesson_step=3")
    assert lab.panel.link.page == "lessons" and "The SSE falls with every k." in bar(lab)
    assert [label for label, __ in links(lab)[:2]] == ["Step 1", "Step 2"]
    assert "peaks" not in bar(lab.go("lessons"))


def test_progress_follows_a_step_and_lapses_when_its_question_changes(course):
    progress, file = Progress(Storage()), course / "1-blobs.toml"
    for step in lessons()["blobs"].steps:
        progress.finish(lessons()["blobs"], step)
    assert progress.next_lesson(list(lessons().values())).name == "rings"
    text = file.read_text("utf-8").replace("smallest SSE?", "largest SSE?")
    file.write_text(text.replace("[[steps]]", '[[steps]]\nsay = "New."\n[[steps]]', 1), "utf-8")
    assert progress.steps_left(lessons()["blobs"]) == [1, 2]


def test_a_late_report_undoes_no_change_and_a_malformed_one_is_ignored():
    kept = Storage()
    kept.set("a", "old")
    kept.set("b", "new")
    kept.receive({"session": kept.session, "serial": 1, "items": {"a": "other tab", "c": 5}})
    for report in (None, [], {"session": "another", "serial": 9, "items": {}}):
        kept.receive(report)
    assert kept.items == {"a": "other tab", "b": "new"}
