"""How much longer reading a CSV file takes than bare pandas: python -m benchmarks.reading [SEED]"""

import io
import sys
import time
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from datasets import from_table, read_table
from datasets.reshaping.reshaped import reshape
from datasets.reshaping.steps import Steps

ROWS, RUNS = 300_000, 5


def words(rng: np.random.Generator, kinds: int, count: int) -> np.ndarray:
    """So many cells, drawn from `kinds` made-up names."""
    syllables = rng.choice(["ka", "lo", "min", " ber", "tes", "rü", "on", "di"], (kinds, 5))
    return rng.choice(["".join(each).strip().title() for each in syllables], count)


def sales(rng: np.random.Generator, count: int) -> pd.DataFrame:
    """Order lines with the columns of Online Retail."""
    order, item = np.sort(rng.integers(0, count // 20, count)), rng.zipf(1.2, count) % 4000
    customers = pd.Series(rng.integers(12_000, 16_400, count // 20), dtype="Int64")
    times = pd.date_range("2024-01-01", periods=count // 20, freq="20min").astype(str)
    columns = {
        "InvoiceNo": np.char.add(np.where(order % 50, "", "C"), (order + 536_000).astype(str)),
        "StockCode": np.char.add((item + 20_000).astype(str), np.where(item % 9, "", "A")),
        "Description": words(rng, 40_000, 4000)[item],
        "Quantity": rng.choice([1, 1, 2, 2, 3, 6, 12], count) * np.where(order % 50, 1, -1),
        "InvoiceDate": times[order],
        "UnitPrice": rng.lognormal(1, 1, 4000).round(2)[item],
        "CustomerID": customers.mask(customers.index % 4 == 0).array[order],
        "Country": words(rng, 38, count // 20)[order],
    }
    return pd.DataFrame(columns)


def mixed(rng: np.random.Generator, count: int, numbers: int, texts: int) -> pd.DataFrame:
    """Columns of numbers and of categories, with 2% of the cells missing."""
    frame = pd.DataFrame(rng.normal(50, 20, (count, numbers)).round(3)).add_prefix("x")
    for place, kinds in enumerate(rng.integers(2, 40, texts).tolist()):
        frame[f"t{place}"] = words(rng, kinds, count)
    return frame.mask(rng.random(frame.shape) < 0.02)


def compare(name: str, theirs: Callable[[], object], ours: Callable[[], object]) -> None:
    """Print the median processor times. The jobs take turns, so that a busy moment slows both."""

    def seconds(job: Callable[[], object]) -> float:
        start = time.process_time()
        job()
        return time.process_time() - start

    bare, own = 1000 * np.median([(seconds(theirs), seconds(ours)) for __ in range(RUNS)], axis=0)
    print(f"| {name} | {bare:.0f} | {own:.0f} | {own / bare:.1f} |", flush=True)


def per_customer(frame: pd.DataFrame) -> object:
    days, amount = pd.to_datetime(frame["InvoiceDate"]), frame["Quantity"] * frame["UnitPrice"]
    lines = frame.assign(days=days, amount=amount, order=frame["InvoiceNo"].mask(amount < 0))
    return lines.groupby("CustomerID").agg({"days": "max", "order": "nunique", "amount": "sum"})


def main(seed: str = "0") -> None:
    rng = np.random.default_rng(int(seed))
    people = mixed(rng, ROWS, 4, 3).assign(mail=[f"u{n}@example.org" for n in range(ROWS)])
    zips = [f"{code:05}" for code in rng.integers(1000, 99_999, ROWS // 3)]
    counts = pd.DataFrame(rng.integers(0, 90, (ROWS // 3, 6))).add_prefix("n")
    pixels = rng.integers(0, 256, (10_000, 784)) * (rng.random((10_000, 784)) < 0.2)
    prices = [f"${price:,.2f}" for price in rng.lognormal(6, 1, ROWS // 3)]
    files = {
        "400 columns, 40 of them text": (mixed(rng, 5000, 360, 40), ",."),
        "6 of whole numbers and 9 of text": (counts.join(mixed(rng, ROWS // 3, 0, 9)), ",."),
        "codes with leading zeros": (
            counts.join(mixed(rng, ROWS // 3, 2, 2)).assign(zip=zips),
            ",.",
        ),
        "codes whose leading zeros come last": (
            counts.join(mixed(rng, ROWS // 3, 2, 2)).assign(zip=sorted(zips, reverse=True)),
            ",.",
        ),
        "784 columns of pixels": (pd.DataFrame(pixels).add_prefix("p"), ",."),
        "150 columns of answers": (mixed(rng, 10_000, 0, 150), ",."),
        "a small file of 10 numbers and 5 texts": (mixed(rng, 20_000, 10, 5), ",."),
        "prices such as $1,200.50, which pandas leaves as text": (
            mixed(rng, ROWS // 3, 4, 3).assign(price=prices),
            ",.",
        ),
        "20 columns of numbers": (mixed(rng, ROWS // 3, 20, 0), ",."),
        "16 of numbers and 4 of text, decimal commas": (mixed(rng, ROWS // 3, 16, 4), ";,"),
        "6 of numbers and 9 of text": (mixed(rng, ROWS, 6, 9), ",."),
        "12 of text": (mixed(rng, ROWS, 0, 12), ",."),
        "people, with a counter and an address each": (people.reset_index(), ",."),
        "order lines": (sales(rng, 541_909), ",."),
    }
    print("| job | pandas, ms | MLScope, ms | ratio |\n| --- | --- | --- | --- |")
    for name, (frame, marks) in files.items():
        dialect = {"sep": marks[0], "decimal": marks[1]}
        content = frame.to_csv(index=False, na_rep="N/A", **dialect).encode()
        compare(
            f"{len(frame):,} rows: {name}",
            lambda c=content, d=dialect: pd.read_csv(io.BytesIO(c), **d),  # type: ignore[misc]
            partial(read_table, content, "table.csv"),
        )
    lines = from_table(read_table(content, "sales.csv"))
    grouping = partial(reshape, lines, Steps(per="CustomerID"))
    compare("one row per customer from those lines", partial(per_customer, lines.frame), grouping)


if __name__ == "__main__":
    main(*sys.argv[1:])
