"""Slider to repaint, beside the baseline: python -m benchmarks.sliders [LAB ...]"""

import argparse
import re
from contextlib import ExitStack
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from playwright.sync_api import Browser, Page

from benchmarks.browser import (
    WINDOW,
    chromium,
    send_file,
    serving,
    serving_baseline,
    settle,
    streamlit_run,
    visit,
)
from benchmarks.plan import LABS
from benchmarks.timing import Case, drag_rate, repaint_ms

CLOCK = """
addEventListener('change', () => (window.uploaded = performance.now()), true);
const waiting = setInterval(() => {
  if (document.querySelector('.js-plotly-plot')) (window.charted = performance.now()), clearInterval(waiting);
}, 10);"""


def open_case(browser: Browser, url: str, case: Case) -> Page:
    page = browser.new_page(viewport=WINDOW)
    page.add_init_script(CLOCK)
    visit(page, url)
    if failed := page.locator(".stException").all_inner_texts():
        raise RuntimeError(f"{url}: {failed[0]}")
    if case.upload:
        send_file(page, case.upload())
        settle(page)
    page.wait_for_timeout(1000)
    return page


def measure(browser: Browser, url: str, case: Case, quick: bool, slow: float) -> list[str]:
    """The cells for one copy of MLScope. `slow` is the baseline's time."""
    with open_case(browser, f"{url}/{case.link}", case) as page:
        ways = ["drag" if case.live else "release", *["key"] * (not quick)]
        times = [repaint_ms(page, case, by) for by in ways]
        rate, blank = drag_rate(page, case, 2 if quick else 4) if case.live else (0, 0)
    cells = [f"{each:.0f} ({slow / each:.1f}x)" for each in times]
    return [*cells, *["–"] * quick, f"{rate:.0f}" if case.live else "on release", str(blank)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labs", nargs="*", default=LABS)
    parser.add_argument("--only", default="", help="a regular expression for the sliders' titles")
    parser.add_argument("--quick", action="store_true", help="two moves each, and no keyboard")
    parser.add_argument("--beside", type=Path, help="another checkout, to time in the same run")
    options = parser.parse_args()
    print("| slider | baseline, ms | mouse, ms | keyboard, ms | repaints a second | blank frames |")
    print("| --- " * 6 + "|")
    with ExitStack() as running:
        usual, ours = (running.enter_context(each) for each in (serving_baseline(), serving()))
        if folder := options.beside:
            other = running.enter_context(serving(streamlit_run(Path("app.py")), folder))
        browser = running.enter_context(chromium())
        cases = [c for lab in options.labs for c in import_module(f"benchmarks.cases.{lab}").CASES]
        for case in filter(lambda case: re.search(options.only, case.title), cases):
            case = replace(case, moves=2) if options.quick else case
            with open_case(browser, f"{usual.url}/{case.link}", case) as page:
                slow = repaint_ms(page, case, "release")
            servers = {case.title: ours} | ({f"the same in {folder.name}": other} if folder else {})
            for title, server in servers.items():
                cells = measure(browser, server.url, case, options.quick, slow)
                print(f"| {title} | {slow:.0f} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
