"""The chart component and the shell, in a real browser."""

import json
import subprocess
import sys

from pytest import approx
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris
from sklearn.preprocessing import scale

from benchmarks.browser import chart_point, click_chart, grab, settle, slider_point, visit
from tests.showing import linked
from tests.ui.following import follow
from tests.ui.holding import HOLD
from ui.charts.board import Board
from ui.charts.wire import encode

PICTURE, DIAGNOSTIC = (f".st-key-overview .js-plotly-plot >> nth={i}" for i in (0, 1))
# The server answers a slider that it does not know as it does a board that took too long.
REFUSE_FROM = """(least) => {
  const { send } = WebSocket.prototype;
  window.refused = [];
  WebSocket.prototype.send = function (message) {
    const request = this.url.endsWith("/live") && JSON.parse(message);
    if (!(request.position >= least)) return send.call(this, message);
    if (!request.ahead) refused.push(request.position);
    send.call(this, JSON.stringify({ ...request, name: "" }));
  };
  window.askAgain = () => { WebSocket.prototype.send = send; };
}"""
# Time passes only while a chart is drawn, so every move is quick and every chart is slow.
SLOW_CHARTS = """() => {
  const { react } = Plotly;
  let now = performance.now();
  performance.now = () => now;
  Plotly.react = (...figure) => ((now += 20), react(...figure));
  window.restore = () => ((Plotly.react = react), delete performance.now);
  const board = document.querySelector(".board.main"), elbow = board.querySelectorAll(".js-plotly-plot")[1];
  window.seen = [];
  new MutationObserver(() => seen.push({
    k: Number(board.querySelector("strong").textContent),
    marked: elbow.layout.shapes[0].x0,
    dimmed: [...board.querySelectorAll(".board-chart")].map((chart) => chart.matches(".behind")),
  })).observe(board, { attributeFilter: ["data-drawn"] });
}"""


def clusters_shown(page, count):
    page.wait_for_selector(f".board-numbers > div:first-child strong:text-is('{count}')")


def test_the_picture_follows_a_drag_in_place_and_keeps_its_zoom(tab, server):
    follow(tab, f"{server}/clustering?dataset=four-blobs&algorithm=agnes&k=2")
    tab.mouse.move(*chart_point(tab, PICTURE, 0, 0))
    tab.mouse.down()
    tab.mouse.move(*chart_point(tab, PICTURE, 1, 1), steps=4)
    tab.mouse.up()
    settle(tab)
    chart = tab.locator(PICTURE).element_handle()
    zoom = chart.evaluate("(chart) => chart._fullLayout.yaxis.range")
    assert zoom[1] - zoom[0] < 2
    grab(tab, "k")
    for share, k in [(0.5, 8), (1 / 14, 2), (1, 15)]:
        tab.mouse.move(*slider_point(tab, "k", share))
        clusters_shown(tab, k)
        assert linked(tab, "k") == "2"
    tab.mouse.up()
    settle(tab)
    assert linked(tab, "k") == "15"
    assert chart.evaluate(
        "(chart) => chart.isConnected && chart._fullLayout.yaxis.range"
    ) == approx(zoom)
    tab.go_back()
    clusters_shown(tab, 2)


def test_a_drag_reuses_its_boards_until_another_setting_changes(tab, server):
    def inertia_at(k):
        tab.mouse.move(*slider_point(tab, "k", (k - 1) / 14))
        clusters_shown(tab, k)
        return float(tab.inner_text(".board-numbers > div:nth-child(2) strong"))

    def lowest(X, k):
        return approx(KMeans(k, n_init=10, random_state=0).fit(X).inertia_, rel=2e-3)

    X = load_iris().data
    follow(tab, f"{server}/clustering?dataset=iris&algorithm=kmeans&scale=none&k=2")
    grab(tab, "k")
    assert [inertia_at(k) for k in (1, 3)] == [lowest(X, k) for k in (1, 3)]
    tab.evaluate(HOLD, "")
    assert [inertia_at(k) for k in (1, 3, 2)] == [lowest(X, k) for k in (1, 3, 2)]
    tab.evaluate("askAgain()")
    tab.mouse.up()
    follow(tab, f"{server}/clustering?dataset=iris&algorithm=kmeans&scale=standard&k=2")
    tab.evaluate(REFUSE_FROM, 6)
    grab(tab, "k")
    assert [inertia_at(k) for k in (1, 3)] == [lowest(scale(X), k) for k in (1, 3)]
    tab.mouse.move(*slider_point(tab, "k", 7 / 14))
    tab.wait_for_function("refused.length")
    tab.mouse.move(*slider_point(tab, "k", 1))
    tab.wait_for_selector(".board.behind")
    assert tab.evaluate("refused") == [8]
    tab.evaluate("askAgain()")
    inertia_at(2)
    tab.mouse.up()
    settle(tab)


