"""The projector, a phone and a frame, measured in a browser."""

import json
import os
import re
from html import unescape
from itertools import combinations
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.browser import grab, settle, slider_point, visit
from tests.ui.following import follow
from tests.ui.test_drawing import scattered
from ui.compare.families import FAMILIES
from ui.page.navigation import labs

PROJECTOR, UPRIGHT, SIDEWAYS, FRAME = (1366, 768), (390, 720), (740, 340), (800, 500)
# The layout does not depend on the number of points or frames, but the time to draw it does.
SHORT = {
    **dict.fromkeys(["models", "clustering", "compare"], "&n_samples=100"),
    "boosting": "&n_samples=100&n_estimators=5",
    "network": "&n_samples=100&epochs=5",
}
PLOT = ".main .board-grid .js-plotly-plot"
SLIDERS = "[data-testid=stSliderThumbValue]"
# On screen from corner to corner, with nothing on top of it.
IN_SIGHT = """(node, { left, right, top, bottom } = node.getBoundingClientRect()) =>
  [[left + 2, top + 2], [right - 2, bottom - 2]].every((at) => node.contains(document.elementFromPoint(...at)))"""
# A picture that is too wide to read scrolls sideways inside its grid.
PLOT_IS_HIGH = f"""(least) => {{
  const plot = document.querySelector("{PLOT}"), box = plot?.getBoundingClientRect();
  const right = Math.min(box?.right, plot?.closest(".board-grid").getBoundingClientRect().right);
  return plot?._fullLayout?.height === plot?.clientHeight && plot?._fullLayout._size.h >= least
    && ({IN_SIGHT})(plot, {{ ...box.toJSON(), right }});
}}"""
CONTROL_IN_SIGHT = f"""(selector) => [...document.querySelectorAll(selector)]
  .map((node) => node.matches("{SLIDERS}") ? node.closest(".stSlider") : node).some((node) => ({IN_SIGHT})(node))"""
UNCUT = (
    "(node) => node.scrollWidth <= node.clientWidth && node.scrollHeight <= node.clientHeight + 3"
)


def check_width_and_names(page):
    assert page.eval_on_selector(".stMain", "(main) => main.scrollWidth <= main.clientWidth"), (
        page.url
    )
    assert all(page.eval_on_selector_all(".board-chart", "(all) => all.map((c) => c.ariaLabel)"))


def check(page, size, least, *controls):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    page.wait_for_function(PLOT_IS_HIGH, arg=least)
    for control in controls:
        page.wait_for_function(CONTROL_IN_SIGHT, arg=control)
    check_width_and_names(page)


def check_phone(page, *controls):
    """Each resize draws every chart again, so the size that the page already has comes first."""
    sizes = [(UPRIGHT, 260), (SIDEWAYS, 180)]
    for size, least in sorted(sizes, key=lambda each: each[0][0] != page.viewport_size["width"]):
        check(page, size, least, *controls)


def press(page, selector):
    page.locator(selector).first.evaluate("(node) => node.click()")
    settle(page)


@pytest.mark.parametrize("name", [*labs(), "compare"])
def test_the_picture_and_its_controls_share_every_screen(tab, server, name):
    dataset = labs()[name].dataset if name in labs() else FAMILIES["clustering"].dataset
    follow(tab, f"{server}/{name}?dataset={dataset}&projector=true{SHORT.get(name, '')}")
    check(tab, PROJECTOR, 540, SLIDERS, ".board-sentence")
    for chart in tab.locator(".board-chart").all():
        expect(chart).to_be_in_viewport(ratio=0.99)
    for table in tab.locator(".main table").all():
        expect(table).to_be_in_viewport(ratio=0.99)
    if replays := tab.locator(".st-key-replay").count():
        tab.click(".st-key-replay label")
        tab.wait_for_selector(".replay[data-drawn]")
        for key, step in [("PageDown", 1), ("ArrowRight", 2), ("PageUp", 1)]:
            tab.keyboard.press(key)
            expect(tab.locator(".player input")).to_have_value(str(step))
        tab.wait_for_url(re.compile(r"step=1\b"))
        check(tab, PROJECTOR, 540, SLIDERS, ".board-sentence", ".player")
    press(tab, ".st-key-projector button")
    assert tab.locator(".st-key-tab [role=tab]").count() <= 5
    if replays:
        check_phone(tab, ".player")
        press(tab, ".st-key-replay input")
    check_phone(tab, SLIDERS)
    # This saves loading the page again.
    tab.evaluate("history.replaceState(null, '', `${location.href}&embed=true`)")
    press(tab, ".st-key-reconnected button")
    check(tab, FRAME, 340, SLIDERS)


def test_a_phone_has_the_drawing_tools_beside_the_picture(tab, server):
    follow(tab, f"{server}/models?dataset=draw&algorithm=knn&drawing={scattered(30)}")
    check_phone(tab, SLIDERS, ".st-key-tool", ".st-key-undo")


