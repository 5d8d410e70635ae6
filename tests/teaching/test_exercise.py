"""The keys, read back from their tables and compared with independent answers."""

import re
from html import unescape
from itertools import product

import numpy as np
import pandas as pd
import pytest
from mlxtend.frequent_patterns import apriori, association_rules
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA

from benchmarks.browser import settle, visit
from datasets import BUILT_IN
from tests.lab import Lab
from ui.teaching.exercise_sheet import exercise_page, settings_of
from ui.teaching.exercises import exercises
from ui.teaching.theory import screens

EXERCISES = {name: exercise for name, (lab, exercise) in exercises().items()}
SEEDS = pytest.mark.parametrize("seed", [*range(8), 2**32 - 1])


def sheet_of(name, seed):
    return EXERCISES[name].sheet(exercises()[name][0].fit_link(settings_of(name, seed)))


def numbers(cells):
    return np.array(re.findall(r"-?[\d.]+", str(cells).replace("−", "-")), float)


def body(table):
    return np.array([numbers(row[1:]) for row in table.rows])


@SEEDS
def test_kmeans_key(seed):
    sheet = sheet_of("kmeans", seed)
    X = body(sheet.data).T
    assert len(sheet.questions) == 5
    for moves in (1, 2):
        model = KMeans(2, init=X[:2], n_init=1, max_iter=moves).fit(X)
        moved, assigned = (each.tables[0] for each in sheet.questions[2 * moves - 1 :][:2])
        centres = [numbers(row[2]) for row in moved.rows]
        np.testing.assert_allclose(centres, model.cluster_centers_)
        np.testing.assert_allclose(body(assigned)[:, 2:4], model.transform(X), atol=0.005)
        assert body(assigned)[:, 4].tolist() == model.labels_.tolist()
    assert f"= {model.inertia_:.6g}\nNo point changes" in sheet.questions[-1].arithmetic


@SEEDS
def test_agnes_key(seed):
    sheet = sheet_of("agnes", seed)
    tree = linkage(body(sheet.data).T, "complete", "cityblock")
    *merges, cut = sheet.questions
    for question, height in zip(merges, tree[:, 2], strict=True):
        (table,) = question.tables
        ((row, column),) = table.marked
        distances = sorted(cell for line in table.rows for cell in numbers(line[1:]))
        assert float(table.rows[row][column]) == distances[0] == height
        assert distances.count(height) == 1
    labels = fcluster(tree, 2, "maxclust")
    expected = {tuple(np.flatnonzero(labels == each) + 1) for each in (1, 2)}
    assert {tuple(sorted(numbers(row[1]))) for row in cut.tables[0].rows} == expected


@SEEDS
def test_adaboost_key_follows_the_task_as_a_student_would(seed):
    sheet = sheet_of("samme", seed)
    *columns, y = body(sheet.data)
    weights, votes = np.full(8, 1 / 8), np.zeros(8)
    stumps = {
        (f"x{feature + 1} ≤ {cut}", side): np.where(columns[feature] <= cut, side, -side)
        for feature, cut, side in product((0, 1), (1.5, 2.5, 3.5), (1, -1))
    }
    assert len(sheet.questions) == 3
    for question in sheet.questions:
        errors = {stump: weights[guess != y].sum() for stump, guess in stumps.items()}
        best, second = sorted(errors, key=errors.get)[:2]
        assert errors[second] > errors[best] + 0.005
        half = np.log((1 - errors[best]) / errors[best]) / 2
        weights = weights * np.exp(-half * y * stumps[best])
        weights, votes = weights / weights.sum(), votes + half * stumps[best]
        (line,), new = question.tables[0].rows, body(question.tables[1])[0]
        assert line[1].replace("−", "-") == f"{best[1]} if {best[0]}, otherwise {-best[1]}"
        expected = errors[best], 2 * half, half, (np.sign(votes) != y).sum()
        np.testing.assert_allclose(numbers(line[2:]), expected, atol=6e-5)
        np.testing.assert_allclose(new, weights, atol=6e-5)
    assert (np.sign(votes) == y).all()


