"""The reduction lab as a visitor meets it."""

import json
from unittest.mock import patch
from urllib.parse import parse_qs, urlparse

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pytest import approx
from sklearn.datasets import load_wine
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from algorithms.reduction import pca
from benchmarks.browser import click_chart, grab, settle, slider_point, visit
from tests.lab import Lab
from tests.showing import numbers
from ui.data.choose import load_data
from ui.labs.reduction.figures.loadings import label_heights


@pytest.mark.parametrize(
    "query",
    [
        "dataset=iris&whiten=true&n_components=0.9",
        "dataset=digits&n_components=63&whiten=true",
        "dataset=wine&svd_solver=randomized&seed=3",
        "dataset=penguins&algorithm=lda&shrinkage=0.2&n_components=1",
        "dataset=wine&algorithm=lda&test_size=0",
        "dataset=iris&algorithm=lda&fit_on=train",
        "dataset=swiss-roll&n_samples=2500&algorithm=kernel-pca",
        "dataset=circles&algorithm=kernel-pca&kernel=poly&degree=3",
    ],
)
def test_the_script_gives_the_exported_numbers(query, tmp_path):
    lab = Lab(f"reduction?{query}")
    assert not lab.messages
    script, results = lab.run_script(tmp_path), lab.results()
    assert script["metrics"].keys() == results["metrics"].keys()
    for name, value in results["metrics"].items():
        assert script["metrics"][name] == approx(value, abs=1e-9)
    scores = lab.build().rows().filter(regex=r"^(K?PC|LD)\d").to_numpy(float)
    assert_allclose(script["scores"], scores, atol=1e-7)
    if "kernel" not in query:
        assert_allclose(script["loadings"][:61], results["loadings"][:61], atol=1e-7)


@pytest.mark.parametrize(
    "query",
    [
        "dataset=six-points&n_components=1",
        "dataset=digits&view=3d",
        "dataset=curve&colour=y",
        "dataset=penguins&algorithm=lda&colour=body_mass_g&shrinkage=0.1",
        "dataset=ten-points&algorithm=lda",
        "dataset=moons&n_samples=100&algorithm=kernel-pca",
    ],
)
def test_every_tab_and_the_replay_draw(query):
    lab = Lab(f"reduction?{query}")
    assert list(lab.tabs())[-1] == "first-step"
    lab.set(replay=True).check_figures()
    assert not lab.messages
    assert all(
        frame["sentence"] and frame["tables"] and frame["line"] >= 0
        for frame in lab.frames("player")
    )


def test_the_iris_replay_tells_scores_from_the_usual_mistake():
    frames = Lab("reduction?dataset=iris&step=0").frames("player")
    assert "150/149 = 1.0067" in frames[2]["sentence"]
    assert frames[5]["tables"][0]["rows"][0] == ["1", "−2.2647", "0.48"]
    assert "(2.64, 5.2), which are not PCA scores" in frames[5]["sentence"]


@pytest.mark.parametrize(
    ("name", "shares"), [("iris", [0.991213, 0.008787]), ("wine", [0.687479, 0.312521])]
)
def test_lda_opens_with_the_textbook_shares(name, shares):
    metrics = Lab(f"reduction?dataset={name}&algorithm=lda").results()["metrics"]
    assert metrics["explained_variance_ratio"] == approx(shares, abs=1e-6)


def test_test_accuracy_comes_from_a_fit_that_never_saw_the_test_rows():
    lab = Lab("reduction?dataset=breast-cancer&algorithm=lda&test_size=0.9")
    data = load_data(lab.panel.values)
    X, y, test = data.X, data.y, data.test
    honest = LinearDiscriminantAnalysis().fit(X[data.train], y[data.train]).score(X[test], y[test])
    assert honest < LinearDiscriminantAnalysis().fit(X, y).score(X[test], y[test]) - 0.02
    assert lab.results()["metrics"]["test_accuracy"] == approx(honest)
    assert numbers(lab)["Test accuracy"] == f"{honest:.1%}"
    commonest = np.bincount(y[data.train]).argmax()
    assert lab.results()["metrics"]["baseline_accuracy"] == approx((y[test] == commonest).mean())
    assert "separate fit" in lab.notes


def test_too_few_training_rows_cost_only_the_test_accuracy():
    lab = Lab("reduction?dataset=wine&algorithm=lda&test_size=0.95")
    assert "no test accuracy" in lab.notes
    assert numbers(lab)["Training accuracy"] == "100.0%"
    assert lab.results()["metrics"]["test_accuracy"] is None


def test_moving_n_components_refits_nothing():
    lab = Lab("reduction?dataset=digits")
    with patch.object(pca, "check_varies", side_effect=AssertionError):
        assert numbers(lab.set(n_components=10))["Variance kept"] == "73.8%"
        assert numbers(lab.set(keep="share"))["Components"] == "29 of 64"
    assert numbers(Lab("reduction?dataset=digits&n_components=0.95")) == numbers(lab)


def test_too_many_components_in_a_link_get_a_notice():
    lab = Lab("reduction?dataset=iris&algorithm=lda&n_components=3")
    assert "n_components = 3" in lab.messages
    assert numbers(lab)["Axes"] == "2 of 2"


