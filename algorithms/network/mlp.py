"""The multilayer perceptron as a model: one training path, which `epochs` only reads."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.network.backprop import count_weights
from algorithms.network.problem import Plan, Problem, pose
from algorithms.network.training import State, Stretch, first_state, run_epochs
from algorithms.params import Settings
from algorithms.prediction.family import DIVERGED, Model, check_outputs
from algorithms.text import N_, Phrase, UserError
from algorithms.work import Array, Reuse, Work, afresh

MOST_LAYERS, MOST_NEURONS, MOST_EPOCHS = 6, 128, 5000
MOST_KEPT = 12_000_000  # numbers, over all epochs
MOST_IN_BATCH = 4_000_000  # activations
LARGEST_INPUT = 1e50
STRETCH_MICROSECONDS = 40_000
UNTRAINED_LOSS = 0.5  # that of predicting a standardised target's mean


@dataclass(frozen=True, eq=False, kw_only=True)
class Network(Model):
    """A network's weights and losses at every epoch. Epoch 0 is the random start."""

    problem: Problem
    thetas: Sequence[Array]
    losses: Array  # (stages + 1, 3): training, validation and test
    stopped: str
    best_epoch: int

    def kept(self, stage: int) -> int:
        """The epoch whose weights are in use: an early stop goes back to the best."""
        return self.best_epoch if self.stopped == "early" and stage == self.stages else stage

    def theta(self, stage: int) -> Array:
        return self.thetas[self.kept(stage)]

    def outputs(self, X: Array, stages: Sequence[int]) -> Iterator[Array]:
        return (self.problem.output(self.theta(stage), X) for stage in stages)

    def diverged(self, stage: int) -> bool:
        if self.stopped == "overflow" and stage > self.stages:
            return True
        # A random start can be good by luck, and then a tenfold rise is still a small loss.
        start = max(self.losses[0, 0], UNTRAINED_LOSS)
        return bool(self.losses[self.kept(self.reached(stage)), 0] > DIVERGED * start)

    def ended_by(self, epochs: int) -> bool:
        """Has training stopped by itself within so many epochs?"""
        return bool(self.stopped) and epochs >= self.stages + (self.stopped == "overflow")


def widths_of(text: str) -> tuple[int, ...]:
    words = re.findall(r"[^,，;\s()\[\]]+", text)
    if words in (["0"], ["none"]):
        return ()
    if len(words) > MOST_LAYERS or not all(
        re.fullmatch("[0-9]{1,3}", word) and 1 <= int(word) <= MOST_NEURONS for word in words
    ):
        raise UserError(
            N_(
                "Hidden layers cannot be “{text}”. List up to {layers} widths from 1 to {neurons}, "
                "such as 8, 4, or write 0 for none.",
                text=text[:40],
                layers=MOST_LAYERS,
                neurons=MOST_NEURONS,
            )
        )
    return tuple(map(int, words))


def plan_of(params: Settings) -> Plan:
    values = {name: value for name, value in params.items() if name != "epochs"}
    if isinstance(widths := values.get("hidden_layer_sizes"), str):
        values["hidden_layer_sizes"] = widths_of(widths)
    return Plan(**values)


def most_epochs(problem: Problem, rows: int) -> int:
    """How many epochs fit in memory, with their weights and the state needed to resume."""
    size = count_weights(problem.sizes) + sum(problem.sizes[1:])
    return min(int(MOST_KEPT / size / (1 + 3 / stretch_epochs(problem, rows))), MOST_EPOCHS)


def check(problem: Problem, X: Array, epochs: int) -> None:
    check_outputs(len(X), problem.n_classes)
    if epochs > (most := most_epochs(problem, len(X))):
        raise UserError(
            N_(
                "Every epoch's weights are kept, and a network of this size has room for {most:,} epochs. "
                "Lower the epochs, or use fewer neurons.",
                most=most,
            )
        )
    if min(problem.plan.batch_size, len(X)) > (most := MOST_IN_BATCH // sum(problem.sizes)):
        raise UserError(
            N_("This network takes {most:,} rows at once. Lower the batch size.", most=most)
        )
    if max(X.max(), -X.min()) > LARGEST_INPUT or not np.isfinite(problem.spread):
        raise UserError(
            N_("These numbers are too large for a network. Standardise them, or use larger units.")
        )


def stop_notes(problem: Problem, state: State) -> tuple[Phrase, ...]:
    if state.stopped == "overflow":
        overflow = N_(
            "The network diverged: its loss overflowed in epoch {epoch}, so training stopped at epoch {last}. "
            "The learning rate is too high: each step overshoots further than the last. Lower it from {rate:g}.",
            epoch=state.epoch,
            last=state.epoch - 1,
            rate=problem.plan.learning_rate,
        )
        return (overflow,)
    early = N_(
        "Training stopped at epoch {epoch}, as the validation loss had not improved since epoch {best}. "
        "That epoch's weights are used.",
        epoch=state.epoch,
        best=state.best_epoch,
    )
    return (early,) if state.stopped else ()


def network_of(problem: Problem, run: Stretch, before: Network | None = None) -> Network:
    thetas, state = [*before.thetas, *run.thetas] if before else run.thetas, run.state
    return Network(
        n_classes=problem.n_classes,
        stages=len(thetas) - 1,
        notes=stop_notes(problem, state),
        problem=problem,
        thetas=thetas,
        losses=np.vstack([before.losses, run.losses]) if before else run.losses,
        stopped=state.stopped,
        best_epoch=state.best_epoch,
    )


def fit(X: Array, y: Array, n_classes: int, epochs: int = 100, **params: Any) -> Work[Network]:
    problem = pose(X, y, n_classes, plan_of(params))
    check(problem, X, epochs)
    run = yield from run_epochs(problem, X, y, first_state(problem), epochs)
    return network_of(problem, run)


def stretch_epochs(problem: Problem, rows: int) -> int:
    """How many epochs to train between two pictures, from a rough count of the work."""
    batches, weights = -(-rows // problem.plan.batch_size), count_weights(problem.sizes)
    cost = batches * (15 * len(problem.sizes) + weights / 100) + rows * weights / 1500 + 100
    return max(int(STRETCH_MICROSECONDS / cost), 1)


def train(
    X: Array,
    y: Array,
    rows: Array,
    test: Array,
    n_classes: int,
    params: Settings,
    reuse: Reuse = afresh,
) -> Iterator[Network]:
    """Trains on `rows`, and yields the network every few epochs until it reaches `epochs`."""
    check_outputs(len(X), n_classes)
    problem = pose(X, y[rows], n_classes, plan_of(params))
    check(problem, X[rows], params["epochs"])
    state, network, step = first_state(problem), None, stretch_epochs(problem, len(rows))
    for until in range(0, params["epochs"] + step, step):
        run = reuse(stretch, problem, X, y, rows, test, until, state)
        state, network = run.state, network_of(problem, run, network)
        yield network
        if state.stopped:
            return


def stretch(
    problem: Problem, X: Array, y: Array, rows: Array, test: Array, until: int, state: State
) -> Work[Stretch]:
    """`run_epochs` on the whole table, whose arrays, unlike slices of them, repeat from call to call."""
    return (yield from run_epochs(problem, X[rows], y[rows], state, until, (X[test], y[test])))
