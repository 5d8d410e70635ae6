"""The lines of an exported script that repeat each reduction. They define `scores` and `metrics`."""

import numpy as np

from algorithms.compare.disagreement import NEIGHBOUR_ROWS, neighbour_count
from algorithms.prediction.metrics import baseline_accuracy
from algorithms.reduction import tsne
from algorithms.reduction.family import signs_of
from algorithms.reduction.kernel_pca import FITTED_ROWS, Kernelised
from algorithms.reduction.lda import Discriminant, class_offsets, discriminants, scatter_matrices
from algorithms.reduction.pca import PARTIAL_SOLVERS, Principal
from algorithms.sampling import nearest_among, sample_code, sample_of
from algorithms.source import embed
from algorithms.work import finish


def pca_code(
    result: Principal, count: int, whiten: bool = False, svd_solver: str = "auto", seed: int = 0
) -> str:
    solver = f"svd_solver={'full' if svd_solver == 'auto' else svd_solver!r}"
    if svd_solver in PARTIAL_SOLVERS:
        solver = f"{len(result.values)}, {solver}, random_state={seed}"
    rank = np.count_nonzero(result.values)
    return (
        "from sklearn.decomposition import PCA\n" + embed(signs_of) + f"n_components = {count}\n"
        "centred = X - X.mean(axis=0)\n"
        f"model = PCA({solver}).fit(centred)\n"
        "loadings = model.components_[:n_components]\n"
        "loadings = loadings * signs_of(loadings)[:, None]\n"
        "variance = model.explained_variance_[:n_components]  # divides by n - 1\n"
        "scores = centred @ loadings.T\n"
        "error = ((centred - scores @ loadings) ** 2).sum(axis=1).mean()\n"
        + (f"scores[:, {rank}:], variance[{rank}:] = 0, 0  # only rounding\n" * int(count > rank))
        + ("scores /= np.sqrt(np.where(variance > 0, variance, 1))  # whiten\n" * whiten)
        + "metrics = {\n"
        '    "n_components": n_components,\n'
        '    "explained_variance_ratio": model.explained_variance_ratio_[:n_components].tolist(),\n'
        '    "explained_variance": variance.tolist(),\n'
        '    "reconstruction_error": error,\n'
        "}\n"
    )


def kernel_pca_code(result: Kernelised, count: int, **params: object) -> str:
    kernel, sampled = result.kernel, result.rows < result.offered
    settings = f"gamma={kernel.gamma}"
    if kernel.name == "poly":
        settings += f", degree={kernel.degree}, coef0={kernel.coef0}"
    return (
        "from sklearn.decomposition import KernelPCA\n"
        "from sklearn.metrics.pairwise import pairwise_kernels\n"
        f"n_components = {count}\n"
        f"fitted = {f'X[{sample_code(FITTED_ROWS)}]' if sampled else 'X'}\n"
        f"model = KernelPCA(n_components, kernel={kernel.name!r}, {settings}, eigen_solver='dense')\n"
        "model.fit(fitted)\n"
        "scores = np.vstack([model.transform(X[i : i + 2000]) for i in range(0, len(X), 2000)])\n"
        "# An axis may point either way. In MLScope these fitted rows are at the positive ends.\n"
        f"ends = {result.weights[:, :count].argmax(axis=0).tolist()}\n"
        "scores *= np.sign(model.transform(fitted[ends]).diagonal())\n"
        f"K = pairwise_kernels(fitted, metric={kernel.name!r}, {settings})\n"
        "total = np.trace(K) - K.sum() / len(K)  # the trace of the centred kernel\n"
        "metrics = {\n"
        '    "n_components": n_components,\n'
        '    "explained_variance_ratio": (model.eigenvalues_ / total).tolist(),\n'
        '    "explained_variance": (model.eigenvalues_ / (len(K) - 1)).tolist(),\n'
        "}\n"
    )


def tsne_code(
    result: tsne.Embedding,
    count: int,
    perplexity: float = 30,
    max_iter: int = 500,
    init: str = "pca",
    seed: int = 0,
) -> str:
    neighbours = neighbour_count(len(result.ranks))
    trust = f"trustworthiness(X[checked], scores[checked], n_neighbors={neighbours})"
    steps = tsne.affinities, tsne.first_state, tsne.descend, tsne.divergence
    return (
        "from sklearn.manifold import trustworthiness\n"
        + embed(*steps, finish, sample_of, nearest_among)
        + f"# scikit-learn's TSNE(perplexity={perplexity}, init={init!r}) draws a similar map.\n"
        "# Rounding grows from step to step, so another computer may draw a somewhat different map.\n"
        f"fitted = sample_of(X, {tsne.FITTED_ROWS})\n"
        f"P = finish(affinities(fitted, perplexity={perplexity}))\n"
        f"Y = finish(descend(P, first_state(fitted, {init!r}, seed={seed}), until={max_iter})).Y\n"
        'scores = Y[finish(nearest_among(fitted, X, "euclidean"))[1]]\n'
        f"checked = sample_rows(len(X), {NEIGHBOUR_ROWS})\n"
        "metrics = {\n"
        f'    "n_components": {count},\n'
        '    "kl_divergence": divergence(P, Y, repulsion(Y)[1]),\n'
        f'    "trustworthiness": {trust if neighbours else None},\n'
        "}\n"
    )


def lda_functions() -> str:
    return embed(scatter_matrices, discriminants, class_offsets, baseline_accuracy)


def lda_code(result: Discriminant, count: int, shrinkage: float = 0.0) -> str:
    return (
        lda_functions() + f"n_components = {count}\n"
        "codes, sizes, means, within, between = scatter_matrices(X[train], y[train])\n"
        f"ratios, axes = discriminants(sizes, means, within, between, shrinkage={shrinkage})\n"
        "mean, loadings = X[train].mean(axis=0), axes[:n_components]\n"
        "scores, centres = (X - mean) @ loadings.T, (means - mean) @ loadings.T\n"
        "predicted = codes[(scores @ centres.T + class_offsets(centres, sizes)).argmax(axis=1)]\n"
        "metrics = {\n"
        '    "n_components": n_components,\n'
        '    "explained_variance_ratio": (ratios / ratios.sum())[:n_components].tolist(),\n'
        '    "fisher_ratio": ratios[:n_components].tolist(),\n'
        '    "train_accuracy": (predicted == y)[train].mean(),\n'
        '    "test_accuracy": (predicted == y)[test].mean() if len(test) else None,\n'
        '    "baseline_accuracy": baseline_accuracy(y, train, test),\n'
        "}\n"
    )
