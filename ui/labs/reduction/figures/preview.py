"""The picture on the home page."""

from algorithms.reduction import pca
from algorithms.work import finish
from datasets import BUILT_IN, Recipe, prepare
from ui.charts.board import Figure
from ui.charts.marks import colours, dots, figure


def preview() -> Figure:
    dataset = BUILT_IN["wine"].load()
    data = prepare(dataset, Recipe.of(dataset))
    assert data.y is not None
    result = finish(pca.fit(data.X))
    scores = result.transform(data.X, 2)
    return figure([dots(scores, colours(data.y) | {"size": 6})], "")