def test_in_a_quick_drag_the_second_chart_is_dimmed_until_the_pause(tab, server):
    follow(tab, f"{server}/clustering?dataset=iris&algorithm=kmeans&k=3")
    tab.evaluate(SLOW_CHARTS)
    grab(tab, "k")
    for k in (2, 15, 1, 15):
        tab.mouse.move(*slider_point(tab, "k", (k - 1) / 14))
        clusters_shown(tab, k)
    tab.wait_for_selector(".board.main:not(:has(.behind))")
    assert tab.locator(DIAGNOSTIC).evaluate("(chart) => chart.layout.shapes[0].x0") == 15
    seen = tab.evaluate("() => (restore(), seen)")
    tab.mouse.up()
    settle(tab)
    assert all(each["dimmed"] == [False, each["marked"] != each["k"]] for each in seen)
    assert {each["dimmed"][1] for each in seen} == {False, True}


def test_each_support_vector_has_a_ring_on_a_point(tab, server):
    follow(tab, f"{server}/models?dataset=moons&algorithm=svm")
    count = int(tab.inner_text(".board-numbers > div:nth-child(4) strong"))
    rings, points = tab.locator(PICTURE).evaluate(
        """({ data, layout }) => [
          layout.shapes[0].path.slice(1).split("L"),
          data.flatMap(({ x, y }) => Array.from(x, (each, i) => `${each},${y[i]}`)),
        ]"""
    )
    assert len(set(rings)) == count
    assert set(rings) <= set(points)
    line = tab.locator(PICTURE).locator(".layer-above .shapelayer path[data-index='0']")
    assert "board-ring" in line.evaluate("(line) => getComputedStyle(line).markerMid")


def test_squared_errors_are_drawn_as_squares_and_not_as_rings(tab, server):
    follow(tab, f"{server}/models?dataset=diabetes&algorithm=linear&tab=line")
    squares = tab.locator(".st-key-tab_line .shapelayer path[data-index='0']").first
    assert squares.evaluate("(path) => getComputedStyle(path).markerMid") == "none"


def test_a_slider_at_a_rows_own_value_shows_it_rounded(tab, server):
    follow(tab, f"{server}/models?dataset=blobs&algorithm=tree&tab=explain&value.x1=1.23456789012")
    assert tab.inner_text(".st-key-value-x1 [data-testid=stSliderThumbValue]") == "1.2346"


def test_a_click_on_each_diagnostic_sets_its_slider(tab, server):
    follow(tab, f"{server}/clustering?dataset=iris")
    click_chart(tab, DIAGNOSTIC, 6.1, 400)
    clusters_shown(tab, 6)
    assert tab.locator(".st-key-k input").input_value() == "6"
    follow(tab, f"{server}/clustering?dataset=iris&algorithm=dbscan")
    click_chart(tab, DIAGNOSTIC, 40, 1.5)
    assert float(linked(tab, "eps")) == approx(1.5, abs=0.03)
    follow(tab, f"{server}/clustering?dataset=iris&algorithm=agnes")
    click_chart(tab, DIAGNOSTIC, 3, 20)
    clusters_shown(tab, 2)