def test_a_phone_has_the_chapters_on_its_first_screen(tab, server):
    follow(tab, f"{server}/case?dataset=iris&stage=segment&k=3")
    check(tab, UPRIGHT, 260, ".st-key-stepper", ".st-key-next", ".st-key-n_components", ".st-key-k")


def test_the_boxes_of_the_textbooks_tree_stand_apart_on_a_phone(tab, server):
    follow(tab, f"{server}/models?dataset=play-tennis&algorithm=tree")
    check(tab, UPRIGHT, 260)
    tab.wait_for_function(f"document.querySelector('{PLOT}')._fullLayout.width < 390")
    boxes = [each.bounding_box() for each in tab.locator(f"{PLOT} .annotation .bg").all()]
    assert len(boxes) == 8
    for one, other in combinations(boxes, 2):
        apart = abs(one["x"] + one["width"] / 2 - other["x"] - other["width"] / 2)
        assert abs(one["y"] - other["y"]) > one["height"] + 4 or apart > one["width"] + 4


def test_a_tree_on_a_projector_has_whole_labels_and_larger_type(tab, server):
    follow(tab, f"{server}/models?dataset=blobs&algorithm=tree&n_samples=100&projector=true")
    check(tab, PROJECTOR, 540)
    assert tab.eval_on_selector_all(".st-key-dock label p", f"(all) => all.every({UNCUT})")
    tab.set_viewport_size({"width": 1920, "height": 1080})
    expect(tab.locator(".annotation-text", has_text="Gini").first).to_have_css(
        "font-size", re.compile(r"^1[45]\b")
    )


def test_a_projector_has_room_for_a_notice_and_for_fifty_leaves(tab, server):
    follow(
        tab, f"{server}/clustering?dataset=blobs&n_samples=50&algorithm=agnes&k=x&projector=true"
    )
    check(tab, PROJECTOR, 480, ".stAlert", ".board-sentence")
    leaves = tab.locator(f"{PLOT} .xtick text")
    expect(leaves).to_have_count(50)
    span = leaves.last.bounding_box()["x"] - leaves.first.bounding_box()["x"]
    assert leaves.first.evaluate("(node) => parseFloat(node.style.fontSize)") < span / 49


@pytest.mark.parametrize("screen", ["", "&projector=true"])
def test_a_new_element_in_a_chart_does_not_restyle_the_page(browser, server, screen):
    with browser.new_page() as page:
        visit(page, f"{server}/clustering?dataset=iris{screen}")
        browser.start_tracing(page=page, categories=["devtools.timeline"])
        page.eval_on_selector(
            f"{PLOT} .gtitle", "(title) => title.after(title.cloneNode()) ?? title.getBBox()"
        )
        events = json.loads(browser.stop_tracing())["traceEvents"]
    restyled = [e["args"]["elementCount"] for e in events if e["name"] == "UpdateLayoutTree"]
    assert 0 < max(restyled) < 40


def test_a_laptop_shows_every_page_in_the_navigation(tab, server):
    follow(tab, f"{server}/clustering?dataset=iris")
    expect(tab.locator(".stSidebar")).to_have_attribute("data-collapsed", "false")
    expect(tab.get_by_role("link", name="Live class")).to_be_visible()


def test_the_embed_code_has_the_chosen_slider_and_it_is_live(tab, server):
    follow(tab, f"{server}/clustering?dataset=iris&algorithm=kmeans&k=2&sliders=k")
    tab.locator(".st-key-share button").first.click()
    code = tab.locator("[data-testid=stPopoverBody] code", has_text="<iframe").inner_text()
    assert 'width="800" height="500"' in code
    tab.set_viewport_size({"width": FRAME[0], "height": FRAME[1]})
    tab.emulate_media(color_scheme="dark")
    visit(tab, unescape(re.search('src="(.*?)"', code)[1]))
    colour = "(node) => getComputedStyle(node).backgroundColor"
    assert tab.eval_on_selector(".st-key-dock", colour) == tab.eval_on_selector(".stApp", colour)
    assert tab.locator(".stSlider:visible").count() == 1
    assert tab.eval_on_selector(".stMain", "(main) => main.scrollHeight <= innerHeight")
    grab(tab, "k")
    tab.mouse.move(*slider_point(tab, "k", 0.5))
    expect(tab.locator(".board-numbers strong").first).to_have_text("8")


@pytest.mark.skipif("AXE" not in os.environ, reason="set AXE to the path of axe-core's axe.min.js")
@pytest.mark.parametrize(
    "link",
    [
        "clustering?tab=names",
        "boosting?dataset=ten-points&step=1&projector=true",
        "rules?lesson=real-baskets",
    ],
)
def test_axe_finds_no_serious_fault_in_our_markup(page, server, link):
    visit(page, f"{server}/{link}")
    page.evaluate(Path(os.environ["AXE"]).read_text("utf-8"))
    found = page.evaluate("axe.run('.board, .stHtml, .st-key-lesson, .st-key-dock')")["violations"]
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    assert not [(each["id"], node["html"]) for each in serious for node in each["nodes"]]
