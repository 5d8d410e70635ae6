"""Seeded tables of shops, saved in several formats."""

import numpy as np
import pandas as pd

from tests.datasets.test_reading import workbook


def shops(seed, count=None):
    rng = np.random.default_rng(seed)
    count, width = count or rng.integers(5, 40), rng.integers(2, 6)
    values = rng.uniform(20, 900, (count, width)).round(rng.integers(3))
    frame = pd.DataFrame(values).add_prefix("v")
    frame.insert(0, "shop", [f"Shop {index}" for index in range(count)])
    return rng, frame


def rows_of(frame):
    return [list(frame), *frame.to_numpy().tolist()]


def saved(rows, seed):
    if seed % 4 == 0:
        return workbook(Data=rows)
    sep, decimal = [",.", ";,", "\t."][seed % 3]
    lines = (
        sep.join(str(c).replace(".", decimal) if isinstance(c, float) else c for c in row)
        for row in rows
    )
    return "\n".join(lines).encode()


def same(table, frame):
    pd.testing.assert_frame_equal(table.frame, frame, check_dtype=False)