def test_charts_resize_follow_the_theme_and_save_a_picture(tab, server):
    tab.emulate_media(color_scheme="dark")
    follow(tab, f"{server}/clustering?dataset=iris")
    paper = "(chart) => chart._fullLayout.paper_bgcolor"
    dark, width = (
        tab.locator(PICTURE).evaluate(paper),
        tab.locator(PICTURE).bounding_box()["width"],
    )
    tab.emulate_media(color_scheme="light")
    tab.set_viewport_size({"width": 1800, "height": 900})
    chart = tab.locator(PICTURE).element_handle()
    changed = "([c, dark, width]) => c._fullLayout.paper_bgcolor !== dark && c._fullLayout.width > width + 99"
    tab.wait_for_function(changed, arg=[chart, dark, width])
    tab.locator(PICTURE).hover()
    with tab.expect_download() as saved:
        tab.locator(PICTURE).locator("[data-title=PNG]").click()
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


def test_the_player(tab, server):
    follow(tab, f"{server}/clustering?dataset=eight-points&init=rows&step=2")
    assert "SSE = Σ ‖x − c‖² = 37" in tab.inner_text(".replay .board-formula")
    tab.keyboard.press("ArrowRight")
    tab.click(".player-forward")
    tab.wait_for_url("**step=4**")
    assert "= 23.25" in tab.inner_text(".replay .board-formula")
    tab.select_option(".player select", "30")
    tab.click(".player-toggle")
    tab.wait_for_url("**step=7**")
    assert "= 14.3333" in tab.inner_text(".replay .board-formula")
    tab.locator(".player input").fill("0")
    tab.wait_for_url("**step=0**")
    settle(tab)
    tab.mouse.move(*chart_point(tab, ".replay .js-plotly-plot >> nth=0", 5, 8))
    tab.mouse.down()
    tab.mouse.move(*chart_point(tab, ".replay .js-plotly-plot >> nth=0", 7, 6), steps=5)
    tab.mouse.up()
    tab.wait_for_url("**init=placed**")
    moved = linked(tab, "start_points").split(";")[1]
    assert [float(each) for each in moved.split(",")] == approx([7, 6], abs=0.2)
    tab.locator(".st-key-replay label").click()
    clusters_shown(tab, 3)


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


def test_the_open_tab_survives_moves_and_follows_a_lasso(tab, server):
    follow(tab, f"{server}/clustering?dataset=iris&tab=scores")
    for change in (lambda: tab.press(".st-key-k input", "ArrowRight"), tab.reload):
        change()
        clusters_shown(tab, 4)
        settle(tab)
        assert tab.inner_text("[role=tab][aria-selected=true]") == "How good are they?"
    tab.locator(PICTURE).hover()
    tab.locator(PICTURE).locator("[data-val=lasso]").click()
    tab.mouse.move(*chart_point(tab, PICTURE, -1.3, 2.9))
    tab.mouse.down()
    for corner in [(-3, 2.9), (-3, -2.9), (-1.3, -2.9)]:
        tab.mouse.move(*chart_point(tab, PICTURE, *corner), steps=5)
    tab.mouse.up()
    tab.get_by_text("Points inside: 50").wait_for()


def test_a_board_that_arrives_late_does_not_replace_a_newer_one(tab, server):
    follow(tab, f"{server}/clustering?dataset=iris")
    boards = [
        {"made": made, "content": encode([Board([], sentence=f"Epoch {made}")])}
        for made in (1, 3, 2)
    ]
    tab.evaluate(
        """async (boards) => {
          const place = Object.assign(document.createElement("div"), { id: "late" });
          const board = new (await window.boardModule).Board(document.body.appendChild(place));
          for (const data of boards) board.receive(data);
        }""",
        boards,
    )
    assert tab.text_content("#late [data-drawn] .board-sentence") == "Epoch 3"
    tab.eval_on_selector("#late", "(place) => place.remove()")


def test_a_key_press_and_a_drag_that_returns_end_on_the_sliders_value(tab, server):
    follow(tab, f"{server}/clustering?dataset=iris&k=3")
    grab(tab, "k")
    for share, k in [(0.5, 8), (2 / 14, 3), (1, 15)]:
        tab.mouse.move(*slider_point(tab, "k", share))
        clusters_shown(tab, k)
    tab.mouse.move(*slider_point(tab, "k", 2 / 14))
    tab.mouse.up()
    clusters_shown(tab, 3)
    for key in ["ArrowRight"] * 4 + ["ArrowLeft"]:
        tab.press(".st-key-k input", key)
    tab.wait_for_url("**k=6**")
    settle(tab)
    assert tab.inner_text(".st-key-overview .board-numbers strong") == "6"
