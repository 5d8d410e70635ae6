"""Colours follow from the link and the data, and hold steady while a slider moves."""

from itertools import pairwise

import numpy as np
import pytest

from algorithms.clustering import agnes, dbscan, kmeans
from algorithms.clustering.family import NOISE, Clustering
from algorithms.work import finish
from tests.lab import Lab
from tests.labs.clustering.families import blobs
from ui.labs.clustering.scene import paints_for, steady_paints

DRAGS = {
    "k": lambda X: [(X, finish(kmeans.fit(X, k, n_init=2))) for k in range(3, 10)],
    "cut": lambda X: [(X, agnes.fit(X, k=k)) for k in range(3, 10)],
    "eps": lambda X: [(X, dbscan.fit(X, eps=eps, min_pts=5)) for eps in np.linspace(0.7, 3, 12)],
    "noise": lambda X: [(Y, finish(kmeans.fit(Y, 6))) for Y in jittered(X)],
}


def jittered(X):
    noise = np.random.default_rng(0).normal(size=X.shape)
    return [X + size * noise for size in np.linspace(0, 0.5, 6)]


@pytest.mark.parametrize("slider", DRAGS)
def test_a_drag_is_nearly_as_steady_as_matching_each_frame_to_the_last(slider):
    ours, matched = [], []
    for seed in range(4):
        frames = [(fit, paints_for(X, fit)) for X, fit in DRAGS[slider](blobs(6, 2, seed))]
        for (old, old_paints), (new, new_paints) in pairwise(frames):
            before, both = old_paints[old.labels], (old.labels != NOISE) & (new.labels != NOISE)
            best = steady_paints(new.labels, new.count, before)
            ours.append((new_paints[new.labels] == before)[both].mean())
            matched.append((best[new.labels] == before)[both].mean())
    assert np.mean(ours) > 0.9 * np.mean(matched)


@pytest.mark.parametrize("k", [1, 2, 8, 9, 16])
def test_clusters_have_different_colours_and_noise_has_none(k):
    X = blobs(4, 2, 0)
    paints = paints_for(X, finish(kmeans.fit(X, k, n_init=1)))
    assert len(set(paints[:k]) - {NOISE}) == k and paints[NOISE] == NOISE


def test_colours_do_not_depend_on_cluster_numbers():
    X = blobs(5, 3, 0)
    labels = finish(kmeans.fit(X, 5)).labels
    one, other = (paints_for(X, Clustering(labels=each))[each] for each in (labels, 4 - labels))
    assert (one == other).all()


@pytest.mark.parametrize("page", ["clustering?dataset=iris", "case?dataset=iris&stage=segment"])
def test_a_link_shows_the_senders_picture(page):
    sender = Lab(page).set(k=7).set(k=2).set(k=5).boards()["overview"]
    receiver = Lab(f"{page}&k=5").boards()["overview"]
    assert (sender["figures"], sender["arrays"]) == (receiver["figures"], receiver["arrays"])
