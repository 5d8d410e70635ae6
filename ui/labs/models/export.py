"""What each kind of model adds to the results file."""

from typing import Any

import numpy as np

from algorithms.models.linear import Polynomial
from algorithms.models.logistic import Logistic
from algorithms.models.svm import Machine
from ui.labs.models.units import Equation, linear_equation, odds_equations
from ui.prediction.scene import Scene


def equation_results(equation: Equation) -> dict[str, Any]:
    coefficients = dict(zip(equation.names, equation.coefficients, strict=True))
    return {"intercept": equation.intercept, "coefficients": coefficients}


def results_of(scene: Scene[Any]) -> dict[str, Any]:
    data, model = scene.data, scene.model
    if isinstance(model, Polynomial):
        return equation_results(linear_equation(data, model))
    if isinstance(model, Logistic):
        found = {name: equation_results(each) for name, each in odds_equations(data, model).items()}
        if len(found) == 1:
            return next(iter(found.values()))
        keys = "intercept", "coefficients"
        return {key: {name: each[key] for name, each in found.items()} for key in keys}
    if isinstance(model, Machine):
        rows = np.sort(data.rows[data.train[model.support]])
        return {"n_support_vectors": len(rows), "support_rows": rows}
    return {}
