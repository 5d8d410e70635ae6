"""Lessons in a real browser: on every screen, after a reload, and as a teacher writes one."""

import shutil
import tomllib

import pytest
from playwright.sync_api import expect

from benchmarks.browser import serving, settle, visit
from tests.teaching.student import COURSE
from tests.ui.test_screens import PROJECTOR, SLIDERS, check, check_phone

PATIENT = {"timeout": 60_000}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return shutil.copytree(COURSE, tmp_path_factory.mktemp("served") / "course")


@pytest.fixture(scope="module")
def server(folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MLSCOPE_COURSE", str(folder))
        with serving() as running:
            yield running.url


def test_a_lesson_by_keyboard_on_every_screen(page, server):
    visit(page, f"{server}/clustering?lesson=blobs&projector=true&lang=zh")
    assert page.get_attribute("html", "lang").startswith("zh")
    check(page, PROJECTOR, 540, SLIDERS, ".st-key-lesson_body")
    page.keyboard.press("q")
    code = page.locator(".st-key-qr_code img")
    expect(code).to_be_in_viewport(ratio=1)
    assert code.bounding_box()["height"] > 600
    assert code.get_attribute("alt") == f"{server}/clustering?lang=zh&lesson=blobs"
    page.keyboard.press("q")
    expect(code).to_be_hidden()
    check_phone(page, SLIDERS, ".st-key-lesson_body")
    words = page.locator(".st-key-lesson_body")
    expect(words.locator(".described")).to_have_text(["cluster", "SSE"])
    page.press(".st-key-lesson_choice_1 button", "Enter")
    expect(page.locator(".st-key-k input")).to_be_focused()
    # Streamlit rewrites the text in place, and none of the old text may stay.
    expect(words).not_to_contain_text("Which k")
    page.press(".st-key-lesson_move button", "Enter")
    expect(page.locator(".st-key-lesson_head a")).to_be_focused()
    check_phone(page, SLIDERS, ".st-key-lesson_body")

    # The prediction and the finished step outlast the session.
    settle(page)
    # On a slow network, the browser says what it has stored before it can draw the language menu.
    late = []
    page.route("**/Selectbox.*.js", lambda route: late.append(route))
    page.reload()
    expect(words).to_contain_text("The largest k", **PATIENT)
    (script,) = late
    script.continue_()
    expect(page.locator(".st-key-lang input")).to_have_value("简体中文")
    expect(page.locator(".st-key-lesson_verdict")).to_be_visible(**PATIENT)
    page.keyboard.press("PageDown")
    expect(words).to_contain_text("Find the k", **PATIENT)
    page.keyboard.press("PageDown")
    expect(page.locator(".st-key-recap li")).to_have_count(2, **PATIENT)
    onward = page.locator(".st-key-recap a", has_text="2")
    expect(onward).to_have_count(1)


def test_a_teacher_writes_a_lesson_that_outlasts_a_reload(page, server):
    visit(page, f"{server}/clustering?dataset=course:shops&k=2")
    page.click(".st-key-share button")
    page.click(".st-key-add_view button")
    said = "Zwei {Gruppen}: *ja*, <b>so</b> ist es."
    page.get_by_label("What the picture shows").fill(said, **PATIENT)
    page.click(".st-key-preview button")
    expect(page.locator(".st-key-lesson_body")).to_have_text(said, **PATIENT)
    settle(page)
    page.reload()
    expect(page.locator(".st-key-lesson_body")).to_have_text(said, **PATIENT)
    page.get_by_text("Edit the lesson").click()
    with page.expect_download() as download:
        page.click(".st-key-download_lesson button")
    (step,) = tomllib.loads(download.value.path().read_text("utf-8"))["steps"]
    assert step["say"] == said and "dataset=course:shops" in step["link"]
