import json
import re
from dataclasses import replace
from itertools import islice
from types import SimpleNamespace
from unittest.mock import MagicMock, Mock

import numpy as np
import pytest
from pytest import approx
from scipy.spatial import Delaunay
from scipy.special import expit

from benchmarks.browser import click_chart, settle, visit
from tests.lab import Lab
from tests.showing import linked, numbers
from ui.charts.board import number
from ui.labs.network.figures import perceptron
from ui.labs.network.lab import LAB
from ui.labs.network.presets import PRESETS
from ui.page import growing


def preset(name):
    lab = Lab(f"network?{PRESETS[name][1]}")
    assert not lab.messages
    return lab


@pytest.mark.parametrize(
    "query",
    ["dataset=digits", "dataset=moons&noise=0.15", PRESETS["spirals"][1], PRESETS["inputs"][1]],
)
def test_defaults_and_presets_reach_95_percent(query):
    assert Lab(f"network?{query}").results()["metrics"]["test_accuracy"] >= 0.95


@pytest.mark.parametrize(
    ("name", "board", "words"),
    [
        ("xor", "overview", "can never converge"),
        ("separable", "player", "It converged"),
        ("vanishing", "tab_gradients", "The gradient vanishes"),
        ("dead", "tab_gradients", "Dead ReLUs: [1-9]"),
        ("overflow", "overview", "learning rate is too high"),
    ],
)
def test_each_preset_shows_what_it_promises(name, board, words):
    assert re.search(words, preset(name).frames(board)[-1]["sentence"])


@pytest.mark.parametrize(
    "query",
    [
        "dataset=moons&inputs=squares&inputs=sines&l1=0.01&alpha=0.1&solver=momentum",
        "dataset=penguins&early_stopping=true&n_iter_no_change=1&learning_rate=0.5",
        "dataset=surface&activation=relu&test_size=0",
        "dataset=curve&activation=linear&solver=sgd&learning_rate=0.6",
        "dataset=moons&algorithm=perceptron",
        "dataset=iris&algorithm=perceptron&shuffle=true&seed=4",
    ],
)
def test_the_script_gives_the_same_numbers(query, tmp_path):
    lab = Lab(f"network?epochs=12&{query}")
    results, script = lab.results(), lab.run_script(tmp_path)
    assert not lab.messages and script["metrics"] == approx(results["metrics"])
    if "classes" in results:
        assert (
            np.take(results["classes"], script["output"].argmax(axis=1)).tolist()
            == results["predictions"]
        )
    else:
        assert script["output"] == approx(results["predictions"])


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    "query",
    [
        "dataset=digits&epochs=2&activation=relu",
        "dataset=ten-points&epochs=0&hidden_layer_sizes=0",
        "dataset=digits&epochs=1&algorithm=perceptron",
        PRESETS["overflow"][1],
    ],
)
def test_every_tab_draws(query):
    lab = Lab(f"network?{query}")
    for token in lab.tabs():
        if token == "search":
            lab.set(grid_y="learning_rate", grid_x_values="1,2", grid_y_values="0.1")
            lab.control("start_search").click()
            lab.run()
        assert not lab.messages and lab.frames(f"tab_{token}")


def test_the_replay_ends_at_the_result():
    lab = Lab("network?dataset=curve&epochs=90")
    result = lab.frames()[0]["sentence"], numbers(lab)["Test R²"]
    frames = lab.set(replay=True).frames("player")
    assert frames[0]["formula"].startswith("Epoch 0") and frames[-1]["formula"].startswith(
        "Epoch 90"
    )
    assert frames[-1]["sentence"] == result[0] and result[1] in frames[-1]["formula"]


def test_the_perceptron_replay_has_every_mistake():
    lab = preset("xor")
    frames = lab.set(epochs=2, replay=True).frames("player")
    assert len(frames) == 1 + 8 + 1
    assert frames[2]["formula"].splitlines() == [
        "y(w·x + b) = 1 × (0 × 0 + 0 × 1 + (−1)) = −1 ≤ 0",
        "w ← w + ηyx = (0, 0) + 1 × 1 × (0, 1) = (0, 1)",
        "b ← b + ηy = −1 + 1 × 1 = 0",
    ]


@pytest.mark.parametrize(
    "query",
    [
        PRESETS["by-hand"][1],
        "dataset=curve&hidden_layer_sizes=3,2",
        "dataset=iris&hidden_layer_sizes=3&activation=sigmoid&epochs=5",
        "dataset=moons&learning_rate=0.1&row=2",
        "dataset=moons&learning_rate=0.1&row=3",
    ],
)
def test_the_written_arithmetic_adds_up(query):
    names = {"exp": np.exp, "tanh": np.tanh, "sigmoid": expit, "ln": np.log, "linear": float}
    signs = str.maketrans({"−": "-", "×": "*", "²": "**2", "½": "0.5*"})
    frames = Lab(f"network?{query}" + "&step=0&follow=row" * ("step" not in query)).frames("player")
    for frame in frames[1:]:
        for line in frame["formula"].translate(signs).splitlines():
            *_, working, answer = re.sub(r"ln (\S+)", r"ln(\1)", line).split(" = ")
            # Rounded terms that nearly cancel leave an error of their own size.
            slack = 2e-3 if "Σ" in line or "η" in line or "curve" in query else 0
            assert eval(working, names) == approx(float(answer), rel=5e-3, abs=slack), line
    assert len(frames) >= 9


