"""Spectral clustering: K-Means on the lowest eigenvectors of a graph's Laplacian."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.linalg import eigh
from scipy.sparse import identity, issparse
from scipy.sparse.csgraph import connected_components, laplacian
from scipy.sparse.linalg import LinearOperator, eigsh, splu
from scipy.spatial.distance import cdist
from sklearn.neighbors import kneighbors_graph

from algorithms.clustering import kmeans
from algorithms.clustering.family import MOST_K, Clustering, check_k, spread
from algorithms.sampling import by_columns, near_zero, sample_of, scaled_count
from algorithms.text import N_
from algorithms.work import Array, Reuse, Work, afresh, finish

ROW_LIMIT = 1_500  # for RBF weights, which link every pair
GRAPH_ROWS = {6: 20_000, 100: 10_000}  # by columns, for nearest neighbours
FEWEST_NEIGHBOURS = 10  # in a sample, whose graph would fall apart with fewer
ZERO = 1e-10  # an eigenvalue below this is rounding error


@dataclass(frozen=True, eq=False, kw_only=True)
class SpectralFit(Clustering):
    eigenvalues: Array
    embedding: Array  # of the fitted rows


def row_limit(X: Array, gamma: float | None) -> int:
    """The most rows to fit. A sample is smaller, to leave time for assigning the other rows."""
    if gamma is not None:
        return ROW_LIMIT
    most = by_columns(X, GRAPH_ROWS, 5_000)
    return most if len(X) <= most or X.shape[1] <= 6 else 5_000


def fitted_neighbours(X: Array, n_neighbors: int) -> int:
    return scaled_count(n_neighbors, X, row_limit(X, None), FEWEST_NEIGHBOURS)


def affinities(X: Array, n_neighbors: int, gamma: float | None) -> Any:
    """Edge weights, sparse for neighbours. A row counts itself among those, as in scikit-learn."""
    if gamma is not None:
        return np.exp(-gamma * cdist(X, X, "sqeuclidean"))
    links = kneighbors_graph(near_zero(X), min(n_neighbors, len(X)), include_self=True)
    return (links + links.T) / 2


def lowest_eigenpairs(matrix: Any, count: int, flat: bool) -> tuple[Array, Array]:
    """Eigenvalues and vectors. Shift-invert is quickest for `flat` data (one or two columns)."""
    rows = matrix.shape[0]
    if not issparse(matrix) or rows <= 200 + 4 * count:
        dense = matrix.toarray() if issparse(matrix) else matrix
        return eigh(dense, subset_by_index=(0, min(count, rows) - 1))
    start = np.random.default_rng(0).random(rows)
    if not flat:
        return eigsh(matrix, count, which="SA", v0=start, ncv=2 * count + 30, tol=1e-12)
    shifted = (matrix + 1e-6 * identity(rows)).tocsc()
    factors = splu(shifted, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})
    inverse = LinearOperator(matrix.shape, factors.solve, dtype=float)
    return eigsh(matrix, count, sigma=-1e-6, v0=start, tol=1e-12, OPinv=inverse)


def spectrum(weights: Any, count: int, flat: bool) -> Work[tuple[Array, Array]]:
    """The lowest eigenvalues of I - D^-1/2 W D^-1/2, and their eigenvectors over root degree.

    Each piece of a sparse graph is solved alone, the largest first. Together they would repeat
    the eigenvalue zero, and each computer would choose other eigenvectors for it.
    """
    matrix, root_degree = laplacian(weights, normed=True, return_diag=True)
    sparse, values, vectors = issparse(weights), list[float](), []
    pieces = connected_components(weights)[1] if sparse else np.zeros(len(weights), dtype=int)
    largest = np.argsort(-np.bincount(pieces), kind="stable")[:count]
    for done, piece in enumerate(largest):
        yield done / len(largest)
        rows = np.flatnonzero(pieces == piece)
        block = matrix.tocsr()[rows][:, rows] if sparse else matrix
        found, along = lowest_eigenpairs(block, count - len(largest) + 1, flat)
        values += np.where(found < ZERO, 0, found).tolist()
        for column in along.T:
            vectors.append(np.zeros(len(pieces)))
            vectors[-1][rows] = column * np.sign(column[np.abs(column).argmax()])
    lowest = np.argsort(values, kind="stable")[:count]
    return np.array(values)[lowest], np.array(vectors)[lowest].T / root_degree[:, None]


def graph_of(X: Array, n_neighbors: int, gamma: float | None) -> Any:
    """The weights between the rows that are fitted."""
    return affinities(sample_of(X, row_limit(X, gamma)), fitted_neighbours(X, n_neighbors), gamma)


def decompose(X: Array, n_neighbors: int, gamma: float | None, count: int) -> Any:
    return finish(spectrum(graph_of(X, n_neighbors, gamma), count, flat=X.shape[1] <= 2))


def eigenpairs_for(k: int) -> int:
    """How many to compute: enough for every k on the slider, so a drag reuses them."""
    return max(k, MOST_K) + 1


def fit(
    X: Array,
    k: int,
    affinity: str = "nearest_neighbors",
    n_neighbors: int = 10,
    gamma: float | None = None,
    seed: int = 0,
    reuse: Reuse = afresh,
) -> SpectralFit:
    check_k(sample_of(X, row_limit(X, gamma)), k)
    values, vectors = reuse(decompose, X, n_neighbors, gamma, eigenpairs_for(k))
    embedding = np.ascontiguousarray(vectors[:, :k])
    apart = N_(
        "The graph falls into more than k separate pieces, so their grouping is arbitrary. Use more "
        "neighbours or a smaller gamma."
    )
    notes = [apart] if (values == 0).sum() > k > 1 else []
    if gamma is None and len(vectors) < len(X):
        used = fitted_neighbours(X, n_neighbors)
        scaled = N_(
            "Each sampled row is linked to {used} neighbours, which is like about {all:,} among all rows.",
            used=used,
            all=round(used * len(X) / len(vectors)),
        )
        notes.append(scaled)
    return SpectralFit(
        labels=spread(X, reuse(kmeans.fit, embedding, k=k, seed=seed).labels, reuse=reuse),
        sample=len(vectors) if len(vectors) < len(X) else None,
        notes=tuple(notes),
        eigenvalues=values,
        embedding=embedding,
    )


def eigengap(eigenvalues: Array) -> int | None:
    """The k with the widest gap after the k-th eigenvalue, among gaps that shapeless data lacks.

    Points spread evenly along a line have eigenvalues in proportion to 0, 1, 4, 9, ..., and those
    of other shapeless data grow more slowly. A clear gap beats that growth, and at least doubles.
    """
    ks, below, above = np.arange(2, len(eigenvalues)), eigenvalues[1:-1], eigenvalues[2:]
    growth = np.maximum(1.25 * (ks / (ks - 1)) ** 2, 2)
    if (eigenvalues == 0).sum() > 1:  # it takes much more to overrule the graph's separate pieces
        growth[:] = 10
    gaps = np.where(above > growth * below, above - below, 0)
    return int(ks[gaps.argmax()]) if gaps.any() else None
