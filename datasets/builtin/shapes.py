"""Seeded generators. Each returns points X and labels y, and is embedded in exported code."""

import numpy as np
import pandas as pd
from sklearn.datasets import (
    make_blobs,
    make_circles,
    make_classification,
    make_gaussian_quantiles,
    make_moons,
    make_swiss_roll,
)

Sample = tuple[np.ndarray, np.ndarray | None]


def as_frame(X: np.ndarray, y: np.ndarray | None) -> pd.DataFrame:
    columns = {f"x{index + 1}": column for index, column in enumerate(X.T)}
    return pd.DataFrame(columns if y is None else {**columns, "y": y})


def blobs(n_samples: int, noise: float, data_seed: int) -> Sample:
    centres = [[-2.5, -1.5], [2.5, -2], [-1.5, 2.5], [3, 2.5]]
    return make_blobs(n_samples, centers=centres, cluster_std=noise, random_state=data_seed)


def moons(n_samples: int, noise: float, data_seed: int) -> Sample:
    return make_moons(n_samples, noise=noise, random_state=data_seed)


def circles(n_samples: int, noise: float, data_seed: int) -> Sample:
    return make_circles(n_samples, noise=noise, factor=0.4, random_state=data_seed)


def spirals(n_samples: int, noise: float, data_seed: int) -> Sample:
    rng = np.random.default_rng(data_seed)
    y = np.arange(n_samples) % 2
    radius = np.sqrt(np.linspace(0.02, 1, n_samples))  # even spacing along each arm
    angle = 3 * np.pi * radius + np.pi * y
    X = np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])
    return X + rng.normal(0, noise, X.shape), y


def xor(n_samples: int, noise: float, data_seed: int) -> Sample:
    rng = np.random.default_rng(data_seed)
    X = rng.uniform(-1, 1, (n_samples, 2))
    return X + rng.normal(0, noise, X.shape), (X[:, 0] * X[:, 1] < 0).astype(int)


def stretched_blobs(n_samples: int, noise: float, data_seed: int) -> Sample:
    centres = [[-9, -5.5], [-4.5, 0], [2, 0.5]]
    X, y = make_blobs(n_samples, centers=centres, cluster_std=noise, random_state=data_seed)
    return X @ np.array([[0.6, -0.6], [-0.4, 0.8]]), y


def uneven_blobs(n_samples: int, noise: float, data_seed: int) -> Sample:
    centres, spreads = [[-3, 1], [-3, -1], [2.5, 0]], [0.2 * noise, 0.3 * noise, 1.5 * noise]
    return make_blobs(n_samples, centers=centres, cluster_std=spreads, random_state=data_seed)


def smiley(n_samples: int, noise: float, data_seed: int) -> Sample:
    rng = np.random.default_rng(data_seed)
    y = np.resize([0, 0, 0, 0, 0, 0, 1, 1, 2, 3], n_samples)  # face, mouth and two eyes
    along = np.linspace(0, 1, n_samples, endpoint=False)
    angle = np.pi * np.where(y == 1, 1.15 + 0.7 * along, 2 * along)
    radius = np.array([1, 0.55, 0.04, 0.04])[y]
    centre = np.array([[0, 0], [0, 0], [-0.35, 0.3], [0.35, 0.3]])[y]
    X = centre + np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])
    return X + rng.normal(0, noise, X.shape), y


def uniform(n_samples: int, data_seed: int) -> Sample:
    return np.random.default_rng(data_seed).uniform(-1, 1, (n_samples, 2)), None


def quantiles(n_samples: int, noise: float, data_seed: int) -> Sample:
    X, y = make_gaussian_quantiles(n_samples=n_samples, n_classes=3, random_state=data_seed)
    return X + np.random.default_rng(data_seed).normal(0, noise, X.shape), y


def parallel_bands(n_samples: int, noise: float, data_seed: int) -> Sample:
    rng = np.random.default_rng(data_seed)
    y = np.arange(n_samples) % 2
    along, across = rng.normal(0, 3, n_samples), rng.normal(2 * y - 1, noise)
    return np.column_stack([along - across, along + across]) / np.sqrt(2), y


def same_centre(n_samples: int, noise: float, data_seed: int) -> Sample:
    y = np.arange(n_samples) % 2
    X = np.random.default_rng(data_seed).normal(size=(n_samples, 2))
    for label in (0, 1):  # equal sample means, so that chance leaves no direction to find
        X[y == label] -= X[y == label].mean(axis=0)
    return X * np.where(y == 0, noise, 2)[:, None], y


def curve(n_samples: int, noise: float, data_seed: int) -> Sample:
    rng = np.random.default_rng(data_seed)
    x = rng.uniform(0, 6, n_samples)
    return x[:, None], np.sin(x) + 0.5 * np.sin(3 * x) + rng.normal(0, noise, n_samples)


def surface(n_samples: int, noise: float, data_seed: int) -> Sample:
    rng = np.random.default_rng(data_seed)
    X = rng.uniform(-3, 3, (n_samples, 2))
    return X, np.sin(X[:, 0]) * np.cos(X[:, 1]) + rng.normal(0, noise, n_samples)


def four_blobs(n_samples: int, noise: float, data_seed: int) -> Sample:
    centres, spreads = [[-1, -1], [0, 0], [1, 1], [2, 2]], noise * np.array([0.4, 0.2, 0.2, 0.2])
    return make_blobs(n_samples, centers=centres, cluster_std=spreads, random_state=data_seed)


def five_blobs(n_samples: int, noise: float, data_seed: int) -> Sample:
    centres = [[0.2, 2.3], [-1.5, 2.3], [-2.8, 1.8], [-2.8, 2.8], [-2.8, 1.3]]
    spreads = noise * np.array([0.4, 0.3, 0.1, 0.1, 0.1])
    return make_blobs(n_samples, centers=centres, cluster_std=spreads, random_state=data_seed)


def buried_blobs(n_samples: int, noise: float, data_seed: int) -> Sample:
    X, y = blobs(n_samples, 0.6, data_seed)
    irrelevant = np.random.default_rng(data_seed).normal(0, noise, (n_samples, 98))
    return np.hstack([X, irrelevant]), y


def rings_and_blob(n_samples: int, noise: float, data_seed: int) -> Sample:
    size = n_samples // 3
    rings, y = make_circles(n_samples - size, noise=noise, factor=0.3, random_state=data_seed)
    blob = np.random.default_rng(data_seed).normal(1.5, 2 * noise, (size, 2))
    return np.vstack([rings, blob]), np.append(y, np.full(size, 2))


def swiss_roll(n_samples: int, noise: float, data_seed: int) -> Sample:
    X, position = make_swiss_roll(n_samples, noise=noise, random_state=data_seed)
    return X * [1, 0.5, 1], position


def noisy_labels(n_samples: int, noise: float, data_seed: int) -> Sample:
    return make_classification(
        n_samples,
        10,
        n_informative=3,
        n_redundant=0,
        flip_y=noise,
        class_sep=1.5,
        random_state=data_seed,
    )


def noisy_binary(n_samples: int, noise: float, data_seed: int) -> Sample:
    X, y = make_classification(
        n_samples, 5, n_informative=4, n_redundant=0, flip_y=noise, random_state=data_seed
    )
    return X.round(4), y
