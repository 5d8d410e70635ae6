import os
from contextlib import contextmanager

os.environ.setdefault("OMP_NUM_THREADS", "1")
# A process that has run hundreds of tests is larger than any server.
os.environ.setdefault("MLSCOPE_MEMORY_MB", "100000")
# No test may reach the classes of whoever runs it.
os.environ["MLSCOPE_DATABASE_URL"] = "sqlite:///tests/no such folder/classes.sqlite"

import pytest
from playwright.sync_api import sync_playwright

from benchmarks.browser import CHROMIUM, LAUNCH, WINDOW, serving


@pytest.fixture(scope="session")
def playwright():
    if not CHROMIUM:
        assert not os.environ.get("CI"), "CI must have Chromium"
        pytest.skip("no Chromium on PATH; install it, or set CHROMIUM to its path")
    with sync_playwright() as running:
        yield running


@pytest.fixture(scope="session")
def browser(playwright):
    """For a visitor with a device or a language of their own."""
    return playwright.chromium.launch(**LAUNCH)


@pytest.fixture(scope="session")
def profile(playwright, tmp_path_factory):
    """A profile on disk keeps compiled scripts, which halves the time to open a page."""
    folder = tmp_path_factory.mktemp("profile")
    with playwright.chromium.launch_persistent_context(folder, viewport=WINDOW, **LAUNCH) as kept:
        yield kept


@pytest.fixture(scope="session")
def server(playwright):
    with serving() as running:
        yield running.url


@contextmanager
def faultless(tab):
    """Fail the test on a script error, a traceback or a request to another host."""
    faults = []

    def on_error(error):
        faults.append(error)

    def on_request(request):
        if not request.url.startswith(("http://127.0.0.1:", "blob:", "data:")):
            faults.append(request.url)

    tab.on("pageerror", on_error)
    tab.on("request", on_request)
    yield tab
    tracebacks = tab.locator(".stException").all_inner_texts()
    tab.evaluate("location.protocol === 'http:' && localStorage.clear()")
    tab.remove_listener("pageerror", on_error)
    tab.remove_listener("request", on_request)
    assert not tracebacks and not faults


@pytest.fixture
def page(profile):
    with profile.new_page() as new, faultless(new):
        yield new


@pytest.fixture(scope="module")
def shared_tab(profile):
    with profile.new_page() as new:
        yield new


@pytest.fixture
def tab(shared_tab):
    """Like `page`, but it stays open for a whole file, so that `follow` need not reload the app."""
    shared_tab.set_viewport_size(WINDOW)
    with faultless(shared_tab):
        yield shared_tab
