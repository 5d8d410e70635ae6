import pytest

from benchmarks.browser import WINDOW


@pytest.fixture(scope="module")
def shared_tab(profile):
    faults = []

    def check(request):
        if not request.url.startswith(("http://127.0.0.1:", "blob:", "data:")):
            faults.append(request.url)

    with profile.new_page() as tab:
        tab.on("pageerror", faults.append)
        tab.on("request", check)
        yield tab, faults


@pytest.fixture
def tab(shared_tab):
    """Like `page`, but it stays open for a whole file, so that `follow` need not reload the app."""
    tab, faults = shared_tab
    faults.clear()
    tab.set_viewport_size(WINDOW)
    yield tab
    assert not tab.locator(".stException").all_inner_texts()
    tab.evaluate("location.protocol === 'http:' && localStorage.clear()")
    assert not faults
