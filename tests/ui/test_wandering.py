"""A visitor who changes course: what is shown must be what the address says."""

from urllib.parse import urlsplit

from benchmarks.browser import settle, visit
from tests.lab import Lab


def choose(page, key, option):
    page.click(f".st-key-{key} input")
    page.keyboard.type(option)
    page.get_by_role("option", name=option).first.click()
    settle(page)


def follows_the_address(page, key="overview"):
    """Wait for the sentence that a new visitor with this address would read."""
    address = urlsplit(page.url)
    lab = Lab(f"{address.path[1:]}?{address.query}")
    frame = lab.frames(key)[lab.panel["step"] if key == "player" else 0]
    page.wait_for_function(
        "([key, text]) => document.querySelector(`.st-key-${key} .board-sentence`)?.textContent === text",
        arg=[key, " ".join(filter(None, [frame["sentence"], frame["hint"]]))],
        timeout=15_000,
    )
    return address.path, lab.panel["dataset"], lab.panel["algorithm"]


def test_back_and_forward_across_settings_and_pages(page, server):
    visit(page, f"{server}/clustering?dataset=iris&algorithm=agnes")
    choose(page, "dataset", "Wine")
    page.get_by_role("link", name="Reduction").click()
    page.wait_for_url("**/reduction?*")
    choose(page, "dataset", "Iris")
    trail = [("/clustering", name, "agnes") for name in ("iris", "wine")]
    trail += [("/reduction", name, "pca") for name in ("wine", "iris")]
    for move, stops in (page.go_back, trail[-2::-1]), (page.go_forward, trail[1:]):
        for stop in stops:
            move()
            settle(page)
            assert follows_the_address(page) == stop


def test_other_data_and_another_algorithm_while_a_replay_plays(page, server):
    visit(page, f"{server}/clustering?dataset=iris&algorithm=dbscan&step=40")
    for key, option in ("dataset", "Eight"), ("algorithm", "AGNES"):
        page.click(".player-toggle")
        choose(page, key, option)
        if page.inner_text(".player-toggle") == "Pause":
            page.click(".player-toggle")
            settle(page)
        shown = follows_the_address(page, "player")
    assert shown == ("/clustering", "eight-points", "agnes")
