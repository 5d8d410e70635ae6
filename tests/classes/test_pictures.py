import json

import pytest

from tests.lab import Lab
from ui.classes.curve import Dot, with_dots
from ui.classes.model import Activity
from ui.classes.pictures import Picture, still, value_after
from ui.teaching.lesson_format import Step


def picture_of(link, control):
    panel = Lab(link).panel
    key, shown = next(iter(panel.shown.items()))
    board = {"key": key, "replay": None, **shown}
    return Picture([board], param=panel.params[control], settings=panel.values)


@pytest.mark.parametrize(
    ("link", "control", "title"),
    [
        ("clustering?dataset=iris&k=8", "k", "Clusters, k"),
        ("models?dataset=moons&algorithm=knn&n_neighbors=7", "n_neighbors", None),
        ("clustering?dataset=iris&k=8", "seed", "Seed"),
    ],
)
def test_every_student_is_one_dot_at_their_value(link, control, title):
    dots = [Dot(number, [value], "<b>") for number, value in enumerate("3353")]
    (board,) = with_dots(picture_of(link, control), dots)
    drawn = json.loads(json.loads(board["content"])["figures"][-1])
    *curves, students = drawn["data"]
    assert (students["x"], students["y"]) == ([3, 3, 5, 3], [0, 1, 0, 2])
    assert "<b>" not in str(students)
    assert bool(curves[0]["x"]) == (control != "seed")
    assert title in (None, drawn["layout"]["xaxis"]["title"]["text"])


def test_a_gesture_sets_only_the_steps_control():
    picture, click = picture_of("clustering?dataset=iris", "k"), {"kind": "click", "x": 5.2, "y": 1}
    activity = Activity(1, Step("clustering", {}, "k", ""))
    assert value_after(activity, picture, ["overview", click | {"chart": 1}]) == ["5"]
    for other in {"chart": 0}, {"chart": 9}, {"chart": 1, "x": "a"}, {"chart": 1, "other": 1}:
        assert value_after(activity, picture, ["overview", click | other]) == []
    for sent in None, ["overview", 1], ["tab", click | {"chart": 1}]:
        assert value_after(activity, picture, sent) == []


def test_before_the_reveal_a_replay_has_only_its_current_frame():
    (board,) = picture_of("clustering?dataset=eight-points&step=1", "k").boards
    whole, cut = (json.loads(each["content"]) for each in (board, still(board)))
    (frame,) = cut["frames"]
    assert frame["sentence"] == whole["frames"][1]["sentence"]
    assert cut["figures"] == [whole["figures"][c["figure"]] for c in whole["frames"][1]["charts"]]
    assert all(cut["arrays"][name] == whole["arrays"][name] for name in cut["arrays"])
