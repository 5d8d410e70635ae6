"""The report's summary, and its method in words."""

import re
from dataclasses import replace
from html import escape, unescape

import numpy as np
import pytest
from scipy.stats import fisher_exact
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from algorithms.params import Choice
from algorithms.rules import mine
from algorithms.rules.rules import beyond_chance
from datasets.baskets import read_text
from tests.lab import Lab
from ui.export import method
from ui.export.report import report
from ui.export.results import Conclusion
from ui.labs.reduction.lab import LAB
from ui.labs.reduction.scene import held_out
from ui.labs.rules.conclusion import conclusion_of


def words_of(lab, export=None):
    """The report without its scripts and its link."""
    page = report("Title", export or lab.build(), lab.panel, "")
    return page[page.index("<h1>") : page.index("<script>")]


@pytest.mark.parametrize(
    "link",
    [
        "boosting?n_estimators=3",
        "reduction?dataset=iris&algorithm=kernel-pca",
        "reduction?dataset=iris&algorithm=tsne&max_iter=20",
        "rules?dataset=five-baskets",
        "compare?dataset=moons&n_samples=60",
        "compare?dataset=iris&family=reduction",
        "compare?dataset=five-baskets&family=rules",
        "compare?dataset=iris&a.algorithm=tree&b.algorithm=knn&folds=2",
    ],
)
def test_the_summary_comes_first_and_the_method_has_no_link_names(link):
    page = words_of(Lab(link))
    marks = ["<h2>Summary", "<h3>The finding", "<section", "<h2>Method", "<h3>Settings"]
    assert sorted(marks, key=page.index) == marks
    assert link.startswith("boosting") or ("The question" in page and "How sure it is" in page)
    assert not re.findall(r"\w+_\w+", " ".join(re.findall("<dt>(.*?)</dt>", page)))
    assert not re.findall(r"\b(?:n|min|max)_\w+", page)


def test_an_upload_is_described_and_its_text_stays_text(monkeypatch):
    name = "<img src=x>"
    rows = "".join(f"{n * n % 31},5;{n % 7},25;{n * n % 11},5\n" for n in range(30))
    lab = Lab("reduction?dataset=upload&scale=minmax&skipped_rows=3")
    lab.upload(f"{name};b;c\n{rows}".encode(), "<b>.csv")
    monkeypatch.setattr(method, "DATA_SETTINGS", method.DATA_SETTINGS | {"added"})
    lab.panel.params["added"] = Choice("added", "A later step", "", "", {"token": name})
    lab.panel.values["added"] = "token"
    page = words_of(lab)
    assert name not in page and "<b>" not in page and "&lt;b&gt;.csv" in page
    assert "separator: Semicolon" in page and "decimal mark “,”" in page
    pairs = dict(re.findall("<dt>(.*?)</dt><dd>(.*?)</dd>", page))
    assert pairs["Scaling"] == "Scale to 0–1" and pairs["Rows to skip"] == "3"
    assert pairs["A later step"] == escape(name)
    given = replace(lab.build(), conclusion=lambda: Conclusion(*[name] * 4))
    assert name not in words_of(lab, given)
    without = unescape(words_of(lab, replace(lab.build(), conclusion=None)))
    assert f"The finding</h3><p>{lab.frames()[0]['sentence']}</p>" in without


def test_a_reduction_states_scikit_learns_numbers():
    scene = LAB.fit_link({"dataset": "wine", "scale": "none", "algorithm": "pca"})
    said = LAB.export(scene).conclusion()
    kept = PCA(scene.count).fit(scene.data.X).explained_variance_ratio_.sum()
    assert f"{kept:.1%}" in said.finding and "“proline” alone" in said.certainty

    scene = LAB.fit_link({"dataset": "iris", "task": "classes", "algorithm": "lda"})
    data, said = held_out(scene).data, LAB.export(scene).conclusion()
    model = LinearDiscriminantAnalysis().fit(data.X[data.train], data.y[data.train])
    right = (model.predict(data.X[data.test]) == data.y[data.test]).sum()
    assert f"{right} of {len(data.test)} rows" in said.finding and "95%" in said.certainty


def random_baskets(seed, planted):
    random = np.random.default_rng(seed)
    holds = random.random((300, 12)) < 0.2
    if planted:
        holds[:, 1] |= holds[:, 0] & (random.random(300) < 0.8)
    lines = (",".join(["bag", *(f"item {i}" for i in np.flatnonzero(row))]) for row in holds)
    return read_text("\n".join(lines)).baskets


def test_a_rule_among_unrelated_items_is_called_chance_and_a_planted_one_is_not():
    fooled = 0
    for seed in range(10):
        mined = mine(random_baskets(seed, False), 0.02, 3, min_confidence=0.1)
        assert "could be chance" in conclusion_of(mined).certainty
        both, x, y = (
            mined.path.counts[e[0]]
            for e in (mined.rules.whole, mined.rules.left, mined.rules.right)
        )
        fooled += (
            fisher_exact([[both, x - both], [y - both, 300 - x - y + both]], "greater").pvalue
            < 0.05
        )
        assert beyond_chance(mine(random_baskets(seed, True), 0.1, 2).rules, 0)
    assert fooled >= 8  # as a test without the correction would be
