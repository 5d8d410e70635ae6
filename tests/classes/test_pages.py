import subprocess
import sys

from tests.lab import ROOT, Lab
from ui.classes import database, entry
from ui.classes.model import Plan


def test_no_page_imports_the_database_libraries():
    probe = "import sys, app; app.server.load_pages(); print({'sqlalchemy', 'alembic', 'psycopg'} & {*sys.modules})"
    printed = subprocess.check_output([sys.executable, "-c", probe], cwd=ROOT, text=True)
    assert printed.strip() == "set()"


def test_the_file_is_made_only_when_a_class_starts(tmp_path, monkeypatch):
    monkeypatch.delenv("MLSCOPE_DATABASE_URL")
    monkeypatch.setattr(database, "default_file", lambda: tmp_path / "data" / "classes.sqlite")
    monkeypatch.setattr(entry, "may_be_on_cloud", lambda: True)
    assert "no class" in Lab("join?code=BCDFGH").press("join").messages
    teacher = Lab("class?lesson=density&exercise=pca")
    assert not teacher.messages and "no lasting disk" in teacher.set(homework=True).messages
    assert not list(tmp_path.iterdir())
    (code,) = teacher.press("start_class").link.values()
    classroom = database.store().read(code if isinstance(code, str) else code[0])[0]
    assert classroom.due and not classroom.following
    assert [each.exercise for each in classroom.plan.activities] == [""] * 5 + ["pca"]


def test_guessing_codes_is_limited(app_store):
    code, student = app_store.start(Plan())[0], Lab("join?code=BCDFGH")
    for __ in range(10):
        student.control("student_name").set_value("Ann")
        assert "no class" in student.press("join").messages
    student.control("class_code").set_value(code)
    assert "too many" in student.press("join").messages
    assert not app_store.read(code)[1]


def test_a_secret_link_leaves_the_address_and_must_be_the_teachers(app_store):
    code, key = app_store.start(Plan())
    teacher = Lab(f"class?code={code}&key={key}")
    assert list(teacher.link) == ["code"] and entry_key(teacher, code) == key
    student = Lab(f"class?code={code}&key={app_store.join(code, 'Ann')}")
    assert "not in this class" in student.messages
    assert list(student.link) == ["code"] and not entry_key(student, code)


def test_a_pasted_key_opens_the_class_only_if_it_is_the_teachers(app_store):
    code, key = app_store.start(Plan())
    teacher = Lab("class")
    teacher.control("teacher_key").set_value(f"{code}-{app_store.join(code, 'Ann')}")
    assert "not in this class" in teacher.press("open_with_key").messages
    teacher.control("teacher_key").set_value(f" {code}-{key} ")
    teacher.press("open_with_key")
    assert teacher.panel["code"] == code and entry_key(teacher, code) == key


def entry_key(lab, code):
    state = lab.app.session_state
    return "_storage" in state and state["_storage"].get(f"class/{code}").strip()


def test_without_its_database_a_student_is_told(monkeypatch, tmp_path):
    monkeypatch.setenv("MLSCOPE_DATABASE_URL", f"postgresql:///x?host={tmp_path}")
    student = Lab("join?code=BCDFGH")
    student.control("student_name").set_value("Ann")
    assert "cannot reach the database" in student.press("join").messages
    assert not student.go("clustering").messages


def test_an_upload_is_shared_only_with_consent_and_opens_in_a_students_lab(app_store):
    content = b"a,b\n" + b"".join(b"%d.5,%d.25\n" % (n % 7, n % 5) for n in range(30))
    teacher = Lab("clustering?dataset=upload&k=4").upload(content)
    expected = teacher.results()["labels"]
    teacher.app.session_state["share"] = True
    teacher.run().app.session_state["share"] = True
    teacher.press("ask_class").app.switch_page("pages/class.py")
    assert "Every student" in teacher.run().messages and teacher.control("hand_out").disabled
    code = teacher.set(share_file=True).press("hand_out").panel["code"]
    student = Lab(f"join?code={code}&key={app_store.join(code, 'Ann')}&open=1")
    assert student.results()["labels"] == expected
    assert Lab(f"join?code={code}&open=1").results() is None
