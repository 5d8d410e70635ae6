"""The canvas: clicks and taps, Undo, and drawings in links."""

from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest

from benchmarks.browser import WINDOW, chart_point, settle, visit
from datasets import decode_drawing, encode_drawing
from datasets.drawing import MOST_POINTS
from tests.lab import Lab

CANVAS = ".st-key-canvas .js-plotly-plot"


def scattered(count):
    random = np.random.default_rng(0)
    return encode_drawing(np.c_[random.uniform(0, 10, (count, 2)), np.arange(count) % 6])


def drawn(page, count):
    """The points in the address, once there are at least so many."""
    page.wait_for_function(
        "(count) => new URLSearchParams(location.search).get('drawing')?.length >= 4 * count",
        arg=count,
        timeout=15_000,
    )
    settle(page)
    return np.array(decode_drawing(parse_qs(urlsplit(page.url).query)["drawing"][0]))


def test_a_click_places_one_point_even_if_the_hand_slips(page, server):
    visit(page, f"{server}/data?dataset=draw")
    places = [(2, 3), (7, 8), (7, 8), (5, 1)]
    for count, (place, slip) in enumerate(zip(places, [0, 1, 0, 3], strict=True), start=1):
        x, y = chart_point(page, CANVAS, *place)
        page.mouse.move(x, y)
        page.mouse.down()
        if slip:
            page.mouse.move(x + slip, y, steps=slip)
        page.mouse.up()
        assert drawn(page, count)[:, :2] == pytest.approx(np.array(places[:count]), abs=0.05)


def test_a_tap_places_one_point_and_a_finger_still_paints(browser, server):
    with browser.new_page(viewport=WINDOW, has_touch=True, is_mobile=True) as page:
        visit(page, f"{server}/data?dataset=draw")
        places = [(2, 3), (7, 8)]
        for count, place in enumerate(places, start=1):
            page.touchscreen.tap(*chart_point(page, CANVAS, *place))
            assert drawn(page, count)[:, :2] == pytest.approx(np.array(places[:count]), abs=0.05)
        finger = page.context.new_cdp_session(page)
        for kind, x in [("touchStart", 1), *(("touchMove", x) for x in range(2, 10))]:
            at = dict(zip("xy", chart_point(page, CANVAS, x, 5), strict=True))
            finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [at]})
        finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        assert drawn(page, 40)[2:, 1].mean() == pytest.approx(5, abs=0.2)


def test_a_full_canvas_survives_a_reload(page, server):
    visit(page, f"{server}/data?dataset=draw&drawing={scattered(MOST_POINTS - 1)}")
    page.mouse.click(*chart_point(page, CANVAS, 5, 5))
    full = drawn(page, MOST_POINTS)
    visit(page, page.url)
    assert (drawn(page, MOST_POINTS) == full).all()
    assert page.get_by_text("The canvas is full").is_visible()


def test_undo_stops_at_the_drawing_that_the_link_brought():
    token = scattered(600)
    lab = Lab(f"data?dataset=draw&drawing={token}")
    assert lab.control("undo").disabled and lab.link["drawing"] == token
    lab.set(stroke="5,5").control("undo").click()
    assert lab.run().link["drawing"] == token and lab.control("undo").disabled


@pytest.mark.parametrize(
    ("page", "place", "count"),
    [("clustering?", 0, 2), ("network?epochs=1&", 1, 3), ("reduction?", 0, 3)],
)
def test_a_lab_is_painted_on_its_main_picture(page, place, count):
    lab = Lab(f"{page}dataset=draw")
    assert lab.frames()[0]["charts"][0]["gestures"] == ["click", "path"]
    lab = Lab(f"{page}dataset=draw&drawing={scattered(60)}")
    content = lab.boards()["overview"]
    assert ["drawopenpath" in each for each in content["figures"]] == [
        at == place for at in range(count)
    ]
    assert not lab.app.sidebar.get("bidi_component") and not lab.messages


def test_a_classifier_asks_for_a_second_colour():
    lab = Lab("models?dataset=draw&algorithm=knn").set(stroke="1,1;4,2")
    assert "second class" in lab.app.info[0].value and not lab.app.error
    assert not lab.set(tool=1, stroke="6,8;9,7").messages and lab.results()
