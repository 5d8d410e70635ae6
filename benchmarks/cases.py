"""Which sliders to time, and on what data. Those on default data come from the declarations."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from importlib import import_module

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification, make_regression

from algorithms.params import Choice, Flag, Number
from algorithms.text import UserError
from benchmarks.baselines.sidebar import Form
from benchmarks.fits import shop_file
from ui.controls.links import DATA_SETTINGS
from ui.page.navigation import labs

FEW_OPTIONS = 6  # a longer list names columns or datasets, and brings out no other slider
SEEDS = ("data_seed", "split_seed")  # they cost the same as `noise` and `test_size`


@dataclass(frozen=True)
class Case:
    """One link, which MLScope and the baseline both take, and the sliders to time on it."""

    group: str  # its line in the summary
    link: str
    sliders: tuple[str, ...]
    upload: Callable[[], bytes] | None = None
    baseline: bool = True  # the baseline has no Compare and no tabs


def csv(X: np.ndarray, **more: np.ndarray) -> bytes:
    frame = pd.DataFrame(X).add_prefix("c").assign(**more)
    return str(frame.round(3).to_csv(index=False)).encode()


def table(rows: int, columns: int, seed: int = 0) -> bytes:
    """Three overlapping groups, which the column `y` names."""
    rng = np.random.default_rng(seed)
    groups = rng.integers(3, size=rows)
    return csv(rng.normal(size=(rows, columns)) + groups[:, None], y=np.array([*"abc"])[groups])


@cache
def classes() -> bytes:
    X, y = make_classification(20_000, 10, n_informative=6, random_state=0)
    return csv(X, y=y)


@cache
def amounts() -> bytes:
    X, y = make_regression(20_000, 10, n_informative=6, noise=20, random_state=0)
    return csv(X, y=y)


def form_of(lab: str, link: dict[str, str]) -> Form:
    form = Form({name: [token] for name, token in link.items()})
    import_module(f"benchmarks.baselines.{lab}").controls(form)
    return form


def links_of(lab: str, algorithm: str) -> Iterator[dict[str, str]]:
    """The algorithm's default link, and then each link that differs from it in one choice."""
    numbers = labs()[lab].algorithms[algorithm].tasks == ("numbers",)
    link = {"dataset": "curve" if numbers else labs()[lab].dataset, "algorithm": algorithm}
    yield link
    for name, param in form_of(lab, link).params.items():
        if type(param) is Flag:
            yield link | {name: param.tokens(not param.default)[0]}
        elif type(param) is Choice and name not in {"algorithm", *DATA_SETTINGS}:
            yield from (link | {name: token} for token in list(param.options)[:FEW_OPTIONS])


def declared(lab: str) -> Iterator[Case]:
    """Every slider of every algorithm. The data's sliders and the folded ones count once a lab."""
    met = set()
    for algorithm in labs()[lab].algorithms:
        for link in links_of(lab, algorithm):
            new = []
            with suppress(UserError, ValueError):
                for name, param in form_of(lab, link).params.items():
                    shared = name in DATA_SETTINGS or param.folded
                    identity = name, str(param.label), shared or algorithm
                    if isinstance(param, Number) and identity not in met and name not in SEEDS:
                        met.add(identity)
                        new.append(name)
            if new:
                yield Case(lab, f"{lab}?{'&'.join(map('='.join, link.items()))}", tuple(new))


MODELS = {
    "tree": ("max_depth", "ccp_alpha"),
    "knn": ("n_neighbors",),
    "logistic": ("C",),
    "svm": ("C", "gamma"),
    "naive-bayes": ("var_smoothing",),
    "linear": ("degree",),
    "linear&degree=2&penalty=l2": ("alpha",),
}


def on_large_data() -> Iterator[Case]:
    for name, sliders in MODELS.items():
        data = "curve" if "linear" in name else "moons&noise=0.3"
        link = f"models?dataset={data}&n_samples=1000&algorithm={name}"
        yield Case("models, 1,000 points", link, sliders)
    link = "boosting?dataset=moons&n_samples=1000&noise=0.3&n_estimators=200&learning_rate=0.5"
    yield Case("boosting, 1,000 points", link, ("n_estimators",))
    for name, sliders in MODELS.items():
        link = f"models?dataset=upload&target=y&algorithm={name}"
        yield Case("uploads", link, sliders, amounts if "linear" in name else classes)
    for link, slider, upload in [
        ("clustering?dataset=upload&algorithm=kmeans&k=3", "k", partial(table, 20_000, 8)),
        ("reduction?dataset=upload&n_components=5", "n_components", partial(table, 50_000, 40)),
        ("rules?dataset=upload&min_support=0.002", "min_support", partial(shop_file, 30_000, 2000)),
    ]:
        yield Case("uploads", link, (slider,), upload)


def elsewhere() -> Iterator[Case]:
    for link, *sliders in [
        ("compare?dataset=moons&a.algorithm=kmeans&b.algorithm=dbscan", "a.k"),
        ("models?dataset=moons&algorithm=logistic&tab=scores", "threshold"),
        ("models?dataset=moons&algorithm=logistic&tab=costs", "false_positive_cost"),
        ("models?dataset=moons&algorithm=tree&tab=split", "cut"),
    ]:
        yield Case("Compare and tabs", link, tuple(sliders), baseline=False)


def on_default_data() -> list[Case]:
    return [*(case for lab in labs() for case in declared(lab)), *elsewhere()]
