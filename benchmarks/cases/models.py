import pandas as pd
from sklearn.datasets import make_regression

from benchmarks.cases.boosting import table
from benchmarks.timing import Case

MOONS = "models?dataset=moons&n_samples=1000&noise=0.3&algorithm="
CURVE = "models?dataset=curve&n_samples=1000&algorithm="
UPLOAD = "models?dataset=upload&target=y&algorithm="
# The settings in each link, the slider, and the part of its track that a drag sweeps.
SLIDERS = [
    ("tree&max_depth=3", "max_depth", (0.1, 0.9)),
    ("tree&max_depth=10&ccp_alpha=0.002", "ccp_alpha", (0.1, 0.9)),
    ("knn&n_neighbors=5", "n_neighbors", (0.1, 0.9)),
    ("logistic&C=1", "C", (0.1, 0.9)),
    ("svm&C=1&gamma=0.1", "C", (0.3, 0.8)),
    ("svm&C=1&gamma=0.1", "gamma", (0.2, 0.8)),
    ("naive-bayes&var_smoothing=0.001", "var_smoothing", (0.6, 0.95)),
    ("linear&degree=1", "degree", (0.1, 0.9)),
    ("linear&degree=2&penalty=l2&alpha=1", "alpha", (0.1, 0.9)),
]
LOOKED_UP = ("max_depth", "ccp_alpha", "n_neighbors")  # so they are live on any table


def amounts() -> bytes:
    X, y = make_regression(20_000, 10, n_informative=6, noise=20, random_state=0)
    frame = pd.DataFrame(X.round(3)).add_prefix("c").assign(y=y.round(2))
    return str(frame.to_csv(index=False)).encode()


def cases(settings: str, slider: str, span: tuple[float, float]) -> list[Case]:
    name = settings.partition("&")[0]
    title, numbers = f"{name}, `{slider}`", name == "linear"
    large = Case(
        f"{title}, upload of 20,000 x 10",
        UPLOAD + settings,
        slider,
        span,
        upload=amounts if numbers else table,
        live=slider in LOOKED_UP,
        moves=2 if slider == "degree" else 3,  # ten columns allow degree 3 at most
    )
    small = (CURVE if numbers else MOONS) + settings
    return [Case(f"{title}, 1,000 points", small, slider, span), large]


CASES = [case for each in SLIDERS for case in cases(*each)]
