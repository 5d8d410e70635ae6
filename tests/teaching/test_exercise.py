"""The keys, read back from their tables and compared with independent answers."""

import re
from html import unescape
from io import BytesIO
from itertools import product
from zipfile import ZipFile
from zlib import crc32

import numpy as np
import pandas as pd
import pytest
from mlxtend.frequent_patterns import apriori, association_rules
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.optimize import approx_fprime
from sklearn.cluster import DBSCAN, KMeans
from sklearn.decomposition import PCA
from sklearn.naive_bayes import CategoricalNB
from sklearn.preprocessing import OrdinalEncoder
from sklearn.tree import DecisionTreeClassifier

from benchmarks.browser import settle, visit
from datasets import BUILT_IN
from tests.lab import Lab
from ui.teaching.exercise_paper import class_set, different_sheets, exercise_page, plot_of
from ui.teaching.exercises import exercises, sheet_of
from ui.teaching.theory import theories

EXERCISES = {name: exercise for name, (lab, exercise) in exercises().items()}
SEEDS = pytest.mark.parametrize("seed", [*range(8), 2**32 - 1])
# Of the data on sheets that may have been printed.
CHECKSUMS = {
    "tree": 2505727109,
    "naive-bayes": 3247543668,
    "samme": 3769151928,
    "kmeans": 4189289047,
    "agnes": 1344393153,
    "dbscan": 3452692052,
    "pca": 2735685329,
    "apriori": 957656744,
    "mlp": 3575920905,
}
MANY = [*range(40), 2**32 - 1]


def tables(question):
    return [grid.key() for grid in question.grids]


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
        moved, assigned = (tables(each)[0] for each in sheet.questions[2 * moves - 1 :][:2])
        centres = [numbers(row[2]) for row in moved.rows]
        np.testing.assert_allclose(centres, model.cluster_centers_)
        np.testing.assert_allclose(body(assigned)[:, 2:4], model.transform(X), atol=0.005)
        assert body(assigned)[:, 4].tolist() == model.labels_.tolist()
        assert float(tables(sheet.questions[2 * moves])[1].rows[0][0]) == pytest.approx(
            model.inertia_
        )
    assert f"= {model.inertia_:.6g}\nNo point changes" in sheet.questions[-1].arithmetic


@SEEDS
def test_agnes_key(seed):
    sheet = sheet_of("agnes", seed)
    tree = linkage(body(sheet.data).T, "complete", "cityblock")
    nodes = [[row] for row in range(1, 7)]
    *merges, cut = sheet.questions
    for question, (left, right, height, __) in zip(merges, tree, strict=True):
        table, merged = tables(question)
        nodes.append(sorted(nodes[int(left)] + nodes[int(right)]))
        assert numbers(merged.rows).tolist() == [*nodes[-1], height]
        ((row, column),) = table.marked
        distances = sorted(cell for line in table.rows for cell in numbers(line[1:]))
        assert float(table.rows[row][column]) == distances[0] == height
        assert distances.count(height) == 1
    labels = fcluster(tree, 2, "maxclust")
    expected = {tuple(np.flatnonzero(labels == each) + 1) for each in (1, 2)}
    assert {tuple(sorted(numbers(row[1]))) for row in tables(cut)[0].rows} == expected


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
        (line,), new = tables(question)[0].rows, body(tables(question)[1])[0]
        assert line[1].replace("−", "-") == f"{best[1]} if {best[0]}, otherwise {-best[1]}"
        expected = errors[best], 2 * half, half, (np.sign(votes) != y).sum()
        np.testing.assert_allclose(numbers(line[2:]), expected, atol=6e-5)
        np.testing.assert_allclose(new, weights, atol=6e-5)
    assert (np.sign(votes) == y).all()


