"""The three methods against worked examples, scikit-learn and brute force."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pytest import approx
from scipy.linalg import eigh
from sklearn.decomposition import PCA, KernelPCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from algorithms.reduction import accuracy, kernel_pca, lda, pca, turning
from algorithms.text import UserError
from algorithms.work import finish
from datasets import BUILT_IN, Recipe, prepare
from ui.labs.reduction.algorithms import GAMMA, SHRINKAGE, SOLVER, gamma_range
from ui.runtime.workers import compute

SOLVERS = list(SOLVER.options)


def load(name, **changes):
    dataset = BUILT_IN[name].load()
    return prepare(dataset, Recipe.of(dataset, **changes))


def cloud(rows, columns):
    rng = np.random.default_rng(0)
    return rng.normal(size=(rows, columns)) @ rng.normal(size=(columns, columns))


def assert_same_up_to_sign(ours, theirs):
    assert_allclose(ours, theirs * np.sign((ours * theirs).sum(axis=0)), atol=1e-6)


def test_six_points():
    X = load("six-points").X
    result = finish(pca.fit(X))
    assert result.axes[0] == approx([0.854966, 0.518684], abs=1e-6)
    assert result.shares[0] == approx(0.958646, abs=1e-6)
    scores = [-0.5092, -2.4015, -3.7752, 1.2008, 2.0557, 3.4294]
    assert result.transform(X, 1)[:, 0] == approx(scores, abs=1e-4)


@pytest.mark.parametrize(
    ("name", "principal", "discriminant"),
    [
        ("iris", [0.729624, 0.228508, 0.036689, 0.005179], [0.991213, 0.008787]),
        ("wine", [0.361988, 0.192075, 0.111236], [0.687479, 0.312521]),
    ],
)
def test_known_shares(name, principal, discriminant):
    data = load(name)
    assert finish(pca.fit(data.X)).shares[: len(principal)] == approx(principal, abs=1e-6)
    assert finish(lda.fit(data.X, data.y)).shares == approx(discriminant, abs=1e-6)


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("shape", [(4500, 6), (8, 30)])
@pytest.mark.parametrize("whiten", [False, True])
def test_pca_equals_scikit_learn_in_signs_too(solver, shape, whiten):
    X = cloud(*shape)
    ours = finish(pca.fit(X, whiten=whiten, svd_solver=solver))
    theirs = PCA(3, whiten=whiten, svd_solver="full").fit(X)
    assert_allclose(ours.transform(X, 3), theirs.transform(X), atol=1e-8)
    assert ours.values[:3] == approx(theirs.explained_variance_)
    assert ours.shares[:3] == approx(theirs.explained_variance_ratio_)
    errors = ((X - theirs.inverse_transform(theirs.transform(X))) ** 2).sum(axis=1)
    assert_allclose(ours.row_errors(X, 3), errors, atol=1e-8)
    assert ours.errors[3] == approx(errors.mean())


@pytest.mark.parametrize("name", ["iris", "wine", "digits", "penguins", "six-points"])
def test_reduce_to_gives_the_scores_of_this_lab(name):
    X = load(name).X
    assert_allclose(load(name, reduce_to=2).X, finish(pca.fit(X)).transform(X, 2), atol=1e-8)


def test_a_share_picks_as_many_components_as_scikit_learn():
    X = load("digits").X
    result = finish(pca.fit(X))
    for share in (0.05, 0.5, 0.95, 0.99):
        assert result.count_for(share) == PCA(share).fit(X).n_components_


def test_tied_loadings_never_mirror():
    for rows in range(20, 60):
        X = StandardScaler().fit_transform(cloud(rows, 2))
        assert (finish(pca.fit(X)).axes[:, 0] > 0).all()


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("rows", [20, 400])
def test_constant_and_duplicate_columns_whiten_to_zero(solver, rows):
    X = cloud(rows, 2)
    X = np.column_stack([X, X[:, 0], np.full(rows, 1234.1)])
    scores = finish(pca.fit(X, whiten=True, svd_solver=solver)).transform(X, 3)
    assert scores.var(axis=0, ddof=1) == approx([1, 1, 0])


def test_a_huge_mean_or_unit_costs_no_accuracy():
    X = cloud(500, 3)
    assert finish(pca.fit(X + 1e9)).values == approx(PCA().fit(X).explained_variance_, rel=1e-5)
    X *= [1, 1e9, 1]
    exact = PCA(svd_solver="full").fit(X).explained_variance_
    assert finish(pca.fit(X)).values == approx(exact, rel=1e-5)


@pytest.mark.parametrize("name", ["iris", "wine", "digits", "breast-cancer"])
def test_lda_equals_scikit_learn(name):
    data = load(name, scale="none")
    ours, theirs = finish(lda.fit(data.X, data.y)), LinearDiscriminantAnalysis().fit(data.X, data.y)
    count, scores = len(ours.values), theirs.transform(data.X)
    # Releases differ in whether the pooled variance divides by n or by n - classes.
    pooled = sum(scores[data.y == c].var(axis=0) * (data.y == c).mean() for c in ours.classes)
    assert_same_up_to_sign(ours.transform(data.X, count), scores / np.sqrt(pooled))
    assert (ours.predict(data.X, count) == theirs.predict(data.X)).all()


@pytest.mark.parametrize("shrinkage", [0.01, 0.4, 1.0])
def test_shrinkage_with_more_columns_than_rows(shrinkage):
    X, y, new = cloud(24, 40), np.arange(24) % 5 % 3, cloud(300, 40)
    ours = finish(lda.fit(X, y, shrinkage))
    theirs = LinearDiscriminantAnalysis(solver="lsqr", shrinkage=shrinkage).fit(X, y)
    assert (ours.predict(new, 2) == theirs.predict(new)).all()
    between = np.cov(theirs.means_[y].T, ddof=0)
    assert ours.values == approx(eigh(between, theirs.covariance_)[0][::-1][:2])


def test_lda_ignores_constant_and_duplicate_columns():
    data = load("iris")
    X = np.column_stack([data.X, data.X[:, 0], np.full(150, 0.1)])
    plain = finish(lda.fit(data.X, data.y)).transform(data.X, 2)
    assert_same_up_to_sign(finish(lda.fit(X, data.y)).transform(X, 2), plain)


def test_collinear_means_give_one_axis_and_the_reason():
    X = np.vstack([cloud(10, 3) + step for step in (0, 1, 3)])
    result = finish(lda.fit(X, np.repeat([0, 1, 2], 10)))
    assert result.count_for(2) == 1
    assert "one line" in str(result.notes[0])


@pytest.mark.parametrize(
    ("fit", "X", "y", "words"),
    [
        (lda.fit, cloud(9, 2), [0] * 9, "two classes"),
        (lda.fit, cloud(6, 9), [0, 1] * 3, "Raise Shrinkage"),
        (lda.fit, [[0, 1], [1, 2], [0, 4], [1, 9]], [0, 1, 0, 1], "gives the class away"),
        (lda.fit, [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0], "same mean"),
        (lda.fit, [[0, 0], [1, 1]], [0, 1], "no scatter"),
        (pca.fit, [[0.1, 3]] * 7, [], "Every row is the same"),
        (pca.fit, [[1, 2]], [], "Every row is the same"),
        (kernel_pca.fit, [[0.1, 3]] * 7, [], "Every row is the same"),
    ],
)
def test_hopeless_input_gets_a_plain_message(fit, X, y, words):
    with pytest.raises(UserError, match=words):
        finish(fit(np.array(X, dtype=float), np.array(y)))


@pytest.mark.parametrize("rows", [80, 700])
@pytest.mark.parametrize("kernel", ["rbf", "poly"])
def test_kernel_pca_equals_scikit_learn_on_new_rows(rows, kernel):
    X, new = np.split(cloud(rows + 20, 3), [rows])
    settings = {"kernel": kernel, "gamma": 0.3, "degree": 3, "coef0": 0.5}
    ours, theirs = finish(kernel_pca.fit(X, **settings)), KernelPCA(4, **settings).fit(X)
    assert_same_up_to_sign(ours.transform(new, 4), theirs.transform(new))
    assert ours.values[:4] == approx(ours.transform(X, 4).var(axis=0, ddof=1))


def test_a_linear_kernel_gives_pca_shares():
    X = load("iris").X
    shares = finish(kernel_pca.fit(X, kernel="poly", degree=1)).shares
    assert shares == approx([0.729624, 0.228508, 0.036689, 0.005179], abs=1e-6)


def test_a_kernel_axis_separates_the_circles():
    data = load("circles")
    third = finish(kernel_pca.fit(data.X)).transform(data.X, 3)[:, 2]
    assert third[data.y == 0].min() > third[data.y == 1].max()


def assert_never_mirrors(path):
    path = np.array(path)
    path = (path - path.mean(axis=1, keepdims=True)) / path.std(axis=1, keepdims=True)
    assert (path[1:] * path[:-1]).mean(axis=1).min() > -0.7


@pytest.mark.parametrize("name", ["circles", "wine"])
def test_gamma_never_mirrors_the_picture(name):
    X = load(name).X
    stops = replace(GAMMA, **gamma_range(X, {"kernel": "rbf"})).stops()
    assert_never_mirrors([compute(kernel_pca.fit, X, gamma=g).transform(X, 3) for g in stops])


@pytest.mark.parametrize("name", ["iris", "wine", "digits"])
def test_shrinkage_never_mirrors_the_picture(name):
    data = load(name)
    fits = [finish(lda.fit(data.X, data.y, each)) for each in SHRINKAGE.stops()]
    assert_never_mirrors([each.transform(data.X, 2) for each in fits])


def test_turning_a_line_agrees_with_projecting_on_it():
    data = load("parallel-bands")
    spread, fisher = turning.variance(data.X), turning.fisher_ratio(data.X, data.y)
    for angle in (0, 37, 120):
        t = data.X @ [np.cos(np.radians(angle)), np.sin(np.radians(angle))]
        within = sum(t[data.y == c].var() * (data.y == c).mean() for c in (0, 1))
        assert spread.at(angle) == approx(t.var(ddof=1))
        assert fisher.at(angle) == approx((t.var() - within) / within)
    angles = np.arange(0, 180, 0.01)
    for each in (spread, fisher):
        assert each.best == approx(angles[each.at(angles).argmax()], abs=0.01)


def test_accuracy_equals_a_cross_validated_pipeline():
    data, raw = load("wine", task="classes"), load("wine", scale="none").X
    ours = finish(accuracy.cross_validate(pca.fit, data.folds(5), 4, "knn"))
    for count in range(1, 5):
        model = make_pipeline(StandardScaler(), PCA(count), KNeighborsClassifier())
        theirs = cross_val_score(model, raw[data.train], data.y[data.train])
        assert ours.folds[:, count - 1] == approx(theirs)
