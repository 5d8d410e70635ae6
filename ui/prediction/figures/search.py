"""A grid search as a heatmap."""

from typing import Any

import numpy as np

from algorithms.prediction.family import Model
from algorithms.prediction.metrics import score
from algorithms.prediction.search import Search
from algorithms.text import _
from ui.charts.board import Board, Chart, Gesture
from ui.charts.grids import cell_at, cell_frame, cells
from ui.charts.marks import colour, figure, named_axis
from ui.prediction.figures.findings import joined, rarity
from ui.prediction.scene import Scene


def token(value: object) -> str:
    """A setting's value as it is typed into the grid."""
    return f"{value:.12g}" if isinstance(value, float) else str(value).lower()


def search_board(scene: Scene[Any], search: Search, model: Model) -> Board:
    """For a grid of two settings. Only the winner, `model`, is tried on the test rows."""
    data, best, chosen = scene.data, search.best, search.settings(search.best)
    tested = np.nan
    if scene.tested:
        predicted = model.predict(data.X[data.test])
        tested = score(scene.y[data.test], predicted, scene.n_classes, scene.balanced)
    name = scene.cv_name
    numbers = [(setting, token(value)) for setting, value in chosen.items()]
    numbers += [(name, scene.score_text(search.means[best]))]
    numbers += [(scene.score_names(scene.balanced)[1], scene.score_text(tested))]
    sentence = _(
        "The outlined cell has the best mean over {count} folds of the training rows; its folds score from {low} "
        "to {high}. The test rows played no part in the choice, so compare test scores only with test scores.",
        count=search.scores.shape[-1],
        low=scene.score_text(search.scores[best].min()),
        high=scene.score_text(search.scores[best].max()),
    )
    means, paints = np.ascontiguousarray(search.means.T), [colour(0, 0.05), colour(0, 0.65)]
    written = [[scene.score_text(each) for each in line] for line in means]
    for across, up in np.argwhere(search.diverged):
        written[up][across] = _("Diverged")
    # An R² has no lower bound, and one terrible cell would give all the others the same colour.
    top = search.means[best]
    shades = np.where(np.transpose(search.diverged), np.nanmin(means), means).clip(
        0 if top > 0 else top - 1
    )
    grid = cells(shades, paints, "%{text}", text=written, hoverinfo="text")
    axes = {
        f"{letter}axis": named_axis(map(token, values), setting, automargin=True)
        for letter, (setting, values) in zip("xy", search.grid.items(), strict=True)
    }

    def use(click: Gesture) -> dict[str, Any]:
        return search.settings(cell_at(click, *search.means.shape))

    drawn = figure([grid], name, shapes=[cell_frame(best[0], best[1])], **axes)
    words = joined(rarity(scene), sentence, *search.notes)
    return Board([Chart(drawn, on_click=use, hint=_("click a cell to use it"))], numbers, words)
