import json
import re
from urllib.parse import parse_qs, urlencode

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from algorithms.boosting import adaboost
from benchmarks.browser import click_chart, settle, visit
from tests.lab import ROOT, Lab
from tests.showing import linked, numbers
from ui.labs.boosting.algorithms import ALGORITHMS
from ui.labs.boosting.tabs import BOSTON_STUDY

DATA = {"classes": "penguins&label_noise=0.1", "numbers": "surface&n_samples=100"}


def check_script(lab, folder):
    results, script = lab.results(), lab.run_script(folder)
    assert script["metrics"] == approx(results["metrics"])
    if "classes" in results:
        assert [results["classes"][k] for k in script["output"].argmax(axis=1)] == results[
            "predictions"
        ]
    else:
        assert script["output"] == approx(results["predictions"])


def upload(content, query=""):
    return Lab(f"boosting?dataset=upload&target=y&n_estimators=5&{query}").upload(content)


@pytest.mark.parametrize(
    "query",
    [
        *(
            f"algorithm={name}&dataset={DATA[task]}"
            for name, each in ALGORITHMS.items()
            for task in each.tasks
        ),
        "algorithm=samme-r&dataset=iris&learner=linear",
        "algorithm=samme&dataset=moons&learner=linear&test_size=0",
        "algorithm=r2&dataset=curve&learner=linear&loss=square",
        "algorithm=forest&dataset=iris&max_features=all&max_leaf_nodes=1&max_depth=2",
        "dataset=penguins&split=group&split_by=year",
    ],
)
def test_the_script_gives_the_same_numbers(query, tmp_path):
    lab = Lab(f"boosting?n_estimators=12&{query}")
    assert not lab.messages
    check_script(lab, tmp_path)


@pytest.mark.parametrize(
    "query",
    [
        "dataset=ten-points",
        "dataset=iris&algorithm=samme-r&label_noise=0.1",
        "dataset=curve&learner=linear",
        "dataset=iris&algorithm=gbdt",
        "dataset=curve&algorithm=tree",
    ],
)
def test_every_tab_draws(query):
    lab = Lab(f"boosting?n_estimators=4&resamples=3&{query}")
    for token in lab.tabs():
        if token == "search":
            lab.set(grid_x_values="2, 4", grid_y_values="1").control("start_search").click()
            lab.run().check_figures()
        assert not lab.messages and lab.frames(f"tab_{token}")


def test_only_suitable_algorithms_are_offered():
    lab = Lab("boosting?dataset=curve")
    assert lab.results()["algorithm"] == "r2" and lab.results()["params"]["max_depth"] == 3
    assert not any("SAMME" in title for title in lab.control("algorithm").options)
    results = lab.set(dataset="iris").results()
    assert results["algorithm"] == "samme" and results["params"]["max_depth"] == 1
    assert "AdaBoost.R2" not in lab.control("algorithm").options


def test_ten_points_by_hand():
    lab = Lab("boosting?dataset=ten-points&n_estimators=3&step=0")
    rounds, weights = lab.frames("tab_table")[0]["tables"]
    assert [row[2:] for row in rounds["rows"]] == [
        ["0.3000", "0.8473", "0.4236", "3"],
        ["0.2143", "1.2993", "0.6496", "3"],
        ["0.1818", "1.5041", "0.7520", "0"],
    ]
    third = [1 / 22] * 3 + [1 / 6] * 3 + [7 / 66] * 3 + [1 / 22]
    assert weights["rows"][4][1:] == [f"{each:.4f}" for each in third]
    learning, voting, updating = (frame["formula"] for frame in lab.frames("player")[:3])
    assert "0.1 + 0.1 + 0.1 = 0.3" in learning and "0.8473" in voting and "0.4236" in voting
    assert "0.1 · exp(0.8473) / 1.4 = 0.1667" in updating and "0.9165" in updating


