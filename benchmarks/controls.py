"""Every control of every algorithm, beside the baseline: python -m benchmarks.controls [WORD ...]

A word names a lab, an algorithm, a size or a control, and leaves out the others of its kind.
"""

import argparse
import logging
import sys
import time
from collections.abc import Iterator
from itertools import groupby, product
from urllib.parse import urlencode

import pandas as pd
from playwright.sync_api import Browser, Error, Page

from algorithms.params import Number
from benchmarks.browser import chromium, serving, serving_baseline, settle
from benchmarks.moves import Timing, follow_link, link_of, new_page, upload
from benchmarks.plan import DATA, LABS, SIZES, Setting, algorithms_of, moves_in, setting_for

# A baseline slower than this is timed on an algorithm's first move only, to keep the run short.
ONCE_MS = {"default": 800, "ten times": 400, "upload": 400}
PATIENCE_MS = 500
Row = dict[str, object]


def opened(browser: Browser, url: str, setting: Setting) -> Page:
    page = new_page(browser)
    page.goto(f"{url}/{setting.lab}?{urlencode(setting.link, True)}")
    if setting.content:
        upload(page, setting.content)
    page.wait_for_selector(".stMain :is(.js-plotly-plot, .stDataFrame)")
    settle(page)
    return page


def row_of(control: str, usual: Timing, own: bool, new: Timing, old: Timing | None) -> Row:
    return {
        "control": control,
        "from": new.by,
        "baseline_ms": round(usual.ms),
        "baseline_same_move": own,
        "uncached_ms": round(new.ms),
        "cached_ms": old and round(old.ms),
        "progress_ms": new.sign_ms and round(new.sign_ms),
        "drawn": new.drawn,
        "trouble": new.trouble or (old.trouble if old else ""),
        "baseline_trouble": usual.trouble,
    }


def measure(
    ours: Page, usual: Page, setting: Setting, done: set[object], once_ms: float, only: set[str]
) -> Iterator[Row]:
    """One algorithm. Opening its link stands for choosing it, unless the pages began there."""
    standing: Timing | None = None
    for link, moves in moves_in(setting, done):
        # The first move may stand for the others, so it is a small one: an algorithm's slider.
        moves = [each for each in moves if not only or each[0].param.name in only]
        moves.sort(
            key=lambda each: each[0].param.name in DATA or not isinstance(each[0].param, Number)
        )
        if link == setting.link and link["algorithm"] != link_of(usual)["algorithm"]:
            yield row_of("algorithm", follow_link(usual, link), True, follow_link(ours, link), None)
        elif link != setting.link and moves:
            follow_link(ours, link)
            if not standing:
                follow_link(usual, link)
        for move, alone in moves:
            slow = standing or move.make(usual)
            yield row_of(move.param.name, slow, not standing, *move.there_and_back(ours))
            if standing or (slow.ms > once_ms and link == setting.link and move is moves[0][0]):
                standing = slow
            elif alone:
                move.reversed().make_unsent(usual)
            else:
                move.reversed().make(usual)


def run(words: set[str]) -> Iterator[Row]:
    def chosen(names: list[str]) -> list[str]:
        return [name for name in names if name in words] or names

    pairs = [(lab, name) for lab in chosen(list(LABS)) for name in algorithms_of(lab)]
    names = chosen([name for _, name in pairs])
    only = words - {*LABS, *SIZES, *names}
    with serving() as mlscope, serving_baseline() as baseline, chromium() as browser:
        for lab, size in product(LABS, chosen(list(SIZES))):
            done: set[object] = set()
            settings = [setting_for(lab, name, size) for name in names if (lab, name) in pairs]
            for _, group in groupby(settings, lambda each: each.content):
                alike = list(group)
                ours, usual = (opened(browser, each.url, alike[0]) for each in (mlscope, baseline))
                for setting in alike:
                    place = {"lab": lab, "algorithm": setting.link["algorithm"][0], "size": size}
                    try:
                        for row in measure(ours, usual, setting, done, ONCE_MS[size], only):
                            yield place | row
                    except Error as error:
                        yield place | {"control": "the rest", "trouble": error.message[:300]}
                ours.close()
                usual.close()


def cells(moves: pd.DataFrame) -> str:
    worst = moves.loc[moves["ratio"].idxmin()]
    usual = moves.loc[moves["baseline_same_move"].astype(bool), "baseline_ms"].median()
    mark = "" if moves["baseline_same_move"].all() else "*"
    ours = f"{moves['uncached_ms'].median():.0f} / {moves['cached_ms'].median():.0f}"
    return f"{usual:.0f}{mark} / {ours} | `{worst['control']}` {worst['ratio']:.1f}x"


def report(table: pd.DataFrame) -> None:
    table = table.assign(ratio=table["baseline_ms"] / table["uncached_ms"])
    timed, sizes = table.dropna(subset="ratio"), list(table["size"].unique())
    print("Median ms: baseline / uncached / cached. * The baseline was not timed on every move.\n")
    print("| algorithm |", " | ".join(f"{size} | worst" for size in sizes), "|")
    print("| --- " * (1 + 2 * len(sizes)) + "|")
    for (lab, algorithm), moves in timed.groupby(["lab", "algorithm"], sort=False):
        by_size = {size: cells(each) for size, each in moves.groupby("size")}
        print(f"| {lab}: {algorithm} |", " | ".join(by_size.get(s, "|") for s in sizes), "|")
    troubles = table["trouble"].fillna("") + table["baseline_trouble"].fillna("")
    list_troubles(table, troubles, **{"Slower than the baseline": table["ratio"] < 1})


def list_troubles(table: pd.DataFrame, errors: pd.Series, **others: pd.Series) -> None:
    silent = (table["uncached_ms"] > PATIENCE_MS) & ~(table["progress_ms"] <= PATIENCE_MS)
    lists = others | {"No progress within half a second": silent, "Errors": errors != ""}
    for title, listed in lists.items():
        print(f"\n{title}: {listed.sum()} of {len(table)} moves")
        if listed.any():
            print(table[listed].to_string(index=False))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--csv", help="a file for every single measurement")
    options = parser.parse_args()
    logging.disable(logging.WARNING)  # Streamlit's cache remarks that no server is running
    rows, start = [], time.monotonic()
    for row in run(set(options.words)):
        rows.append(row)
        print(f"{time.monotonic() - start:.0f} s:", *row.values(), file=sys.stderr)
        if options.csv:
            pd.DataFrame(rows).to_csv(options.csv, index=False)
    report(pd.DataFrame(rows))


if __name__ == "__main__":
    main()
