"""Starting, changing page and tab, uploading and exporting: python -m benchmarks.pages [LAB ...]

Times are in milliseconds, with the baseline's in brackets where it has the feature.
"""

import compileall
import logging
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager

from playwright.sync_api import Browser, Page

from benchmarks.browser import ROOT, Server, chromium, serving, serving_baseline
from benchmarks.cases import classes
from benchmarks.fits import shop_file
from benchmarks.moves import TAB, follow_link, new_page, open_link, timed, until_shown
from ui.page.navigation import labs

Lines = Iterator[tuple[str, float]]
# Links to follow in turn, once the table of classes has been uploaded.
FEATURES = {
    "the import view": "data?dataset=upload",
    "a logistic model": "models?dataset=upload&target=y&algorithm=logistic",
    **{
        f"its explanation: {tab}": f"models?dataset=upload&target=y&algorithm=logistic&tab={tab}"
        for tab in ("importance", "dependence", "explain", "calibration", "costs")
    },
    "reshaping to a row for each value": "clustering?dataset=upload&per=y",
    "ranking every model": "compare?dataset=upload&target=y&every_model=true",
}


def since(start: float) -> float:
    return 1000 * (time.perf_counter() - start)


def arrivals(browser: Browser, server: AbstractContextManager[Server], lab: str) -> Lines:
    with new_page(browser) as first, new_page(browser) as second:
        start = time.perf_counter()
        with server as running:
            url = f"{running.url}/{lab}"
            yield "process start to first chart", since(start) + open_link(first, url)
            yield "a new visitor", open_link(second, url)
            content = shop_file(8000, 400) if lab == "rules" else classes()
            link = "?dataset=upload" + "&target=y" * (lab != "rules")
            yield "upload to first chart", open_link(second, url + link, content)


def tabs(page: Page) -> Lines:
    """The first tab opens with the page. Those under "More…" appear once that has been opened."""
    for place in ("[role=tablist] >> nth=0 >> [role=tab]", ".st-key-more_tabs button"):
        for button in page.locator(f"{TAB} {place}").all()[1:]:
            times = timed(page, "pointerdown", button.click, TAB)
            yield f"tab: {button.inner_text()}", until_shown(times)


def exports(page: Page) -> Lines:
    page.locator(".st-key-export button").first.click()
    buttons = page.locator("[class*=st-key-download_] button:visible")
    buttons.first.wait_for()
    for button in buttons.all():
        button.hover()
        with page.expect_download() as download:
            start = time.perf_counter()
            button.click()
        download.value.path()
        yield f"export: {button.inner_text()}", since(start)


def features(page: Page, url: str) -> Lines:
    """Each is timed until the page has finished its work."""
    open_link(page, f"{url}/clustering?dataset=upload", classes())
    for title, link in FEATURES.items():
        times = follow_link(page, link, ".stMain")
        if failed := page.locator("[data-testid=stAlertContentError]").all_inner_texts():
            raise RuntimeError(f"{link}: {failed[0]}")
        yield title, times["idle"]


def show(lines: Lines) -> None:
    for title, taken in lines:
        print(f"{taken:7.0f}  {title}", flush=True)


def main(names: list[str]) -> None:
    logging.disable(logging.WARNING)  # Streamlit's cache remarks that no server is running
    # Installed code has bytecode, but a checkout has none where PYTHONDONTWRITEBYTECODE is set.
    for folder in ("algorithms", "benchmarks", "datasets", "ui"):
        compileall.compile_dir(ROOT / folder, quiet=1)
    with chromium() as browser, serving() as server, new_page(browser) as page:
        open_link(page, f"{server.url}/clustering?dataset=iris")
        for lab in names:
            print(f"\n{lab}")
            usual = dict(arrivals(browser, serving_baseline(), lab))
            for title, taken in arrivals(browser, serving(), lab):
                print(f"{taken:7.0f}  {title} ({usual[title]:.0f})", flush=True)
            change = follow_link(page, f"{lab}?dataset={labs()[lab].dataset}")
            show(iter([("changing page", until_shown(change))]))
            show(tabs(page))
            show(exports(page))
            page.keyboard.press("Escape")
        print("\nan upload of 20,000 x 10")
        show(features(page, server.url))


if __name__ == "__main__":
    main(sys.argv[1:] or list(labs()))
