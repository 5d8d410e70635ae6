"""The reduction lab's sentences stay true on data unlike the built-in examples."""

import numpy as np
import pandas as pd
import pytest

from tests.lab import Lab


def sentence(frame, query=""):
    lab = Lab(f"reduction?dataset=upload&{query}").upload(frame.to_csv(index=False).encode())
    return lab.frames()[0]["sentence"]


def two_classes(rare, distance, rows=2000):
    label = np.arange(rows) < rare * rows
    points = np.random.default_rng(0).normal(size=(rows, 3)) + np.outer(label, [distance, 0, 0])
    return pd.DataFrame(points, columns=list("abc")).assign(label=np.where(label, "yes", "no"))


def test_neither_of_two_standardised_columns_leads():
    assert "equally, to “a”, “b”" in sentence(two_classes(0.5, 2), "features=a&features=b")


@pytest.mark.parametrize(
    ("rare", "distance", "coincide", "beaten"),
    [(0.01, 1.5, False, True), (0.1, 0, True, True), (0.5, 2, False, False)],
)
def test_a_rare_class_is_not_a_close_one(rare, distance, coincide, beaten):
    said = sentence(two_classes(rare, distance), "algorithm=lda")
    assert ("almost coincide" in said, "does not beat" in said) == (coincide, beaten)


def test_a_column_is_not_called_the_target_once_another_is():
    lab = Lab("reduction?dataset=upload&target=")
    lab.upload(two_classes(0.5, 2, 40).to_csv(index=False).encode())
    assert "label. It is the default target." in " ".join(lab.results()["notes"])
