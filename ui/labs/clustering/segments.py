"""Each cluster as a reader would describe it: a name, its size, its medians and typical members."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd

from algorithms.clustering.family import NOISE
from algorithms.text import _, ngettext
from algorithms.work import Array
from datasets import Dataset, Prepared
from ui.charts.board import number
from ui.charts.text import clipped
from ui.runtime.cache import cached

LISTED = 20  # the largest clusters, where there are more
TYPICAL_MEMBERS = 3
NOTABLE = 0.08  # the least `strength` of a trait that can name a cluster
FEWEST_MEMBERS, SMALLEST_SHARE = 3, 0.005  # a smaller cluster is called outliers


@dataclass(frozen=True)
class Trait:
    """One column in one cluster: a number's median, or the share of a category's commonest value."""

    column: str
    value: float
    overall: float  # the same among all rows
    strength: float  # from 0 to 0.5: how far the cluster's mean rank is from the middle
    level: str | None = None  # the category's value


@dataclass(frozen=True)
class Segment:
    cluster: int
    size: int
    is_outliers: bool
    spend_share: float | None
    traits: list[Trait]  # in the order of the features
    typical: list[int]  # the rows of X nearest to the cluster's medians


def traits_of(column: pd.Series, labels: Array, is_number: bool) -> dict[int, Trait]:
    name = str(column.name)
    # A column of two numbers is a code, which is neither high nor low.
    if is_number and column.nunique() != 2:
        column = column.astype(float).replace([np.inf, -np.inf], np.nan)
        ranks = ((column.rank() - 0.5) / column.count()).groupby(labels).mean().fillna(0.5)
        medians, overall = column.groupby(labels).median(), column.median()
        # A trait is worded by its median, so the median must differ as the ranks do.
        strengths = (np.sign(medians - overall) * (ranks - 0.5)).clip(lower=0).fillna(0)
        return {each: Trait(name, medians[each], overall, strengths[each]) for each in ranks.index}
    everyone, found = column.value_counts() / len(column), {}
    for cluster, values in column.groupby(labels):
        if values.count():
            shares = values.value_counts() / len(values)
            level, share = shares.index[0], shares.iloc[0]
            strength = max(share - everyone[level], 0) / 2 * (share > 0.5)
            written = f"{level:g}" if isinstance(level, float) else str(level)
            found[cluster] = Trait(name, share, everyone[level], strength, written)
    return found


def largest_first(labels: Array) -> list[int]:
    """The clusters that are listed. Noise is not among them."""
    sizes = np.bincount(labels[labels != NOISE])
    return [each for each in np.argsort(-sizes, kind="stable")[:LISTED].tolist() if sizes[each]]


@cached
def segments_of(data: Prepared, labels: Array) -> list[Segment]:
    """The largest clusters, largest first, and then any noise."""
    frame, clusters = data.dataset.frame, largest_first(labels) + [NOISE] * (NOISE in labels)
    listed = np.where(np.isin(labels, clusters), labels, NOISE - 1)
    columns = [
        traits_of(frame[n].iloc[data.rows], listed, n in data.plan.numbers) for n in data.features
    ]
    has_spend = "spend" in frame and frame["spend"].dtype.kind in "iuf"
    spend = frame["spend"].iloc[data.rows] if has_spend else pd.Series()
    segments = []
    for cluster in clusters:
        rows = np.flatnonzero(labels == cluster)
        distances = np.linalg.norm(data.X[rows] - np.median(data.X[rows], axis=0), axis=1)
        few = len(rows) < max(FEWEST_MEMBERS, SMALLEST_SHARE * len(labels))
        is_outliers = few and len(rows) < len(labels) / 5
        share = spend.iloc[rows].sum() / spend.sum() if 0 < spend.sum() < np.inf else None
        traits = [each[cluster] for each in columns if cluster in each]
        typical = rows[np.argsort(distances, kind="stable")[:TYPICAL_MEMBERS]].tolist()
        segments.append(Segment(cluster, len(rows), is_outliers, share, traits, typical))
    return segments


def duration(days: float) -> str:
    if days < 14:
        return ngettext("{n} day", "{n} days", round(days))
    if days < 61:
        return _("{n} weeks", n=round(days / 7))
    if days < 730:
        return _("{n} months", n=round(days / 30.44))
    return _("{n} years", n=round(days / 365.25))


def wording(trait: Trait, dataset: Dataset) -> str:
    column, high = clipped(trait.column, 20), trait.value > trait.overall
    if trait.level is not None:
        equality = f"{column} = {clipped(trait.level, 18)}"
        return equality if trait.value >= 0.9 else _("Mostly {trait}", trait=equality)
    # A narrow gap, as between two years, needs more digits to show.
    digits = 2 if abs(trait.value - trait.overall) > 0.1 * abs(trait.value) else 4
    value = number(float(f"{trait.value:.{digits}g}"))
    # Only in our own summaries are the meaning and the unit of a column known.
    meaning = trait.column if dataset.per else ""
    if meaning == "recency" and high:
        return _("Not seen for {time}", time=duration(trait.value))
    if meaning == "recency":
        return _("Recent buyers, about {time} ago", time=duration(trait.value))
    if meaning == "frequency" and high:
        return _("Frequent buyers, about {value} orders", value=value)
    if meaning == "frequency" and trait.value == 1:
        return _("Mostly one-time buyers")
    if meaning == "frequency":
        return _("Rare buyers, about {value} orders", value=value)
    if meaning == "spend" and high:
        return _("Big spenders, about {value}", value=value)
    if meaning == "spend":
        return _("Small spenders, about {value}", value=value)
    if high:
        return _("Higher {column}, about {value}", column=column, value=value)
    return _("Lower {column}, about {value}", column=column, value=value)


def plain_names(data: Prepared, labels: Array) -> list[str]:
    """A different name for each cluster, from its strongest trait that names no other.

    A cluster that is not among the largest has an empty name.
    """
    segments = [each for each in segments_of(data, labels) if each.cluster != NOISE]
    notable = [(s, trait) for s in segments for trait in s.traits if trait.strength >= NOTABLE]
    notable.sort(key=lambda pair: -pair[1].strength)
    chosen, taken = dict[int, Trait](), set()
    for may_repeat in (False, True):
        for segment, trait in notable:
            kind = segment.is_outliers, trait.column, trait.level, trait.value > trait.overall
            if segment.cluster not in chosen and (may_repeat or kind not in taken):
                chosen[segment.cluster] = trait
                taken.add(kind)
    names, seen = [""] * (labels.max() + 1), Counter[str]()
    for segment in segments:
        own = chosen.get(segment.cluster)
        name = wording(own, data.dataset) if own else _("Close to the average")
        if segment.is_outliers:
            name = _("Outliers: {trait}", trait=name) if own else _("Outliers")
        seen[name] += 1
        names[segment.cluster] = name if seen[name] == 1 else f"{name} ({seen[name]})"
    return names
