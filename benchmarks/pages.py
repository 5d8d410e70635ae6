"""Starting, arriving, changing page and tab, uploading and exporting: python -m benchmarks.pages [LAB ...]"""

import compileall
import logging
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import AbstractContextManager
from urllib.parse import urlencode

from playwright.sync_api import Browser, Page

from benchmarks.browser import ROOT, Server, chromium, serving, serving_baseline, settle
from benchmarks.moves import OVERVIEW, Timing, link_of, new_page, tab_buttons, timed, upload
from benchmarks.plan import LABS, algorithms_of, setting_for

CHARTED = f"document.querySelector('{OVERVIEW} .js-plotly-plot .main-svg, .stException')"
Cells = Iterator[tuple[str, str]]  # a row's title, and what one lab has in it


def since(start: float) -> float:
    return 1000 * (time.perf_counter() - start)


def text(timing: Timing) -> str:
    return timing.trouble or f"{timing.ms:.0f}"


def arrive(page: Page, url: str) -> float:
    start = time.perf_counter()
    page.goto(url, wait_until="commit")
    page.wait_for_function(CHARTED, timeout=120_000)
    if failed := page.locator(".stException").all_inner_texts():
        raise RuntimeError(failed[0])
    return since(start)


def first_charts(
    browser: Browser, server: AbstractContextManager[Server], address: str
) -> tuple[float, float, str]:
    """From the process's start; for a new visitor after that; and the link that the page wrote."""
    with new_page(browser) as first, new_page(browser) as second:
        start = time.perf_counter()
        with server as running:
            arrive(first, running.url + address)
            cold = since(start)
            settle(first)
            return cold, arrive(second, running.url + address), urlencode(link_of(first), True)


def starts(browser: Browser, lab: str) -> Cells:
    *ours, link = first_charts(browser, serving(), f"/{lab}")
    *usual, _ = first_charts(browser, serving_baseline(lab), f"/?{link}")
    titles = ("process start to first chart", "a new visitor")
    for title, quick, slow in zip(titles, ours, usual, strict=True):
        yield title, f"{quick:.0f} ({slow:.0f})"


def change_page(page: Page, lab: str) -> Timing:
    return timed(page, "pointerup", page.locator(f"header a[href$='/{lab}']").first.click)


def tabs(page: Page) -> Cells:
    """The first tab opens with the page, so it has no time for a first opening."""
    times: dict[tuple[int, str], list[str]] = defaultdict(list)
    for again in (False, True):
        for place, button in enumerate(tab_buttons(page), 1):
            found = times[place, button.inner_text()]
            if again or place > 1:
                found.append(text(timed(page, "pointerdown", button.click, ".st-key-tab")))
            else:
                found.append("–")
    for (place, name), found in times.items():
        yield f"tab {place}, first / again", f"{name}: {' / '.join(found)}"


def exports(page: Page) -> Cells:
    page.locator(".st-key-export button").first.click()
    buttons = page.locator("[class*=st-key-download_] button:visible")
    buttons.first.wait_for()
    for button in buttons.all():
        title = f"export: {button.inner_text()}"
        button.hover()
        with page.expect_download() as download:
            start = time.perf_counter()
            page.mouse.down()
            page.mouse.up()
        download.value.path()
        yield title, f"{since(start):.0f}"
    page.keyboard.press("Escape")


def uploads(pages: list[Page], urls: list[str], lab: str) -> Cells:
    setting = setting_for(lab, next(iter(algorithms_of(lab))), "upload")
    link, times = setting.link, []
    for page, url in zip(pages, urls, strict=True):
        page.goto(f"{url}/{lab}?{urlencode(link, True)}")
        times.append(text(upload(page, setting.content or b"")))
        link = link_of(page)  # with the settings that MLScope found for the file
    yield "upload to first view", "{} ({})".format(*times)


def measure(browser: Browser, labs: list[str]) -> Iterator[tuple[str, Cells]]:
    for lab in labs:
        yield lab, starts(browser, lab)
    with serving() as ours, serving_baseline() as usual:
        pages, urls = [new_page(browser), new_page(browser)], [ours.url, usual.url]
        for page, url in zip(pages, urls, strict=True):
            page.goto(url)
            settle(page)
            for lab in labs:  # so that no timed change waits for an import
                change_page(page, lab)
            change_page(page, "")
        for lab in labs:
            times = [text(change_page(page, lab)) for page in pages]
            yield lab, iter([("page change", "{} ({})".format(*times))])
            yield lab, tabs(pages[0])
            yield lab, exports(pages[0])
        for lab in labs:
            yield lab, uploads(pages, urls, lab)


def main(labs: list[str]) -> None:
    logging.disable(logging.WARNING)  # Streamlit's cache remarks that no server is running
    # Installed code has bytecode, but a checkout has none where PYTHONDONTWRITEBYTECODE is set.
    for folder in ("algorithms", "benchmarks", "datasets", "ui"):
        compileall.compile_dir(ROOT / folder, quiet=1)
    rows: dict[str, dict[str, str]] = defaultdict(dict)
    with chromium() as browser:
        for lab, cells in measure(browser, labs):
            for title, cell in cells:
                rows[title][lab] = cell
                print(lab, title, cell, file=sys.stderr)
    print("| ms (the baseline's) |", " | ".join(labs), "|")
    print("| --- " * (1 + len(labs)) + "|")
    for title in sorted(
        rows, key=lambda title: (title.startswith("tab"), title.startswith("export"))
    ):
        print(f"| {title} |", " | ".join(rows[title].get(lab, "") for lab in labs), "|")


if __name__ == "__main__":
    main(sys.argv[1:] or list(LABS))