def test_a_small_network_has_every_neuron_worked_out():
    text = "\n".join(frame["formula"] for frame in preset("by-hand").frames("player"))
    assert re.findall(r"(\S+):  z =", text) == ["h1.1", "h1.2", "ŷ"]
    assert re.findall(r"(\S+):  δ =", text) == ["ŷ", "h1.1", "h1.2"]


def test_a_small_step_shows_in_the_written_weights():
    *__, last = Lab("network?epochs=60&step=0&follow=row").frames("player")
    for row in last["tables"][0]["rows"]:
        before, gradient, after = (float(cell.replace("−", "-")) for cell in row[1:])
        assert after - before == approx(-0.01 * gradient, rel=0.11), row


def test_dead_relus_are_crossed_out():
    lab = preset("dead")
    results, content = lab.results(), lab.boards()["overview"]
    values, dead = lab.build().data.X[lab.build().data.train], 0
    for W, b in zip(results["coefs"][:-1], results["intercepts"], strict=False):
        values = np.maximum(values @ W + b, 0)
        dead += (values.max(axis=0) == 0).sum()
    diagram = json.loads(content["figures"][0])
    (crosses,) = (each for each in diagram["data"] if each.get("name") == "Dead ReLU")
    assert content["arrays"][crosses["x"]["$"]]["shape"] == str(dead) != "0"
    assert len(diagram["layout"]["images"]) == 2 + 8 + 8 + 1 - dead


def test_the_perceptrons_grid_varies_what_matters():
    lab = Lab("network?algorithm=perceptron&tab=search&search=true")
    cells = json.loads(lab.boards()["tab_search"]["figures"][0])["data"][0]["text"]
    assert cells[0] != cells[1]
    best = dict(lab.frames("tab_search")[0]["numbers"])
    lab.control("apply_best").click()
    assert str(lab.run().results()["params"]["shuffle"]).lower() == best["shuffle"]
    assert numbers(lab)["Test accuracy"] == best["Test accuracy"]


def test_the_perceptron_lists_every_weight():
    lab = Lab("network?algorithm=perceptron&dataset=wine&tab=weights")
    (table,), results = lab.frames("tab_weights")[0]["tables"], lab.results()
    cells = [[float(cell.replace("−", "-")) for cell in row[1:]] for row in table["rows"]]
    assert cells == approx(np.c_[results["coef"], results["intercept"]].T, rel=1e-3)


def test_after_an_early_stop_the_tabs_name_the_epoch_in_use():
    lab = Lab("network?dataset=xor-points&early_stopping=true&tab=row")
    assert "since epoch 0" in lab.frames()[0]["sentence"]
    assert "as it is at epoch 0" in lab.frames("tab_row")[0]["sentence"]
    lab.app.query_params["tab"] = "gradients"
    assert "size at epoch 0" in lab.run().boards()["tab_gradients"]["figures"][0]


def test_a_network_that_learnt_is_not_said_to_barely_learn():
    lab = Lab("network?activation=relu&hidden_layer_sizes=4,4,4,4,4,4&tab=gradients")
    assert numbers(lab)["Test accuracy"] == "100.0%"
    assert "barely learn" not in lab.frames("tab_gradients")[0]["sentence"]


@pytest.mark.parametrize(
    ("query", "words"),
    [("alpha=10", "Lower L1 or L2"), ("solver=sgd&learning_rate=0.0001", "Raise the learning")],
)
def test_a_failure_to_learn_names_its_cause(query, words):
    assert words in Lab(f"network?epochs=30&{query}").frames()[0]["sentence"]


def test_training_on_and_scrubbing_back(monkeypatch):
    monkeypatch.setattr(growing, "GROWING_SECONDS", 0.002)
    lab = Lab("network?dataset=xor&epochs=30")
    before = lab.results()
    lab.control("train_on").click()
    assert numbers(lab.run())["Epoch"] == "130" and lab.link["epochs"] in ("130", ["130"])
    assert lab.results()["coefs"] != before["coefs"]
    assert lab.set(epochs=30).results() == before


