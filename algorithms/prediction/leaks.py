"""Features that give the target away by themselves."""

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from algorithms.prediction.metrics import score
from algorithms.work import Array, Work

FEWEST_ROWS, MOST_ROWS = 40, 2000
SUSPICIOUS = 0.98


def giveaways(features: pd.DataFrame, y: Array, n_classes: int) -> Work[dict[str, float]]:
    """The columns from which a tree, fitted on half the rows, predicts the other half almost perfectly.

    The score is R2, or the mean recall of the classes, which a rare class cannot inflate.
    """
    found: dict[str, float] = {}
    rows = np.random.default_rng(0).permutation(len(y))[:MOST_ROWS]
    fit, held = rows[::2], rows[1::2]
    if len(y) < FEWEST_ROWS or not np.ptp(y[held]):
        return found
    for index, name in enumerate(features):
        yield index / features.shape[1]
        # Ranks are all that a tree needs, and they suit text, missing values and huge numbers alike.
        ranks = pd.factorize(features[name], sort=True)[0][:, None]
        tree = DecisionTreeClassifier() if n_classes else DecisionTreeRegressor()
        predicted = tree.fit(ranks[fit], y[fit]).predict(ranks[held])
        if (result := score(y[held], predicted, n_classes, bool(n_classes))) >= SUSPICIOUS:
            found[name] = result
    return found
