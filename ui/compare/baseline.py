"""The model that every comparison of predictions includes."""

from algorithms.prediction import baseline
from algorithms.text import N_
from algorithms.work import Array
from ui.algorithm import Algorithm
from ui.prediction.script import call_code, output_code


def code(X: Array, y: Array, n_classes: int) -> str:
    kind = "DummyClassifier" if n_classes else "DummyRegressor"
    return call_code("dummy", kind, "model") + output_code(n_classes)


BASELINE = Algorithm(
    "baseline", N_("Baseline"), (), baseline.fit, code, tasks=("classes", "numbers")
)
