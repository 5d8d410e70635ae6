"""The screen, the link and the export agree, whatever the network does."""

import json
import re
from collections import Counter

import pytest
from playwright.sync_api import expect

from benchmarks.browser import grab, serving, settle, slider_point, visit
from benchmarks.proxy import Proxy
from tests.lab import Lab
from tests.showing import linked
from tests.ui.following import follow
from tests.ui.holding import HOLD

TABLE = "a,b,c\n" + "".join(f"{n % 7}.5,{n * n % 11}.5,{n % 5}.5\n" for n in range(40))
BASKETS = "milk,bread\nmilk,eggs,bread\nbread\nmilk,bread,jam,eggs\n"
PATIENT = {"timeout": 60_000}


@pytest.fixture(scope="module")
def proxy(server):
    """The browser keeps compiled scripts for each port, so all tests use the same one."""
    with Proxy(server) as running:
        yield running


@pytest.fixture
def network(proxy, server):
    proxy.target = server
    proxy.restore()
    return proxy


@pytest.fixture(scope="module")
def second_server():
    """Moving the network from one server to the other loses the session, as a restart does."""
    with serving() as running:
        yield running.url


def switch(network, target):
    """The browser reuses open connections, which would take an upload to the other server."""
    network.target = target
    network.cut()
    network.restore()


def headline(page):
    return page.locator(".st-key-overview .board-numbers strong").first


def expect_dimmed(page, dimmed):
    opacity = "0.35" if dimmed else "1"
    expect(page.locator(".board").first).to_have_css("opacity", opacity, **PATIENT)


def cut(page, network):
    network.cut()
    page.wait_for_selector(".stApp:not([data-test-connection-state=CONNECTED])")


def downloaded(page, kind):
    with page.expect_download() as saved:
        page.locator(f".st-key-download_{kind} button").click()
    return saved.value


def expect_k_everywhere(page, k):
    page.wait_for_url(re.compile(rf"\bk={k}\b"), **PATIENT)
    expect_dimmed(page, False)
    settle(page)
    assert headline(page).inner_text() == page.input_value(".st-key-k input") == str(k)
    page.locator(".st-key-export button").first.click()
    assert json.loads(downloaded(page, "json").path().read_bytes())["params"]["k"] == k
    page.keyboard.press("Escape")


def upload(page, text, name="mine.csv", inside="body"):
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
    page.set_input_files(f"{inside} input[type=file]", file)


def remove_file(page, inside="body"):
    page.locator(f"{inside} [data-testid=stFileChipDeleteBtn] button").click()


# This is the first test to use the second server, so that server is still cold.
def test_a_deep_link_on_a_cold_server_and_the_first_move_after_a_lost_session(
    tab, network, server, second_server
):
    switch(network, second_server)
    visit(tab, f"{network.url}/clustering?dataset=wine&algorithm=agnes&k=6")
    expect(headline(tab)).to_have_text("6")
    tab.get_by_role("link", name="MLScope").click()
    tab.locator(".st-key-cards").get_by_role("link", name="Clustering").click()
    tab.wait_for_url("**k=6**")
    expect(headline(tab)).to_have_text("6", **PATIENT)
    settle(tab)
    link, network.target = tab.url, server
    cut(tab, network)
    expect_dimmed(tab, True)
    network.restore()
    expect_k_everywhere(tab, 6)
    assert tab.url == link and not tab.locator(".stAlert").count()
    grab(tab, "k")
    tab.mouse.move(*slider_point(tab, "k", 0.5))
    expect(headline(tab)).to_have_text("8", **PATIENT)
    tab.mouse.up()
    expect_k_everywhere(tab, 8)


def test_a_slider_released_without_a_connection_counts_after_it_returns(tab, network):
    follow(tab, f"{network.url}/clustering?dataset=iris&k=11")
    grab(tab, "k")
    tab.mouse.move(*slider_point(tab, "k", 2 / 14))
    expect(headline(tab)).to_have_text("3", **PATIENT)
    cut(tab, network)
    tab.mouse.up()
    expect_dimmed(tab, True)
    network.restore()
    expect_k_everywhere(tab, 3)


