"""The slow phone of the benchmarks, and its slow network."""

from playwright.sync_api import Page, ViewportSize

from benchmarks.proxy import Proxy

SCREEN = ViewportSize(width=390, height=844)
ROUND_TRIP, MEGABITS, SLOWDOWN = 0.08, 5, 4


def slow_down(page: Page) -> None:
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})


def slow_network(url: str) -> Proxy:
    return Proxy(url, ROUND_TRIP, MEGABITS)
