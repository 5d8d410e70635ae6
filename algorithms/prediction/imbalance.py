"""Classes of very different sizes: which one is rare, and weights that even them out."""

import numpy as np

RARE_RATIO = 9  # of two classes, a tenth of the rows or less is rare


def rare_class(y: np.ndarray) -> int | None:
    """The smallest class, if it is far smaller than the largest. A class of one row is ignored."""
    counts = np.bincount(y)
    rare = np.flatnonzero((counts > 1) & (counts * RARE_RATIO <= counts.max()))
    return int(rare[counts[rare].argmin()]) if len(rare) else None


def class_weights(y: np.ndarray, class_weight: str, n_classes: int = 0) -> np.ndarray:
    """Each class's weight, as in scikit-learn. Over these rows they average 1."""
    counts = np.bincount(y, minlength=n_classes)
    if class_weight == "none":
        return np.ones(len(counts))
    return np.asarray(len(y) / (np.count_nonzero(counts) * np.maximum(counts, 1)))
