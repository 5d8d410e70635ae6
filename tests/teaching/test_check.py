"""`mlscope check` passes a sound course, and names each kind of fault."""

import pytest

from ui.runtime import launcher
from ui.teaching.check import data_faults, lesson_faults
from ui.teaching.lessons import lessons
from ui.teaching.stated_numbers import NUMBER

CHALLENGE = """title = "T"
[[steps]]
lab = "clustering"
link = "dataset=iris&scale=none&k=2"
goal.n_clusters = [3, 3]
move = "k=3"
task = "Try."
explain = "Well done."
"""


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("Try.", "Try 7.", "Nothing checks the number 7"),
        ("Try.", "x" * 261, "261 characters"),
        ('"T"', '"T"\nrecap = ["Of 3, 8 remain."]', "number 8 in the recap"),
        ("task", 'before.inertia = "152.4"\ntask', "inertia is 152.348 in the lab"),
        ("task", 'after.inertai = "1"\ntask', "no “inertai”"),
        ("task", 'after.shows = ["SSE 1234"]\ntask', "does not show “SSE 1234”"),
        ("task", "after.apart = [1, 2]\ntask", "do not form a cluster"),
        ("scale=", "scael=", "no setting “scael” here. Did you mean “scale”?"),
        ("k=3", "kk=3", "no control “kk”"),
        ("k=3", "k=0", "k cannot be 0"),
        ("k=3", "k=4", "does not finish the step: n_clusters is 4"),
        ("[3, 3]", "[2, 3]", "solved as it opens"),
        ("[3, 3]", "[3, inf]", "The high end of the slider"),
        ("[3, 3]", '[3, 3]\nsolving_ends = ["low"]', "names the low end"),
        ("[3, 3]", '[3, inf]\nsolving_ends = ["high"]', None),
    ],
)
def test_each_fault_is_named(course, old, new, fault):
    (course / "tried.toml").write_text(CHALLENGE.replace(old, new))
    found = list(lesson_faults(lessons()["tried"]))
    assert [fault in each for each in found] == ([True] if fault else []), found


def test_numbers_are_found_in_chinese_but_not_in_names():
    assert NUMBER.findall("PC1有3个簇，占76.5%。") == ["3", "76.5%"]


def test_a_saved_reading_that_does_not_fit_is_a_fault(course):
    (course / "shops.reading").write_text("marker=-200\ntarget=profit\nheadr=2")
    assert len(found := list(data_faults("course:shops"))) == 2
    assert "“header”" in found[0] and "target = profit" in found[1]


def test_the_command_passes_a_sound_course_and_fails_a_faulty_one(course, capsys, monkeypatch):
    monkeypatch.setattr(launcher.internals, "quieten", lambda: None)
    monkeypatch.setattr(launcher.sys, "path", list(launcher.sys.path))
    assert launcher.check([str(course)]) == 0, capsys.readouterr().out
    assert "Files checked: 5. With faults: 0." in capsys.readouterr().out
    (course / "bad.toml").write_text("titel = 'T'")
    assert launcher.check([str(course), "baskets"]) == 1
    assert "bad.toml: There is no key “titel”" in capsys.readouterr().out
