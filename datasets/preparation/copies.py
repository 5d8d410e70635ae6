"""Copies of a row, which a model would remember if some of them trained and others tested.

A table of a few categories also has equal rows. New rows would equal old ones just as often, so
there a random split is the honest one. The two are told apart by what chance would give.
"""

from functools import partial

import numpy as np
import pandas as pd
from scipy.stats import poisson

from algorithms.text import N_, Phrase
from algorithms.work import Array

FEWEST_DISTINCT = 10
MOST_LEVELS = 50  # a column with more values is no category
MOST_GIVEN = 3  # a column is drawn given this many others
FEWEST_ALIKE = 4  # distinct rows to draw from, or drawing would only make the copies again
SAMPLE = 5000


def number_rows(table: pd.DataFrame) -> np.ndarray:
    """A number for each row. Equal rows get the same one."""
    numbers = np.zeros(len(table), dtype=np.int64)
    for name in table:
        codes = pd.factorize(table[name])[0] + 1  # 0 for a missing value
        numbers = pd.factorize(numbers * (len(table) + 1) + codes)[0].astype(np.int64)
        if numbers.max() == len(table) - 1:
            break
    return numbers


def is_common(counts: np.ndarray, total: int) -> np.ndarray:
    """Whether a row occurs over 20 times and is over 5% of the table, as a row of zeros may."""
    return counts > max(20, total / 20)


def number_copies(table: pd.DataFrame) -> np.ndarray:
    """A number for each row, shared by its copies. Very common rows do not count as copies."""
    numbers = number_rows(table)
    common = is_common(np.bincount(numbers), len(table))[numbers]
    return pd.factorize(np.where(common, -1 - np.arange(len(table)), numbers))[0]


def is_measured_finely(column: pd.Series) -> bool:
    """Whether a column has many values, none of them common, as a precise measurement does."""
    if column.dtype.kind not in "fiu":
        return False
    values, counts = np.unique(column.to_numpy(float), return_counts=True)
    steps = np.diff(values[np.isfinite(values)])
    if len(steps) < 100 or is_common(counts, len(column)).any():
        return False
    return bool(np.median(steps) / 10 > steps.min())


def agreement(given: Array, column: Array) -> float:
    """Of the pairs of rows that agree in `given`, the share that also agree in `column`."""
    column = column[:SAMPLE]
    given = given[: len(column)]
    both = np.bincount(given * (column.max() + 1) + column)
    return float((both**2).sum() / (np.bincount(given) ** 2).sum())


def repeats_by_chance(table: pd.DataFrame) -> float:
    """How many rows repeat an earlier one, in tables drawn from the columns' own frequencies.

    Correlation also makes rows repeat. So the columns are drawn one at a time, each from the real
    rows that match the new row in the categories that say most about that column.
    """
    count, random = len(table), np.random.default_rng(0)
    distinct = np.unique(number_rows(table), return_index=True)[1]
    rounds = max(1, SAMPLE // count)  # a small table is drawn several times
    numbers = np.repeat(np.arange(rounds), count)
    categories: list[Array] = []  # each holds the real values, then the drawn ones
    for real in sorted((pd.factorize(table[name])[0] + 1 for name in table), key=np.max):
        drawn, kinds = random.choice(real, len(numbers)), np.zeros(count + len(numbers), np.int64)
        categories.sort(key=partial(agreement, column=real), reverse=True)
        for given in categories[:MOST_GIVEN]:
            kinds = pd.factorize(kinds * (count + 1) + given)[0]
            sizes = np.bincount(kinds[:count], minlength=kinds.max() + 1)
            enough = np.bincount(kinds[distinct], minlength=len(sizes)) >= FEWEST_ALIKE
            matched = enough[kinds[count:]]
            wanted = kinds[count:][matched]
            places = (sizes.cumsum() - sizes)[wanted] + random.integers(sizes[wanted])
            drawn[matched] = real[np.argsort(kinds[:count], kind="stable")[places]]
        if real.max() <= MOST_LEVELS:
            categories = [*categories[:20], np.append(real, drawn)]
        numbers, different = pd.factorize(numbers * (count + 1) + drawn)
        if len(different) == len(numbers):
            break
    return (len(numbers) - len(different)) / rounds


def has_copies(table: pd.DataFrame) -> bool:
    """Whether rows repeat clearly more than 1.5 times as often as they would by chance."""
    numbers = number_rows(table)
    rare = ~is_common(np.bincount(numbers), len(table))[numbers]
    distinct = len(pd.unique(numbers[rare]))
    if not (repeats := rare.sum() - distinct) or distinct < FEWEST_DISTINCT:
        return False
    if any(is_measured_finely(table[name]) for name in table):
        return True
    return bool(poisson.sf(repeats - 1, 1.5 * repeats_by_chance(table[rare])) < 0.01)


def deal_copies(copies: np.ndarray, classes: np.ndarray, seed: int) -> np.ndarray:
    """A random place from 0 to 1 for each row, shared by its copies.

    Any stretch of places holds that share of the rows, and about that share of each class.
    """
    _, classes, counts = np.unique(classes, return_inverse=True, return_counts=True)
    rarity = np.argsort(np.argsort(counts, kind="stable"))[classes]
    # Copies whose labels differ count towards the rarest of their classes.
    sets = pd.Series(rarity).groupby(copies).agg(rows="size", kind="min")
    sets = sets.sample(frac=1, random_state=seed)
    by_class = sets.groupby("kind")["rows"]
    sets["place"] = (by_class.cumsum() - sets["rows"] / 2) / by_class.transform("sum")
    rows = sets.sort_values("place", kind="stable")["rows"]
    return ((rows.cumsum() - rows / 2) / len(copies)).loc[copies].to_numpy()


def split_copies(copies: np.ndarray, classes: np.ndarray, test_size: float, seed: int) -> tuple:
    """A stratified split, in random order, that keeps the copies of a row on one side."""
    rows = np.random.RandomState(seed).permutation(len(copies))
    tested = deal_copies(copies, classes, seed)[rows] < test_size
    return rows[~tested], rows[tested]


def fold_copies(copies: np.ndarray, classes: np.ndarray, count: int, seed: int) -> list:
    """Stratified folds that keep the copies of a row together."""
    fold = (deal_copies(copies, classes, seed) * count).astype(int)
    return [(np.flatnonzero(fold != each), np.flatnonzero(fold == each)) for each in range(count)]


def copies_notes(copies: Array, train: Array, test: Array, split: str) -> list[Phrase]:
    """Notes on the copies. A split by order, group or time may separate a row from its copy."""
    if parted := int(np.isin(copies[test], copies[train]).sum()):
        warning = N_(
            "Some test rows ({count:,}) are copies of training rows, which can flatter the test "
            "score. A random split keeps copies on one side.",
            count=parted,
        )
        return [warning]
    kept = N_(
        "Some rows ({count:,}) are copies of another row, with the same value in every feature. "
        "Copies stay on one side of the split and of every fold, so that a model cannot score by "
        "remembering them.",
        count=int(len(copies) - copies.max() - 1),
    )
    return [] if split in ("group", "time") else [kept]
