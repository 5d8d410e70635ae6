import json
import re
import subprocess
import sys
from html import unescape
from urllib.parse import urlencode

import numpy as np
import pytest
from sklearn.cluster import DBSCAN
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import cross_val_score, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from benchmarks.browser import settle, visit
from datasets import BUILT_IN
from tests.lab import Lab
from ui.compare import gallery
from ui.compare.figures.clustering import two_decimals


def compare(data, *configurations):
    parts = [
        f"{letter}.{setting}"
        for letter, each in zip("abcd", configurations, strict=False)
        for setting in f"algorithm={each}".split("&")
    ]
    return Lab("&".join([f"compare?{data}", *parts]))


def board(lab):
    return lab.frames("compared")[0]


def assert_same(found, expected):
    assert found.keys() == expected.keys()
    for letter, metrics in expected.items():
        assert found[letter].keys() == metrics.keys()
        for name, value in metrics.items():
            close = None if value is None else pytest.approx(value, rel=1e-5, abs=1e-8)
            assert found[letter][name] == close, (letter, name)


FEW = "n_estimators=5"
MOONS = "dataset=moons&n_samples=100&noise=0.2"
PENGUINS = "dataset=penguins&folds=2"


@pytest.mark.parametrize(
    "arguments",
    [
        (MOONS, "kmeans", "minibatch", "kmedoids", "agnes&cut=height"),
        (MOONS, "diana", "birch", "dbscan", "hdbscan"),
        ("dataset=iris", "spectral", "gmm"),
        (PENGUINS, f"samme&{FEW}&learner=linear", f"samme-r&{FEW}", "mlp&epochs=4", "perceptron"),
        (f"{MOONS}&test_size=0&label_noise=0.1", f"gbdt&{FEW}", f"bagging&{FEW}", f"forest&{FEW}"),
        ("dataset=surface&n_samples=100&split=time&split_by=x1", f"r2&{FEW}", "mlp&epochs=4"),
        (f"{PENGUINS}&split=group&split_by=island&reduce_to=2", "tree", "tree&max_depth=1"),
        ("dataset=wine", "pca&keep=share", "kernel-pca", "lda"),
        ("dataset=moons&n_samples=1100", "pca&n_components=1", "pca&whiten=true"),
        ("dataset=iris", "pca", "tsne&max_iter=20"),
        (PENGUINS, "knn", "logistic", "svm", "naive-bayes"),
    ],
)
def test_the_script_gives_the_same_numbers(arguments, tmp_path):
    lab = compare(*arguments)
    assert not lab.messages
    lab.check_figures()
    results = lab.results()
    assert len(board(lab)["tables"][0]["rows"]) == len(results["metrics"]) >= len(arguments) - 1
    assert ("cv_mean" in results["metrics"]["a"]) == (results["family"] == "prediction")
    assert_same(lab.run_script(tmp_path)["metrics"], results["metrics"])


def test_an_upload_with_awkward_headers_in_a_fresh_process(tmp_path):
    random = np.random.default_rng(0)
    lines = ['收入,"it\'s ""odd""",结果']
    for row, (x, z) in enumerate(random.normal(size=(80, 2))):
        lines.append(f"{x:.3f},{f'{z:.3f}' if row % 7 else ''},{'是' if x + z > 0 else '否'}")
    content = "\n".join(lines).encode()
    lab = compare("dataset=upload&target=结果", "tree", f"samme&{FEW}").upload(content)
    (tmp_path / "table.csv").write_bytes(content)
    (tmp_path / "analysis.py").write_text(lab.script(), encoding="utf-8")
    printed = subprocess.check_output([sys.executable, "analysis.py"], cwd=tmp_path)
    assert_same(json.loads(printed), lab.results()["metrics"])
    rows = lab.build().rows()
    assert (rows["disagree"] == (rows["a.prediction"] != rows["b.prediction"])).all()
    assert rows.index[rows["disagree"].astype(bool)].tolist() == lab.results()["disagreeing_rows"]


def test_folds_and_baseline_match_scikit_learn():
    lab = compare("dataset=wine&scale=standard", "tree&max_depth=3", "tree&max_depth=1")
    wine = BUILT_IN["wine"].load()
    X, y = wine.frame[list(wine.features)].to_numpy(float), wine.frame[wine.target]
    X, _, y, _ = train_test_split(X, y, test_size=0.25, random_state=wine.split_seed, stratify=y)
    models = {
        "a": DecisionTreeClassifier(max_depth=3, random_state=0),
        "baseline": DummyClassifier(),
    }
    results = lab.results()
    for name, model in models.items():
        expected = cross_val_score(make_pipeline(StandardScaler(), model), X, y, cv=5)
        assert results["metrics"][name]["cv_scores"] == pytest.approx(expected)
        assert results["metrics"][name]["cv_sd"] == pytest.approx(expected.std(ddof=1))
    assert results["winner"] == "a"
    assert board(lab)["sentence"].startswith("A · Decision tree wins")
    assert lab.set(**{"b.max_depth": 3}).results()["winner"] is None
    assert "tie in cross-validation" in board(lab)["sentence"]


def test_a_link_holds_every_configuration():
    lab = compare("dataset=moons", "kmeans&k=4", "dbscan&eps=0.15&min_pts=4")
    lab.set(**{"c.algorithm": "agnes", "c.linkage": "single"})
    X = BUILT_IN["moons"].load().frame.iloc[:, :2]
    again = Lab(f"compare?{urlencode(lab.link, doseq=True)}").results()
    assert again["labels"] == lab.results()["labels"]
    assert again["labels"]["b"] == DBSCAN(0.15, min_samples=4).fit_predict(X).tolist()
    assert (again["params"]["a.k"], again["params"]["c.linkage"]) == (4, "single")
    assert len(board(lab.set(**{"c.algorithm": ""}))["charts"]) == 2
    assert not any(name.startswith("c.") for name in lab.link)