def test_a_move_whose_answer_was_lost_is_kept(tab, network):
    follow(tab, f"{network.url}/clustering?dataset=iris&k=4")
    network.receiving.clear()
    tab.press(".st-key-k input", "ArrowRight")
    expect_dimmed(tab, True)
    cut(tab, network)
    network.restore()
    expect_k_everywhere(tab, 5)


def test_a_move_taken_back_before_its_answer_leaves_the_link_right(tab, network):
    follow(tab, f"{network.url}/clustering?dataset=iris&k=4")
    tab.evaluate(HOLD, "/stream")
    for count, key in enumerate(["ArrowRight", "ArrowLeft"], 1):
        tab.press(".st-key-k input", key)
        tab.wait_for_function(f"held.length === {count}")
    # Both requests carry the address with k=4, which the first one's answer changes.
    tab.evaluate("held.shift()()")
    tab.wait_for_url("**k=5**")
    tab.evaluate("askAgain()")
    tab.wait_for_url("**k=4**")
    expect_k_everywhere(tab, 4)


def test_the_player_and_the_link_agree_after_a_reconnect(tab, network):
    follow(tab, f"{network.url}/clustering?dataset=eight-points&init=rows&step=2")
    cut(tab, network)
    tab.keyboard.press("ArrowRight")
    expect_dimmed(tab, True)
    network.restore()
    expect_dimmed(tab, False)
    settle(tab)
    assert tab.input_value(".player input") == linked(tab, "step")


def test_a_stalled_network_dims_the_picture(tab, network):
    # A new visit, as the tab may still have the board for k=3 from an earlier drag.
    visit(tab, f"{network.url}/clustering?dataset=iris&k=11")
    network.stall()
    grab(tab, "k")
    tab.mouse.move(*slider_point(tab, "k", 2 / 14))
    expect_dimmed(tab, True)
    tab.mouse.up()
    network.restore()
    expect_k_everywhere(tab, 3)
    network.stall()
    tab.locator(".st-key-replay label").click()
    expect_dimmed(tab, True)
    network.restore()
    tab.wait_for_selector(".player")
    expect_dimmed(tab, False)


def test_a_file_outlasts_a_break_and_its_loss_in_a_restart_is_explained(
    tab, network, server, second_server
):
    switch(network, second_server)
    visit(tab, f"{network.url}/clustering?dataset=upload&k=4&features=a&features=c")
    upload(tab, TABLE)
    expect(headline(tab)).to_have_text("4", **PATIENT)
    settle(tab)
    cut(tab, network)
    expect_dimmed(tab, True)
    network.restore()
    expect_k_everywhere(tab, 4)
    link, network.target = tab.url, server
    cut(tab, network)
    network.restore()
    tab.get_by_text("no longer has any file").wait_for(**PATIENT)
    settle(tab)
    assert not tab.get_by_text("mine.csv").count()
    upload(tab, TABLE)
    expect(headline(tab)).to_have_text("4", **PATIENT)
    expect_k_everywhere(tab, 4)
    assert tab.url == link and not tab.get_by_text("no longer has any file").count()
    tab.press(".st-key-k input", "ArrowRight")
    expect_k_everywhere(tab, 5)


def test_scripts_that_fail_to_download_are_tried_again(page, server):
    tries = Counter()

    def fail_once(route):
        name = route.request.url.rsplit("/", 1)[1]
        tries[name] += 1
        route.abort() if tries[name] == 1 else route.continue_()

    page.route(re.compile(r"/(plotly-.*\.js|board\.js|legend\.js|board\.css)$"), fail_once)
    visit(page, f"{server}/clustering?dataset=iris&k=4")
    assert len(tries) == 4 and min(tries.values()) > 1
    assert headline(page).inner_text() == "4"
    expect(page.locator(".board-grid").first).to_have_css("display", "grid")


