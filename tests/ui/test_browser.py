"""The chart component and the shell, in a real browser."""

import json
import subprocess
import sys

from pytest import approx

from benchmarks.browser import chart_point, click_chart, grab, serving, settle, slider_point, visit
from tests.showing import linked
from ui.charts.board import Board
from ui.charts.wire import encode

PICTURE, DIAGNOSTIC = (f".st-key-overview .js-plotly-plot >> nth={i}" for i in (0, 1))


def clusters_shown(page, count):
    page.wait_for_selector(f".board-numbers > div:first-child strong:text-is('{count}')")


def test_a_deep_link_opens_on_a_cold_server(page):
    with serving() as cold:
        visit(page, f"{cold.url}/clustering?dataset=iris&algorithm=agnes&k=4")
        clusters_shown(page, 4)
        page.get_by_role("link", name="MLScope").click()
        page.locator(".st-key-cards").get_by_role("link", name="Clustering").click()
        clusters_shown(page, 4)


def test_the_picture_follows_a_drag_in_place_and_keeps_its_zoom(page, server):
    visit(page, f"{server}/clustering?dataset=four-blobs&algorithm=agnes&k=2")
    page.mouse.move(*chart_point(page, PICTURE, 0, 0))
    page.mouse.down()
    page.mouse.move(*chart_point(page, PICTURE, 1, 1), steps=4)
    page.mouse.up()
    settle(page)
    chart = page.locator(PICTURE).element_handle()
    zoom = chart.evaluate("(chart) => chart._fullLayout.yaxis.range")
    assert zoom[1] - zoom[0] < 2
    grab(page, "k")
    for share, k in [(0.5, 8), (1 / 14, 2), (1, 15)]:
        page.mouse.move(*slider_point(page, "k", share))
        clusters_shown(page, k)
        assert linked(page, "k") == "2"
    page.mouse.up()
    settle(page)
    assert linked(page, "k") == "15"
    assert chart.evaluate(
        "(chart) => chart.isConnected && chart._fullLayout.yaxis.range"
    ) == approx(zoom)
    page.go_back()
    clusters_shown(page, 2)


def test_a_click_on_each_diagnostic_sets_its_slider(page, server):
    visit(page, f"{server}/clustering?dataset=iris")
    click_chart(page, DIAGNOSTIC, 6.1, 400)
    clusters_shown(page, 6)
    assert page.locator(".st-key-k input").input_value() == "6"
    visit(page, f"{server}/clustering?dataset=iris&algorithm=dbscan")
    click_chart(page, DIAGNOSTIC, 40, 1.5)
    assert float(linked(page, "eps")) == approx(1.5, abs=0.03)
    visit(page, f"{server}/clustering?dataset=iris&algorithm=agnes")
    click_chart(page, DIAGNOSTIC, 3, 20)
    clusters_shown(page, 2)


def test_charts_resize_follow_the_theme_and_save_a_picture(page, server):
    page.emulate_media(color_scheme="dark")
    visit(page, f"{server}/clustering?dataset=iris")
    paper = "(chart) => chart._fullLayout.paper_bgcolor"
    dark, width = (
        page.locator(PICTURE).evaluate(paper),
        page.locator(PICTURE).bounding_box()["width"],
    )
    page.emulate_media(color_scheme="light")
    page.set_viewport_size({"width": 1800, "height": 900})
    chart = page.locator(PICTURE).element_handle()
    changed = "([c, dark, width]) => c._fullLayout.paper_bgcolor !== dark && c._fullLayout.width > width + 99"
    page.wait_for_function(changed, arg=[chart, dark, width])
    page.locator(PICTURE).hover()
    with page.expect_download() as saved:
        page.locator(PICTURE).locator("[data-title=PNG]").click()
    assert saved.value.path().read_bytes().startswith(b"\x89PNG")


def test_a_visitors_text_stays_text_and_the_exports_download(page, server, tmp_path):
    names = ["![a](http://127.0.0.1:9/a.png)", "<a href='x'>b</a> %{x}"]
    content = f"{names[0]},{names[1]}\n1.5,2.5\n2.5,3.5\n8.5,9.5\n9.5,7.5\n".encode()
    visit(page, f"{server}/clustering?dataset=upload&k=2&scale=none")
    page.set_input_files(
        "input[type=file]", {"name": "t.csv", "mimeType": "text/csv", "buffer": content}
    )
    clusters_shown(page, 2)
    settle(page)
    assert page.locator(PICTURE).locator(".xtitle, .ytitle").all_text_contents() == names
    assert not page.locator(".stApp img[src*='a.png'], .board-plot a[href]").count()
    page.locator(".st-key-export button").first.click()
    for kind in ("json", "code", "csv"):
        with page.expect_download() as saved:
            page.locator(f".st-key-download_{kind} button").click()
        saved.value.save_as(tmp_path / kind)
    (tmp_path / "t.csv").write_bytes(content)
    printed = subprocess.check_output([sys.executable, "-I", "code"], cwd=tmp_path)
    assert json.loads(printed) == approx(json.loads((tmp_path / "json").read_bytes())["metrics"])
    assert len((tmp_path / "csv").read_bytes().splitlines()) == 5