def test_settings_depend_on_their_own_configuration():
    lab = compare("dataset=moons", "dbscan&eps=0.31", "dbscan&eps=0.32", "agnes&cut=height")
    assert "c.height" in lab.link
    assert "c.k" not in lab.link
    lab.set(**{"a.metric": "manhattan"})
    assert lab.panel["a.eps"] != 0.31
    assert lab.panel["b.eps"] == 0.32


def test_bad_settings_are_explained():
    assert "b.algorithm = mlp cannot be used" in compare(MOONS, "kmeans", "mlp").messages
    assert (
        "Configuration B: k = 9" in compare("dataset=six-points", "gmm&k=2", "kmeans&k=9").messages
    )
    assert "LDA separates classes" in compare("dataset=surface", "pca", "lda").messages
    few = compare("dataset=moons&n_samples=10&folds=10", "tree", "samme")
    assert "too few training rows" in board(few)["sentence"]
    assert few.results()["winner"] is None


def send(lab):
    lab.control("send_to_compare").click()
    lab.run()
    assert lab.panel.link.page == "compare"
    return lab.results()["params"]


def test_sending_adds_to_what_is_there():
    lab = Lab(f"boosting?{MOONS}&algorithm=gbdt&n_estimators=7&learning_rate=0.3")
    own = lab.results()["metrics"]
    assert send(lab)["a.learning_rate"] == 0.3
    assert lab.results()["metrics"]["a"].items() >= own.items()
    params = send(lab.go("network").set(epochs=3))
    assert (params["a.n_estimators"], params["c.algorithm"], params["c.epochs"]) == (7, "mlp", 3)
    assert lab.panel["noise"] == 0.2
    assert "d.algorithm" not in send(lab.go("network"))
    send(lab.go("network").set(epochs=4))
    params = send(lab.go("network").set(epochs=5))
    assert [params[f"{letter}.epochs"] for letter in "bcd"] == [3, 4, 5]


@pytest.mark.parametrize(
    ("tab", "family"), [("clusterers", "clustering"), ("classifiers", "prediction")]
)
def test_a_gallery_cell_opens_its_lab_with_the_same_result(tab, family, monkeypatch):
    assert {"moons", "smiley", "xor"} < set(gallery.shapes_for(family))
    monkeypatch.setattr(gallery, "shapes_for", lambda family: ["circles"])
    lab = Lab(f"compare?{MOONS}&tab={tab}")
    html = "".join(each.proto.body for each in lab.app.get("html"))
    cells = re.findall(r'<a href="(.*?)".*?<img.*?>(.*?)</a>', html)
    assert len(cells) == len(gallery.algorithms_for(family))
    assert lab.panel.shown["gallery"]["html"].count("<img") == len(cells)
    for link, score in cells[-4::2]:
        opened = Lab(unescape(link))
        metrics = opened.results()["metrics"]
        assert not opened.messages
        assert score == (
            two_decimals(metrics["ari"]) if "ari" in metrics else f"{metrics['test_accuracy']:.1%}"
        )


def test_a_row_in_dispute_shows_two_different_cluster_numbers():
    shown = Lab("compare?dataset=moons").app.dataframe[0].value
    assert (shown["a.cluster"] == shown["b.cluster"]).any()
    assert (shown["a.cluster"] != shown["B in A's numbers"]).all()


def test_a_gallery_of_many_algorithms_wraps_evenly_and_names_every_picture(monkeypatch):
    monkeypatch.setattr(gallery, "shapes_for", lambda family: ["circles"])
    monkeypatch.setattr(gallery, "algorithms_for", lambda family: ["kmeans"] * 12)
    html = Lab(f"compare?{MOONS}&tab=clusterers").panel.shown["gallery"]["html"]
    assert "--across: 6" in html and html.count('data-name="K-Means"') == 12


def test_a_diverged_model_does_not_hide_where_the_others_disagree():
    data, sound = "dataset=boston&folds=2", ("linear", "knn")
    three = compare(data, *sound, "mlp&solver=sgd&learning_rate=3").results()
    assert three["diverged"] == ["c"]
    assert three["disagreeing_rows"] == compare(data, *sound).results()["disagreeing_rows"]


def test_each_reduction_says_what_it_keeps():
    lab = compare("dataset=iris", "pca", "kernel-pca", "lda", "tsne&max_iter=20")
    kept = [row[3].partition("% of the ")[2] for row in board(lab)["tables"][0]["rows"]]
    assert kept == ["variance", "kernel's variance", "separation", ""]


def test_a_gallery_row_of_many_columns_says_so():
    assert "a 2-D view of" in gallery.row_title("buried-blobs")
    assert "a 2-D view of" not in gallery.row_title("moons")


def test_zoom_is_linked_in_a_browser(page, server):
    visit(page, f"{server}/compare?{MOONS}")
    plots = page.locator(".st-key-compared .board-plot")
    ranges = "nodes => nodes.map((node) => node._fullLayout.xaxis.range)"
    whole, box = plots.evaluate_all(ranges), plots.first.bounding_box()
    page.mouse.move(box["x"] + 150, box["y"] + 100)
    page.mouse.down()
    page.mouse.move(box["x"] + 300, box["y"] + 200, steps=4)
    page.mouse.up()
    settle(page)
    one, other = plots.evaluate_all(ranges)
    assert np.ptp(one) < np.ptp(whole[0]) / 2
    assert other == pytest.approx(one, abs=0.01)
    plots.last.hover()
    plots.last.locator('[data-title="1:1"]').click()
    settle(page)
    np.testing.assert_allclose(plots.evaluate_all(ranges), whole, atol=0.01)
