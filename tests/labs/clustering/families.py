"""Generated data whose number of clusters is known."""

import numpy as np
from scipy.spatial.distance import pdist

SHAPELESS = ("uniform", "gaussian", "long uniform", "long gaussian")


def blobs(k, columns, seed):
    """Round blobs of 20 to 100 rows, the nearest two 8 to 12 standard deviations apart."""
    random = np.random.default_rng([k, columns, seed])
    tries = random.random((50, k, columns))
    centres = max(tries, key=lambda each: pdist(each).min())
    centres *= random.uniform(8, 12) / pdist(centres).min()
    labels = random.permutation(np.repeat(np.arange(k), random.integers(20, 101, k)))
    return centres[labels] + random.normal(size=(len(labels), columns))


def shapeless(kind, rows, columns, seed):
    random = np.random.default_rng([rows, columns, seed])
    X = (random.random if "uniform" in kind else random.standard_normal)((rows, columns))
    if "long" in kind:
        X[:, 0] *= random.uniform(2, 10)
        X = X @ np.linalg.qr(random.normal(size=(columns, columns)))[0]
    return X
