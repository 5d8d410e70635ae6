"""A teacher's folder: its lessons, its faults and its data files."""

import os

import pytest

from tests.lab import Lab
from tests.teaching.student import bar
from ui.data import course_files, upload, upload_store
from ui.runtime import launcher
from ui.teaching.lessons import built_in_course, lessons, own_course

pytestmark = pytest.mark.usefixtures("course")
VIEW = 'title = "T"\nlab = "clustering"\n[[steps]]\nsay = "Look."\n'
QUESTION = VIEW + 'ask = "?"\nchoices = ["a", "b"]\nmove = "k=2"\ntask = "t"\nexplain = "e"\n'


def test_own_lessons_come_first_in_the_order_of_their_numbers():
    assert list(lessons()) == ["blobs", "rings", "deck", "baskets", *built_in_course().lessons]


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (VIEW + "expalin = 'x'", "Step 1: There is no key “expalin”. Did you mean “explain”?"),
        (VIEW + "choices = 'a'", "“choices” must be a list"),
        (VIEW + "goal.ari = [1, 0]", "“goal” must be"),
        (VIEW + "before.ari = 0.5", "“before” must be"),
        (VIEW + "task = 'x'", "needs a question"),
        (VIEW + "lab = '../app'", "“lab” must be one of"),
        (VIEW + "say = 'again'\n", "line 5"),
        (QUESTION + "answer = 3", "from 1 to 2"),
        (QUESTION + "answer = 1\nwhy = ['']", "one text for each choice"),
        (QUESTION.replace("k=2", "k") + "answer = 1", "the value to reach"),
        ('title = "T"', "“steps” is missing"),
        (VIEW + "# é", "not UTF-8"),
        pytest.param("a = " + "[" * 5000, "not valid TOML", id="deep"),
        pytest.param(VIEW + "#" * 10**6, "at most 1 MB", id="large"),
    ],
)
def test_a_faulty_lesson_is_skipped_with_its_cause(course, content, fault):
    (course / "5-bad.toml").write_text(content, "latin-1")
    assert fault in str(own_course().faults["5-bad.toml"])
    assert "bad" not in lessons() and "blobs" in lessons()


def test_the_list_names_faults_and_edits_need_no_restart(course):
    (course / "5-new.toml").write_text(VIEW + "sya = ''")
    (course / "6-blobs.toml").write_text(VIEW)
    lab = Lab("lessons")
    assert "5-new.toml was skipped. Step 1: There is no key “sya”" in lab.messages
    assert "6-blobs.toml was skipped. 1-blobs.toml has the same name" in lab.messages
    (course / "5-new.toml").write_text(VIEW + "link = 'dataset=iris&k=2'", "utf-8-sig")
    assert "5-new" not in lab.run().messages
    lab = Lab("clustering?lesson=new")
    assert "Look." in bar(lab) and set(lab.link) == {"lesson", "lesson_step"}


def test_a_course_folder_beside_the_app_is_found(course, monkeypatch):
    monkeypatch.delenv("MLSCOPE_COURSE")
    assert "blobs" not in lessons()
    monkeypatch.setattr(course_files, "DEPLOYED", course)
    assert "blobs" in lessons()


def test_the_command_serves_a_folder_to_a_classroom(course, monkeypatch):
    monkeypatch.setenv("MLSCOPE_COURSE", "")
    assert launcher.course_options(course, ["--classroom"]) == ["--classroom"]
    assert os.environ["MLSCOPE_COURSE"] == str(course)


@pytest.mark.parametrize("page", ["data", "clustering", "reduction", "rules"])
def test_a_file_opens_with_its_saved_reading(page):
    lab = Lab(f"{page}?dataset=course:shops")
    assert not lab.app.error and not lab.app.warning and not lab.app.get("file_uploader")
    assert lab.panel["table"].frame["sales"].isna().sum() == 1
    assert page == "rules" or lab.panel["features"] == ("sales", "staff")


def test_a_link_overrides_the_reading_and_an_edit_shows(course):
    lab = Lab("data?dataset=course:shops&marker=")
    assert lab.panel["table"].frame["sales"].min() == -200
    with (course / "shops.csv").open("a") as file:
        file.write("50.5,8,2.5\n")
    assert len(lab.run().panel["table"].frame) == 13


def test_a_reading_saved_from_an_upload_reads_the_courses_file_alike(course, monkeypatch):
    files = {}
    monkeypatch.setattr(
        upload, "download", lambda _, make, file, *a, **k: files.update({file: make})
    )
    content = b"tea,milk\nmilk,jam,tea\njam\ntea,jam\nNONE,tea\n"
    own = Lab("rules?dataset=upload").upload(content, "till.csv").set(exclude=["NONE"])
    (course / "till.reading").write_text(files["till.reading"]())
    (course / "till.csv").write_bytes(content)
    served = Lab("rules?dataset=course:till")
    assert served.panel["exclude"] == ("NONE",)
    assert served.results()["metrics"] == own.results()["metrics"]


def test_an_upload_and_a_courses_file_do_not_mix(monkeypatch):
    lab = Lab("data?dataset=upload").upload(b"a,b\n1.5,2\n3,5\n")
    monkeypatch.setattr(upload_store, "fits", lambda *_: False)  # the visitors' budget is full
    assert lab.set(dataset="course:shops").panel["table"].name == "shops.csv"
    assert lab.set(dataset="upload").panel["table"].name == "table.csv"
    assert lab.panel["marker"] == ""


def test_a_link_reaches_only_the_folders_data_files(course):
    (course / "more").mkdir()
    for file in (course.parent / "outside.csv", course / ".hidden.csv", course / "more/inner.csv"):
        file.write_text("a,b\n1,2\n3,4\n")
    (course / "linked.csv").symlink_to(course.parent / "outside.csv")
    assert list(course_files.data_files()) == ["course:shops"]
    lab = Lab("data?dataset=course:../outside")
    assert "cannot be used here" in lab.messages and "table" not in lab.panel.values
