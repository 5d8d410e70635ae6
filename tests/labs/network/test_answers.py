"""The arithmetic against finite differences, scikit-learn and worked examples."""

import numpy as np
import pytest
from pytest import approx
from sklearn.datasets import load_iris, make_moons
from sklearn.linear_model import Perceptron
from sklearn.metrics import log_loss
from sklearn.neural_network import MLPClassifier, MLPRegressor

from algorithms.network import mlp, perceptron
from algorithms.network.backprop import ACTIVATIONS, count_weights, layers_of, loss
from algorithms.network.insight import dead_neurons, follow
from algorithms.network.mlp import widths_of
from algorithms.network.overlap import overlap_of
from algorithms.network.problem import Plan, Problem, hold_out, with_extras
from algorithms.text import UserError
from algorithms.work import finish
from ui.runtime.workers import compute

XOR = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])


def sample(n_classes, rows=40):
    rng = np.random.default_rng(n_classes)
    X = rng.normal(size=(rows, 3))
    return X, np.arange(rows) % n_classes if n_classes else 50 + 9 * X[:, 0] * X[:, 1]


def fit(X, y, n_classes, **params):
    return finish(mlp.fit(X, y, n_classes, **params))


@pytest.mark.parametrize("widths", ["0", "4,3"])
@pytest.mark.parametrize("n_classes", [0, 2, 3])
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_a_step_follows_the_finite_difference_gradient(activation, n_classes, widths):
    X, y = sample(n_classes)
    step = {
        "epochs": 1,
        "solver": "sgd",
        "learning_rate": 1,
        "batch_size": 40,
        "l1": 0.7,
        "alpha": 2,
    }
    model = fit(X, y, n_classes, activation=activation, hidden_layer_sizes=widths, **step)
    problem, (start, after) = model.problem, model.thetas

    def objective(theta):
        W = theta[: count_weights(problem.sizes)]
        penalty = (0.7 * np.abs(W).sum() + 2 * W @ W / 2) / len(X)
        return loss(problem.sums(theta, X), problem.targets(y), n_classes) + penalty

    nudges = 1e-6 * np.eye(len(start))
    slopes = [(objective(start + each) - objective(start - each)) / 2e-6 for each in nudges]
    assert start - after == approx(slopes, abs=1e-7)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("solver", ["sgd", "momentum", "adam"])
@pytest.mark.parametrize("n_classes", [0, 2, 3])
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_full_batch_training_agrees_with_scikit_learn(activation, n_classes, solver):
    X, y = sample(n_classes)
    shared = {"hidden_layer_sizes": (5, 4), "alpha": 0.3, "batch_size": 40}
    ours = fit(X, y, n_classes, epochs=30, activation=activation, solver=solver, **shared)
    start = layers_of(ours.thetas[0].copy(), ours.problem.sizes)

    class Library(MLPClassifier if n_classes else MLPRegressor):
        def _init_coef(self, fan_in, fan_out, dtype):
            return start.pop(0)

    library = Library(
        activation={"sigmoid": "logistic", "linear": "identity"}.get(activation, activation),
        solver="adam" if solver == "adam" else "sgd",
        momentum=0.9 * (solver == "momentum"),
        nesterovs_momentum=False,
        learning_rate_init=0.01,
        max_iter=30,
        n_iter_no_change=30,
        **shared,
    ).fit(X, y if n_classes else (y - y.mean()) / y.std())
    for (W, b), coef, intercept in zip(
        layers_of(ours.thetas[-1], ours.problem.sizes),
        library.coefs_,
        library.intercepts_,
        strict=True,
    ):
        assert np.abs(W - coef).max() < 1e-10 and np.abs(b - intercept).max() < 1e-10
    if n_classes:
        assert ours.output(X) == approx(library.predict_proba(X))
        assert ours.losses[-1, 0] == approx(log_loss(y, library.predict_proba(X)))
    else:
        assert ours.output(X) == approx(library.predict(X) * y.std() + y.mean())


def test_one_row_worked_by_hand():
    # h = relu(1 * 0.5 + 2 * 1 - 0.5) = 2, and the output is 2 * 1.5 + 1 = 4 for a target of 1.
    problem = Problem(Plan((1,), "relu"), 0, (2, 1, 1), 0, 1)
    through = follow(problem, np.array([0.5, 1, 1.5, -0.5, 1]), np.array([[1.0, 2]]), np.ones(1))
    assert through.loss == 4.5
    assert [each.item() for each in through.sums] == [2, 4]
    assert [each.item() for each in through.deltas] == [4.5, 3]
    assert [W.ravel().tolist() for W, _ in through.gradients] == [[4.5, 9], [6]]


def test_a_relu_is_dead_only_if_no_row_wakes_it():
    problem, X = Problem(Plan((3,), "relu"), 0, (1, 3, 1), 0, 1), np.arange(5000.0)[:, None]
    theta = np.array([1, -1, 1, 1, 1, 1, 0, 0, -4998, 0])
    assert dead_neurons(problem, theta, X)[0].tolist() == [False, True, False]