def test_a_download_and_a_link_wait_for_the_number_just_typed(tab, network):
    follow(tab, f"{network.url}/clustering?dataset=eight-points")
    tab.locator(".st-key-export button").first.click()
    tab.locator(".st-key-print_exercise button").click()
    number = tab.locator(".st-key-exercise_kmeans input")
    number.fill("17")
    file = downloaded(tab, "exercise")
    assert file.suggested_filename == "mlscope_exercise_kmeans_17.html"
    assert "exercise 17" in file.path().read_text("utf-8")
    number.fill("23")
    network.stall()
    with tab.expect_download() as saved:
        tab.locator(".st-key-download_exercise button").click()
        expect_dimmed(tab, True)
        network.restore()
    assert "exercise 23" in saved.value.path().read_text("utf-8")
    number.fill("31")
    tab.get_by_text("Replay it in the lab").click()
    tab.wait_for_url("**dataset=practice**")
    assert linked(tab, "data_seed") == "31"


def test_an_export_waits_for_a_setting_just_typed(tab, network):
    follow(tab, f"{network.url}/network?dataset=moons&epochs=5")
    tab.locator(".st-key-hidden_layer_sizes input").fill("3")
    tab.locator(".st-key-export button").first.click()
    results = json.loads(downloaded(tab, "json").path().read_bytes())
    assert len(results["intercepts"][0]) == 3
    tab.keyboard.press("Escape")


def test_pause_stops_at_the_epoch_on_screen(tab, network):
    follow(tab, f"{network.url}/network?dataset=spirals&n_samples=2000&batch_size=1&epochs=1")
    tab.press(".st-key-epochs input", "End")
    expect(headline(tab)).to_contain_text("of 500", **PATIENT)
    network.receiving.clear()
    tab.wait_for_timeout(1500)  # the server trains on
    shown = tab.evaluate(
        """() => {
          document.querySelector(".st-key-pause button").click();
          return document.querySelector(".st-key-overview .board-numbers strong").innerText.split(" ")[0];
        }"""
    )
    network.restore()
    tab.locator(".st-key-train_on button").wait_for(**PATIENT)
    settle(tab)
    assert linked(tab, "epochs") == shown
    expect(headline(tab)).to_have_text(shown, **PATIENT)


def test_a_new_file_that_cannot_be_read_keeps_the_old_one_unless_that_was_removed(page, server):
    visit(page, f"{server}/clustering?dataset=upload&k=4")
    upload(page, TABLE)
    expect(headline(page)).to_have_text("4", **PATIENT)
    upload(page, "", "empty.csv")
    page.get_by_text("Still showing mine.csv").wait_for()
    remove_file(page)
    page.get_by_text("Upload a CSV").wait_for()
    upload(page, "", "empty.csv")
    page.locator("[data-testid=stAlertContentError]").wait_for()
    settle(page)
    assert not page.locator(".board").count() and not page.get_by_text("mine.csv").count()


def test_removing_the_second_file_leaves_the_first(page, server):
    visit(page, f"{server}/clustering?dataset=upload&k=4")
    upload(page, TABLE)
    page.locator(".st-key-export button").first.click()
    page.locator(".st-key-apply button").click()
    upload(page, TABLE, "second.csv", ".stDialog")
    page.locator(".st-key-download_applied").wait_for()
    assert page.locator("[data-testid=stPopoverBody]").is_hidden()
    remove_file(page, ".stDialog")
    page.locator(".st-key-download_applied").wait_for(state="detached")
    page.keyboard.press("Escape")
    page.press(".st-key-k input", "ArrowRight")
    expect_k_everywhere(page, 5)


@pytest.mark.parametrize(
    ("name", "text"), [("rules", BASKETS), ("rules", TABLE), ("data", TABLE)], ids=range(3)
)
def test_a_removed_file_is_out_of_use_on_every_page(name, text):
    lab = Lab(f"{name}?dataset=upload").upload(text.encode())
    assert "Upload a CSV" not in lab.messages
    assert "Upload a CSV" in lab.set(upload=None).messages and not lab.boards()
    assert "Upload a CSV" in lab.go("clustering").messages
