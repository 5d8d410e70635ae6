"""Opens a link in a tab that has already loaded the app, which is much quicker than a new visit."""

from urllib.parse import urlsplit

from benchmarks.browser import settle, visit

FOLLOW = """(url) => {
  History.prototype.pushState.call(history, null, "", url);
  dispatchEvent(new PopStateEvent("popstate"));
}"""


def follow(tab, url):
    """The link must name its `dataset`, or the last test's data would stay."""
    if urlsplit(tab.url).netloc != urlsplit(url).netloc:
        return visit(tab, url)
    # The page drops a setting that it does not know from the address when its run ends.
    tab.evaluate(FOLLOW, f"{url}&projector={str('projector=true' in url).lower()}&opening=1")
    tab.wait_for_function("!location.search.includes('opening=1')", timeout=120_000)
    return settle(tab)
