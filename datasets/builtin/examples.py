"""The worked examples of the course. With default settings, each is exactly the course's data."""

from dataclasses import replace
from functools import partial

import pandas as pd

from algorithms.text import N_
from datasets.baskets.example import SOURCE as FIVE_BASKETS
from datasets.builtin import shapes
from datasets.builtin.generated import NO_LICENCE, NOISE, RANDOM_LABELS, SPREAD, by_hand, generated
from datasets.dataset import Card, Dataset, Source, digest

example = partial(generated, group="examples")

TENNIS_COLUMNS = ["outlook", "temperature", "humidity", "wind", "play"]
TENNIS_DAYS = [
    ("sunny", "hot", "high", "weak", "no"),
    ("sunny", "hot", "high", "strong", "no"),
    ("overcast", "hot", "high", "weak", "yes"),
    ("rain", "mild", "high", "weak", "yes"),
    ("rain", "cool", "normal", "weak", "yes"),
    ("rain", "cool", "normal", "strong", "no"),
    ("overcast", "cool", "normal", "strong", "yes"),
    ("sunny", "mild", "high", "weak", "no"),
    ("sunny", "cool", "normal", "weak", "yes"),
    ("rain", "mild", "normal", "weak", "yes"),
    ("sunny", "mild", "normal", "strong", "yes"),
    ("overcast", "mild", "high", "strong", "yes"),
    ("overcast", "hot", "normal", "weak", "yes"),
    ("rain", "mild", "high", "strong", "no"),
]


def play_tennis() -> Dataset:
    days = "".join(f"    {day},\n" for day in TENNIS_DAYS)
    code = f"import pandas as pd\n\ndays = [\n{days}]\nframe = pd.DataFrame(days, columns={TENNIS_COLUMNS})\n"
    return Dataset(
        name="play-tennis",
        key=digest(code),
        frame=pd.DataFrame(TENNIS_DAYS, columns=TENNIS_COLUMNS),
        kinds=dict.fromkeys(TENNIS_COLUMNS, "category"),
        features=tuple(TENNIS_COLUMNS[:-1]),
        write_code=lambda: code,
        target="play",
        test_size=0.0,
    )


TENNIS_CARD = Card(
    N_("One day's weather, and whether tennis was played."),
    N_("A decision tree by hand: entropy, information gain and ID3."),
    N_("A textbook exercise"),
    "J. R. Quinlan, Induction of Decision Trees, Machine Learning 1 (1986)",
    NO_LICENCE,
)

EXAMPLES = [
    by_hand(
        "eight-points",
        N_("Eight points"),
        N_("K-Means and DIANA, small enough to follow with pencil and paper."),
        clusters=3,
        x1=[2, 2, 8, 5, 7, 6, 1, 4],
        x2=[10, 5, 4, 8, 5, 4, 2, 9],
    ),
    by_hand(
        "six-points",
        N_("Six points"),
        N_("PCA, small enough to follow with pencil and paper."),
        clusters=2,
        x1=[-1, -2, -3, 1, 2, 3],
        x2=[1, -1, -2, 1, 1, 2],
    ),
    by_hand(
        "ten-points",
        N_("Ten points"),
        N_("AdaBoost by hand: three stumps get every point right."),
        clusters=2,
        x=list(range(10)),
        y=[1, 1, 1, -1, -1, -1, 1, 1, 1, -1],
    ),
    by_hand(
        "xor-points",
        N_("Four XOR points"),
        N_("The smallest problem that defeats a stump and a perceptron."),
        clusters=2,
        x1=[0, 0, 1, 1],
        x2=[0, 1, 0, 1],
        y=[0, 1, 1, 0],
    ),
    ("play-tennis", Source(N_("Play tennis"), TENNIS_CARD, "examples", "classes", play_tennis)),
    ("five-baskets", FIVE_BASKETS),
    example(
        shapes.four_blobs,
        N_("Four blobs"),
        N_("Choosing k with the Calinski-Harabasz score, and MiniBatch K-Means."),
        SPREAD,
        size=1000,
        seed=9,
        clusters=4,
        test_size=0.0,
    ),
    example(
        shapes.five_blobs,
        N_("Five blobs"),
        N_("Poor starts for K-Means, and a silhouette that prefers four clusters to five."),
        SPREAD,
        size=2000,
        seed=7,
        clusters=5,
        test_size=0.0,
    ),
    example(
        shapes.rings_and_blob,
        N_("Rings and a blob"),
        N_("DBSCAN finds the three groups; K-Means cannot."),
        replace(NOISE, default=0.1),
        size=1500,
        clusters=3,
        test_size=0.0,
    ),
    example(
        shapes.swiss_roll,
        N_("Swiss roll"),
        N_("Ward clustering of many points in three dimensions. y is the place along the roll."),
        NOISE,
        size=15_000,
        task="numbers",
        clusters=6,
        test_size=0.0,
    ),
    example(
        shapes.noisy_labels,
        N_("Noisy labels"),
        N_("AdaBoost can overfit: at depth 2, test error rises as rounds are added."),
        replace(RANDOM_LABELS, default=0.3),
        size=2300,
        seed=1,
        clusters=2,
        split="first",
        test_size=2000 / 2300,
    ),
    example(
        shapes.noisy_binary,
        N_("Noisy binary"),
        N_("SAMME.R does not always win: here SAMME ends with the lower test error."),
        replace(RANDOM_LABELS, default=0.1),
        size=600,
        seed=2,
        clusters=2,
        split="first",
        test_size=200 / 600,
    ),
]