def test_the_player(page, server):
    visit(page, f"{server}/clustering?dataset=eight-points&init=rows&step=2")
    assert "SSE = Σ ‖x − c‖² = 37" in page.inner_text(".replay .board-formula")
    page.keyboard.press("ArrowRight")
    page.click(".player-forward")
    page.wait_for_url("**step=4**")
    assert "= 23.25" in page.inner_text(".replay .board-formula")
    page.select_option(".player select", "30")
    page.click(".player-toggle")
    page.wait_for_url("**step=7**")
    assert "= 14.3333" in page.inner_text(".replay .board-formula")
    page.locator(".player input").fill("0")
    page.wait_for_url("**step=0**")
    settle(page)
    page.mouse.move(*chart_point(page, ".replay .js-plotly-plot >> nth=0", 5, 8))
    page.mouse.down()
    page.mouse.move(*chart_point(page, ".replay .js-plotly-plot >> nth=0", 7, 6), steps=5)
    page.mouse.up()
    page.wait_for_url("**init=placed**")
    moved = linked(page, "start_points").split(";")[1]
    assert [float(each) for each in moved.split(",")] == approx([7, 6], abs=0.2)
    page.locator(".st-key-replay label").click()
    clusters_shown(page, 3)


def test_painting_refits_after_each_stroke(page, server):
    visit(page, f"{server}/clustering?dataset=draw&algorithm=dbscan&eps=1")
    canvas = ".st-key-overview .js-plotly-plot >> nth=0"
    for count, y in enumerate([2, 8], start=1):
        page.mouse.move(*chart_point(page, canvas, 1, y))
        page.mouse.down()
        page.mouse.move(*chart_point(page, canvas, 9, y), steps=10)
        page.mouse.up()
        clusters_shown(page, count)
        settle(page)
    visit(page, page.url)
    clusters_shown(page, 2)
    page.click(".st-key-clear button")
    page.get_by_text("Paint some points").wait_for()
    page.click(".st-key-undo button")
    clusters_shown(page, 2)


def test_the_open_tab_survives_moves_and_follows_a_lasso(page, server):
    visit(page, f"{server}/clustering?dataset=iris&tab=scores")
    for change in (lambda: page.press(".st-key-k input", "ArrowRight"), page.reload):
        change()
        clusters_shown(page, 4)
        settle(page)
        assert page.inner_text("[role=tab][aria-selected=true]") == "How good are they?"
    page.locator(PICTURE).hover()
    page.locator(PICTURE).locator("[data-val=lasso]").click()
    page.mouse.move(*chart_point(page, PICTURE, -1.3, 2.9))
    page.mouse.down()
    for corner in [(-3, 2.9), (-3, -2.9), (-1.3, -2.9)]:
        page.mouse.move(*chart_point(page, PICTURE, *corner), steps=5)
    page.mouse.up()
    page.get_by_text("Points inside: 50").wait_for()


def test_a_board_that_arrives_late_does_not_replace_a_newer_one(page, server):
    visit(page, f"{server}/clustering?dataset=iris")
    boards = [
        {"made": made, "content": encode([Board([], sentence=f"Epoch {made}")])}
        for made in (1, 3, 2)
    ]
    page.evaluate(
        """async (boards) => {
          const script = performance.getEntriesByType("resource").find((each) => each.name.endsWith("/board.js"));
          const place = Object.assign(document.createElement("div"), { id: "late" });
          const board = new (await import(script.name)).Board(document.body.appendChild(place));
          for (const data of boards) board.receive(data);
        }""",
        boards,
    )
    assert page.text_content("#late [data-drawn] .board-sentence") == "Epoch 3"


def test_a_key_press_and_a_drag_that_returns_end_on_the_sliders_value(page, server):
    visit(page, f"{server}/clustering?dataset=iris&k=3")
    grab(page, "k")
    for share, k in [(0.5, 8), (2 / 14, 3), (1, 15)]:
        page.mouse.move(*slider_point(page, "k", share))
        clusters_shown(page, k)
    page.mouse.move(*slider_point(page, "k", 2 / 14))
    page.mouse.up()
    clusters_shown(page, 3)
    for key in ["ArrowRight"] * 4 + ["ArrowLeft"]:
        page.press(".st-key-k input", key)
    page.wait_for_url("**k=6**")
    settle(page)
    assert page.inner_text(".st-key-overview .board-numbers strong") == "6"
