"""The decision tree's pictures, in the boosting lab and in a lab that declares nothing else."""

import json
from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from datasets import Recipe, from_table, prepare, read_table
from tests.lab import Lab
from tests.showing import numbers
from ui.charts.board import Gesture
from ui.charts.wire import encode
from ui.prediction.lab import PredictionLab
from ui.prediction.tree import ALGORITHM, DISPLAY
from ui.prediction.tree.figures.overview import node_board
from ui.prediction.tree.figures.size import size_board
from ui.prediction.tree.figures.splitting import split_board
from ui.prediction.tree.scene import own_split


class Plain(PredictionLab):
    name, dataset, algorithms, displays = "boosting", "iris", {"tree": ALGORITHM}, {"tree": DISPLAY}

    def preview(self):
        return {}


def scene_on(dataset, **settings):
    return Plain().fit_link({"dataset": dataset, "algorithm": "tree", **settings})


def test_a_plain_lab_shows_every_tab():
    with patch("ui.labs.boosting.lab.LAB", Plain()):
        lab = Lab("boosting?dataset=penguins&features=sex&features=body_mass_g&max_depth=3&node=2")
        for token in lab.tabs():
            assert not lab.messages and (token == "search" or lab.frames(f"tab_{token}"))
        assert "votes" not in lab.panel.params["tab"].options


def test_play_tennis_opens_as_the_textbook_works_it(tmp_path):
    lab = Lab("boosting?dataset=play-tennis&algorithm=tree&step=0")
    lab.check_figures()
    formulas = [frame["formula"] for frame in lab.frames("player")]
    assert formulas[0].endswith("0.9403")
    assert [each[-6:] for each in formulas[1:5]] == ["0.2467", "0.0292", "0.1518", "0.0481"]
    assert all(0 <= frame["line"] < len(frame["code"]) for frame in lab.frames("player"))
    for settings in ({}, {"ccp_alpha": 0.25}, {"branching": "binary"}):
        lab.set(**settings)
        assert lab.run_script(tmp_path)["metrics"] == approx(lab.results()["metrics"])
        assert ("one-hot" in lab.notes) == ("branching" in settings)


def test_a_released_link_keeps_its_tabs():
    lab = Lab("boosting?dataset=ten-points&algorithm=tree&tab=votes")
    released = {"scores", "learners", "votes", "margins", "importance", "bagging", "search"}
    assert released <= set(lab.panel.params["tab"].options) and lab.frames("tab_votes")
    assert lab.results()["params"]["max_depth"] == 0 and numbers(lab)["Leaves"] == "4"


def test_a_pruned_tree_of_numbers_equals_its_script(tmp_path):
    lab = Lab("boosting?dataset=diabetes&algorithm=tree&max_depth=5&ccp_alpha=50")
    assert lab.control("ccp_alpha").options[-1] == "10000"
    assert lab.run_script(tmp_path)["output"] == approx(lab.results()["predictions"])


def test_a_click_on_a_region_or_a_node_lights_up_both():
    scene = scene_on("moons", max_depth=2, node=0)
    regions, tree, errors = DISPLAY.overview(scene).charts
    leaf = regions.on_click(Gesture(1.5, -0.4))["node"]
    assert scene.model.tree.reaches(leaf, np.array([[1.5, -0.4]])).all()
    regions, tree, __ = DISPLAY.overview(scene_on("moons", max_depth=2, node=leaf)).charts
    (box,) = (each for each in tree.figure["layout"]["annotations"] if each.get("borderwidth") == 4)
    assert tree.on_click(Gesture(box["x"], box["y"])) == {"node": leaf}
    dots = next(each for each in regions.figure["data"] if "customdata" in each)
    assert np.sum(dots["marker"]["opacity"] > 0.5) == scene.model.tree.weight[leaf]
    assert errors.on_click(Gesture(3.2, 0)) == {"max_depth": 4}


def test_a_split_of_ones_own_is_worked_out():
    scene = scene_on("ten-points", scale="standard")
    board = split_board(scene, 0, own_split(scene, 0), 5.0)
    assert board.formula.endswith("0.4800 − (6/10 · 0.5000 + 4/10 · 0.3750) = 0.0300")
    assert board.charts[0].on_move(Gesture(2.4, 0.5, "cut")) == {"cut": 2.4}
    assert split_board(scene, 0, own_split(scene, 0), 99.0).formula.endswith("= 0.0000")


def test_a_split_on_a_category_reads_as_a_question():
    scene = scene_on("play-tennis", branching="binary", max_depth=1)
    drawn = DISPLAY.overview(scene).charts[0].figure
    boxes = [each["text"].replace("<br>", " ") for each in drawn["layout"]["annotations"]]
    assert "outlook is overcast" in boxes[2] and drawn["data"][2]["text"] == ["no", "yes"]
    assert ">4<" in boxes[1]


def test_the_suggestion_does_not_depend_on_the_test_rows():
    def suggestion(scene):
        marks = size_board(scene).charts[0].figure["data"]
        return next((each["x"], each["y"]) for each in marks if each.get("name") == "suggestion")

    scene = scene_on("noisy-binary")
    X, y = scene.data.X.copy(), scene.y.copy()
    X[scene.data.test], y[scene.data.test] = 0, 0
    blanked = replace(scene, data=replace(scene.data, X=X, y=y, key="blanked"))
    assert suggestion(blanked) == suggestion(scene)


noise = np.random.default_rng(0).normal
AWKWARD = {
    "constant columns": pd.DataFrame({"a": [1.5] * 40, "b": [2.5] * 40, "y": list("pq") * 20}),
    "two rows": pd.DataFrame({"a": [0.5, 1.5], "y": list("pq")}),
    "wide": pd.DataFrame(noise(size=(8, 40))).add_prefix("c").assign(y=list("pq") * 4),
    "a constant target": pd.DataFrame({"a": noise(size=40), "y": 2.5}),
    "huge": pd.DataFrame({"a": noise(size=40) * 1e25, "y": noise(size=40) * 1e25}),
    "markup": pd.DataFrame({"<i>": ["<u>", "b", None, "b"] * 10, "y": ["<u>", "q"] * 20}),
    "many classes": pd.DataFrame({"a": noise(size=90), "y": [f"k{i % 30}" for i in range(90)]}),
    "a category for numbers": pd.DataFrame({"a": list("abcd") * 10, "y": noise(size=40)}),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_tables_are_drawn(name):
    frame = AWKWARD[name]
    dataset = from_table(read_table(frame.to_csv(index=False).encode(), "table.csv"))
    task = "numbers" if frame["y"].dtype.kind == "f" else "classes"
    data = prepare(dataset, Recipe(tuple(frame.columns[:-1]), "y", task=task, test_size=0))
    settings = {
        "algorithm": "tree",
        "task": task,
        "branching": "many" if name == "markup" else "binary",
    }
    scene = Plain().fit(data, settings)
    boards = [DISPLAY.overview(scene), node_board(scene), size_board(scene), *DISPLAY.replay(scene)]
    sent = json.loads(encode(boards))
    assert not any(tag in str(sent["figures"]) for tag in ("<u>", "<i>"))
    assert not any("nan" in each["sentence"] + each["formula"] for each in sent["frames"])
