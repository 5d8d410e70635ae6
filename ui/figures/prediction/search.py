"""A grid search as a heatmap."""

from typing import Any

import numpy as np

from algorithms.prediction.metrics import score
from algorithms.prediction.search import Search, fitted
from algorithms.text import _
from ui.figures.board import Board, Chart, Gesture
from ui.figures.marks import INK, axis, colour, figure, safe
from ui.figures.prediction.scene import Scene


def token(value: object) -> str:
    """A setting's value as it is typed into the grid."""
    return f"{value:.12g}" if isinstance(value, float) else str(value).lower()


def search_board(scene: Scene[Any], search: Search) -> Board:
    """For a grid of two settings. Only the winner is tried on the test rows."""
    data, best, chosen = scene.data, search.best, search.settings(search.best)
    params = {**scene.params, **chosen}
    model = fitted(scene.algorithm, data.X, scene.y, data.train, scene.n_classes, params)
    tested = np.nan
    if scene.tested:
        tested = score(scene.y[data.test], model.predict(data.X[data.test]), scene.n_classes)
    name = _("Cross-validation accuracy") if scene.n_classes else _("Cross-validation R²")
    numbers = [(setting, token(value)) for setting, value in chosen.items()]
    numbers += [(name, scene.score_text(search.means[best]))]
    numbers += [(scene.score_names()[1], scene.score_text(tested))]
    sentence = _(
        "The outlined cell has the best mean over {count} folds of the training rows; its folds score from {low} "
        "to {high}. The test rows played no part in the choice, so compare test scores only with test scores.",
        count=search.scores.shape[-1],
        low=scene.score_text(search.scores[best].min()),
        high=scene.score_text(search.scores[best].max()),
    )
    cells = {
        "type": "heatmap",
        "z": np.ascontiguousarray(search.means.T),
        "text": [[scene.score_text(each) for each in line] for line in search.means.T],
        "texttemplate": "%{text}",
        "textfont": {"color": INK},
        "hoverinfo": "text",
        "colorscale": [[0, colour(0, 0.05)], [1, colour(0, 0.65)]],
        "showscale": False,
    }
    axes = {
        f"{letter}axis": axis(
            setting,
            tickvals=list(range(len(values))),
            ticktext=[safe(token(value)) for value in values],
            showgrid=False,
            zeroline=False,
            automargin=True,
        )
        for letter, (setting, values) in zip("xy", search.grid.items(), strict=True)
    }
    corners = {"x0": best[0] - 0.5, "x1": best[0] + 0.5, "y0": best[1] - 0.5, "y1": best[1] + 0.5}
    outline = {"type": "rect", **corners, "line": {"color": INK, "width": 3}}

    def use(click: Gesture) -> dict[str, Any]:
        cell = np.clip(np.round([click.x, click.y]), 0, np.subtract(search.means.shape, 1))
        return search.settings(cell.astype(int))

    drawn = figure([cells], name, _("click a cell to use it"), shapes=[outline], **axes)
    words = " ".join([sentence, *map(str, search.notes)])
    return Board([Chart(drawn, on_click=use)], numbers, words)
