from urllib.parse import urlencode

import numpy as np
import pytest
from sklearn.neighbors import NearestNeighbors

from datasets.builtin.shapes import buried_blobs
from tests.lab import Lab
from tests.teaching.student import bar
from ui.charts.board import Board, Chart
from ui.charts.trim import Trim
from ui.controls.markdown import plain
from ui.teaching.lessons import lessons
from ui.teaching.verdict import Attempt, verdict

pytestmark = pytest.mark.usefixtures("course")


def test_a_bare_link_opens_the_lab_and_keeps_the_language():
    lab = Lab("lessons?lesson=rings&lesson_step=2&lang=zh")
    assert lab.panel.link.page == "clustering"
    assert (lab.panel["eps"], lab.panel["lang"]) == (0.05, "zh")
    assert all("lang=zh" in each.proto.query_string for each in lab.app.main.get("page_link"))


def test_a_wrong_prediction_is_corrected_and_the_explanation_stays():
    lab = Lab("clustering?lesson=blobs").press("lesson_choice_1")
    assert "You predict “The true k”" in bar(lab.set(k=9))
    assert "The answer is “The largest k”" in bar(lab.set(k=15).set(k=7))
    assert "Not “The true k”.**] More centroids still" in bar(lab)


def test_a_challenge_needs_every_part_of_its_goal():
    lab = Lab("clustering?lesson=rings&lesson_step=2")
    assert "Solved" not in bar(lab.set(eps=0.5))
    assert "Solved" in bar(lab.set(eps=0.14))


def test_one_control_shows_until_the_student_leaves():
    lab = Lab("clustering?lesson=rings&lesson_step=2")
    assert [each.key for each in [*lab.app.slider, *lab.app.selectbox]] == ["eps", "lang"]
    assert not lab.app.tabs and not lab.app.get("download_button") and not lab.app.sidebar.slider
    lab.press("lesson_leave")
    assert lab.control("min_pts").value == 5 and lab.panel["eps"] == 0.05
    assert not {"lesson", "lesson_step"} & set(lab.link)


def test_other_settings_bring_a_warning_and_solve_nothing():
    lab = Lab("clustering?lesson=rings&lesson_step=2&eps=0.15&min_pts=4")
    assert "Restart the step" in lab.messages and "Solved" not in bar(lab)


def test_unknown_lessons_and_steps_get_a_notice():
    assert "lesson = nothing" in Lab("lessons?lesson=nothing").messages
    lab = Lab("clustering?lesson=rings&lesson_step=9")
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
    lab = Lab("clustering?lesson=deck")
    assert "player" in reloaded(lab).boards()
    lab = reloaded(lab.set(replay=False))
    assert "player" not in lab.boards() and not lab.messages
    assert "player" in reloaded(lab.set(replay=True)).boards()


def test_the_first_tab_stays_open_after_a_reload():
    lab = Lab("clustering?lesson=deck&lesson_step=2")
    first = next(iter(lab.app.session_state["_tabs"].values()))
    assert lab.panel["tab"] != first
    lab.app.query_params["tab"] = first
    assert reloaded(lab.run()).panel["tab"] == first


def test_a_challenge_keeps_its_answer_until_it_is_solved():
    lab = Lab("clustering?lesson=rings&lesson_step=2")
    assert not lab.frames()[0]["sentence"]
    assert '"name":"suggestion"' not in "".join(lab.boards()["overview"]["figures"])
    assert [label for label, __ in lab.frames()[0]["numbers"]] == ["Clusters", "Noise"]
    assert lab.set(eps=0.14).frames()[0]["sentence"]


def test_a_prediction_keeps_its_answer_until_it_is_made_and_its_question_afterwards():
    def advises(lab):
        marked = '"name":"suggestion"' in "".join(lab.boards()["overview"]["figures"])
        assert marked == bool(lab.frames()[0]["sentence"])
        return marked

    lab = Lab("clustering?lesson=blobs")
    assert not advises(lab) and advises(lab.press("lesson_choice_2"))
    assert lessons()["blobs"].steps[0].ask in bar(lab.set(k=15))
    # A class draws the page with no prediction made, and moves the control at the reveal.
    assert advises(Lab("clustering?lesson=blobs&k=9"))


