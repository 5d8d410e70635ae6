"""How much longer reading and preparing data take than bare pandas: python -m benchmarks.reading"""

import io
import statistics
import timeit
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from datasets import BUILT_IN, Recipe, from_table, prepare, read_table
from datasets.reshaping.reshaped import reshape
from datasets.reshaping.steps import Steps

ROWS, COLUMNS, RUNS = 100_000, 20, 9


def milliseconds(*jobs: Callable[[], object]) -> list[float]:
    """Median times. The jobs take turns, so that a busy moment slows them all."""
    times = [[timeit.timeit(job, number=1) for job in jobs] for _run in range(RUNS)]
    return [1000 * statistics.median(each) for each in zip(*times, strict=True)]


def move_noise_slider() -> None:
    dataset = BUILT_IN["moons"].load(n_samples=2000)
    prepare(dataset, Recipe.of(dataset))


def reshape_transactions(count: int = 540_000) -> None:
    rng = np.random.default_rng(0)
    order, item = np.sort(rng.integers(0, count // 20, count)), rng.integers(0, 4000, count)
    times = pd.Timestamp("2024-01-01") + pd.to_timedelta(order * 20, unit="min")
    columns = {
        "Invoice": np.char.add("A", order.astype(str)),
        "Item": np.char.add("Article ", item.astype(str)),
        "Quantity": rng.choice([-1, 1, 1, 2, 2, 3, 6, 12], count),
        "Date": times.astype(str),
        "Price": rng.lognormal(1, 1, 4000).round(2)[item],
        "CustomerID": rng.integers(12_000, 16_400, count // 20)[order],
    }
    table = from_table(read_table(pd.DataFrame(columns).to_csv(index=False).encode(), "sales.csv"))

    def bare() -> None:
        frame = table.frame
        days, amount = pd.to_datetime(frame["Date"]), frame["Quantity"] * frame["Price"]
        lines = frame.assign(days=days, amount=amount, order=frame["Invoice"].mask(amount < 0))
        customers = lines.groupby("CustomerID").agg(
            last=("days", "max"), frequency=("order", "nunique"), spend=("amount", "sum")
        )
        customers["recency"] = (days.max() - customers["last"]).dt.days

    theirs, ours = milliseconds(bare, partial(reshape, table, Steps(per="CustomerID")))
    print(
        f"\nOne row per customer from {count:,} lines, with the columns guessed: {ours:.0f} ms, "
        f"against {theirs:.0f} ms in pandas (ratio {ours / theirs:.1f})"
    )


def main() -> None:
    rng = np.random.default_rng(0)
    numbers = pd.DataFrame(rng.normal(50, 20, (ROWS, COLUMNS)).round(4)).add_prefix("x")
    words = {f"x{i}": rng.choice(["north", "south", "北京", "Zürich"], ROWS) for i in range(4)}
    files = {
        "numbers": (numbers, ",", "."),
        "semicolons, decimal commas": (numbers, ";", ","),
        "4 text columns, 2% missing": (
            numbers.assign(**words).mask(rng.random(numbers.shape) < 0.02),
            ",",
            ".",
        ),
    }
    columns = "MB | `pandas.read_csv` | `read_table` | ratio | `from_table`"
    print(f"| {ROWS:,} x {COLUMNS} CSV | {columns} |")
    print("| --- | --- | --- | --- | --- | --- |")
    for name, (frame, separator, decimal) in files.items():
        content = frame.to_csv(index=False, sep=separator, decimal=decimal).encode()

        def bare(content: bytes = content, sep: str = separator, decimal: str = decimal) -> None:
            pd.read_csv(io.BytesIO(content), sep=sep, decimal=decimal)

        read = partial(read_table, content, "table.csv")
        theirs, ours, guesses = milliseconds(bare, read, partial(from_table, read()))
        print(
            f"| {name} | {len(content) / 1e6:.0f} | {theirs:.0f} ms | {ours:.0f} ms "
            f"| {ours / theirs:.1f} | {guesses:.0f} ms |"
        )
    print(f"\nGenerating and preparing 2,000 points: {milliseconds(move_noise_slider)[0]:.1f} ms")
    reshape_transactions()


if __name__ == "__main__":
    main()
