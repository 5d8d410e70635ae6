"""Links from the first release give the numbers that they gave then."""

import json

import pytest
from pytest import approx

from tests.lab import Lab
from tests.older import flat
from tests.reference import FOLDER

FILE = FOLDER / "released" / "links.json"
LINKS = json.loads(FILE.read_text("utf-8")) if FILE.exists() else []


@pytest.mark.parametrize("released", LINKS, ids=lambda each: each["link"][:40])
def test_a_released_link_gives_the_same_metrics(released):
    lab = Lab(released["link"].removeprefix("/"))
    found, expected = flat(lab.results()["metrics"]), flat(released["metrics"])
    assert "link's" not in lab.messages
    assert {name: found[name] for name in expected} == approx(expected, rel=1e-6, nan_ok=True)