@SEEDS
def test_pca_key(seed):
    sheet = sheet_of("pca", seed)
    X = body(sheet.data).T
    centred, covariance, ranked, axis, scores, rebuilt, __ = (
        body(table) for each in sheet.questions for table in tables(each)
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
    lost = ((X - model.inverse_transform(model.transform(X))) ** 2).sum(axis=1).mean()
    assert float(tables(sheet.questions[-1])[1].rows[0][0]) == pytest.approx(lost)


@SEEDS
def test_apriori_key(seed):
    sheet = sheet_of("apriori", seed)
    flags = pd.Series(sheet.data.rows[0][1:]).str.get_dummies(" ").astype(bool)
    found = apriori(flags, 0.299, use_colnames=True)
    items, pairs, pruning, triples, rules = sheet.questions
    counted = [tables(each)[0] for each in (items, pairs, triples)]
    frequent = {t.rows[row][0]: float(t.rows[row][2]) for t in counted for row, __ in t.marked}
    assert list(frequent) == [row[0] for t in counted for row in t.rows if row[3] == "yes"]
    names = ["".join(sorted(each)) for each in found["itemsets"]]
    assert frequent == dict(zip(names, found["support"], strict=True))
    assert tables(pruning)[1].marked and len(tables(triples)[0].marked) == 1
    expected = association_rules(found, len(flags), min_threshold=0.7499)
    assert len(tables(rules)[0].rows) == len(expected)
    for text, confidence, lift in tables(rules)[0].rows:
        left, right = (frozenset(re.findall("[A-E]", side)) for side in text.split("→"))
        rule = expected[(expected["antecedents"] == left) & (expected["consequents"] == right)]
        stated = [numbers(confidence)[-1], float(lift)]
        np.testing.assert_allclose(stated, rule[["confidence", "lift"]].iloc[0], atol=1e-3)


def test_dbscan_key():
    for seed in MANY:
        sheet = sheet_of("dbscan", seed)
        X = body(sheet.data).T
        neighbours, roles, clusters = (tables(each)[0].rows for each in sheet.questions)
        for point, (__, __, listed, count) in zip(X, neighbours, strict=True):
            near = np.flatnonzero(np.abs(X - point).sum(axis=1) <= 2) + 1
            assert numbers(listed).tolist() == near.tolist() and int(count) == len(near)
        # Backwards, a border point that two clusters share would go to the other one.
        for order in (np.arange(9), np.arange(9)[::-1]):
            model = DBSCAN(2.5, min_samples=3, metric="manhattan").fit(X[order])
            labels, core = model.labels_[order], np.isin(order, model.core_sample_indices_)
            expected = np.select([core, labels >= 0], ["Core", "Border"], "Noise").tolist()
            assert [row[1] for row in roles] == expected and len(set(expected)) == 3
            found = {tuple(np.flatnonzero(labels == each) + 1) for each in set(labels) - {-1}}
            assert {tuple(numbers(row[1])) for row in clusters} == found and len(found) == 2


def test_tree_key():
    def gini(y):
        return 2 * y.mean() * (1 - y.mean())

    for seed in MANY:
        sheet = sheet_of("tree", seed)
        *columns, y = body(sheet.data)
        root, cuts, chosen = (tables(each)[0] for each in sheet.questions)
        np.testing.assert_allclose(numbers(root.rows), [8 - y.sum(), y.sum(), gini(y)], atol=6e-5)
        for row, (at, cut) in zip(cuts.rows, product((0, 1), (1.5, 2.5, 3.5)), strict=True):
            yes, no = y[columns[at] <= cut], y[columns[at] > cut]
            gain = gini(y) - (len(yes) * gini(yes) + len(no) * gini(no)) / 8
            assert row[0] == f"x{at + 1} ≤ {cut}"
            np.testing.assert_allclose(numbers(row[1:]), [gini(yes), gini(no), gain], atol=6e-5)
        assert np.diff(np.sort(body(cuts)[:, 2]))[-1] > 0.02
        tree = DecisionTreeClassifier(max_depth=1).fit(np.transpose(columns), y).tree_
        assert chosen.rows[0][0] == f"x{tree.feature[0] + 1} ≤ {tree.threshold[0]}"
        assert body(chosen)[0].tolist() == tree.value[1:, 0].argmax(axis=1).tolist()
        assert (tree.value[1:] != 0.5).all()


def test_naive_bayes_key():
    for seed in MANY:
        sheet = sheet_of("naive-bayes", seed)
        *columns, y = (row[1:] for row in sheet.data.rows)
        query = re.findall(r"x\d = (\w)", sheet.task)
        *X, new = OrdinalEncoder(dtype=int).fit_transform([*zip(*columns, strict=True), query])
        model = CategoricalNB(alpha=1).fit(X, y)
        priors, likelihoods, results = (body(tables(each)[0]) for each in sheet.questions)
        logs = [each[:, value] for each, value in zip(model.feature_log_prob_, new, strict=True)]
        np.testing.assert_allclose(priors[0], np.exp(model.class_log_prior_))
        np.testing.assert_allclose(likelihoods, np.exp(logs), rtol=6e-4)
        expected = np.exp(model.predict_joint_log_proba([new])), model.predict_proba([new])
        np.testing.assert_allclose(results, np.vstack(expected), rtol=6e-4)
        assert tables(sheet.questions[2])[1].rows[0] == model.predict([new]).tolist()
        assert results[1].max() > 0.59


def test_backpropagation_key_against_numerical_gradients():
    def run(w, x1, x2, y):
        z = w[:6].reshape(2, 3) @ [x1, x2, 1]
        out = w[6:] @ [*z.clip(0), 1]
        chance = 1 / (1 + np.exp(-out))
        return -np.log(chance if y else 1 - chance), [*z, out], [*z.clip(0), chance]

    for seed in MANY:
        sheet = sheet_of("mlp", seed)
        row = numbers(re.findall(r"(?:x1|x2|y) = (\S+)[,.]", sheet.task)[:3])
        w = numbers([line[1:] for line in sheet.data.rows])
        forward, loss, back, updates = (t for each in sheet.questions for t in tables(each))
        expected, z, a = run(w, *row)
        gradients = approx_fprime(w, lambda w, row=row: run(w, *row)[0])
        assert (w == w.round(2)).all() and min(z[:2]) > 0.1
        np.testing.assert_allclose(body(forward).T, [z, a], atol=6e-4)
        np.testing.assert_allclose(numbers(loss.rows), expected, atol=6e-4)
        # A bias's gradient is its neuron's δ.
        np.testing.assert_allclose(body(back)[:, 0], gradients[[8, 2, 5]], atol=6e-4)
        np.testing.assert_allclose(body(updates).T, [w, gradients, w - gradients / 2], atol=6e-4)


@pytest.mark.parametrize("name", EXERCISES)
def test_the_page_hides_the_answers_and_links_to_their_replay(name):
    page, sheet = exercise_page(name, 3, "http://127.0.0.1:1/base/data"), sheet_of(name, 3)
    asked, key = map(unescape, page.split('<article class="key">'))
    assert unescape(exercise_page(name, 3, "", with_key=False)) == asked
    for question in sheet.questions:
        assert question.arithmetic in key and not (
            question.arithmetic and question.arithmetic in asked
        )
    assert "class=marked" not in asked and "href" not in asked and not re.search(r"\de−\d", key)
    assert asked.partition("<ol")[2].count("<td") == key.count("<td")
    assert len(re.findall(">\N{FIGURE SPACE}+<", asked)) == len(sheet.answers())
    lab = Lab(re.search('href="http://127.0.0.1:1/base/(.*?)"', key)[1])
    frames = lab.frames("player")
    assert not lab.messages and lab.panel["data_seed"] == 3
    for cell, answer in sheet.answers().items():
        frame = frames[answer.step]
        shown = str([frame.get(part) for part in ("sentence", "formula", "tables")])
        if name == "apriori" and cell.startswith("4."):
            # The replay ends before the rules.
            assert frame is frames[-1]
        elif hasattr(answer, "value"):
            stated = np.array(re.findall(r"-?\d+(?:\.\d+)?", shown.replace("−", "-")), float)
            near = 0.011 if name == "mlp" else 0.005 if name == "kmeans" else 0.0006
            assert np.abs(stated - answer.value).min() <= near, (cell, answer, shown)


def test_a_class_set_keeps_its_keys_apart():
    archive = ZipFile(BytesIO(class_set("pca", 2**32 - 2, 4, "http://127.0.0.1:1/")))
    sheets, keys = (archive.read(name).decode() for name in ("sheets.html", "keys.html"))
    expected = [str(each) for each in (2**32 - 2, 2**32 - 1, 0, 1)]
    assert re.findall(r"<h1>PCA by hand, exercise (\d+)", sheets) == expected
    assert re.findall(r"<h1>Answer key: PCA by hand, exercise (\d+)", keys) == expected
    assert "Answer key" not in sheets and "href" not in sheets and 'class="asked"' not in keys


def test_a_class_set_skips_a_variant_that_repeats_another(monkeypatch):
    monkeypatch.setattr(
        "ui.teaching.exercise_paper.sheet_of", lambda name, n: sheet_of(name, n // 2)
    )
    assert list(different_sheets("pca", 0, 3)) == [0, 2, 4]


@pytest.mark.parametrize(("name", "checksum"), CHECKSUMS.items())
def test_an_exercise_number_keeps_its_data(name, checksum):
    given = [sheet_of(name, seed).data.rows for seed in (0, 3, 17)]
    assert crc32(str(given).encode()) == checksum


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
    dialog.locator(".katex").nth(len(theories()["kmeans"].formulas) - 1).wait_for()
    with page.expect_download() as download:
        dialog.locator(".st-key-download_exercise button").click()
    assert "Answer key: K-Means by hand, exercise 0" in download.value.path().read_text("utf-8")
    link = dialog.get_by_role("link", name="Work it on screen").get_attribute("href")
    assert link.endswith("exercises?exercise=kmeans&variant=0")
    dialog.get_by_text("Fails here").click()
    page.wait_for_url(re.compile("dataset=moons"))
    settle(page)
    dialog.wait_for(state="hidden")


def test_the_plot_tells_the_classes_by_shape_as_its_legend_says():
    data = sheet_of("tree", 3).points
    marks = re.findall(r"<(circle|rect) [^>]*><text[^>]*>([^<]*)", plot_of(data))
    shapes = {text: shape for shape, text in marks}
    assert shapes["y = 0"] != shapes["y = 1"]
    assert all(shapes[str(row)] == shapes[f"y = {y}"] for row, y in enumerate(data.y, 1))