@pytest.mark.parametrize(
    "query", ["dataset=iris&algorithm=samme-r", "dataset=curve", "dataset=moons"]
)
def test_a_replay_is_bounded_and_ends_on_the_result(query):
    result = Lab(f"boosting?{query}&n_estimators=60&learning_rate=0.2")
    lab = Lab(f"boosting?{query}&n_estimators=60&learning_rate=0.2&step=0")
    lab.check_figures()
    frames, figures = lab.frames("player"), lab.boards()["player"]["figures"]
    last = json.loads(figures[frames[-1]["charts"][1]["figure"]])["layout"]["title"]
    metrics = result.results()["metrics"]
    test = (
        f"{metrics['test_rmse']:.3g}"
        if "test_rmse" in metrics
        else f"{1 - metrics['test_accuracy']:.1%}"
    )
    assert len(frames) <= 150 and last["text"].endswith("round 60")
    assert last["subtitle"]["text"].endswith(f"test {test}")
    assert "That was the last round" in frames[-1]["sentence"]
    skipped = re.findall(r"\((\d+) rounds? \w+ not shown", str([f["sentence"] for f in frames]))
    assert len(frames) // 3 + sum(map(int, skipped)) == 60


def test_moving_the_rounds_fits_nothing_even_beside_bias_and_variance(monkeypatch):
    lab = Lab("boosting?dataset=moons&noise=0.4&max_depth=2&tab=bagging&resamples=3")
    before = lab.set(n_estimators=40).frames("tab_bagging")[0]["sentence"]
    monkeypatch.setattr(adaboost, "classifier", None)
    assert lab.set(n_estimators=7).frames("tab_bagging")[0]["sentence"] != before
    assert lab.set(n_estimators=500).results()["rounds"] == 500


def test_the_same_tree_stands_alone_and_is_boosted():
    query = "dataset=moons&noise=0.3&n_estimators=1&tab=bagging&resamples=3"
    for extra in ("learner=linear", "max_depth=0&min_samples_leaf=40"):
        rows = Lab(f"boosting?{query}&{extra}").frames("tab_bagging")[0]["tables"][0]["rows"]
        assert rows[0][1:] == rows[2][1:]


def test_gradient_boosting_votes_add_up_from_the_first_guess():
    lab = Lab("boosting?dataset=curve&algorithm=gbdt&n_estimators=3&tab=votes")
    rows = lab.frames("tab_votes")[0]["tables"][0]["rows"]
    cells = np.array(
        [[c.replace("−", "-").replace("—", "0") for c in row[1:]] for row in rows], float
    )
    assert len(cells) == 4 and np.diff(cells[:, 1]) == approx(cells[1:, 0], abs=2e-3)


def test_a_printed_say_follows_from_the_printed_error():
    frames = Lab("boosting?dataset=noisy-labels&n_estimators=300&step=0").frames("player")
    for frame in frames[1::3]:
        error, say = map(
            float, re.search(r"/ ([\d.]+)\) \+ ln 1\] = (.+)", frame["formula"]).groups()
        )
        assert np.log((1 - error) / error) == approx(say, rel=0.003)


def test_the_boston_study_is_one_link():
    documented = re.search(
        r"/boosting\?(dataset=boston[^\s`]+)", (ROOT / "docs/boosting.md").read_text("utf-8")
    )
    assert parse_qs(documented[1]) == parse_qs(urlencode(BOSTON_STUDY, doseq=True))
    lab = Lab(f"boosting?{documented[1]}")
    assert len(lab.results()["data"]["features"]) == 13 and lab.app.get("page_link")
    found = numbers(lab, "tab_search")
    assert float(found["Cross-validation R²"]) == approx(0.836, abs=0.01)
    assert found["Test R²"] == "0.675"  # as scikit-learn gives for the winner with seed 0
    lab.control("apply_best").click()
    assert str(lab.run().results()["params"]["learning_rate"]) == found["learning_rate"]
    assert numbers(lab)["Test R²"] == found["Test R²"]


def test_a_bad_grid_is_explained_and_the_model_still_shown():
    lab = Lab("boosting?dataset=iris&tab=search&grid_x_values=10,many")
    assert "n_estimators cannot be “many”" in lab.messages and numbers(lab)["Rounds"] == "50"


