"""The controls that the baseline does not have: python -m benchmarks.extras [PAGE or SIZE ...]

They are those in tabs, in the View menu, for reading a file, and on the pages that are not labs.
Each is found on the page, where its declaration has put it.
"""

import logging
import sys
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, product

import pandas as pd
from playwright.sync_api import Page

from algorithms.params import Choice, Choices, Flag, Number, Text
from benchmarks.baselines.sidebar import Link
from benchmarks.browser import chromium, serving, settle
from benchmarks.controls import Row, list_troubles, opened
from benchmarks.moves import (
    OVERVIEW,
    REACH,
    Move,
    Timing,
    control_of,
    follow_link,
    tab_buttons,
    timed,
)
from benchmarks.plan import DATA, LABS, SIZES, Setting, algorithms_of, raised, setting_for

TAB, VIEW = ".st-key-tab", "[data-testid=stPopoverBody]"
READING = ".stSidebar details:has(.st-key-encoding)"
# The case study's last chapter depends on all its controls.
OTHER_PAGES: dict[str, Link] = {"compare": {}, "case": {"stage": ["predict"]}, "data": {}}
KINDS = ".stSlider, .stSelectbox, .stMultiSelect, .stCheckbox, .stTextInput"
CONTROLS = """(all) => all.filter((each) => !each.querySelector('input:disabled')).map((each) =>
  [/st-key-(\\S+)/.exec(each.closest('.stElementContainer').className)?.[1], each.dataset.testid])"""
# The lasso is drawn, other data has another size, and one cluster's name stands for all.
LEFT_OUT = {None, "lasso", "dataset"} | {f"name_{each}" for each in range(1, 100)}


class FoundMove(Move):
    def checked(self, page: Page, timing: Timing) -> Timing:
        """The page shows labels and not tokens. A wrong reading option is answered by a message."""
        failed = page.locator(".stException").count() or timing.trouble == "timed out"
        return timing if failed else replace(timing, trouble="")


def move_of(page: Page, name: str, kind: str, place: str) -> Move | None:
    control, declared = control_of(page, name), (name, "", "", None)
    control.evaluate(REACH)
    if not control.is_visible():
        return None  # a second copy, such as Compare's B
    field = control.locator("input").first
    if kind == "stSlider":
        step = 1 if field.evaluate("(input) => +input.value < +input.max") else -1
        return FoundMove(Number(*declared, low=0, high=1), 0, step, place)
    if kind == "stCheckbox":
        return FoundMove(Flag(*declared), False, True, place)
    old = field.input_value()
    if kind == "stTextInput":
        return FoundMove(
            Text(*declared), old, raised(old) if old[-1:].isdigit() else f"{old}1", place
        )
    if (removers := control.get_by_role("button", name="Remove")).count():
        last = str(removers.last.get_attribute("aria-label")).removeprefix("Remove ")
        return FoundMove(Choices(*declared, {last: last}), (last,), (), place)
    settle(page)  # a list closes when the page scrolls
    field.click(force=True)
    page.get_by_role("listbox").wait_for()
    labels = page.locator("[role=option][aria-selected=false]").all_inner_texts()
    page.keyboard.press("Escape")
    if not (new := next((each for each in reversed(labels) if each != old), None)):
        return None
    if kind == "stMultiSelect":
        return FoundMove(Choices(*declared, {new: new}), (), (new,), place)
    return FoundMove(Choice(*declared, {old: old, new: new}), old, new, place)


def moves_in(page: Page, where: str, place: str, done: set[str]) -> Iterator[Row]:
    for name, kind in page.locator(where).locator(KINDS).evaluate_all(CONTROLS):
        if name in LEFT_OUT | done or not control_of(page, name).count():
            continue
        done.add(name)
        if move := move_of(page, name, kind, place):
            new, old = move.there_and_back(page)
            times = {"uncached_ms": new.ms, "cached": old.ms, "progress_ms": new.sign_ms}
            yield {"control": name, **times, "trouble": new.trouble or old.trouble}


def in_tabs(page: Page, done: set[str]) -> Iterator[Row]:
    for button in tab_buttons(page):
        if (title := button.inner_text()) not in done or title == "More…":
            done.add(title)
            if button.get_attribute("aria-selected") != "true":
                timed(page, "pointerdown", button.click, TAB)
            yield from moves_in(page, TAB, TAB, done)


def in_view(page: Page, done: set[str]) -> Iterator[Row]:
    if (button := page.locator(".st-key-view_menu button").first).count():
        button.click()
        settle(page)
        yield from moves_in(page, VIEW, OVERVIEW, done)
        button.click()


def settings_for(name: str, size: str) -> list[Setting]:
    if name in LABS:
        return [setting_for(name, each, size) for each in algorithms_of(name)]
    if size == "default":
        return [Setting(name, OTHER_PAGES[name])]
    data = setting_for("boosting", "samme", size)
    link = {key: tokens for key, tokens in data.link.items() if key in DATA}
    return [Setting(name, link | OTHER_PAGES[name], data.content)]


def run(names: list[str], sizes: list[str]) -> Iterator[Row]:
    with serving() as server, chromium() as browser:
        for name, size in product(names, sizes):
            done: set[str] = set()
            for _, group in groupby(settings_for(name, size), lambda each: each.content):
                first, *later = group
                with opened(browser, server.url, first) as page:
                    for setting in first, *later:
                        if setting is not first:
                            follow_link(page, setting.link)
                        sidebar = (READING, OVERVIEW) if name in LABS else (".stSidebar", ".stMain")
                        for where, rows in [
                            ("sidebar", moves_in(page, *sidebar, done)),
                            ("view", in_view(page, done)),
                            ("tab", in_tabs(page, done)),
                        ]:
                            for row in rows:
                                print(name, size, where, *row.values(), file=sys.stderr)
                                yield {"page": name, "size": size, **row}


def cells(moves: pd.DataFrame) -> str:
    worst = moves.loc[moves["uncached_ms"].idxmax()]
    medians = f"{moves['uncached_ms'].median():.0f} / {moves['cached'].median():.0f}"
    return f"{medians} | `{worst['control']}` {worst['uncached_ms']:.0f}"


def main(words: list[str]) -> None:
    logging.disable(logging.WARNING)  # Streamlit's cache remarks that no server is running
    names, sizes = (
        [each for each in known if each in words] or list(known)
        for known in ((*LABS, *OTHER_PAGES), SIZES)
    )
    table = pd.DataFrame(run(names, sizes))
    print("| page |", " | ".join(f"{size} | slowest" for size in sizes), "|")
    print("| --- " * (1 + 2 * len(sizes)) + "|")
    for name, moves in table.groupby("page", sort=False):
        print(f"| {name} |", " | ".join(cells(moves[moves["size"] == s]) for s in sizes), "|")
    list_troubles(table, table["trouble"])


if __name__ == "__main__":
    main(sys.argv[1:])