def test_where_each_method_fails():
    bands = Lab("reduction?dataset=parallel-bands&algorithm=lda")
    assert bands.results()["metrics"]["test_accuracy"] > 0.95
    assert float(numbers(bands)["With PCA instead"][:-1]) < 60
    rings = Lab("reduction?dataset=same-centre&algorithm=lda")
    assert rings.results()["metrics"]["test_accuracy"] < 0.65
    assert "means almost coincide" in rings.frames()[0]["sentence"]
    assert "On all rows together LDA finds no axis" in rings.notes
    assert "holds amounts" in Lab("reduction?dataset=boston&algorithm=lda").messages


def test_a_wide_upload_with_constant_and_duplicate_columns():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(12, 20))).add_prefix("c")
    frame = frame.assign(copy=frame["c0"], same=1.5, label=["a", "b", "c"] * 4)
    lab = Lab("reduction?dataset=upload&target=label").upload(frame.to_csv(index=False).encode())
    assert "non-zero variance: 11" in lab.notes
    assert "Raise Shrinkage" in lab.set(algorithm="lda").messages
    assert numbers(lab.set(shrinkage=0.3))["Axes"] == "2 of 2"


def test_a_drag_a_click_and_the_link_to_clustering(page, server):
    def query():
        return parse_qs(urlparse(page.url).query)

    def shows(text):
        page.wait_for_selector(f".board-numbers > div:first-child strong:text-is('{text}')")

    visit(page, f"{server}/reduction?dataset=iris&n_components=0.99")
    page.get_by_role("tab", name="How many are enough?").click()
    settle(page)
    shows("3 of 4")
    click_chart(page, ".st-key-overview .js-plotly-plot >> nth=1", 2, 0.5)
    shows("2 of 4")
    settle(page)
    grab(page, "n_components")
    page.mouse.move(*slider_point(page, "n_components", 1))
    shows("4 of 4")
    assert query()["n_components"] == ["2"]
    page.mouse.move(*slider_point(page, "n_components", 1 / 3))
    page.mouse.up()
    settle(page)
    page.get_by_role("link", name="Clustering on 2 principal components").click()
    shows("3")
    settle(page)
    assert (query()["dataset"], query()["reduce_to"]) == (["iris"], ["2"])


def test_turning_the_line_and_picking_a_digit(page, server):
    visit(page, f"{server}/reduction?dataset=six-points")
    page.get_by_role("tab", name="Why this axis?").click()
    settle(page)
    chart = ".st-key-tab_axis .js-plotly-plot >> nth=0"
    page.locator(chart).scroll_into_view_if_needed()
    click_chart(page, chart, 0.855 * 1.6, 1 / 3 + 0.519 * 1.6)
    page.wait_for_selector(".st-key-tab_axis strong:text-is('100.0%')")
    page.get_by_text("Examples").click()
    page.get_by_role("link", name="Rebuild handwritten digits").click()
    page.wait_for_selector("strong:text-is('10 of 64')")
    settle(page)
    click_chart(page, ".st-key-overview .js-plotly-plot >> nth=0", 0, -22)
    page.wait_for_url(lambda url: "rows=" in url and "rows=1+2+3" not in url)


def test_cross_validation_uses_the_same_training_rows_for_every_algorithm():
    X, y = load_wine(return_X_y=True)
    sentences = []
    for algorithm in ("pca", "lda"):
        lab = Lab(f"reduction?dataset=wine&algorithm={algorithm}&tab=first-step")
        sentences.append(lab.frames("tab_first-step")[0]["sentence"])
        assert "133 training rows" in lab.boards()["tab_first-step"]["figures"][0]
    train = load_data(lab.panel.values).train
    model = make_pipeline(StandardScaler(), KNeighborsClassifier())
    expected = cross_val_score(model, X[train], y[train], cv=5).mean()
    assert all(f"the classifier scores {expected:.1%}" in each for each in sentences)


def test_biplot_names_move_apart_only_as_far_as_they_must():
    tips = np.array([(1, 0.1), (2, -0.1), (3, 0.0), (1, 5.0), (-1, 0.0)])
    assert label_heights(tips, gap=1) == approx([1, -1, 0, 5, 0])


@pytest.mark.parametrize("algorithm", ["pca", "kernel-pca", "lda"])
def test_a_replay_invites_no_click(algorithm):
    figures = Lab(f"reduction?dataset=iris&algorithm={algorithm}&step=0").boards()["player"][
        "figures"
    ]
    assert any("Scree plot" in each for each in figures)
    assert not any("Click" in each for each in figures)


def test_centring_a_kernel_brackets_its_negative_terms():
    lab = Lab(
        "reduction?dataset=six-points&algorithm=kernel-pca&kernel=poly&degree=3&coef0=0&step=1"
    )
    formula = lab.frames("player")[1]["formula"]
    assert "− (−" in formula and "− −" not in formula


def test_a_drag_of_the_test_share_up_from_0_shows_what_its_release_will():
    link = "reduction?dataset=iris&algorithm=lda&test_size="
    frame = Lab(f"{link}0").panel.followers[0]("test_size", 0.5, (), 60)
    assert json.loads(frame) == Lab(f"{link}0.5").boards()["overview"]
