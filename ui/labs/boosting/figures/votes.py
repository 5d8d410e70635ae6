"""One row's prediction, as the learners' votes add up to it."""

from dataclasses import replace

import numpy as np

from algorithms.boosting.adaboost import Samme, SammeR
from algorithms.boosting.ensemble import Gradient, Median
from algorithms.params import Number, Settings
from algorithms.prediction.family import decide
from algorithms.text import N_, _
from algorithms.work import Array
from ui.charts.board import Board, Chart, Gesture, Table, number, thin
from ui.charts.marks import ACCENT, GREY, INK, Trace, axis, colour, curve, ring_dots, safe
from ui.charts.text import clipped
from ui.charts.view import row_names
from ui.labs.boosting.scene import Boosted
from ui.prediction.figures.boundary import boundary, is_curve, places, ranges, split_dots
from ui.prediction.figures.curves import stage_chart
from ui.prediction.figures.findings import joined

ROW = Number(
    "row",
    N_("Row (0: the first test row)"),
    N_(
        "A row of the table, counted from 1. At 0, the first test row is shown. You can also click a point."
    ),
    default=0,
    low=0,
    high=0,
    limits=(0, 10**7),
    resets_with=("dataset", "file"),
)
SHOWN_CLASSES, TABLE_ROUNDS = 6, 12


def picked(scene: Boosted) -> int | None:
    """The chosen row's place in X."""
    found = np.flatnonzero(scene.data.rows == scene.settings.get("row", 0) - 1)
    return int(found[0]) if len(found) else None


def row_ring(scene: Boosted, row: int) -> Trace:
    at = scene.view.project(scene.data.X[[row]])
    at[:, 1] = scene.y[row] if is_curve(scene) else at[:, 1]
    return ring_dots(at, size=22, width=3)


def picking_chart(scene: Boosted, row: int | None = None, hint: str = "") -> Chart:
    """The main picture, where a click chooses the nearest row."""
    row, points = picked(scene) if row is None else row, split_dots(scene)
    if row is not None:
        points.append(row_ring(scene, row))
        hint = hint or _("see “Why this prediction?”")
    drawn = boundary(scene, points=points)

    def pick(click: Gesture) -> Settings:
        spans = np.ptp(ranges(scene.view), axis=1)
        spans[1] = (np.ptp(scene.y) or 1) if is_curve(scene) else spans[1]
        nearest = np.linalg.norm((places(scene) - (click.x, click.y)) / spans, axis=1).argmin()
        return {"row": int(scene.data.rows[scene.view.rows[nearest]]) + 1, "tab": "votes"}

    return Chart(drawn, width=1.2, on_click=pick, hint=hint or _("click a point for its votes"))


def voting_rule(scene: Boosted) -> str:
    model = scene.model
    if isinstance(model, Samme):
        return _(
            "Each learner gives its whole vote weight to one class, and the largest total wins."
        )
    if isinstance(model, SammeR):
        return _(
            "Each learner votes (K − 1)(ln p − mean ln p) for every class, and the largest total wins."
        )
    if isinstance(model, Median):
        return _(
            "The prediction is the median of the learners' predictions, each counted by its vote weight."
        )
    if isinstance(model, Gradient):
        return _(
            "Each round adds its correction, times the learning rate, to a constant first guess."
        )
    return _("The prediction is the mean of the trees' answers.")


def class_votes(scene: Boosted, votes: Array) -> tuple[Chart, Table]:
    model, totals = scene.model, scene.model.offset + votes.cumsum(axis=0)
    shown = np.sort(np.argsort(-totals[-1], kind="stable")[:SHOWN_CLASSES])
    names = [clipped(scene.label(model.seen[each]), 16) for each in shown]
    curves = [
        (safe(n), colour(model.seen[k]), totals[:, k]) for n, k in zip(names, shown, strict=True)
    ]
    stages = range(1, scene.stage + 1)
    chart = stage_chart(scene, stages, curves, _("The votes add up"), axis(_("Total vote")))
    header = [_("Round"), *(_("Vote for {name}", name=name) for name in names)]
    header += [_("Total for {name}", name=name) for name in names]
    lines = [
        [str(index + 1), *map(number, votes[index, shown]), *map(number, totals[index, shown])]
        for index in thin(scene.stage, TABLE_ROUNDS)
    ]
    if isinstance(model, Gradient):
        lines.insert(0, [_("First guess"), *["—"] * len(shown), *map(number, model.offset[shown])])
    winner = 1 + len(shown) + int(totals[-1, shown].argmax())
    return chart, Table(header, lines, [(len(lines) - 1, winner)])


def number_votes(scene: Boosted, votes: Array, row: int) -> tuple[Chart, Table]:
    model, stages = scene.model, range(1, scene.stage + 1)
    running = np.concatenate(list(model.outputs(scene.data.X[[row]], stages)))
    actual = np.full(scene.stage, scene.y[row])
    curves = [(_("Actual"), INK, actual), (_("Prediction so far"), ACCENT, running)]
    title = _("The prediction, round by round")
    chart = stage_chart(scene, stages, curves, title, axis(scene.data.recipe.target))
    if isinstance(model, Gradient):
        own = _("Correction × learning rate")
    else:
        own = _("Learner's prediction")
        guesses = curve(stages, votes, GREY, _("One learner"), mode="markers", type="scatter")
        chart.figure["data"].insert(0, guesses | {"marker": {"color": GREY}})
    columns = {own: votes} | ({_("Vote weight"): model.alphas} if isinstance(model, Median) else {})
    columns[_("Prediction so far")] = running
    lines = [
        [str(index + 1), *(number(each[index]) for each in columns.values())]
        for index in thin(scene.stage, TABLE_ROUNDS)
    ]
    if isinstance(model, Gradient):
        lines.insert(0, [_("First guess"), "—", number(model.offset)])
    return chart, Table([_("Round"), *columns], lines, [(len(lines) - 1, len(columns))])


def votes_board(scene: Boosted) -> Board:
    row, model = picked(scene), scene.model
    row = int(scene.judged[0]) if row is None else row
    X = model.inputs(scene.data.X[[row]])
    votes = np.concatenate([model.votes(X, index) for index in range(scene.stage)])
    chart, table = class_votes(scene, votes) if scene.n_classes else number_votes(scene, votes, row)
    if scene.stage > TABLE_ROUNDS:
        table = replace(table, title=_("Some of the rounds; the others count too"))
    sentence = _(
        "The model predicts {predicted} for row {name}, whose true value is {truth}.",
        name=row_names(scene.data, [row])[0],
        truth=scene.label(scene.y[row]),
        predicted=scene.label(scene.predicted[row]),
    )
    side = _("It is a test point.") if row in scene.data.test else _("It is a training point.")
    overruled = scene.predicted[row] != decide(scene.output[[row]])[0] and _(
        "Here the threshold of {threshold} overrules the vote.", threshold=number(scene.threshold)
    )
    picture = picking_chart(scene, row, _("click another point"))
    sentence = joined(sentence, side, voting_rule(scene), overruled)
    return Board([picture, chart], sentence=sentence, tables=[table])
