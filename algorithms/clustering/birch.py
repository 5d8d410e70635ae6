"""BIRCH: summarise the rows in one pass as small subclusters, then cluster those."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.cluster import Birch
from sklearn.metrics import pairwise_distances_argmin

from algorithms.clustering import agnes, kmeans, tree
from algorithms.clustering.family import Clustering, check_k, count_distinct, in_order_of_appearance
from algorithms.clustering.kmeans import assign
from algorithms.sampling import near_zero, origin_of, sample_of
from algorithms.text import N_, UserError
from algorithms.work import Array, Reuse, Work, afresh, cached_property, finish, slices

MOST_SUBCLUSTERS = agnes.MATRIX_ROWS
MOST_TREE_BYTES = 120_000_000
FED_ROWS, FED_CELLS = 1_000, 50_000


@dataclass(frozen=True, eq=False)
class CFTree:
    """Every entry of the tree, parents first. Each is a clustering feature (N, LS, SS)."""

    origin: Array  # the sums are taken from here, or far from zero they would lose their digits
    N: Array
    sums: Array
    squares: Array
    parents: Array  # -1 for an entry of the root
    depths: Array

    @property
    def leaves(self) -> Array:
        """The subclusters."""
        return np.flatnonzero(self.depths == self.depths.max())

    @cached_property
    def LS(self) -> Array:  # noqa: N802
        return np.asarray(self.sums + self.N[:, None] * self.origin)

    @cached_property
    def SS(self) -> Array:  # noqa: N802
        return np.asarray(self.squares + (self.sums + self.LS) @ self.origin)

    @property
    def offsets(self) -> Array:
        """The centres, measured from the origin."""
        return np.asarray(self.sums / self.N[:, None])

    @property
    def centres(self) -> Array:
        return np.asarray(self.origin + self.offsets)

    @property
    def radii(self) -> Array:
        return np.sqrt(np.maximum(self.squares / self.N - (self.offsets**2).sum(axis=1), 0))

    def radius_with(self, entry: int, point: Array) -> float:
        """The radius that an entry would have with one more row."""
        N, squared = self.N[entry], ((point - self.centres[entry]) ** 2).sum()
        return float(np.sqrt(N / (N + 1) * (self.radii[entry] ** 2 + squared / (N + 1))))

    def nearest_subclusters(self, X: Array) -> Array:
        return np.asarray(pairwise_distances_argmin(X - self.origin, self.offsets[self.leaves]))

    def nearest_leaf(self, point: Array) -> int:
        """Where a new row arrives: the nearest entry of each node on the way down."""
        entry, centres = -1, self.centres
        while len(children := np.flatnonzero(self.parents == entry)):
            entry = int(children[((centres[children] - point) ** 2).sum(axis=1).argmin()])
        return entry


@dataclass(frozen=True, eq=False, kw_only=True)
class BirchFit(Clustering):
    tree: CFTree
    leaf_labels: Array

    def predict(self, X: Array, new: Array) -> Array:
        return self.leaf_labels[self.tree.nearest_subclusters(new)]


def snapshot(model: Birch, origin: Array) -> CFTree:
    entries: list[tuple[Any, ...]] = []

    def walk(node: Any, parent: int, depth: int) -> None:
        for each in node.subclusters_:
            entries.append((each.n_samples_, each.linear_sum_, each.squared_sum_, parent, depth))
            if each.child_ is not None:
                walk(each.child_, len(entries) - 1, depth + 1)

    walk(model.root_, -1, 0)
    return CFTree(origin, *map(np.array, zip(*entries, strict=True)))


def tree_bytes(model: Birch) -> int:
    """The tree's approximate size. A node reserves space for every entry's centre."""
    nodes, entries = [model.root_], 0
    for node in nodes:
        entries += len(node.subclusters_)
        nodes += [] if node.is_leaf else [each.child_ for each in node.subclusters_]
    rows = len(nodes) * (model.branching_factor + 1) + 2 * entries
    return int(8 * rows * model.n_features_in_ + 1000 * (len(nodes) + entries))


def feed(
    X: Array, threshold: float, branching_factor: int, stops: Sequence[int]
) -> Iterator[tuple[int, Birch]]:
    """Yields the model after each of `stops` rows and in between. X is shifted to its origin."""
    model = Birch(
        threshold=threshold,
        branching_factor=branching_factor,
        n_clusters=None,
        compute_labels=False,
    )
    origin = origin_of(X)
    done, step = 0, int(np.clip(FED_CELLS // X.shape[1], 5, FED_ROWS))
    for stop in sorted({*stops, *range(step, len(X), step), len(X)} - {0}):
        # This is also a copy, which matters: the library adds into the rows that it is given.
        model.partial_fit(X[done:stop] - origin)
        if len(model.subcluster_centers_) > MOST_SUBCLUSTERS:
            raise UserError(
                N_("This threshold makes over {n:,} subclusters. Raise it.", n=MOST_SUBCLUSTERS)
            )
        if tree_bytes(model) > MOST_TREE_BYTES:
            raise UserError(
                N_(
                    "The CF tree would take over {most} MB. Raise the threshold or the branching factor.",
                    most=MOST_TREE_BYTES // 10**6,
                )
            )
        yield (done := stop), model


def summarise(
    X: Array, threshold: float, branching_factor: int
) -> Work[tuple[CFTree, Array, Array]]:
    """The tree, its subclusters' centres, and each row's nearest subcluster."""
    for done, model in feed(X, threshold, branching_factor, ()):  # noqa: B007
        yield done / len(X)
    found = snapshot(model, origin_of(X))
    nearest = [found.nearest_subclusters(X[rows]) for rows in slices(*X.shape)]
    return found, found.offsets[found.leaves], np.concatenate(nearest)


def fit(
    X: Array, k: int, threshold: float, branching_factor: int = 50, reuse: Reuse = afresh
) -> BirchFit:
    check_k(X, k)
    found, centres, nearest = reuse(summarise, X, threshold, branching_factor)
    merges = reuse(agnes.grow, centres, "ward", "euclidean")[0]
    leaf_labels = tree.cut_tree(merges, min(k, len(centres)))[: len(centres)]
    # Number the clusters by their first rows, as the subclusters' order depends on rounding.
    leaf_labels = in_order_of_appearance(np.append(leaf_labels[nearest], leaf_labels))[len(X) :]
    few = N_(
        "The threshold left too few subclusters for k = {k}: only {n}. Lower the threshold.",
        k=k,
        n=len(centres),
    )
    return BirchFit(
        labels=leaf_labels[nearest],
        metrics={"n_subclusters": len(centres)},
        notes=(few,) if len(centres) < k else (),
        tree=found,
        leaf_labels=leaf_labels,
    )


def typical_radius(X: Array) -> float:
    """How far rows lie from the nearest of a few dozen centres that were fitted on other rows."""
    points = near_zero(sample_of(X, 1000))
    half = points[::2]
    centres = finish(kmeans.fit(half, count_distinct(half, 25), n_init=1)).centres
    radius = float(np.sqrt(assign(points[1::2] if len(points) > 1 else points, centres)[1].mean()))
    # Few rows lie far from each other anyway, and should not collapse into one subcluster.
    return (radius if len(X) > 1000 else 0.6 * radius) or 1.0
