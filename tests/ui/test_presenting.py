import socket
from collections import namedtuple
from urllib.parse import parse_qs, urlparse

import pytest
from playwright.sync_api import expect

from benchmarks.browser import settle, slider_point, visit
from tests.lab import Lab
from tests.ui.following import follow
from tests.ui.test_screens import check_width_and_names
from ui.page.navigation import PAGES
from ui.runtime import launcher

NEW_HEADING = """(last) => {
  const text = document.querySelector(".stMain :is(h1, h3)")?.textContent;
  return text !== last && text;
}"""


def test_hide_leaves_one_knob_and_keeps_the_values():
    lab = Lab("clustering?dataset=iris&n_init=2&hide=dataset&hide=algorithm&hide=n_init")
    keys = {each.key for each in [*lab.app.slider, *lab.app.selectbox]}
    assert "k" in keys and not keys & {"dataset", "algorithm", "n_init"}
    assert lab.set(k=4).results()["params"]["n_init"] == 2
    assert lab.link["hide"] == ["dataset", "algorithm", "n_init"]
    assert lab.go("boosting").control("dataset").value == "iris"


def test_the_classroom_address_is_the_real_network(monkeypatch):
    Entry, State = namedtuple("Entry", "family address"), namedtuple("State", "isup")
    cards = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "10.0.0.2", "wlan0": "192.168.1.7"}
    addresses = {name: [Entry(socket.AF_INET, address)] for name, address in cards.items()}
    monkeypatch.setattr(launcher.psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(
        launcher.psutil, "net_if_stats", lambda: {name: State(name != "eth0") for name in cards}
    )
    assert launcher.classroom_options() == [
        "--server.address=0.0.0.0",
        "--browser.serverAddress=192.168.1.7",
    ]
    addresses.clear()
    with pytest.raises(SystemExit, match="no local network"):
        launcher.classroom_options()


def test_share_and_present(page, server):
    visit(page, f"{server}/clustering?dataset=iris&k=4")
    page.locator(".st-key-share button").first.click()
    page.click(".st-key-hide input")
    page.get_by_role("option", name="Clusters, k").click()
    page.wait_for_selector(".st-key-k", state="detached")
    settle(page)
    shared = page.inner_text("[data-testid=stPopoverBody] pre code").strip()
    assert parse_qs(urlparse(shared).query) == parse_qs(urlparse(page.url).query)
    code = page.locator("[data-testid=stPopoverBody] img")
    assert code.evaluate("(code) => code.naturalWidth") > 0
    expect(code).to_be_in_viewport(ratio=1)
    visit(page, shared)
    sizes = "(chart) => [chart._fullLayout.font.size, chart.data[0].marker.size]"
    usual = page.locator(".js-plotly-plot").first.evaluate(sizes)
    page.click(".st-key-projector button")
    page.wait_for_selector(".st-key-tab", state="hidden")
    chart = page.locator(".js-plotly-plot").first.element_handle()
    page.wait_for_function(
        f"([chart, usual]) => ({sizes})(chart).every((size, i) => size > 1.3 * usual[i])",
        arg=[chart, usual],
    )
    page.go_back()
    page.wait_for_selector(".st-key-tab")


@pytest.fixture(scope="module")
def phone(browser):
    size = {"width": 390, "height": 800}
    with browser.new_page(viewport=size, has_touch=True, is_mobile=True) as touch_screen:
        yield touch_screen


def test_every_page_fits_a_phone_and_names_its_charts(phone, server):
    """The labs and Compare get the same checks in test_screens.py."""
    phone.goto(server)
    links, heading = phone.get_by_test_id("stSidebarNavLink"), None
    for index, each in enumerate(each for each in PAGES if each.listed):
        path = f"/{each.name.removeprefix('home')}"
        assert urlparse(links.nth(index).get_attribute("href")).path == path
        if each.promise or each.name == "compare":
            continue
        links.nth(index).evaluate("(link) => link.click()")
        heading = phone.wait_for_function(NEW_HEADING, arg=heading, timeout=120_000).json_value()
        settle(phone)
        assert urlparse(phone.url).path == path
        check_width_and_names(phone)


def test_a_finger_drags_a_slider_live_and_taps_a_term(phone, server):
    follow(phone, f"{server}/clustering?dataset=iris&algorithm=agnes&k=1")
    screen = phone.context.new_cdp_session(phone)
    for kind, share in [("touchStart", 0), ("touchMove", 0.2), ("touchMove", 0.5)]:
        x, y = slider_point(phone, "k", share)
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    phone.wait_for_selector(".board-numbers > div:first-child strong:text-is('8')")
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    settle(phone)
    phone.tap(".board-numbers .described:text-is('Silhouette')")
    expect(phone.locator(".term-meaning")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("page", [each.name for each in PAGES if each.promise])
def test_every_control_has_a_line_of_help(page):
    lab = Lab(f"{page}?dataset=iris&view=columns")
    for _tab in lab.tabs():
        assert not [name for name in lab.panel.controls if not str(lab.panel.params[name].help)]


def test_painting_and_the_lasso_need_no_pointer():
    lab = Lab("clustering?dataset=draw&k=1&tab=rows").set(stroke="2,3").set(stroke="8,7")
    assert lab.build().data.X.tolist() == [[2, 3], [8, 7]] and not lab.control("stroke").value
    assert "2 numbers" in lab.set(stroke="two").messages and len(lab.build().data.X) == 2
    assert lab.set(lasso="0,0;5,0;5,5;0,5").app.dataframe[0].value["Row"].tolist() == [1]


def test_the_algorithm_and_its_sliders_come_before_the_datas_sliders():
    sidebar = Lab("boosting?dataset=moons").app.sidebar
    keys = [each.key for each in sidebar if each.type in ("selectbox", "slider", "select_slider")]
    assert keys[0] == "dataset" and keys[-4:] == ["n_samples", "noise", "test_size", "label_noise"]
    assert keys.index("algorithm") + 1 == keys.index("n_estimators")
