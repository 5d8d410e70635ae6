import numpy as np
import pytest
from pytest import approx
from scipy.spatial.distance import pdist, squareform
from sklearn.datasets import load_wine
from sklearn.manifold import TSNE, trustworthiness
from sklearn.manifold._t_sne import _joint_probabilities_nn, _kl_divergence
from sklearn.neighbors import kneighbors_graph
from sklearn.preprocessing import scale

from algorithms.reduction import tsne
from algorithms.work import finish
from tests.lab import Lab
from tests.showing import numbers

WINE = scale(load_wine().data)


def matrix(P):
    upper = np.zeros((len(WINE), len(WINE)))
    upper[P.i, P.j] = P.p
    return upper + upper.T


@pytest.mark.parametrize("perplexity", [2, 30, 100])
def test_affinities_are_scikit_learns(perplexity):
    graph = kneighbors_graph(WINE, min(3 * perplexity + 1, len(WINE) - 1), mode="distance")
    expected = _joint_probabilities_nn(graph.power(2), perplexity, 0).toarray()
    assert matrix(finish(tsne.affinities(WINE, perplexity))) == approx(expected, abs=1e-6)


def test_the_gradient_and_divergence_are_scikit_learns():
    P, Y = finish(tsne.affinities(WINE, 10)), np.random.default_rng(0).normal(0, 5, (len(WINE), 2))
    kl, slope = _kl_divergence(Y.ravel(), squareform(matrix(P)), 1, len(Y), 2)
    assert tsne.gradient(P, Y, 1).ravel() == approx(slope, abs=1e-10)
    assert tsne.divergence(P, Y, tsne.repulsion(Y)[1]) == approx(kl)


def test_the_map_is_as_good_as_scikit_learns():
    theirs = TSNE(max_iter=500, random_state=0).fit(WINE)
    for seed in range(3):  # each ends in another local minimum
        fit = tsne.fit(WINE, seed=seed)
        last = fit.snapshots[-1]
        assert last.divergence == approx(theirs.kl_divergence_, rel=0.1)
    assert fit.trustworthiness == approx(trustworthiness(WINE, last.state.Y, n_neighbors=10))


def test_rows_beyond_the_sample_take_their_nearest_rows_place(monkeypatch):
    monkeypatch.setattr(tsne, "FITTED_ROWS", 50)
    fit = tsne.fit(WINE, perplexity=5, max_iter=20)
    nearest = ((WINE[:, None] - fit.fitted) ** 2).sum(axis=2).argmin(axis=1)
    assert (fit.transform(WINE, 2) == fit.snapshots[-1].state.Y[nearest]).all()
    assert "50 of the 178" in str(fit.notes[0])


@pytest.mark.parametrize("X", [[[0, 1], [1, 0]], [[0], [1], [2], [9]], [[1, 1]] * 9 + [[2, 5]]])
def test_awkward_tables_get_a_map(X):
    Y = tsne.fit(np.array(X, float), perplexity=2, max_iter=300).snapshots[-1].state.Y
    assert np.isfinite(Y).all() and pdist(Y).max() > 0


def test_the_script_draws_the_same_map(tmp_path):
    lab = Lab("reduction?dataset=iris&algorithm=tsne&max_iter=270")
    found, scene = lab.run_script(tmp_path), lab.scene()
    assert found["scores"] == approx(scene.transform(scene.data.X))
    assert found["metrics"] == approx(lab.results()["metrics"], rel=1e-3)


def test_the_page_replays_a_run_and_goes_back_along_it():
    lab = Lab("reduction?dataset=wine&algorithm=tsne&max_iter=300")
    assert list(lab.tabs()) == ["sizes", "linear"] and not lab.messages
    assert "no formula for new rows" in lab.notes
    assert numbers(lab.set(max_iter=120))["Step"] == "120"
    straight = tsne.fit(lab.scene().data.X, max_iter=120).snapshots[-1]
    assert lab.results()["metrics"]["kl_divergence"] == approx(straight.divergence)
    assert [frame["line"] for frame in lab.set(replay=True).frames("player")] == [1] + [3] * 12
