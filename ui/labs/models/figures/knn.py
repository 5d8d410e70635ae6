"""Nearest neighbours: the query point's voters, the error by k, and the vote step by step."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from algorithms.models.knn import CHECKED_ROWS, Neighbours, vote_weights
from algorithms.text import _, listed, ngettext
from algorithms.work import Array
from ui.charts.board import Board, Chart, Table, number, thin, vector
from ui.charts.marks import INK, colour, colours, dots, sketch, tag
from ui.charts.text import first_few, term
from ui.charts.view import rings, row_names
from ui.labs.models.figures.shared import (
    class_name,
    query_chart,
    query_output,
    query_place,
    top_indices,
    validation_chart,
)
from ui.labs.models.fits import errors_by_k
from ui.labs.models.query import query_of
from ui.prediction.figures.boundary import boundary, is_curve, ramp, target_dots
from ui.prediction.figures.findings import joined, standing
from ui.prediction.scene import Scene

Fitted: TypeAlias = Scene[Neighbours]
NUMBERED = TABLE_ROWS = 12
MOST_FRAMES = 30
CODE = (
    "def predict(query, X, y, k):",
    "    distances = [distance(query, x) for x in X]",
    "    votes = Counter()",
    "    for i in np.argsort(distances)[:k]:",
    "        votes[y[i]] += {weight}",
    "    return max(votes, key=votes.get)",
)
MEAN_CODE = (
    *CODE[:2],
    "    weights = {{}}",
    CODE[3],
    "        weights[i] = {weight}",
    "    return np.average(y[[*weights]], weights=[*weights.values()])",
)


@dataclass(frozen=True, eq=False)
class Voters:
    """The query point's neighbours, nearest first."""

    rows: Array  # in X
    distances: Array
    votes: Array
    targets: Array
    places: Array  # in the picture


def voters_of(scene: Fitted) -> Voters:
    model = scene.model
    distances, found = (each[:, : scene.stage] for each in model.neighbours(query_of(scene).X))
    rows = scene.data.train[model.index.rows[found[0]]]
    places = scene.view.project(scene.data.X[rows])
    if is_curve(scene):
        places[:, 1] = scene.y[rows]
    votes = vote_weights(distances, model.weights)[0]
    return Voters(rows, distances[0], votes, scene.y[rows], places)


def reach_shapes(scene: Fitted, voters: Voters, count: int) -> list[dict[str, Any]]:
    """A line to each of the first neighbours and, with two features, a circle through the last."""
    at, ends = query_place(scene), voters.places[:count]
    lines = np.stack(np.broadcast_arrays(at, ends), axis=1)
    shapes = [sketch(lines, INK, 1)]
    if len(scene.data.names) == 2 and count:
        corners = 48 if scene.params["metric"] == "euclidean" else 4
        edge = rings(scene.view, query_of(scene).X, voters.distances[count - 1], corners)
        shapes.append(sketch(edge, INK, 2) | {"fillcolor": colour(-1, 0.12)})
    return shapes


def picture(scene: Fitted, title: str = "") -> Chart:
    shapes = reach_shapes(scene, voters_of(scene), scene.stage)
    return query_chart(scene, boundary(scene, title=title, shapes=shapes))


def close_up(scene: Fitted, voters: Voters, count: int) -> Chart:
    """The training rows around the query point, with its first neighbours enlarged."""
    targets, ends = voters.targets[:count], voters.places[:count]
    paint = colours(targets) if scene.n_classes else ramp(scene, targets)
    points = [
        target_dots(scene, np.isin(scene.view.rows, scene.data.train), size=9, opacity=0.5),
        dots(ends, paint | {"size": 15, "line": {"color": INK, "width": 1.5}}),
    ]
    turns = np.arctan2(*(ends - query_place(scene)).T[::-1])
    ranks = [
        tag(at, str(i + 1), xshift=20 * np.cos(turns[i]), yshift=20 * np.sin(turns[i]))
        for i, at in enumerate(ends[:NUMBERED])
    ]
    layout: dict[str, Any] = {"shapes": reach_shapes(scene, voters, count), "annotations": ranks}
    drawn = boundary(scene, title=_("Around the query point"), points=points, **layout)
    layout, at = drawn["layout"], query_place(scene)
    reach = np.linalg.norm(voters.places - at, axis=1).max()
    reach = (reach if scene.view.sliced else voters.distances[-1]) or 1
    # Under a curve only the feature is zoomed, and less, so that the curve keeps some of its shape.
    zooms = {"xaxis": 5} if is_curve(scene) else {"xaxis": 1.4, "yaxis": 1.4}
    for (name, zoom), middle in zip(zooms.items(), at.tolist(), strict=False):
        layout[name]["range"] = [middle - zoom * reach, middle + zoom * reach]
    layout["yaxis"] |= {} if is_curve(scene) else {"scaleanchor": "x"}
    layout |= {"images": [], "uirevision": f"{scene.view.revision}{at}{reach}"}
    return query_chart(scene, drawn)


def tally(scene: Fitted, voters: Voters, count: int) -> str:
    totals = np.bincount(voters.targets[:count], voters.votes[:count], scene.n_classes)
    parts = (
        _("{votes} for “{name}”", votes=number(totals[each], 3), name=class_name(scene, each))
        for each in top_indices(totals, 4)
        if totals[each]
    )
    return str(listed(parts, 3))


