"""Short links, the dock, the fifth tab and the labels that are spoken."""

from urllib.parse import urlencode

import pytest

from tests.lab import Lab
from ui.controls.markdown import plain, plain_label
from ui.page.navigation import labs


@pytest.mark.parametrize("name", labs())
def test_a_short_link_opens_the_same_view(name):
    lab = Lab(name)
    short = urlencode(lab.panel.short_query(), doseq=True)
    assert len(short) < 60 and Lab(f"{name}?{short}").link == lab.link
    assert not [each.label for each in lab.app.slider if "\\" in each.label]


def test_a_short_link_keeps_what_was_chosen_or_suggested():
    lab = Lab("clustering?dataset=moons&algorithm=dbscan").set(noise=0.2, min_pts=9)
    assert Lab(f"clustering?{urlencode(lab.panel.short_query(), doseq=True)}").link == lab.link


def test_the_projector_docks_the_sliders_that_matter_and_outlasts_a_preset():
    lab = Lab("clustering?dataset=moons&algorithm=dbscan&projector=true")
    assert {each.key for each in [*lab.app.main.slider, *lab.app.main.select_slider]} == {
        "min_pts",
        "eps",
    }
    lab.app.query_params.clear()
    lab.app.query_params.update(dataset="moons", algorithm="kmeans", hide="n_init")
    assert lab.run().panel["projector"] and [each.key for each in lab.app.main.slider] == ["k"]


def test_another_algorithm_restarts_the_replay():
    lab = Lab("clustering?dataset=eight-points&algorithm=agnes&step=3")
    assert lab.set(k=2).panel["step"] == 3
    assert lab.set(algorithm="diana").panel["step"] == 0 and "player" in lab.boards()


def test_the_fifth_tab_holds_the_rest():
    lab = Lab("clustering?dataset=iris&tab=names")
    assert len(lab.app.tabs) == 5 and "tab_names" in lab.boards()
    assert "tab_outliers" in lab.set(more_tabs="outliers").boards()


def test_a_label_is_escaped_only_if_it_could_be_markdown():
    for label in ["Radius, eps", "Runs, n_init", "K-Means (plain)", "Step 0.5", "簇数 k"]:
        assert plain_label(label) == label
    for label in [
        "*a*",
        "a _b_",
        "![x](y)",
        "www.a.org",
        "a :red[b]",
        "1. a",
        "a -> b",
        "$a$",
        "a@b.org",
    ]:
        assert plain_label(label) == plain(label)