@pytest.mark.parametrize("solver", ["sgd", "momentum", "adam"])
def test_training_on_gives_the_weights_of_training_straight_through(solver, monkeypatch):
    X, y = make_moons(300, noise=0.2, random_state=0)
    rows, params = np.arange(250), {"solver": solver, "batch_size": 8}
    list(mlp.train(X, y, rows, np.arange(250, 300), 2, params | {"epochs": 25}, compute))
    asked, run_epochs = [], mlp.run_epochs
    with monkeypatch.context() as patch:
        patch.setattr(
            mlp, "run_epochs", lambda *args: asked.append(args[3].epoch) or run_epochs(*args)
        )
        *_, grown = mlp.train(X, y, rows, np.arange(250, 300), 2, params | {"epochs": 70}, compute)
    assert min(asked) >= 25
    assert np.array_equal(grown.thetas[:71], fit(X[rows], y[rows], 2, epochs=70, **params).thetas)
    assert grown.losses[70, 2] == approx(log_loss(y[250:], grown.output(X[250:], 70)))


def test_early_stopping_returns_to_the_best_epoch():
    X, y = make_moons(120, noise=0.5, random_state=0)
    params = {"early_stopping": True, "validation_fraction": 0.25, "hidden_layer_sizes": "32,32"}
    model = fit(X, y, 2, epochs=400, **params)
    learnt, held = hold_out(y, model.problem.plan)
    assert np.bincount(y[held]).tolist() == [15, 15] and not set(learnt) & set(held)
    losses = [log_loss(y[held], model.problem.output(theta, X[held])) for theta in model.thetas]
    assert model.stages == np.argmin(losses) + 10 < 400
    assert log_loss(y[held], model.output(X[held])) == approx(min(losses))


@pytest.mark.filterwarnings("error")
def test_an_overflow_stops_at_the_last_finite_epoch():
    X, y = sample(0)
    model = fit(X, y, 0, hidden_layer_sizes="0", solver="sgd", learning_rate=50, epochs=500)
    assert 0 < model.stages < 500 and np.isfinite(model.losses[:, 0]).all()
    assert model.losses[-1, 0] > 1e290 and np.isfinite(model.output(X)).all()
    assert "learning rate is too high" in str(model.notes[0])
    assert model.ended_by(model.stages + 1) and not model.ended_by(model.stages)


def test_extra_inputs():
    found = with_extras(np.array([[2.0, 3]]), ("sines", "product", "squares"))
    assert found[0] == approx([2, 3, 4, 9, 6, np.sin(2), np.sin(3)])


@pytest.mark.parametrize("text", ["8,x", "4,0", "-1", "2.5", "129", "1,1,1,1,1,1,1", "²"])
def test_bad_widths_are_refused(text):
    with pytest.raises(UserError, match="Hidden layers cannot be"):
        widths_of(text)


def test_what_would_not_fit_is_refused():
    X, y = sample(2, rows=20_000)
    with pytest.raises(UserError, match="has room for"):
        fit(X, y, 2, hidden_layer_sizes="128,128,128", epochs=5000)
    with pytest.raises(UserError, match="Lower the batch size"):
        fit(X, y, 2, hidden_layer_sizes="128,128", epochs=1, batch_size=20_000)


def test_the_perceptron_agrees_with_scikit_learn():
    X, y = make_moons(300, noise=0.2, random_state=1)
    *_, ours = perceptron.train(
        X, y, np.arange(300), y[:0], 2, {"epochs": 40, "learning_rate": 0.5}
    )
    library = Perceptron(eta0=0.5, max_iter=40, tol=None, shuffle=False).fit(X, y)
    assert ours.weights[40][0] == approx([*library.coef_[0], *library.intercept_])
    assert np.array_equal(ours.predict(X, 40), library.predict(X))


def test_the_perceptron_of_many_classes_follows_the_plain_rule():
    X, y = load_iris(return_X_y=True)
    X, W = np.round(10 * X), np.zeros((3, 5))
    for x, true in [*zip(np.column_stack([X, np.ones(150)]), y, strict=True)] * 8:
        rival = max((k for k in range(3) if k != true), key=lambda k: W[k] @ x)
        if W[true] @ x <= W[rival] @ x:
            W[true], W[rival] = W[true] + x, W[rival] - x
    assert np.array_equal(finish(perceptron.fit(X, y, 3, epochs=8)).weights[-1], W)


@pytest.mark.parametrize("seed", range(5))
def test_the_perceptron_converges_within_novikoffs_bound(seed):
    rng = np.random.default_rng(seed)
    X, direction = rng.uniform(-1, 1, (200, 2)), np.array([np.cos(seed), np.sin(seed)])
    X = X[np.abs(X @ direction) > 0.1]
    y = (X @ direction > 0).astype(int)
    model = finish(perceptron.fit(X, y, 2, epochs=500, shuffle=True, seed=seed))
    assert model.counts[-1] == 0 and sum(model.counts) <= 3 / 0.1**2
    assert (
        np.array_equal(model.predict(X), y) and finish(overlap_of(X, y, np.arange(len(y)))) is None
    )


def test_xor_has_a_point_among_both_classes():
    assert finish(perceptron.fit(*XOR, 2, epochs=50)).counts == [4] * 50
    assert finish(overlap_of(*XOR, np.arange(4))).point == approx([0.5, 0.5])