def prediction_sentence(scene: Fitted, voters: Voters) -> str:
    query, output = query_of(scene), query_output(scene)
    if not scene.n_classes:
        text = ngettext(
            "The star at {point} is predicted to be {value}, the value of its nearest neighbour.",
            "The star at {point} is predicted to be {value}, the mean of its {n} nearest neighbours.",
            scene.stage,
            point=query.name,
            value=number(output, 3),
        )
    else:
        text = ngettext(
            "The star at {point} is put in class “{name}”, like its nearest neighbour.",
            "The star at {point} is put in class “{name}” by its {n} nearest neighbours. Their votes are {tally}.",
            scene.stage,
            point=query.name,
            name=class_name(scene, output.argmax()),
            tally=tally(scene, voters, scene.stage),
        )
        if np.count_nonzero(output == output.max()) > 1:
            text = joined(text, _("A tie goes to the first class."))
    own = query.row in voters.rows and _("It is a training row, so it is its own neighbour.")
    weighted = scene.model.weights == "distance" and _("Nearer neighbours count for more.")
    return joined(text, weighted, own)


def overview(scene: Fitted) -> Board:
    names, errors = (_("Error by k"), str(scene.algorithm.unit)), errors_by_k(scene)
    # On an axis that ends at 1%, one stray point would look like a trend.
    up = {"range": [-0.002, 1.1 * np.nanmax(errors, initial=0.05)]} if scene.n_classes else {}
    charts = [
        picture(scene),
        validation_chart(scene, errors, "n_neighbors", names, CHECKED_ROWS, **up),
    ]
    held_out = errors[1, min(scene.stage, errors.shape[1]) - 1]
    own = _("Validation {measure}", measure=scene.error_name), scene.error_text(held_out)
    return Board(
        charts,
        scene.headline(own),
        joined(standing(scene), prediction_sentence(scene, voters_of(scene))),
    )


def voters_table(scene: Fitted, voters: Voters, count: int, marked: bool = False) -> Table:
    shown = thin(count, TABLE_ROWS)
    lines = [
        [
            str(i + 1),
            name,
            number(voters.distances[i]),
            class_name(scene, voters.targets[i]),
            number(voters.votes[i]),
        ]
        for i, name in zip(shown, row_names(scene.data, voters.rows[shown]), strict=True)
    ]
    header = [_("Neighbour"), _("Row"), _("Distance"), str(scene.data.recipe.target), _("Vote")]
    title = _("Some of the neighbours; the others count too") if count > TABLE_ROWS else ""
    return Table(header, lines, [(len(lines) - 1, 2)] * marked, title)


def vote_formula(scene: Fitted, voters: Voters) -> str:
    total, output = number(voters.votes.sum()), query_output(scene)
    if scene.n_classes:
        totals = np.bincount(voters.targets, voters.votes, scene.n_classes)
        return "\n".join(
            f"P({class_name(scene, each)}) = {number(totals[each])} / {total} = {number(output[each])}"
            for each in top_indices(output, 3)
        )
    parts = (
        term(target) if scene.model.weights == "uniform" else f"{number(weight)} × {term(target)}"
        for target, weight in zip(voters.targets, voters.votes, strict=True)
    )
    return f"ŷ = ({first_few(parts, 5, ' + ')}) / {total} = {number(output)}"


def distance_formula(scene: Fitted, voters: Voters, index: int) -> str:
    pairs = zip(query_of(scene).X[0], scene.data.X[voters.rows[index]], strict=True)
    differences = [f"{number(a)} − {term(b)}" for a, b in pairs]
    if scene.params["metric"] == "euclidean":
        total = f"√({first_few((f'({each})²' for each in differences), 2, ' + ')})"
    else:
        total = first_few((f"|{each}|" for each in differences), 2, " + ")
    return f"d = {total} = {number(voters.distances[index])}"


def scaling_remark(scene: Fitted) -> str:
    return "" if scene.data.recipe.scale == "none" else _("Distances use the scaled features.")


def votes_board(scene: Fitted) -> Board:
    voters = voters_of(scene)
    return Board(
        [close_up(scene, voters, scene.stage)],
        sentence=joined(prediction_sentence(scene, voters), scaling_remark(scene)),
        formula=vote_formula(scene, voters),
        tables=[voters_table(scene, voters, scene.stage)],
        height=460,
    )


def replay(scene: Fitted) -> Iterator[Board]:
    voters, query = voters_of(scene), query_of(scene)
    weight = "1" if scene.model.weights == "uniform" else "1 / distances[i]"
    code = [each.format(weight=weight) for each in (CODE if scene.n_classes else MEAN_CODE)]

    def frame(count: int, line: int, sentence: str, formula: str) -> Board:
        table = voters_table(scene, voters, count, marked=line == 4)
        chart = close_up(scene, voters, count)
        return Board([chart], (), sentence, formula, [table], code=code, line=line)

    start = _(
        "To predict the star at {point}, first measure its distance to every training point.",
        point=query.name,
    )
    yield frame(0, 1, joined(start, scaling_remark(scene)), f"x = {vector(query.X[0])}")
    for index in thin(scene.stage, MOST_FRAMES):
        words = {"rank": index + 1, "row": row_names(scene.data, voters.rows[[index]])[0]}
        if scene.n_classes:
            text = _(
                "Neighbour {rank} is row {row}, which votes for class “{name}”. The votes so far are {tally}.",
                name=class_name(scene, voters.targets[index]),
                tally=tally(scene, voters, index + 1),
                **words,
            )
        else:
            value = number(voters.targets[index])
            text = _("Neighbour {rank} is row {row}, whose value is {value}.", value=value, **words)
        yield frame(index + 1, 4, text, distance_formula(scene, voters, index))
    yield frame(scene.stage, 5, prediction_sentence(scene, voters), vote_formula(scene, voters))
