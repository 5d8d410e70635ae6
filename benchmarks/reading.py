"""How much longer reading and preparing data take than bare pandas: python -m benchmarks.reading"""

import io
import statistics
import timeit
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from datasets import BUILT_IN, Recipe, from_table, prepare, read_table

ROWS, COLUMNS, RUNS = 100_000, 20, 9


def milliseconds(*jobs: Callable[[], object]) -> list[float]:
    """Median times. The jobs take turns, so that a busy moment slows them all."""
    times = [[timeit.timeit(job, number=1) for job in jobs] for _run in range(RUNS)]
    return [1000 * statistics.median(each) for each in zip(*times, strict=True)]


def move_noise_slider() -> None:
    dataset = BUILT_IN["moons"].load(n_samples=2000)
    prepare(dataset, Recipe.of(dataset))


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


if __name__ == "__main__":
    main()
