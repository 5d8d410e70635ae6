"""The areas that the scores tab states under its curves."""

import numpy as np
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

from ui.prediction.figures.classes import class_curves


@pytest.mark.parametrize("seed", range(4))
def test_the_areas_are_those_of_scikit_learn_even_with_ties(seed):
    random = np.random.default_rng(seed)
    chance = random.random(1500).round(seed + 1)
    truth = random.random(1500) < chance
    expected = roc_auc_score(truth, chance), average_precision_score(truth, chance)
    assert class_curves(truth, chance)[1] == pytest.approx(expected, abs=1e-12)
