import json
import re
from urllib.parse import parse_qsl, urlencode

import pytest

from algorithms.text import _
from tests.lab import Lab
from ui.page.navigation import labs
from ui.teaching.theory import messages, theories

PRESETS = [(name, side) for name in theories() for side in ("works", "fails")]
NUMBER = r"(?<![A-Za-z])−?\d+(?:[.,]\d+)*%?"


def opened(name, *queries):
    settings = dict([("algorithm", name), *(pair for each in queries for pair in parse_qsl(each))])
    lab = Lab(f"{theories()[name].lab}?{urlencode(settings)}")
    assert not lab.messages
    return lab, settings


def assert_stated(lab, claims):
    metrics = lab.results()["metrics"]
    for name, written in claims.items():
        digits = written.replace("−", "-").replace(",", "").rstrip("%")
        value = metrics[name] * (100 if written.endswith("%") else 1)
        assert round(value, len(digits.partition(".")[2])) == float(digits), (name, value)


def test_every_registered_algorithm_has_a_screen_in_its_lab():
    registered = {name: lab.name for lab in labs().values() for name in lab.algorithms}
    assert {name: screen.lab for name, screen in theories().items()} == registered


def test_all_text_can_be_translated():
    texts = list(messages())
    assert all(text and _(text) == text for text in texts) and len(set(texts)) == len(texts)
    assert theories()["mlp"].fails.reason in texts and not any("\\" in text for text in texts)


@pytest.mark.parametrize(("name", "side"), PRESETS)
def test_a_preset_shows_what_its_reason_says(name, side):
    preset = getattr(theories()[name], side)
    lab, settings = opened(name, preset.query)
    assert "dataset" in settings and set(settings) <= set(lab.panel.values)
    assert lab.panel["algorithm"] == name and (preset.metrics or preset.shown)
    assert_stated(lab, preset.metrics)
    page = json.dumps([board["frames"] for board in lab.boards().values()])
    assert all(passage in page for passage in preset.shown)
    if preset.rival:
        assert_stated(opened(name, preset.query, preset.rival)[0], preset.rival_metrics)
    claims = {*preset.metrics.values(), *preset.rival_metrics.values()}
    backed = re.findall(NUMBER, " ".join([preset.query, preset.rival, *preset.shown]))
    stated = set(re.findall(NUMBER, preset.reason))
    assert claims <= stated
    assert all(each in backed or each.replace(",", "") in backed for each in stated - claims)


@pytest.mark.parametrize(
    ("name", "side", "axes", "separates"),
    [
        ("pca", "fails", ["PC1"], False),
        ("kernel-pca", "works", ["KPC3"], True),
        ("kernel-pca", "fails", ["KPC1", "KPC2", "KPC3"], False),
    ],
)
def test_axes_separate_the_classes_as_claimed(name, side, axes, separates):
    rows = opened(name, getattr(theories()[name], side).query)[0].build().rows()
    for axis in axes:
        # The best accuracy of one cut.
        ranked = rows.sort_values(axis)["y"].astype(int)
        right = ((2 * ranked - 1).cumsum() + (ranked == 0).sum()) / len(rows)
        best = max(right.max(), 1 - right.min())
        assert best == 1 if separates else best < 0.9


def test_the_button_opens_the_screen_of_the_chosen_algorithm():
    lab = Lab("clustering?dataset=eight-points&algorithm=agnes")
    assert not lab.app.latex
    lab.control("theory").click()
    shown = [each.value.strip("$\n") for each in lab.run().app.latex]
    assert shown == r", \qquad ".join(theories()["agnes"].formulas).split(r", \qquad ")
    assert lab.control("exercise_agnes").value == 0
    assert not lab.run().app.latex
