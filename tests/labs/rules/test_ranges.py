import numpy as np
import pandas as pd
import pytest

from datasets.baskets.forms import binned


@pytest.mark.parametrize("seed", range(10))
def test_a_label_names_exactly_the_rows_of_its_range(seed):
    values = 12_000 + np.random.default_rng(seed).lognormal(5, 1, 200).round(seed % 3)
    codes, labels = binned(pd.Series(values), 3)
    for code, label in enumerate(labels):
        low, high = map(float, label[1:-1].split(", "))
        below = values <= high if label.endswith("]") else values < high
        assert (((values >= low) & below) == (codes == code)).all()
