"""Large files on the real pages, with default settings: python -m benchmarks.large_files [WORD]

The files are generated in the shapes of well-known ones, and WORD picks some by their titles. The
server has 8,000 MB, as on a 16 GB laptop, unless MLSCOPE_MEMORY_MB is set.
"""

import os
import sys
import time
from collections.abc import Callable
from importlib import import_module

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from benchmarks.browser import Memory
from benchmarks.reading import mixed, sales

RNG = np.random.default_rng(0)


def fraud() -> pd.DataFrame:
    frame = pd.DataFrame(RNG.normal(size=(284_807, 30)).round(14)).add_prefix("V")
    return frame.assign(Class=(frame["V1"] + RNG.normal(size=len(frame)) > 4).astype(int))


def digits() -> pd.DataFrame:
    label = RNG.integers(0, 10, 10_000)
    inked = RNG.random((10_000, 784)) < (RNG.random((10, 784)) ** 4)[label]
    pixels = inked * RNG.integers(1, 256, inked.shape)
    return pd.DataFrame(pixels).add_prefix("pixel").assign(label=label)


def customers(classes: bool) -> pd.DataFrame:
    frame = mixed(RNG, 40_000, 20, 10)
    amount = (frame.iloc[:, :5].sum(axis=1) + RNG.normal(0, 30, len(frame))).round(2)
    return frame.assign(target=amount > amount.median() if classes else amount)


CASES: dict[str, tuple[str, Callable[[], pd.DataFrame]]] = {
    "Online Retail, 541,909 rows": ("rules?", lambda: sales(RNG, 541_909)),
    "card fraud, 284,807 x 31": ("clustering?", fraud),
    "digits, 10,000 x 784": ("reduction?", digits),
    "boosting, 40,000 x 30 mixed": ("boosting?", lambda: customers(True)),
    "full regression forest, 40,000 x 30 mixed": (
        "boosting?algorithm=forest&max_depth=0&",
        lambda: customers(False),
    ),
}


def main(word: str = "") -> None:
    # The limit is read when the pages are imported.
    os.environ.setdefault("MLSCOPE_MEMORY_MB", "8000")
    visit, failed = import_module("ui.page.visit").Visit, False
    memory = Memory(os.getpid(), 0.2)
    print("| file | MB | outcome | seconds | peak MB so far |\n" + "| --- " * 5 + "|")
    for title in filter(lambda title: word in title, CASES):
        link, make = CASES[title]
        csv.write_csv(pa.Table.from_pandas(make()), file := pa.BufferOutputStream())
        content, page = file.getvalue().to_pybytes(), visit(f"{link}dataset=upload")
        page.app.default_timeout, start = 900, time.monotonic()
        page.set(upload=("table.csv", content, "text/csv"))
        drawn = bool(page.boards()) and not page.app.error
        outcome, seconds = "drawn" if drawn else page.messages, time.monotonic() - start
        print(
            f"| {title} | {len(content) / 1e6:.0f} | {outcome} | {seconds:.0f} | {memory.peak:.0f} |"
        )
        failed |= not drawn
    sys.exit(failed)


if __name__ == "__main__":
    main(*sys.argv[1:])
