"""The reduction lab's algorithms and their settings."""

from dataclasses import replace

from algorithms.params import SEED, Choice, Flag, Number, Settings
from algorithms.reduction import kernel_pca, lda, pca, tsne
from algorithms.text import N_
from algorithms.work import Array
from datasets import Prepared
from ui.algorithm import Algorithm, by_name
from ui.labs.reduction import script

KEEP = Choice(
    "keep",
    N_("Keep"),
    N_("Choose how many components you want, or how much of the variance they must hold."),
    "count",
    {"count": N_("A number of components"), "share": N_("A share of the variance")},
    folded=True,
)
COUNT = Number(
    "n_components",
    N_("Components"),
    N_("More components lose less of the data, and simplify it less."),
    default=2,
    low=1,
    high=2,
    lookup=True,
    resets_with=("dataset", "file", "algorithm", "keep"),
)
SHARE = replace(
    COUNT,
    label=N_("Share of the variance"),
    help=N_("A larger share takes more components: the fewest that together exceed it."),
    default=0.95,
    low=0.05,
    high=0.99,
    step=0.01,
    limits=(1e-9, 1 - 1e-9),
)


def count_param(most: int, default: int = 2) -> Number:
    return replace(COUNT, default=min(default, most), high=min(most, 100), limits=(1, most))


def gamma_range(X: Array, settings: Settings) -> Settings:
    return kernel_pca.range_around(kernel_pca.suggested_gamma(X, settings["kernel"]))


def is_poly(settings: Settings) -> bool:
    return settings["kernel"] == "poly"


GAMMA = Number(
    "gamma",
    N_("Gamma"),
    N_("A larger gamma bends the axes more. A very small one gives ordinary PCA."),
    default=1.0,
    low=0.01,
    high=100,
    step=0.01,
    log=True,
    limits=(1e-100, 1e100),
    adapt_to_data=gamma_range,
    resets_with=("dataset", "file", "features", "scale", "log", "reduce_to", "kernel"),
)
KERNEL_PCA = (
    Choice(
        "kernel",
        N_("Kernel"),
        N_("RBF treats nearby points as similar. Polynomial adds products of the columns."),
        "rbf",
        {"rbf": N_("RBF (Gaussian)"), "poly": N_("Polynomial")},
    ),
    GAMMA,
    Number(
        "degree",
        N_("Degree"),
        N_("A higher degree multiplies more columns together."),
        default=2,
        low=1,
        high=6,
        when=is_poly,
    ),
    Number(
        "coef0",
        N_("Constant term"),
        N_("A larger constant favours the lower powers. At 0 only the highest is left."),
        default=1.0,
        low=0,
        high=5,
        step=0.1,
        when=is_poly,
    ),
)
WHITEN = Flag(
    "whiten",
    N_("Whiten"),
    N_("Divides each score by its standard deviation, so every component gets variance 1."),
    False,
)
SOLVER = Choice(
    "svd_solver",
    N_("Solver"),
    N_("All aim at the same axes. The last two find only the first 50, which suits wide data."),
    "auto",
    {
        "auto": N_("Automatic"),
        "full": N_("Full SVD"),
        "covariance_eigh": N_("Eigenvectors of the covariance"),
        "randomized": N_("Randomized SVD"),
        "arpack": "ARPACK",
    },
    folded=True,
)
SHRINKAGE = Number(
    "shrinkage",
    N_("Shrinkage"),
    N_("More shrinkage treats each class as rounder than it is, which helps when rows are few."),
    default=0.0,
    low=0,
    high=1,
    step=0.01,
)
CLASSIFIER = Choice(
    "classifier",
    N_("Classifier"),
    N_("The model that learns the classes from the components."),
    "knn",
    {"knn": N_("5 nearest neighbours"), "logistic": N_("Logistic regression")},
)
PCA = (
    WHITEN,
    SOLVER,
    replace(SEED, when=lambda settings: settings["svd_solver"] in pca.PARTIAL_SOLVERS),
)


def perplexity_range(X: Array, settings: Settings) -> Settings:
    others = max(len(X) - 1, 2)
    return {"default": min(30, max(others // 3, 2)), "high": min(100, others)}


TSNE = (
    Number(
        "perplexity",
        N_("Perplexity"),
        N_(
            "About how many neighbours each point attends to. Too few break real groups into clumps."
        ),
        default=30,
        low=2,
        high=100,
        adapt_to_data=perplexity_range,
        resets_with=("dataset", "file"),
    ),
    Number(
        "max_iter",
        N_("Steps, max_iter"),
        N_("More steps let the map settle. Drag back to see it as it was earlier."),
        default=500,
        low=0,
        high=1000,
        step=tsne.STRETCH,
        lookup=True,
    ),
    Choice(
        "init",
        N_("Start"),
        N_("A random start tends to give the same groups in other places."),
        "pca",
        {"pca": N_("Two principal components"), "random": N_("At random")},
    ),
    replace(SEED, folded=False, when=lambda settings: settings["init"] == "random"),
)

# `n_components` is not among their params, because it only picks from a fit.
ALGORITHMS = by_name(
    Algorithm(
        "pca", N_("PCA"), PCA, pca.fit, script.pca_code, heading=N_("Principal component analysis")
    ),
    Algorithm("kernel-pca", N_("Kernel PCA"), KERNEL_PCA, kernel_pca.fit, script.kernel_pca_code),
    Algorithm(
        "lda",
        N_("LDA"),
        (SHRINKAGE,),
        lda.fit,
        script.lda_code,
        tasks=("classes",),
        heading=N_("Linear discriminant analysis"),
    ),
    Algorithm(
        "tsne", N_("t-SNE"), TSNE, tsne.fit, script.tsne_code, path="max_iter", train=tsne.train
    ),
)


def components_param(name: str, data: Prepared) -> Number:
    """`n_components`, up to the most axes that the algorithm can find in this data."""
    if name == "kernel-pca":
        return count_param(kernel_pca.most(data.X), default=3)
    return count_param(lda.most(data.X, data.y) if name == "lda" else min(data.X.shape))
