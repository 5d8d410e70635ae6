"""A board is drawn once for all visitors who would draw the same one, and for nobody else."""

import json
from unittest.mock import patch

import pytest

from tests.lab import Lab
from ui.charts import component


def test_a_second_visitor_draws_nothing():
    link = "clustering?dataset=blobs&data_seed=78"
    first = Lab(f"{link}&k=3")
    frame = first.panel.followers[0]("k", 6, (), 60)
    elsewhere = Lab(f"{link}&k=4")
    with patch.object(component, "in_pieces", side_effect=AssertionError):
        assert Lab(f"{link}&k=3").boards() == first.boards()
        assert elsewhere.panel.followers[0]("k", 6, (), 0) == frame
        assert elsewhere.panel.followers[0]("k", 7, (), 0) is None


@pytest.mark.parametrize(
    ("link", "slider", "values"),
    [
        ("clustering?dataset=five-blobs", "k", (2, 7, 4)),
        ("boosting?dataset=moons", "n_estimators", (3, 120, 30)),
        ("models?algorithm=tree", "max_depth", (1, 6, 3)),
        ("reduction?dataset=wine", "n_components", (2, 6, 4)),
        ("rules?dataset=five-baskets", "min_confidence", (0.3, 0.9, 0.6)),
        ("network?dataset=moons", "epochs", (2, 12, 6)),
    ],
)
def test_a_frame_does_not_depend_on_where_the_drag_began(link, slider, values):
    def frames(start):
        lab = Lab(f"{link}&{slider}={start}")
        return [follow(slider, values[2], (), 60) for follow in lab.panel.followers]

    with (
        patch.object(component.boards, "once", lambda key, make: make()),
        patch.object(component.boards, "known", lambda key: None),
    ):
        one, other = map(frames, values[:2])
    assert one[0] and one == other


def test_files_of_one_name_and_other_languages_share_nothing():
    def sentence_and_points(scale, language):
        rows = "".join(f"{scale * (i % 7) + 0.5},{i % 5 + 0.25 * (i % 3)}\n" for i in range(40))
        lab = Lab(f"clustering?dataset=upload&scale=none&lang={language}")
        board = lab.upload(f"width,height\n{rows}".encode()).boards()["overview"]
        return board["frames"][0]["numbers"], board["arrays"]

    ours, theirs, chinese = (
        sentence_and_points(*each) for each in [(1, "en"), (9, "en"), (1, "zh")]
    )
    assert ours[0] != theirs[0] and ours[1] != theirs[1]
    assert ours[0] != chinese[0] and ours[1] == chinese[1]


def test_a_frame_leaves_out_the_arrays_that_the_browser_has():
    lab = Lab("clustering?dataset=blobs&k=3")
    held = lab.boards()["overview"]["arrays"]
    whole, short = (json.loads(lab.panel.followers[0]("k", 5, names, 60)) for names in ((), held))
    assert None in short["arrays"].values()
    filled = {name: held[name] if each is None else each for name, each in short["arrays"].items()}
    assert short | {"arrays": filled} == whole
