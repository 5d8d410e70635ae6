"""Baskets as a sparse table of which basket holds which item."""

import hashlib
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from algorithms.work import Array, cached_property

FEW_ITEMS = 26


@dataclass(frozen=True, eq=False)
class Baskets:
    holds: sparse.csr_array  # (baskets, items), all ones
    items: tuple[str, ...]
    ids: Array  # what each basket is called

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def key(self) -> str:
        total = hashlib.sha256(repr((self.items, self.ids.tolist())).encode())
        total.update(self.holds.indptr.tobytes() + self.holds.indices.tobytes())
        return total.hexdigest()

    @cached_property
    def counts(self) -> Array:
        return np.bincount(self.holds.indices, minlength=len(self.items))

    @cached_property
    def places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.items)}

    @cached_property
    def by_frequency(self) -> list[int]:
        """The items, commonest first. A tie goes to the earlier item."""
        return list(np.argsort(-self.counts, kind="stable").tolist())

    def row(self, basket: int) -> list[int]:
        start, end = self.holds.indptr[basket : basket + 2]
        return list(self.holds.indices[start:end].tolist())

    def names(self, items: Iterable[int]) -> list[str]:
        return sorted(self.items[item] for item in items if item >= 0)

    def holding(self, names: Iterable[str]) -> Array:
        """Which baskets hold all these items."""
        columns = [self.places[name] for name in names]
        return np.asarray(self.holds[:, columns].sum(axis=1) == len(columns))

    def subset(self, ids: Iterable[object]) -> "Baskets":
        """Only the baskets with these ids."""
        kept = pd.Index(self.ids).isin([str(each) for each in ids])
        return arranged(self.holds[kept], self.items, self.ids[kept])

    def without(self, names: Iterable[str]) -> "Baskets":
        """Leave out these items, and the baskets that held nothing else."""
        columns = np.flatnonzero(~pd.Index(self.items).isin(list(names)))
        holds = self.holds[:, columns]
        kept = (np.diff(holds.indptr) > 0) | (np.diff(self.holds.indptr) == 0)
        return arranged(holds[kept], [self.items[each] for each in columns], self.ids[kept])


# The annotation is quoted because an exported script defines this function before the class.
def arranged(holds: sparse.csr_array, items: Iterable[str], ids: Array) -> "Baskets":
    """The baskets with items in order: by name if few, or else rarest first for far fewer joins."""
    names = list(items)
    counts = np.bincount(holds.indices, minlength=len(names)).tolist()
    order = sorted((item for item in range(len(names)) if counts[item]), key=names.__getitem__)
    if len(order) > FEW_ITEMS:
        order.sort(key=counts.__getitem__)
    holds = holds[:, order]
    holds.sort_indices()
    return Baskets(holds, tuple(names[item] for item in order), ids)


def from_codes(
    rows: Array,
    codes: Array,
    labels: Iterable[str],
    ids: Iterable[object],
    quantities: Array | None = None,
) -> Baskets:
    """Basket `rows[i]` holds `labels[codes[i]]`. Items are trimmed, and count once a basket.

    With `quantities`, an item counts where its sum is above 0, and empty baskets are left out.
    """
    tidy = (" ".join(unicodedata.normalize("NFC", label).split()) for label in labels)
    trimmed = np.array([label or None for label in tidy], dtype=object)
    merged, items = pd.factorize(trimmed)
    columns, names = merged[codes], np.array([str(each) for each in ids], dtype=object)
    places = rows[columns >= 0].astype(np.int32), columns[columns >= 0].astype(np.int32)
    values = np.ones(len(places[0]), bool) if quantities is None else quantities[columns >= 0]
    holds = sparse.csr_array((values, places), (len(names), len(items)))
    if quantities is not None:
        holds = holds > 1e-9  # in floats, 0.1 + 0.2 − 0.3 is above 0
        kept = np.diff(holds.indptr) > 0
        holds, names = holds[kept], names[kept]
    return arranged(holds.astype(np.int32), items, names)


def from_lists(lists: Iterable[Iterable[str]]) -> Baskets:
    """A basket for each list of items, numbered from 1."""
    labels: dict[str, int] = {}
    codes, ends = list[int](), [0]
    for basket in lists:
        codes += [labels.setdefault(item, len(labels)) for item in basket]
        ends.append(len(codes))
    rows = np.repeat(np.arange(len(ends) - 1), np.diff(ends))
    return from_codes(rows, np.array(codes, int), labels, range(1, len(ends)))