@SEEDS
def test_pca_key(seed):
    sheet = sheet_of("pca", seed)
    X = body(sheet.data).T
    centred, covariance, ranked, axis, scores, rebuilt = (
        body(table) for each in sheet.questions for table in each.tables
    )
    model = PCA(1).fit(X)
    sign = np.sign(model.components_[0] @ axis[:, 0])
    np.testing.assert_array_equal(centred, X - X.mean(axis=0))
    np.testing.assert_array_equal(covariance, np.cov(X.T))
    np.testing.assert_allclose(ranked[:, 0], PCA().fit(X).explained_variance_)
    assert not (ranked[:, 0] % 1).any() and axis[np.abs(axis).argmax(), 0] > 0
    np.testing.assert_allclose(axis.T, sign * model.components_, atol=1e-4)
    np.testing.assert_allclose(scores, sign * model.transform(X), atol=1e-4)
    np.testing.assert_allclose(rebuilt, model.inverse_transform(model.transform(X)), atol=1e-3)


@SEEDS
def test_apriori_key(seed):
    sheet = sheet_of("apriori", seed)
    flags = pd.Series(sheet.data.rows[0][1:]).str.get_dummies(" ").astype(bool)
    found = apriori(flags, 0.299, use_colnames=True)
    items, pairs, pruning, triples, rules = sheet.questions
    tables = [each.tables[0] for each in (items, pairs, triples)]
    frequent = {t.rows[row][0]: float(t.rows[row][2]) for t in tables for row, __ in t.marked}
    names = ["".join(sorted(each)) for each in found["itemsets"]]
    assert frequent == dict(zip(names, found["support"], strict=True))
    assert pruning.tables[1].marked and len(triples.tables[0].marked) == 1
    expected = association_rules(found, len(flags), min_threshold=0.7499)
    assert len(rules.tables[0].rows) == len(expected)
    for text, confidence, lift in rules.tables[0].rows:
        left, right = (frozenset(re.findall("[A-E]", side)) for side in text.split("→"))
        rule = expected[(expected["antecedents"] == left) & (expected["consequents"] == right)]
        stated = [numbers(confidence)[-1], float(lift)]
        np.testing.assert_allclose(stated, rule[["confidence", "lift"]].iloc[0], atol=1e-3)


@pytest.mark.parametrize("name", EXERCISES)
def test_the_page_hides_the_answers_and_links_to_their_replay(name):
    page, sheet = exercise_page(name, 3, "http://127.0.0.1:1/base/data"), sheet_of(name, 3)
    asked, key = map(unescape, page.split('<div class="key">'))
    for question in sheet.questions:
        assert question.arithmetic in key and not (
            question.arithmetic and question.arithmetic in asked
        )
    assert "class=marked" not in asked and "href" not in asked and not re.search(r"\de−\d", key)
    assert asked.partition("<ol")[2].count("<td") == key.count("<td")
    lab = Lab(re.search('href="http://127.0.0.1:1/base/(.*?)"', key)[1])
    frames = lab.frames("player")
    replayed = [table["rows"] for frame in frames for table in frame.get("tables", ())]
    worked = "\n".join(frame.get("formula", "") for frame in frames)
    assert not lab.messages and lab.panel["data_seed"] == 3
    for question in sheet.questions[:-1]:
        if name == "samme":
            assert question.arithmetic in worked
        else:
            assert [list(row) for row in question.tables[0].rows] in replayed


@pytest.mark.parametrize("name", EXERCISES)
def test_each_student_of_a_class_gets_another_exercise(name):
    source = BUILT_IN[EXERCISES[name].settings["dataset"]]
    assert len({source.load(data_seed=seed).key for seed in range(30)}) == 30


def test_the_export_menu_opens_on_the_labs_exercise():
    lab = Lab("reduction?dataset=practice-pca&data_seed=7&algorithm=kernel-pca")
    lab.control("print_exercise").click()
    assert lab.run().control("exercise").value == "pca" and lab.control("exercise_pca").value == 7


def test_from_the_theory_screen_to_an_exercise_and_a_preset(page, server):
    visit(page, f"{server}/clustering?dataset=eight-points")
    page.locator(".st-key-theory button").click()
    dialog = page.get_by_role("dialog")
    dialog.locator(".katex").nth(len(screens()["kmeans"].formulas) - 1).wait_for()
    with page.expect_download() as download:
        dialog.locator(".st-key-download_exercise button").click()
    assert "Answer key: K-Means by hand, exercise 0" in download.value.path().read_text("utf-8")
    dialog.get_by_text("Fails here").click()
    page.wait_for_url(re.compile("dataset=moons"))
    settle(page)
    dialog.wait_for(state="hidden")
