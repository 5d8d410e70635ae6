import os

os.environ.setdefault("OMP_NUM_THREADS", "1")
# A process that has run hundreds of tests is larger than any server.
os.environ.setdefault("MLSCOPE_MEMORY_MB", "100000")

import pytest

from benchmarks.browser import CHROMIUM, WINDOW, chromium, serving


@pytest.fixture(scope="session")
def browser():
    if not CHROMIUM:
        assert not os.environ.get("CI"), "CI must have Chromium"
        pytest.skip("no Chromium on PATH; install it, or set CHROMIUM to its path")
    with chromium() as running:
        yield running


@pytest.fixture(scope="session")
def server(browser):
    with serving() as running:
        yield running.url


@pytest.fixture
def page(browser):
    """A tab that fails its test on a script error, a traceback or a request to another host."""
    faults = []

    def check(request):
        if not request.url.startswith(("http://127.0.0.1:", "blob:", "data:")):
            faults.append(request.url)

    with browser.new_page(viewport=WINDOW) as tab:
        tab.on("pageerror", faults.append)
        tab.on("request", check)
        yield tab
        assert not tab.locator(".stException").all_inner_texts()
    assert not faults
