"""The query point: the one whose prediction is worked out."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from algorithms.params import Text
from algorithms.sampling import sample_rows
from algorithms.text import N_, Phrase, UserError, listed
from algorithms.work import Array
from datasets import Prepared
from datasets.preparation.checks import LARGEST
from datasets.preparation.pipeline import label
from ui.charts.text import clipped
from ui.labs.models.units import round_for_span
from ui.prediction.scene import Scene
from ui.runtime.cache import cached

QUERY = Text(
    "query",
    N_("Query point"),
    N_(
        "A value for each feature, in its own units and with commas between; or a row, such as #12. "
        "A click on the picture sets it too."
    ),
    "",
    resets_with=("dataset", "file", "features"),
)
SEARCHED_ROWS = 500


@dataclass(frozen=True, eq=False)
class Query:
    X: Array  # one prepared row
    name: Phrase | str
    row: int | None = None  # its place in the data's X, if it is one of those
    problem: Phrase | None = None  # why this is not the point that was asked for


def picture_has_all_features(data: Prepared) -> bool:
    """Whether a position in the picture gives a value for every feature."""
    return len(data.names) <= 2 and not data.plan.categories and not data.plan.reduce_to


def point_text(data: Prepared, point: Array) -> str:
    values, ends = data.original(point), data.original(np.array([data.X.min(0), data.X.max(0)]))
    assert values is not None and ends is not None
    return ", ".join(f"{each:.12g}" for each in map(round_for_span, values, ends[1] - ends[0]))


def row_text(data: Prepared, row: int) -> str:
    return f"#{data.rows[row] + 1}"


@cached
def usual_query(data: Prepared) -> str:
    """In a plane, a point between two classes, where the answer is in doubt. Otherwise a row."""
    if not picture_has_all_features(data):
        return row_text(data, (data.test if len(data.test) else data.train)[0])
    assert data.y is not None
    rows = data.train[sample_rows(len(data.train), SEARCHED_ROWS)]
    X, y = data.X[rows], data.y[rows]
    if not data.classes:
        return point_text(data, X.mean(axis=0))
    central = cdist(X, X.mean(axis=0, keepdims=True))[:, 0].argmin()
    rival = np.where(y != y[central], cdist(X, X[[central]])[:, 0], np.inf).argmin()
    own = np.where(y == y[central], cdist(X, X[[rival]])[:, 0], np.inf).argmin()
    return point_text(data, 0.53 * X[own] + 0.47 * X[rival])


def value_of(data: Prepared, name: str, token: str) -> Any:
    if name in data.plan.categories:
        known = {label(each): each for each in data.dataset.frame[name].unique()}
        if token in known:
            return known[token]
        message = N_(
            "“{column}” can be {values}, but not “{value}”.",
            column=name,
            values=listed(known, 8),
            value=clipped(token, 30),
        )
        raise UserError(message)
    with suppress(ValueError):
        if abs(value := float(token.replace("−", "-"))) <= LARGEST:
            return value
    raise UserError(
        N_("“{column}” needs numbers, not “{value}”.", column=name, value=clipped(token, 30))
    )


def parse(data: Prepared, text: str) -> Query:
    if text.startswith("#"):
        number = int(text[1:]) if text[1:].isdecimal() and len(text) < 10 else 0
        if not len(found := np.flatnonzero(data.rows + 1 == number)):
            raise UserError(N_("There is no row {name} in use.", name=clipped(text, 30)))
        return Query(data.X[found], N_("row {number}", number=number), int(found[0]))
    names = [name for name in data.recipe.features if name in data.features]
    tokens = [each.strip() for each in text.replace("，", ",").split(",")]
    if len(tokens) != len(names):
        message = N_(
            "A query point needs one value for each feature: {columns}.",
            columns=listed(names, 6),
        )
        raise UserError(message)
    values = {name: [value_of(data, name, each)] for name, each in zip(names, tokens, strict=True)}
    return Query(data.transform(pd.DataFrame(values)), f"({clipped(', '.join(tokens), 50)})")


@cached
def query_in(data: Prepared, text: str) -> Query:
    """The typed point. If it is mistyped, the default point, with the reason in `problem`."""
    try:
        return parse(data, text.strip() or usual_query(data))
    except UserError as error:
        return replace(parse(data, usual_query(data)), problem=error.args[0])


def query_of(scene: Scene[Any]) -> Query:
    return query_in(scene.data, scene.settings.get(QUERY.name, ""))
