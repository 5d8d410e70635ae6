"""Mining speed, limits and memory: python -m benchmarks.rules [groceries.csv chess.dat]"""

import resource
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from mlxtend import frequent_patterns

from algorithms.rules import Baskets, TooManyError, from_lists, mine, suggest
from algorithms.rules.apriori import apriori
from algorithms.rules.fpgrowth import fp_growth
from algorithms.rules.itemsets import min_count
from algorithms.work import finish
from benchmarks.timing import median_seconds
from datasets import BUILT_IN
from datasets.baskets import from_long, read_baskets


def one_hot(baskets: Baskets) -> pd.DataFrame:
    return pd.DataFrame(baskets.holds.toarray().astype(bool), columns=baskets.items)


def shop_file(baskets: int, items: int) -> bytes:
    """About ten items a line, a few common and most rare. Every other item brings its neighbour."""
    random = np.random.default_rng(0)
    weights = 1 / (np.arange(items) + 10)
    ends = np.cumsum(random.poisson(6, baskets) + 1)
    drawn = random.choice(items, ends[-1], p=weights / weights.sum())
    lines = (
        ",".join(f"p{item}" for item in [*each, *each[::2] ^ 1])
        for each in np.split(drawn, ends[:-1])
    )
    return "\n".join(lines).encode()


def retail_file(lines: int = 541_909) -> bytes:
    """A stand-in for Online Retail: its columns, long invoices, guests and cancellations."""
    random = np.random.default_rng(0)
    invoice = np.cumsum(random.random(lines) < 1 / 21)
    weights = 1 / (np.arange(4000) + 40)
    item = random.choice(4000, lines, p=weights / weights.sum())
    item[1::3] = item[:-1:3] ^ 1
    cancelled = invoice % 50 == 7
    minutes = pd.date_range("2010-12-01", periods=invoice[-1] + 1, freq="20min")
    columns = {
        "InvoiceNo": np.char.add(np.where(cancelled, "C", ""), (536_365 + invoice).astype(str)),
        "StockCode": 20_000 + item,
        "Description": np.char.add("HANGING HEART LANTERN ", item.astype(str)),
        "Quantity": random.choice([1, 2, 6, 12, 24], lines) * np.where(cancelled, -1, 1),
        "InvoiceDate": minutes.strftime("%Y-%m-%d %H:%M")[invoice],
        "UnitPrice": (45 + item % 900) / 100,
        "CustomerID": np.where(invoice % 4, (12_346 + invoice * 7 % 4372).astype(str), ""),
        "Country": np.where(invoice % 11, "United Kingdom", "France"),
    }
    return str(pd.DataFrame(columns).to_csv(index=False)).encode()


def seconds(work: Callable[[], object], runs: int = 1) -> float:
    def run() -> None:
        with suppress(TooManyError):
            finish(work())

    return median_seconds(run, runs)[0]


def stop_seconds(baskets: Baskets) -> float:
    """The time until the lowest support is refused, with an offer of a higher one."""
    return seconds(partial(mine, baskets, 1e-9))


def compare(title: str, baskets: Baskets, support: float) -> None:
    count, table = min_count(support, len(baskets)), one_hot(baskets)
    ours = [
        seconds(partial(apriori, baskets, count), 5),
        seconds(partial(fp_growth, baskets, count)),
    ]
    theirs = [
        # Without low_memory, mlxtend's Apriori needs several GB on Groceries.
        seconds(partial(frequent_patterns.apriori, table, support, low_memory=True)),
        seconds(partial(frequent_patterns.fpgrowth, table, support)),
    ]
    first, raised = (
        seconds(partial(mine, baskets, support)),
        seconds(partial(mine, baskets, support * 1.2)),
    )
    cells = [
        f"{1000 * each:,.0f}" for each in (*ours, *theirs, first, raised, stop_seconds(baskets))
    ]
    print(
        f"| {title} at {support} |",
        " | ".join(cells),
        f"| {min(theirs) / ours[0]:.1f}x |",
        flush=True,
    )


def large(content: bytes) -> None:
    start = time.perf_counter()
    baskets = read_baskets(content, "shop.csv").baskets
    settings = suggest(baskets)
    mine(baskets, settings["min_support"], min_confidence=settings["min_confidence"])
    first, stop = time.perf_counter() - start, stop_seconds(baskets)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        1e6 if sys.platform == "darwin" else 1e3
    )
    print("| baskets | items | read and mine, s | stop at the limit, s | peak of the process, MB |")
    print("| --- " * 5 + "|")
    print(
        f"| {len(baskets):,} | {len(baskets.items):,} | {first:.1f} | {stop:.1f} | {peak:.0f} |\n"
    )


def main(*files: str) -> None:
    large(shop_file(100_000, 15_000))
    large(retail_file())
    print(
        "| ms | Apriori | FP-growth | mlxtend apriori | mlxtend fpgrowth | whole path and rules "
        "| support raised | stop at the limit | Apriori against mlxtend's faster |"
    )
    print("| --- " * 9 + "|")
    compare(
        "Built-in baskets", from_long(BUILT_IN["baskets"].load().frame, "basket", "item"), 0.003
    )
    for path, support in zip(map(Path, files), (0.001, 0.7), strict=False):
        compare(path.name, read_baskets(path.read_bytes(), path.name).baskets, support)
    print(
        f"\nOne basket of 30 items stops in {stop_seconds(from_lists([map(str, range(30))])):.2f} s."
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
