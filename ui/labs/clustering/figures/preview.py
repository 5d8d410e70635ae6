"""The picture on the home page."""

from algorithms.clustering import kmeans
from datasets import BUILT_IN, Recipe, prepare
from ui.charts.board import Figure
from ui.charts.marks import colours, dots, figure


def preview() -> Figure:
    dataset = BUILT_IN["five-blobs"].load(n_samples=280)
    X = prepare(dataset, Recipe.of(dataset)).X
    return figure([dots(X, colours(kmeans.fit(X, 5).labels) | {"size": 6})], "")
