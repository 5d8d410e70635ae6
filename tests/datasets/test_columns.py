import numpy as np
import pandas as pd
import pytest

from algorithms.text import UserError
from datasets import from_table, read_table
from datasets.reading.doubts import likely_codes


def table(**columns):
    return read_table(pd.DataFrame(columns).to_csv(index=False).encode(), "a.csv")


def test_kinds_and_default_features():
    columns = {
        "": (range(30), "row-number"),
        "CustomerID": (np.arange(30) * 7 + 100, "identifier"),
        "state": ([f"State {i}" for i in range(30)], "identifier"),
        "zone": ([f"{i % 25:05}" for i in range(30)], "identifier"),
        "when": (["3 Jan 2024", "14 Feb 2024"] * 15, "date"),
        "order date": (45_300 + np.arange(30) * 2, "date"),
        "remark": ([f"note {i % 28}" for i in range(30)], "text"),
        "unit": (["kg"] * 30, "constant"),
        "nothing": ([None] * 30, "empty"),
        "paid": (np.arange(30) ** 2, "number"),
        "colour": (["red", "green", "blue"] * 10, "category"),
        "member": ([True, False] * 15, "category"),
        "Label": (["yes", "no"] * 15, "category"),
    }
    dataset = from_table(table(**{name: values for name, (values, _) in columns.items()}))
    assert list(dataset.kinds.values()) == [kind for _, kind in columns.values()]
    assert dataset.features == ("paid", "colour", "member")
    assert set(dataset.left_out) == set(dataset.frame) - set(dataset.features)
    assert (dataset.target, dataset.row_names, dataset.clusters) == ("Label", "state", None)


@pytest.mark.parametrize(
    ("columns", "target"),
    [
        ({"x": [1, 2, 3, 4], "y": [1.5, 2, 7, 3]}, None),
        ({"x": [1, 2, 3, 4], "y": [1, -1, -1, 1]}, "y"),
        ({"x": [1, 2, 3, 4], "y": [0, 1, 0, 1], "class": list("abab")}, "class"),
        ({"x1": [5, 2, 3, 4], "y": [1.5, 2, 7, 3]}, "y"),
        ({"size": [5, 2, 3, 4], "kind": list("abab")}, None),
    ],
)
def test_a_target_is_guessed_only_from_a_plain_name(columns, target):
    dataset = from_table(table(**columns))
    assert (dataset.target or dataset.likely_target) == target


def test_changing_types():
    source = table(region=[3, 1, 2] * 3, id=range(5, 14), word=list("abcabcabc"))
    usual, changed = from_table(source), from_table(source, {"region": "category", "id": "number"})
    assert likely_codes(usual) == ["region"] and not likely_codes(changed)
    assert "id" in changed.features and usual.key != changed.key
    with pytest.raises(UserError, match="holds no numbers"):
        from_table(source, {"word": "number"})
