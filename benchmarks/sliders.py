"""Slider to repaint, beside the baseline: python -m benchmarks.sliders LAB [WORD IN A TITLE]"""

import sys
from importlib import import_module

from playwright.sync_api import Browser, Page

from benchmarks.browser import WINDOW, chromium, serving, serving_baseline, settle, visit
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
    if case.upload:
        page.locator("input[type=file]").set_input_files(
            {"name": "table.csv", "mimeType": "text/csv", "buffer": case.upload()}
        )
        page.wait_for_selector(".js-plotly-plot", timeout=180_000)
        settle(page)
    page.wait_for_timeout(1000)
    return page


def measure(browser: Browser, ours: str, usual: str, case: Case) -> list[str]:
    with open_case(browser, f"{usual}/?{case.link.partition('?')[2]}", case) as page:
        slow = repaint_ms(page, case, "release")
    with open_case(browser, f"{ours}/{case.link}", case) as page:
        times = [repaint_ms(page, case, by) for by in ("drag" if case.live else "release", "key")]
        rate, blank = drag_rate(page, case)
    quick = [f"{each:.0f} ({slow / each:.1f}x)" for each in times]
    return [
        case.title,
        f"{slow:.0f}",
        *quick,
        f"{rate:.0f}" if case.live else "on release",
        str(blank),
    ]


def main(lab: str, word: str = "") -> None:
    print("| slider | baseline, ms | mouse, ms | keyboard, ms | repaints a second | blank frames |")
    print("| --- " * 6 + "|")
    with serving() as ours, serving_baseline(lab) as usual, chromium() as browser:
        for case in import_module(f"benchmarks.cases.{lab}").CASES:
            if word in case.title:
                print("|", " | ".join(measure(browser, ours.url, usual.url, case)), "|", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
