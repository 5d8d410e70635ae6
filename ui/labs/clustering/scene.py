"""Everything that a picture of a clustering is drawn from."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

import numpy as np

from algorithms.clustering.colouring import anchor_claims, anchors, assign_colours, overlap
from algorithms.clustering.family import NOISE, Clustering
from algorithms.params import Param, Settings
from algorithms.text import Phrase, _
from algorithms.work import Array
from datasets import Prepared
from ui.algorithm import Algorithm
from ui.charts.board import Board, Chart, Figure
from ui.charts.marks import GREY, PALETTE, Trace, colour, colours, key
from ui.charts.text import class_labels, short_names
from ui.charts.view import View, name_tags, row_dots
from ui.labs.clustering.algorithms import ALGORITHMS
from ui.runtime.cache import cached

Fit = TypeVar("Fit", bound=Clustering, covariant=True)
Votes = dict[str, int | None]  # the k that each measure suggests, if any
BY_HAND_ROWS = 16
LEGEND_CLUSTERS = len(PALETTE)
DISTINCT_COLOURS = 8  # the later ones in the palette resemble these
anchors_of = cached(anchors)


@dataclass(frozen=True, eq=False)
class Scene(Generic[Fit]):
    data: Prepared
    view: View
    settings: Settings
    params: Settings  # those that the fit was given
    fit: Fit
    paints: Array  # each cluster's colour, and a last entry of -1 for the index NOISE
    names: Sequence[str] = ()

    @property
    def algorithm(self) -> Algorithm:
        return ALGORITHMS[self.settings["algorithm"]]

    @property
    def truth(self) -> Array | None:
        return self.data.y if len(self.data.classes) > 1 else None

    @property
    def takes_k(self) -> bool:
        return any(param.name == "k" for param in self.algorithm.params)

    def colour(self, cluster: int, opacity: float = 1) -> str:
        return colour(self.paints[cluster], opacity)

    def name(self, cluster: int) -> str:
        if cluster == NOISE:
            return _("Noise")
        return (self.names[cluster] if cluster < len(self.names) else "") or str(cluster)

    def dots(self, labels: Array | None = None, only: Any = slice(None), **marker: Any) -> Trace:
        """The drawn rows, coloured by `labels` for all rows; by default the result's."""
        labels = self.fit.labels if labels is None else labels
        painted = colours(self.paints[labels[self.view.rows[only]]])
        return row_dots(self.data, self.view, painted | marker, only)

    def legend(self) -> list[Trace]:
        if self.fit.count > LEGEND_CLUSTERS:
            return []
        names = [self.name(each) for each in range(self.fit.count)]
        labels = short_names(names, 50) if any(self.names) else class_labels(_("Cluster"), names)
        return [key(label, self.colour(each)) for each, label in enumerate(labels)]

    def sample_note(self) -> str:
        if not self.fit.sample:
            return ""
        return _("fitted on a sample of {rows:,} points, the rest assigned", rows=self.fit.sample)

    def figure(self, traces: Iterable[Trace], title: str, *notes: object, **layout: Any) -> Figure:
        layout["annotations"] = [*name_tags(self.data, self.view), *layout.get("annotations", ())]
        return self.view.figure(traces, title, self.sample_note(), *notes, **layout)


@dataclass(frozen=True)
class Extra:
    """A tab of one algorithm's own."""

    title: Phrase
    draw: Callable[[Scene[Any]], Board]
    controls: Sequence[Param] = ()


def cluster_dots(scene: Scene[Clustering]) -> list[Trace]:
    """The result and its legend, with noise as crosses."""
    noise = scene.fit.labels[scene.view.rows] == NOISE
    traces = [scene.dots(only=~noise), *scene.legend()]
    if noise.any():
        traces += [noise_dots(scene, noise), key(_("Noise"), GREY, "x")]
    return traces


def points_chart(scene: Scene[Clustering]) -> Chart:
    return Chart(scene.figure(cluster_dots(scene), _("The clusters")), width=1.2)


def noise_dots(scene: Scene[Clustering], only: Array) -> Trace:
    return row_dots(scene.data, scene.view, {"color": GREY, "symbol": "x"}, only)


@dataclass(frozen=True)
class Display:
    """How an algorithm is shown. Every part has a default that suits any clustering."""

    picture: Callable[[Scene[Any]], Chart] = points_chart
    # The chart that tells how to set the slider, and the sentence that reads the result.
    diagnosis: Callable[[Scene[Any]], tuple[Chart, str]] | None = None
    headline: Callable[[Scene[Any]], tuple[str, str]] | None = None
    replay: Callable[[Scene[Any]], Iterable[Board]] | None = None
    extras: Mapping[str, Extra] = field(default_factory=dict)
    # The k that the diagnosis advises, so that the tab on choosing k can count it too.
    advice: Callable[[Scene[Any]], Votes] | None = None


def paints_for(X: Array, fit: Clustering) -> Array:
    """Colours that belong to places in the data, so they stay when cluster numbers change."""
    among = DISTINCT_COLOURS if fit.count <= DISTINCT_COLOURS else len(PALETTE)
    return assign_colours(anchor_claims(anchors_of(X, among), fit.labels, fit.count))


def steady_paints(labels: Array, count: int, before: Array | None) -> Array:
    """Colours for `count` clusters that leave most rows with the colour they had `before`."""
    if before is None:
        return np.append(np.arange(count) % len(PALETTE), NOISE)
    return assign_colours(overlap(labels, before, count, len(PALETTE)))
