"""Every slider: python -m benchmarks.sliders [--large] [--phone] [--only PATTERN]

A click on the rail is timed from the press, and a move goes on to the next stop.
The baseline is timed from the release of the same click, and so is a slider that is not live.
A sweep goes from end to end three times a second, and starts with few boards drawn.
"""

import argparse
import logging
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

import pandas as pd
from playwright.sync_api import Page

from benchmarks.browser import ROOT, chromium, serving, serving_baseline, streamlit_run
from benchmarks.cases import Case, on_default_data, on_large_data
from benchmarks.moves import (
    PASSES,
    Slider,
    follow_link,
    new_page,
    open_link,
    selector_of,
    until_shown,
)
from benchmarks.phone import SCREEN, slow_down, slow_network

SPEED_UP, RATE, PHONE_RATE = 5, 30, 15  # the targets
SWEEP_SECONDS = 2
Row = dict[str, object]


def go_to(page: Page, url: str, case: Case, before: Case | None) -> None:
    """A page is loaded anew only for another lab or another file."""
    path = urlsplit(case.link).path
    if before and (urlsplit(before.link).path, before.upload) == (path, case.upload):
        follow_link(page, case.link)
    else:
        open_link(page, f"{url}/{case.link}", case.upload() if case.upload else None)


def baseline_ms(page: Page, name: str, stop: int) -> float:
    slider = Slider(page, name)
    slider.point_at(stop)
    slider.mouse.down()
    times = slider.release()
    slider.mouse.down()
    slider.put_back()
    return until_shown(times)


def measure(page: Page, case: Case, name: str, seconds: float) -> Row:
    slider = Slider(page, name)
    first, *later = slider.beside()
    slider.point_at(first)
    click = slider.held("pointerdown", slider.mouse.down)
    if "boards" not in click:
        taken = until_shown(slider.release())
        follow_link(page, case.link)
        return {"click": taken, "move": taken}
    move = click
    for stop in later:  # a stop whose picture is the same as the last one's would be too easy
        page.wait_for_timeout(1000 / slider.last)  # a quicker step might draw only the main chart
        move = slider.held("pointermove", partial(slider.point_at, stop))
        if "pictures" in move:
            break
    rates, most = slider.sweep(seconds), PASSES * slider.last
    slider.put_back()
    return {"click": until_shown(click), "move": until_shown(move), "most": most, **rates}


def on_laptop(cases: list[Case], url: str, seconds: float) -> Iterator[tuple[Case, str, Row]]:
    with serving_baseline() as baseline, chromium() as browser:
        ours, usual = new_page(browser), new_page(browser)
        last_usual = None
        for before, case in zip([None, *cases], cases, strict=False):
            go_to(ours, url, case, before)
            if case.baseline:
                go_to(usual, baseline.url, case, last_usual)
                last_usual = case
            for name in case.sliders:
                if ours.locator(f"{selector_of(name)} input:enabled").count():
                    stop = Slider(ours, name).beside()[0]
                    slow = baseline_ms(usual, name, stop) if case.baseline else None
                    yield case, name, {"baseline": slow} | measure(ours, case, name, seconds)


def on_phone(cases: list[Case], url: str, seconds: float) -> Iterator[tuple[Case, str, Row]]:
    """The sliders that a phone keeps under the picture, on default data."""
    cases = [case for case in cases if case.group == urlsplit(case.link).path]
    with slow_network(url) as network, chromium() as browser:
        slow_down(page := new_page(browser, SCREEN, scale=2))
        for before, case in zip([None, *cases], cases, strict=False):
            go_to(page, network.url, case, before)
            for name in case.sliders:
                if page.locator(f"{selector_of(name)} .stSlider").is_visible():
                    yield case, name, {"baseline": None} | measure(page, case, name, seconds)


def summary(rows: pd.DataFrame, rate: int) -> "pd.Series[object]":
    def spread(values: "pd.Series[float]") -> str:
        return f"{values.median():.1f} / {values.min():.1f}" if values.notna().any() else "–"

    moves, clicks = (rows["baseline"].astype(float) / rows[name] for name in ("move", "click"))
    return pd.Series(
        {
            "sliders": len(rows),
            "live": rows["pictures"].count(),
            "move, x": spread(moves),
            "click, x": spread(clicks),
            f"moves under {SPEED_UP}x": (moves < SPEED_UP).sum(),
            f"clicks under {SPEED_UP}x": (clicks < SPEED_UP).sum(),
            "pictures/s": spread(rows["pictures"]),
            f"under {rate}/s": (rows["pictures"] < rate).sum(),
            # The rest have too few stops, or too few different pictures, to reach the target.
            "for lack of time": ((rows["boards"] < rate) & (rows["most"] > rate)).sum(),
            "blank": (rows["blank"] > 0).sum(),
        }
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help='a pattern to find in "GROUP: LINK SLIDER"')
    parser.add_argument("--large", action="store_true", help="1,000 points, and large uploads")
    parser.add_argument("--phone", action="store_true", help="a quarter of the processor, 80 ms")
    parser.add_argument("--seconds", type=float, default=SWEEP_SECONDS, help="of each sweep")
    parser.add_argument("--checkout", type=Path, default=ROOT, help="another MLScope to time")
    options = parser.parse_args()
    logging.disable(logging.WARNING)  # Streamlit's cache remarks that no server is running

    def chosen(case: Case) -> Case:
        wanted = partial(re.search, options.only)
        names = [each for each in case.sliders if wanted(f"{case.group}: {case.link} {each}")]
        return replace(case, sliders=tuple(names))

    offered = on_large_data() if options.large else on_default_data()
    cases, rows = [case for case in map(chosen, offered) if case.sliders], []
    columns = ["baseline", "click", "move", "pictures", "boards", "most"]
    print("  ms: baseline, click, move; a second: pictures, boards, stops passed")
    with serving(streamlit_run(Path("app.py")), options.checkout) as server:
        run = on_phone if options.phone else on_laptop
        for case, name, row in run(cases, server.url, options.seconds):
            rows.append({"group": case.group} | row)
            cells = ("–" if row.get(each) is None else f"{row[each]:.0f}" for each in columns)
            print(*(cell.rjust(5) for cell in cells), f" {case.link} {name}", flush=True)
    groups = pd.DataFrame(rows, columns=["group", *columns, "blank"]).groupby("group", sort=False)
    print("\nMedian / worst")
    print(groups.apply(summary, PHONE_RATE if options.phone else RATE).to_string())


if __name__ == "__main__":
    main()
