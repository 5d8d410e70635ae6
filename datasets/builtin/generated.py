"""Generated shapes and the course's worked examples, as sources."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pandas as pd

from algorithms.params import Number
from algorithms.source import embed
from algorithms.text import N_, Phrase
from datasets.builtin import shapes
from datasets.dataset import Card, Dataset, Source, digest

N_SAMPLES = Number(
    "n_samples",
    N_("Points"),
    N_("How many points to generate."),
    default=500,
    low=50,
    high=5000,
    step=50,
    limits=(10, 20_000),
    resets_with=("dataset",),
)
NOISE = Number(
    "noise",
    N_("Noise"),
    N_("The standard deviation of the random scatter."),
    default=0.05,
    low=0.0,
    high=0.5,
    step=0.01,
    limits=(0, 10),
    resets_with=("dataset",),
)
DATA_SEED = Number(
    "data_seed",
    N_("Data seed"),
    N_("Another seed draws another sample of the same shape."),
    default=0,
    low=0,
    high=99,
    limits=(0, 2**32 - 1),
    folded=True,
    resets_with=("dataset",),
)
WIDE = replace(NOISE, high=3.0, step=0.05)
SPREAD = replace(WIDE, default=1.0, help=N_("Multiplies the spread of every blob."))
RANDOM_LABELS = replace(
    NOISE, high=1.0, limits=None, help=N_("The share of all rows whose class is drawn at random.")
)
NO_LICENCE = N_("Synthetic data, free to use")


def points(name: str, frame: pd.DataFrame, task: str | None, **declared: Any) -> Dataset:
    """A dataset whose columns are coordinates and, if it has a task, the target y."""
    kinds = dict.fromkeys(frame, "number") | ({"y": "category"} if task == "classes" else {})
    features = tuple(column for column in kinds if column != "y")
    target = "y" if task else None
    return Dataset(
        name=name, frame=frame, kinds=kinds, features=features, target=target, **declared
    )


def generated(
    generator: Callable[..., shapes.Sample],
    title: Phrase,
    good_for: Phrase,
    noise: Number | None,
    *,
    size: int = 500,
    seed: int = 0,
    task: str | None = "classes",
    group: str = "shapes",
    **declared: Any,
) -> tuple[str, Source]:
    name = generator.__name__.replace("_", "-")

    def make(**values: Any) -> Dataset:
        def write_code() -> str:
            arguments = ", ".join(f"{setting}={value}" for setting, value in values.items())
            call = f"frame = as_frame(*{generator.__name__}({arguments}))\n"
            return embed(generator, shapes.as_frame) + call

        frame = shapes.as_frame(*generator(**values))
        key = digest(name, values)
        return points(name, frame, task, key=key, write_code=write_code, **declared)

    n_samples = replace(N_SAMPLES, default=size, high=max(size, N_SAMPLES.high))
    params = (n_samples, *([noise] if noise else []), replace(DATA_SEED, default=seed))
    source = N_("Generated with scikit-learn and NumPy")
    card = Card(N_("One generated point."), good_for, source, "MLScope", NO_LICENCE)
    return name, Source(title, card, group, task, make, params=params)


def by_hand(
    name: str, title: Phrase, good_for: Phrase, clusters: int, **columns: list[int]
) -> tuple[str, Source]:
    task = "classes" if "y" in columns else None
    code = f"import pandas as pd\n\nframe = pd.DataFrame({columns})\n"

    def make() -> Dataset:
        declared = {"key": digest(code), "write_code": lambda: code, "clusters": clusters}
        return points(name, pd.DataFrame(columns), task, test_size=0.0, **declared)

    source = N_("A textbook exercise")
    card = Card(N_("One point of an exercise."), good_for, source, source, NO_LICENCE)
    return name, Source(title, card, "examples", task, make)


SHAPES = [
    generated(
        shapes.blobs,
        N_("Blobs"),
        N_("Round groups of equal size: the case that K-Means is made for."),
        replace(WIDE, default=0.8),
        clusters=4,
    ),
    generated(
        shapes.moons,
        N_("Moons"),
        N_("Two curved groups that no straight line separates."),
        replace(NOISE, default=0.07),
        clusters=2,
    ),
    generated(
        shapes.circles,
        N_("Circles"),
        N_("One ring inside another: density, spectral and kernel methods separate them."),
        NOISE,
        clusters=2,
    ),
    generated(
        shapes.spirals,
        N_("Spirals"),
        N_("Two winding arms that need a very flexible boundary."),
        replace(NOISE, default=0.02, high=0.2, step=0.005),
        clusters=2,
    ),
    generated(
        shapes.xor,
        N_("XOR"),
        N_("Neither feature says anything alone; together they decide the class."),
        NOISE,
        clusters=2,
    ),
    generated(
        shapes.stretched_blobs,
        N_("Stretched blobs"),
        N_("Long, slanted groups that K-Means cuts across and a Gaussian mixture can follow."),
        replace(WIDE, default=1.0),
        clusters=3,
    ),
    generated(
        shapes.uneven_blobs,
        N_("Uneven densities"),
        N_("Two tight groups and a loose one, so that one radius does not suit them all."),
        SPREAD,
        clusters=3,
    ),
    generated(
        shapes.smiley,
        N_("Smiley"),
        N_("Groups of different shapes and sizes, one around the others."),
        replace(NOISE, default=0.025, high=0.2, step=0.005),
        clusters=4,
    ),
    generated(
        shapes.uniform,
        N_("Uniform noise"),
        N_("There are no groups here, yet most algorithms will report some."),
        None,
        task=None,
    ),
    generated(
        shapes.buried_blobs,
        N_("Buried blobs"),
        N_("Four groups in two columns, and 98 columns of noise: the curse of dimensionality."),
        replace(WIDE, default=2.0, low=0.1, help=N_("Spreads the 98 columns that mean nothing.")),
        size=300,
        clusters=4,
    ),
    generated(
        shapes.quantiles,
        N_("Gaussian quantiles"),
        N_("One cloud cut into three nested classes: a classic test for boosting."),
        replace(NOISE, default=0.0),
        clusters=3,
    ),
    generated(
        shapes.parallel_bands,
        N_("Parallel bands"),
        N_("The direction of most variance loses the classes: PCA mixes them, LDA does not."),
        replace(WIDE, default=0.3),
        clusters=2,
    ),
    generated(
        shapes.same_centre,
        N_("Same centre"),
        N_("The classes differ only in variance, so LDA has no difference of means to use."),
        replace(WIDE, default=0.5, help=N_("The spread of the first class; the second has 2.")),
        clusters=2,
    ),
    generated(
        shapes.curve,
        N_("Wavy curve"),
        N_("Regression on one feature, where underfitting and overfitting are easy to see."),
        replace(NOISE, default=0.2, high=1.0),
        size=200,
        task="numbers",
    ),
    generated(
        shapes.surface,
        N_("Wavy surface"),
        N_("Regression on two features that act together."),
        replace(NOISE, default=0.1, high=1.0),
        task="numbers",
    ),
]
