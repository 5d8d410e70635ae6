from urllib.parse import urlencode

import numpy as np
from sklearn.neighbors import NearestNeighbors

from datasets.builtin.shapes import buried_blobs
from tests.lab import Lab
from tests.teaching.student import bar, press
from ui.charts.board import Board, Chart
from ui.charts.trim import Trim
from ui.teaching.lessons import lessons


def test_the_list_links_to_every_lesson():
    listed = Lab("lessons").app.get("page_link")
    assert [each.proto.query_string for each in listed] == [
        f"lesson={name}&lesson_step=1" for name in lessons()
    ]


def test_the_list_copes_with_a_course_that_returns_to_a_lab(monkeypatch):
    course = {name: lessons()[name] for name in ("density", "perceptron", "choosing-k")}
    monkeypatch.setattr("ui.teaching.lessons.lessons", lambda: course)
    assert len(Lab("lessons").app.get("page_link")) == 3


def test_a_bare_link_opens_the_lab_and_keeps_the_language():
    lab = Lab("lessons?lesson=density&lesson_step=2&lang=zh")
    assert lab.panel.link.page == "clustering"
    assert (lab.panel["eps"], lab.panel["lang"]) == (0.05, "zh")
    assert all("lang=zh" in each.proto.query_string for each in lab.app.main.get("page_link"))


def test_a_wrong_prediction_is_corrected_and_the_explanation_stays():
    lab = press(Lab("clustering?lesson=choosing-k"), "lesson_choice_1")
    assert "You predict “The true k”" in bar(lab.set(k=9))
    assert "The answer is “The largest k”" in bar(lab.set(k=15).set(k=7))


def test_a_challenge_needs_every_part_of_its_goal():
    lab = Lab("clustering?lesson=density&lesson_step=2")
    assert "Solved" not in bar(lab.set(eps=0.5))
    assert "Solved" in bar(lab.set(eps=0.14))


def test_one_control_shows_until_the_student_leaves():
    lab = Lab("clustering?lesson=density&lesson_step=2")
    assert [each.key for each in [*lab.app.slider, *lab.app.selectbox]] == ["eps", "lang"]
    assert not lab.app.tabs and not lab.app.get("download_button") and not lab.app.sidebar.slider
    press(lab, "lesson_leave")
    assert lab.control("min_pts").value == 5 and lab.panel["eps"] == 0.05
    assert not {"lesson", "lesson_step"} & set(lab.link)


def test_other_settings_bring_a_warning_and_solve_nothing():
    lab = Lab("clustering?lesson=density&lesson_step=2&eps=0.15&min_pts=4")
    assert "Restart the step" in lab.messages and "Solved" not in bar(lab)


def test_unknown_lessons_and_steps_get_a_notice():
    assert "lesson = nothing" in Lab("lessons?lesson=nothing").messages
    lab = Lab("clustering?lesson=density&lesson_step=9")
    assert "lesson_step = 9" in lab.messages and "Step 1 of 2" in bar(lab)


def numbers(link, tab):
    board = Lab(f"clustering?{link}&tab={tab}").frames(f"tab_{tab}")[0]
    return [value for __, value in board["numbers"]]


def test_labelling_by_hand():
    # One cluster of x = 0..9 asks about x = 4, whose class has four rows.
    assert numbers("dataset=ten-points&k=1", "labelling")[:2] == ["1 of 10", "40.0%"]


def test_distances_match_scikit_learn():
    X, y = buried_blobs(300, 2.0, 0)
    far, rows = NearestNeighbors(n_neighbors=299).fit(X[:, :30]).kneighbors()
    expected = np.mean(far[:, 0] / far[:, -1]), np.mean(y[rows[:, 0]] == y)
    found = numbers("dataset=buried-blobs&algorithm=agnes&columns=30", "distances")
    assert found[1:] == [f"{each:.1%}" for each in expected]


def reloaded(lab):
    return Lab(f"{lab.panel.link.page}?{urlencode(lab.link, doseq=True)}")


def test_a_replay_that_was_switched_off_stays_off_after_a_reload():
    lab = Lab("clustering?lesson=k-means-by-hand")
    assert "player" in reloaded(lab).boards()
    lab = reloaded(lab.set(replay=False))
    assert "player" not in lab.boards() and not lab.messages
    assert "player" in reloaded(lab.set(replay=True)).boards()


def test_the_first_tab_stays_open_after_a_reload():
    lab = Lab("clustering?lesson=few-labels")
    first = next(iter(lab.app.session_state["_tabs"].values()))
    assert lab.panel["tab"] != first
    lab.app.query_params["tab"] = first
    assert reloaded(lab.run()).panel["tab"] == first


def test_a_challenge_keeps_its_answer_until_it_is_solved():
    lab = Lab("clustering?lesson=density&lesson_step=2")
    assert not lab.frames()[0]["sentence"]
    assert '"name":"suggestion"' not in "".join(lab.boards()["overview"]["figures"])
    assert [label for label, __ in lab.frames()[0]["numbers"]] == ["Clusters", "Noise"]
    assert lab.set(eps=0.14).frames()[0]["sentence"]


def test_suggestions_leave_every_part_of_a_figure():
    marks = [{"name": "suggestion"}, {"name": "eps"}, {}]
    drawn = {"data": marks, "layout": {"shapes": marks, "annotations": marks}}
    left = Trim(hide_answer=True)(Board([Chart(drawn)])).charts[0].figure
    assert left["data"] == left["layout"]["shapes"] == left["layout"]["annotations"] == marks[1:]
    assert len(drawn["data"]) == len(drawn["layout"]["shapes"]) == 3


def test_a_step_keeps_the_tab_that_it_names():
    lab = Lab("clustering?lesson=choosing-k&lesson_step=2")
    assert len(lab.app.tabs) == 1 and "tab_scores" in lab.boards()