def test_the_pictures_of_a_long_run_thin_out(monkeypatch):
    clock, pictures = SimpleNamespace(now=0.0), []

    def steps():
        for step in range(3000):
            clock.now = max(clock.now, step * 0.04)
            yield step

    monkeypatch.setattr(growing, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(growing, "st", Mock(session_state={}))
    done = False
    while not done:
        with growing.growing(MagicMock(), "run", steps()) as (latest, done):
            pictures.append(clock.now)
    gaps = np.diff([0, *pictures])
    assert latest == 2999 and gaps[0] < 0.25 and gaps.max() < 2.1 and len(pictures) < 75


def test_a_diverged_score_stays_readable():
    lab = preset("overflow")
    assert numbers(lab)["Test R²"] == "Diverged" and "capped" in lab.notes


def test_bad_layers_get_a_message_and_can_be_mended():
    lab = Lab("network?hidden_layer_sizes=8,many&epochs=1")
    assert "Hidden layers cannot be “8,many”" in lab.messages
    assert numbers(lab.set(hidden_layer_sizes="3"))["Weights and biases"] == "13"


def test_an_upload_with_text_and_gaps(tmp_path):
    rows = "".join(f"{i % 7 or ''},{'ab'[i % 2]},{'xyz'[i % 3]}\n" for i in range(60))
    content = f"<b>size</b>,kind,y\n{rows}".encode()
    lab = Lab("network?dataset=upload&target=y&epochs=3&as_read=codes").upload(content)
    diagram = lab.boards()["overview"]["figures"][0]
    assert "&lt;b&gt;size" in diagram and "<b>" not in diagram
    (tmp_path / "table.csv").write_bytes(content)
    assert lab.run_script(tmp_path)["metrics"] == approx(lab.results()["metrics"])


def test_a_long_run_grows_pauses_and_is_abandoned(page, server):
    epoch = page.locator(".st-key-overview .board-numbers strong").first
    page.goto(f"{server}/network?dataset=spirals&n_samples=2000&batch_size=1&epochs=5000")
    for _ in range(4):
        shown = epoch.inner_text(timeout=60_000)
        assert shown.endswith("of 5,000")
        page.get_by_text(shown, exact=True).wait_for(state="detached")
    page.locator(".st-key-hidden_layer_sizes input").fill("3")
    page.keyboard.press("Enter")
    page.locator(".st-key-overview .board-numbers").get_by_text("13", exact=True).wait_for()
    page.locator(".st-key-theory button").click()
    page.get_by_role("dialog").get_by_text("Strengths").wait_for()
    page.keyboard.press("Escape")
    page.get_by_role("dialog").wait_for(state="detached")
    page.get_by_text(epoch.inner_text(), exact=True).wait_for(state="detached")  # it trains on
    page.locator(".st-key-pause button").click()
    page.locator(".st-key-train_on button").wait_for()
    settle(page)
    assert epoch.inner_text() == linked(page, "epochs")


def test_the_diagram_is_restyled_for_another_epoch_and_grows_on_a_click(page, server):
    visit(page, f"{server}/network?epochs=5")
    diagram = page.locator(".st-key-overview .js-plotly-plot").first
    diagram.evaluate("chart => { window.plotted = chart.calcdata }")
    click_chart(page, ".st-key-overview .js-plotly-plot >> nth=2", 2, 0.5)
    assert linked(page, "epochs") == "2"
    assert diagram.evaluate("chart => chart.calcdata === window.plotted")
    diagram.evaluate("chart => Plotly.Fx.hover(chart, [{curveNumber: 0, pointNumber: 0}])")
    weight = Lab("network?epochs=2").results()["coefs"][0][0][0]
    assert diagram.locator(".hovertext").text_content() == f"x1 → h1.1: {number(weight, 3)}"
    for x, widths in [(1.2, "7,4"), (3, "7,4,4")]:
        click_chart(page, ".st-key-overview .js-plotly-plot >> nth=0", x, 1.04)
        assert linked(page, "hidden_layer_sizes") == widths


def test_a_wide_backward_sum_lists_every_term():
    lab = Lab("network?epochs=1&hidden_layer_sizes=3,12&tab=row")
    (table,) = (each for each in lab.frames("tab_row")[0]["tables"] if "collects" in each["title"])
    *terms, total = (float(row[-1].replace("−", "-")) for row in table["rows"])
    assert len(terms) == 12 and sum(terms) == approx(total, abs=1e-3 * max(map(abs, terms)))


def test_the_page_names_the_target_of_an_upload():
    rows = "".join(f"{i % 7 + 0.5},{i % 5 + 0.25},{'ab'[i % 2]}\n" for i in range(30))
    lab = Lab("network?dataset=upload&epochs=1").upload(f"width,height,kind\n{rows}".encode())
    assert "Predicting “kind”" in lab.notes


def test_the_perceptrons_line_follows_the_threshold():
    scene = LAB.fit_link({"dataset": "moons", "algorithm": "perceptron"})
    counts = set()
    for threshold in (0.2, 0.5, 0.7):
        moved = replace(scene, threshold=threshold)
        region = perceptron.overview(moved).charts[0].figure["layout"]["shapes"][1]["path"]
        corners = np.array([each.split(",") for each in region.strip("MZ").split("L")], float)
        assert np.array_equal(
            Delaunay(corners).find_simplex(scene.view.points) >= 0, moved.predicted
        )
        counts.add(moved.predicted.sum())
    assert len(counts) == 3
    first, usual = (next(islice(perceptron.replay(each), 1, 2)) for each in (moved, scene))
    assert first.charts[0].figure["layout"]["shapes"] == usual.charts[0].figure["layout"]["shapes"]
