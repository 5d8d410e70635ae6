"""The network lab's exercise."""

from dataclasses import replace

import numpy as np

from algorithms.network.backprop import random_start
from algorithms.network.insight import Pass, follow
from algorithms.network.problem import Plan, pose
from algorithms.params import Settings
from algorithms.text import N_, _
from algorithms.work import Array
from ui.charts.board import Table, number
from ui.data.choose import load_data
from ui.labs.network.figures.arithmetic import Arithmetic
from ui.labs.network.scene import Net
from ui.runtime.cache import cached
from ui.teaching.exercise_answers import Amount
from ui.teaching.exercises import Cell, Exercise, Grid, Question, Sheet

DATASET, RATE = "practice-backprop", 0.5
DECIMALS = 2  # of the weights on the sheet. The lab's random ones have all their digits.
AGREEMENT = 0.01  # the most that this rounding changes any answer
# Steps of the replay. Those that work on a neuron are in the order h1.1, h1.2, ŷ.
FORWARD, LOSS, BACK, UPDATE = (1, 2, 3), 4, (6, 7, 5), 8


def results_of(through: Pass) -> dict[str, Array]:
    """Every number asked for: three of each for the neurons, and nine for the weights and biases."""
    weights, gradients = (
        np.concatenate([np.vstack(layer).T.ravel() for layer in each])
        for each in (through.layers, through.gradients)
    )
    return {
        "z": np.hstack(through.sums)[0],
        "a": np.hstack(through.values[1:])[0],
        "loss": np.array([through.loss]),
        "delta": np.hstack(through.deltas)[0],
        "gradient": gradients,
        "new": weights - RATE * gradients,
    }


@cached
def starting_weights(variant: int) -> Settings:
    """A seed at which both ReLUs are clearly active, no δ is tiny, and rounding matters little."""
    data = load_data({"dataset": DATASET, "data_seed": variant, "task": "classes"})
    assert data.y is not None
    problem, rng = pose(data.X, data.y, 2, Plan((2,), "relu")), np.random.default_rng(variant)
    while True:
        theta = random_start(problem.sizes, seed := int(rng.integers(10**6)))
        rounded = follow(problem, theta.round(DECIMALS), data.X[:1], data.y[:1])
        if rounded.sums[0].min() < 0.2 or np.abs(np.hstack(rounded.deltas)).min() < 0.1:
            continue
        exact = follow(problem, theta, data.X[:1], data.y[:1])
        asked, shown = results_of(rounded), results_of(exact)
        if all(np.abs(asked[name] - shown[name]).max() <= AGREEMENT for name in asked):
            return {"seed": seed}


def backprop_sheet(scene: Net) -> Sheet:
    model = replace(scene.model, thetas=[scene.model.theta(0).round(DECIMALS)])
    work = Arithmetic(replace(scene, model=model), 0)
    asked, shown = results_of(work.through), results_of(Arithmetic(scene, 0).through)

    def cell(name: str, place: int, step: int) -> Amount:
        """The replay's number is accepted too."""
        value = float(asked[name][place])
        return Amount(number(value), step, value, max(0.003, abs(shown[name][place] - value)))

    x1, x2 = map(number, scene.data.X[0])
    task = _(
        "Take one step of gradient descent on the row x1 = {x1}, x2 = {x2}, y = {y}. Each neuron sums z = Σ w·a + b. "
        "The hidden neurons h1.1 and h1.2 give a = max(z, 0), and the output is ŷ = 1 / (1 + exp(−z)). The loss is "
        "L = −ln ŷ if y = 1, and −ln(1 − ŷ) if y = 0. The table has the weights. The replay does not round them, "
        "so its numbers differ by up to {agreement:g}.",
        x1=x1,
        x2=x2,
        y=scene.label(scene.y[0]),
        agreement=AGREEMENT,
    )
    places = [(layer, j) for layer in (0, 1) for j in work.worked(layer)]
    neurons = [work.names[layer + 1][j] for layer, j in places]
    weights = [row for layer in (0, 1) for row in work.weights_table(layer, False).rows]
    forward: list[list[Cell]] = [
        [name, cell("z", at, FORWARD[at]), cell("a", at, FORWARD[at])]
        for at, name in enumerate(neurons)
    ]
    back: list[list[Cell]] = [[neurons[at], cell("delta", at, BACK[at])] for at in (2, 0, 1)]
    updates: list[list[Cell]] = [
        [name, weight, cell("gradient", at, BACK[at // 3]), cell("new", at, UPDATE)]
        for at, (name, weight) in enumerate(weights)
    ]
    questions = [
        Question(
            _("Go forward: find each neuron's sum and activation, and then the loss."),
            [
                Grid([_("Neuron"), _("Sum z"), _("Activation a")], forward),
                Grid([_("Loss")], [[cell("loss", 0, LOSS)]]),
            ],
            "\n".join([*(work.forward_lines(*each) for each in places), work.loss_line()]),
        ),
        Question(
            _(
                "Go back: at the output, δ = ŷ − y. A hidden neuron's δ is its weight to the output, times the "
                "output's δ, times its own slope, which is 1 if z > 0 and otherwise 0."
            ),
            [Grid([_("Neuron"), "δ = ∂L/∂z"], back)],
            "\n".join(work.backward_lines(*places[at]) for at in (2, 0, 1)),
        ),
        Question(
            _(
                "A weight's gradient is its input times the δ of the neuron that it feeds; a bias has the input 1. "
                "Find each gradient, and the new weight w − η × ∂L/∂w, with η = {rate:g}.",
                rate=RATE,
            ),
            [Grid([_("Weight"), "w", "∂L/∂w", _("New w")], updates)],
            "\n".join(map(work.update_line, (0, 1))),
        ),
    ]
    sources = [*work.names[0], *work.names[1], _("bias")]
    given = {row[0]: row[1] for row in weights}
    rows = [[f"→ {to}", *(given.get(f"{each} → {to}", "—") for each in sources)] for to in neurons]
    return Sheet(task, Table(["", *sources], rows), questions)


EXERCISES = {
    "mlp": Exercise(
        N_("Backpropagation by hand"),
        {"dataset": DATASET, "hidden_layer_sizes": "2", "activation": "relu", "solver": "sgd"}
        | {"learning_rate": RATE, "epochs": 0, "follow": "row", "row": 1},
        backprop_sheet,
        starting_weights,
    )
}
