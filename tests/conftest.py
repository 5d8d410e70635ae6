import os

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


@pytest.fixture
def page(profile):
    """A tab that fails its test on a script error, a traceback or a request to another host."""
    faults = []

    def check(request):
        if not request.url.startswith(("http://127.0.0.1:", "blob:", "data:")):
            faults.append(request.url)

    with profile.new_page() as tab:
        tab.on("pageerror", faults.append)
        tab.on("request", check)
        yield tab
        assert not tab.locator(".stException").all_inner_texts()
        tab.evaluate("location.protocol === 'http:' && localStorage.clear()")
    assert not faults
