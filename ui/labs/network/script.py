"""The lines of an exported script that repeat each network. They define `output`."""

from typing import Any

from algorithms.network.mlp import plan_of
from algorithms.network.perceptron import Rule, chances, mistakes, zero_weights
from algorithms.network.problem import pose
from algorithms.network.training import final_weights, first_state, run_epochs
from algorithms.source import embed
from algorithms.work import Array, finish


def mlp_code(X: Array, y: Array, n_classes: int, epochs: int = 100, **params: Any) -> str:
    fields = "".join(f"    {name}={value!r},\n" for name, value in vars(plan_of(params)).items())
    return embed(pose, first_state, run_epochs, final_weights, finish) + (
        f"plan = Plan(\n{fields})\n"
        f"problem = pose(X[train], y[train], {n_classes}, plan)\n"
        f"run = finish(run_epochs(problem, X[train], y[train], first_state(problem), {epochs}))\n"
        "output = problem.output(final_weights(run), X)\n"
    )


def perceptron_code(X: Array, y: Array, n_classes: int, epochs: int = 20, **params: Any) -> str:
    return embed(zero_weights, mistakes, chances) + (
        f"W, rule = zero_weights(X.shape[1], n_classes), {Rule(**params)!r}\n"
        f"for epoch in range(1, {epochs} + 1):\n"
        "    if not list(mistakes(W, X[train], y[train], rule, epoch)):\n"
        "        break\n"
        "output = chances(W, X)\n"
    )
