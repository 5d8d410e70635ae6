"""Writing a lesson in the browser."""

from dataclasses import replace

import pytest

from tests.lab import Lab
from tests.teaching.student import COURSE, bar, browser_holds, stored
from ui.teaching.check import lesson_faults
from ui.teaching.draft import DraftStep, draft_of
from ui.teaching.lesson_format import lesson_of, read_content
from ui.teaching.lessons import BUILT_IN_COURSE, lessons

pytestmark = pytest.mark.usefixtures("course")


def test_every_lesson_survives_being_opened_and_downloaded():
    for file in [*COURSE.glob("*.toml"), *BUILT_IN_COURSE.glob("*.toml")]:
        again = draft_of(file.read_bytes()).toml().encode()
        before, after = (lesson_of("", read_content(each)) for each in (file.read_bytes(), again))
        assert replace(after, steps=[]) == replace(before, steps=[]), file.name
        assert after.steps == before.steps, file.name


def test_an_upload_becomes_a_file_of_the_course():
    step = DraftStep("clustering", "dataset=upload&k=2", file="My shops.xlsx")
    assert step.content(in_folder=True)["link"] == "dataset=course:My+shops&k=2"
    assert step.content(in_folder=False)["link"] == "dataset=upload&k=2"


def add_view(link, held):
    lab = Lab(link)
    for __ in range(2):  # AppTest does not keep a menu open
        lab.app.session_state["share"] = True
        lab.press("add_view") if "add_view" in [b.key for b in lab.app.button] else lab.run()
    lab.go("write")
    return browser_holds(lab, held), lab.app.session_state["_open_step"]


def fill(lab, step, **values):
    return lab.set(**{f"{name}_{step}": value for name, value in values.items()})


def test_a_lesson_is_written_over_two_sessions_and_passes_the_check(course, monkeypatch):
    lab, first = add_view("clustering?dataset=iris&k=2", {})
    fill(lab, first, kind="prediction", ask="More {k}?", choices="Up\nDown", answer="2")
    assert "Step 1: “move” is missing" in lab.messages and lab.control("preview").disabled
    fill(lab, first, why0="No.", control="k", target="5", task="Go.", explain="It fell.")
    lab, second = add_view("clustering?dataset=iris&k=2", stored(lab))
    fill(lab, second, kind="challenge", goal=["n_clusters"], control="k", target="3")
    fill(lab, second, limit0_n_clusters=3, limit1_n_clusters=3, task="Find it.", explain="Yes.")
    lab.press(f"up_{second}").press(f"remove_{first}").press("undo")
    assert not lab.messages

    files = {}
    monkeypatch.setattr(
        "ui.export.downloads.download", lambda _, make, file, *a, **k: files.update({file: make()})
    )
    lab.set(title="Mine")
    (course / "01-mine.toml").write_text(files["01-mine.toml"], "utf-8")
    challenge, prediction = lessons()["mine"].steps
    assert challenge.goal == {"n_clusters": [3, 3]} and prediction.why == ["No.", ""]
    assert list(lesson_faults(lessons()["mine"])) == []

    link = "clustering?lesson=~draft"
    assert "Find it." in bar(browser_holds(Lab(link), stored(lab)))
    assert "lesson = ~draft" in browser_holds(Lab(link), {}).messages  # another visitor


def test_the_editor_names_the_metrics_and_the_numbers_that_nothing_checks():
    lab, step = add_view("clustering?dataset=iris&scale=none&k=2", {})
    fill(lab, step, say="These 2 clusters have an SSE of 152.3.").set(recap_lines="152.3 or 7")
    assert "text: 152.3. " in lab.messages and "text: 152.3; 7. " in lab.messages
    fill(lab, step, before="152.3")
    assert "152.3" not in lab.messages and "text: 7. " in lab.messages
    fill(lab, step, kind="challenge", goal=["inertia"])
    assert "Adjusted Rand index (ARI)" in lab.control(f"goal_{step}").options
    assert "squared errors" in lab.control(f"limit0_inertia_{step}").label


def test_a_file_that_is_refused_and_a_double_click_lose_no_draft():
    lab = browser_holds(Lab("write"), {"draft": "[1]"})
    lab.set(lesson_file_0=("a.toml", (COURSE / "2-rings.toml").read_bytes(), "text/plain"))
    lab.set(lesson_file_1=("b.toml", b"titel = 'x'", "text/plain"))
    assert "b.toml: There is no key “titel”" in lab.messages
    assert lab.control("title").value == "Rings"
    assert lab.press("new_lesson").control("title").value == ""
    assert lab.press("new_lesson").press("undo").control("title").value == "Rings"