def test_suggestions_leave_every_part_of_a_figure():
    marks = [{"name": "suggestion"}, {"name": "eps"}, {}]
    drawn = {"data": marks, "layout": {"shapes": marks, "annotations": marks}}
    left = Trim(hide_answer=True)(Board([Chart(drawn)])).charts[0].figure
    assert left["data"] == left["layout"]["shapes"] == left["layout"]["annotations"] == marks[1:]
    assert len(drawn["data"]) == len(drawn["layout"]["shapes"]) == 3


def test_a_step_keeps_the_tab_that_it_names():
    lab = Lab("clustering?lesson=blobs&lesson_step=2")
    assert len(lab.app.tabs) == 1 and "tab_scores" in lab.boards()


@pytest.mark.parametrize("other", ["n_init=1", "algorithm=minibatch", "n_samples=100"])
def test_a_changed_setting_gives_no_verdict_even_if_the_step_does_not_state_it(other):
    lab = Lab(f"clustering?lesson=blobs&k=15&{other}").press("lesson_choice_2")
    assert "Correct" not in bar(lab) and "Restart the step" in lab.messages
    assert "Restart the step" in reloaded(lab).messages
    assert "Predict." in bar(lab.press("lesson_restart")) and not lab.messages
    assert "Correct" in bar(lab.press("lesson_choice_2").set(k=15))


def test_other_baskets_give_no_verdict():
    lab = Lab("rules?lesson=baskets&typed=tea,milk").press("lesson_choice_2")
    assert "Correct" not in bar(lab.press("lesson_move")) and "Restart the step" in lab.messages


def test_a_click_on_a_chart_changes_only_the_steps_control():
    lab = Lab("clustering?lesson=rings&lesson_step=2")
    lab.panel.set({"eps": 0.15, "min_pts": 9})
    assert (lab.run().panel["eps"], lab.panel["min_pts"]) == (0.05, 5)
    lab.panel.set({"eps": 0.15, "min_pts": 5})
    assert "Solved" in bar(lab.run())


def test_a_step_takes_no_data_settings_from_the_last_page(course):
    (course / "bare.toml").write_text('title = "Bare"\n[[steps]]\nlab = "clustering"')
    lab = Lab("clustering?dataset=iris&scale=standard")
    lab.app.query_params.clear()
    lab.app.query_params["lesson"] = "bare"
    assert lab.run().panel["dataset"] != "iris" and not lab.messages


def test_a_teachers_text_is_neither_translated_nor_formatted(course):
    text = "{k} **setosa** $x$ :red[<b>] 中文"
    step = f'lab = "clustering"\nlink = "dataset=iris"\nsay = "{text}"\nask = "Lessons"'
    rest = 'choices = ["{0}", "setosa"]\nanswer = 2\nmove = "k=5"\ntask = "t"\nexplain = "e {"'
    (course / "own.toml").write_text(f'title = "Data"\n[[steps]]\n{step}\n{rest}', "utf-8")
    lab = Lab("clustering?lesson=own&lang=zh")
    assert plain(text) in [each.value for each in lab.app.markdown]
    assert "**Data**" in bar(lab) and "Lessons" in bar(lab)
    said = bar(lab.press("lesson_choice_1").set(k=5))
    assert "“setosa”" in said and "e {" in said


@pytest.mark.parametrize(
    ("number", "attempt", "expected"),
    [
        (1, Attempt(moved=True), "unanswered"),
        (1, Attempt(3, moved=True), "unanswered"),
        (1, Attempt(2), "untried"),
        (1, Attempt(2, moved=True, changed=True), "untried"),
        (1, Attempt(1, moved=True), "wrong"),
        (1, Attempt(2, moved=True), "correct"),
        (2, Attempt(metrics={"calinski_harabasz": 5900}), "solved"),
        (2, Attempt(changed=True, metrics={"calinski_harabasz": 5900}), "unsolved"),
        *[
            (2, Attempt(metrics={"calinski_harabasz": each}), "unsolved")
            for each in (5899, None, np.nan, [6000])
        ],
    ],
)
def test_the_verdict_needs_no_page(number, attempt, expected):
    assert verdict(lessons()["blobs"].steps[number - 1], attempt) == expected