def test_a_perfect_learner_ends_every_chart_at_one_round():
    lab = upload(b"x,y\n0,0\n1,0\n2,1\n3,1\n", "test_size=0")
    assert "stopped after round 1" in lab.frames()[0]["sentence"]
    content = lab.boards()["overview"]
    rounds = json.loads(content["figures"][1])["data"][0]["x"]["$"]
    assert (
        content["arrays"][rounds]["shape"] == "1" and len(lab.results()["estimator_weights"]) == 1
    )


def test_xor_suggests_depth_two_which_solves_it():
    lab = Lab("boosting?dataset=xor-points")
    assert "depth 2" in lab.messages
    assert lab.set(max_depth=2).results()["metrics"]["train_accuracy"] == 1


def table(labels):
    x = np.random.default_rng(0).normal(size=(len(labels), 2)).round(2)
    return pd.DataFrame({"a": x[:, 0], "b": x[:, 1], "y": labels}).to_csv(index=False).encode()


@pytest.mark.parametrize(
    "labels, classes",
    [
        (["<b>yes", "no"] * 20, ["<b>yes", "no"]),
        (["cat", "dog"] * 20 + ["emu"], ["cat", "dog", "emu"]),
        ([10, 2, 300] * 15, ["2", "10", "300"]),
    ],
)
def test_awkward_labels_come_back_as_they_were(labels, classes, tmp_path):
    lab = upload(table(labels))
    assert lab.results()["classes"] == classes
    assert set(lab.build().rows()["prediction"]) <= set(classes)
    (tmp_path / "table.csv").write_bytes(table(labels))
    check_script(lab, tmp_path)


def test_one_class_gets_a_message():
    assert "Choose" in upload(table(["same"] * 30)).messages


def test_a_leak_is_pointed_out():
    rows = "".join(
        f"{i * 7 % 11 / 3},{'paid' if i % 3 else 'void'},{int(i % 3 > 0)}\n" for i in range(90)
    )
    content = f"a,status,y\n{rows}".encode()
    assert "Will you know “status”" in upload(content).messages
    assert "“status” gives the target away" in upload(content, "as_read=leak:y").notes


def test_clicks_choose_a_round_and_a_row(page, server):
    visit(page, f"{server}/boosting?dataset=ten-points&n_estimators=3")
    click_chart(page, ".st-key-overview .js-plotly-plot >> nth=1", 7, 0.15)
    settle(page)
    assert linked(page, "n_estimators") == "7"
    click_chart(page, ".st-key-overview .js-plotly-plot >> nth=0", 4, 0)
    page.get_by_text("The model predicts -1 for row 5, whose true value is -1.").wait_for()
    assert linked(page, "row") == "5"


def test_a_search_can_be_stopped_and_the_study_opened(page, server):
    visit(page, f"{server}/boosting?dataset=digits&n_estimators=2&max_depth=3&folds=10")
    page.get_by_role("tab", name="More…").click()
    page.locator(".st-key-more_tabs").get_by_text("Which settings are best?").click()
    page.locator(".st-key-start_search button").click()
    page.locator(".stTabs .stProgress").wait_for()
    page.locator(".st-key-stop_search button").click()
    page.locator(".st-key-start_search button").wait_for(timeout=10_000)
    page.get_by_text("The course's Boston study").click()
    page.get_by_text("Cross-validation R²").first.wait_for()
    assert linked(page, "algorithm") == "r2"


@pytest.mark.parametrize("tab, slider", [("scores", "threshold"), ("learners", "round")])
def test_a_tab_draws_with_its_slider_hidden(tab, slider):
    lab = Lab(f"boosting?dataset=ten-points&tab={tab}&hide={slider}")
    assert slider not in lab.panel.sliders and numbers(lab, f"tab_{tab}")


def test_a_surface_has_its_legend_to_the_same_decimal_place():
    frame = pd.DataFrame({"a": np.arange(40) % 7, "b": np.arange(40) % 9})
    frame["y"] = np.linspace(-1.2, 1.1912, 40)
    lab = Lab("boosting?dataset=upload&target=y&n_estimators=2&as_read=codes")
    lab.upload(frame.to_csv(index=False).encode())
    traces = json.loads(lab.boards()["overview"]["figures"][0])["data"]
    assert [trace["name"] for trace in traces[:5]] == ["−1.2", "−0.6", "0", "0.59", "1.19"]
