"""Lines of an exported script that any predicting algorithm needs."""

from typing import Any

import sklearn

from algorithms.prediction.family import decide
from algorithms.prediction.metrics import score_classes, score_numbers
from algorithms.source import embed

TIES = (
    "# Where two splits are equally good, rounding picks one, and releases of scikit-learn round\n"
    f"# differently. With another release than {sklearn.__version__}, the scores can then differ a little.\n"
)


def call_code(module: str, kind: str, variable: str, *first: str, **keywords: Any) -> str:
    parts = ", ".join([*first, *(f"{name}={value!r}" for name, value in keywords.items())])
    return f"from sklearn.{module} import {kind}\n{variable} = {kind}({parts})\n"


def output_code(n_classes: int, balanced: bool = False) -> str:
    if not n_classes:
        return "output = model.fit(X[train], y[train]).predict(X)\n"
    fitting = "model.fit(X[train], y[train])\n"
    if balanced:
        fitting = (
            "from sklearn.utils.class_weight import compute_sample_weight\n"
            'model.fit(X[train], y[train], compute_sample_weight("balanced", y[train]))\n'
        )
    return fitting + (
        "output = np.zeros((len(X), n_classes))\n"
        "output[:, model.classes_] = model.predict_proba(X)\n"
    )


def metrics_code(n_classes: int, threshold: float = 0.5, positive: int = 1) -> str:
    """Lines that define `metrics` as all_metrics does."""
    if threshold != 0.5:
        return embed(decide, score_classes) + (
            f"predicted = decide(output, threshold={threshold!r}, positive={positive})\n"
            "metrics = score_classes(y, output, train, test, predicted)\n"
        )
    measure = score_classes if n_classes else score_numbers
    return f"{embed(measure)}metrics = {measure.__name__}(y, output, train, test)\n"
