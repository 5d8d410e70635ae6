"""The perceptron: its line, its mistakes by epoch, and each update in numbers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from algorithms.network.overlap import Overlap
from algorithms.network.perceptron import mistakes, rule_of, score_unit
from algorithms.text import _, ngettext
from algorithms.work import Array
from ui.charts.board import Board, Chart, Table, number, vector
from ui.charts.marks import INK, PAPER, SUGGESTED, Trace, axis, dots, ring_dots, spokes, strokes
from ui.charts.text import clipped, short_names, term
from ui.charts.view import linear_regions, name_tags, row_names
from ui.labs.network.figures.overview import headline
from ui.labs.network.figures.terms import products
from ui.labs.network.scene import Trained, class_overlap, epochs_until, has_ended
from ui.prediction.figures.boundary import slice_note, split_dots, target_dots, target_keys
from ui.prediction.figures.curves import stage_chart
from ui.prediction.figures.findings import error_worsening, joined, standing

REPLAYED_MISTAKES, LATER_FRAMES, REPLAYED_WEIGHTS = 300, 40, 8
LISTED_WEIGHTS, LISTED_CLASSES = 100, 10
CODE = (
    "w, b = zeros(d), 0",
    "for epoch in range(epochs):",
    "    for x, y in points:",
    "        if y * (w @ x + b) <= 0:",
    "            w, b = w + rate * y * x, b + rate * y",
    "    if no_mistake_in(epoch):",
    "        break",
    "return w, b",
)
MANY_CLASSES_CODE = (
    "w, b = zeros((classes, d)), zeros(classes)",
    *CODE[1:3],
    "        if not wins(y, scores=w @ x + b):",
    "            update(x, raising=y, lowering=rival)",
    *CODE[5:],
)


def boundary_score(scene: Trained, W: Array) -> float:
    """Of two classes, the second is predicted above this w·x + b. It is 0 at a threshold of 0.5."""
    return float(np.clip(scene.cut, -1e6, 1e6)) * score_unit(W)


def line_chart(scene: Trained, W: Array, traces: Sequence[Trace], updated: bool = False) -> Chart:
    view, lines = scene.view, W
    if len(W) == 1:  # the first class has a constant score
        lines = np.vstack([np.append(0 * W[0, :-1], boundary_score(scene, W)), W])
    regions = (
        linear_regions(view, lines[:, :-1], lines[:, -1], range(len(lines))) if W.any() else []
    )
    for region in regions:
        region["line"] = {"color": INK, "width": 2}
    blank = "" if W.any() else _("all weights are 0, so there is no line")
    if blank and updated:
        blank = _("the updates cancel out: all weights are 0 again, so there is no line")
    layout: dict[str, Any] = {"shapes": regions, "annotations": name_tags(scene.data, view)}
    traces = [*target_keys(scene), *traces]
    return Chart(
        view.figure(traces, _("Decision boundary"), slice_note(view), blank, **layout), 1.3
    )


def overlap_proof(scene: Trained) -> Overlap | None:
    """The proof that no line separates the classes, if one is found."""
    return None if has_ended(scene) else class_overlap(scene.data.X, scene.y, scene.data.train)


def proof_marks(scene: Trained) -> list[Trace]:
    if not (overlap := overlap_proof(scene)):
        return []
    point = scene.view.project(overlap.point[None])
    ends = scene.view.project(scene.data.X[overlap.rows])
    star = {"symbol": "star", "size": 22, "color": INK, "line": {"color": PAPER, "width": 1.5}}
    return [
        spokes(ends, point, INK, dash="dot"),
        dots(point, star, name=_("Among both classes"), showlegend=True),
    ]


def summary(scene: Trained, starred: bool = True) -> str:
    errors = scene.model.errors
    worse = errors is not None and scene.stage and error_worsening(scene, errors[:, : scene.stage])
    return joined(standing(scene), convergence(scene, starred), worse)


def convergence(scene: Trained, starred: bool = True) -> str:
    """`starred` is whether the picture that marks the proof is in sight."""
    if has_ended(scene):
        return ngettext(
            "It converged after {n} update: epoch {epoch} had no mistake, so the training rows are separable.",
            "It converged after {n} updates: epoch {epoch} had no mistake, so the training rows are separable.",
            sum(scene.model.counts),
            epoch=scene.stage,
        )
    if overlap := overlap_proof(scene):
        if not starred:
            return _("It can never converge: no straight line separates the classes.")
        one, other = map(scene.label, overlap.classes)
        return _(
            "It can never converge: no straight line separates {one} from {other}. The star lies "
            "between points of {one} and also between points of {other}, so a line would need it on "
            "both sides. A network with a hidden layer can draw a curved boundary.",
            one=_("class {name}", name=clipped(one, 20)),
            other=_("class {name}", name=clipped(other, 20)),
        )
    return _(
        "It has not converged yet. If a straight line separates the classes, it will find one, so train on. "
        "The narrower the gap, the more updates it needs."
    )


def path_board(scene: Trained) -> Board:
    """The overview without the picture of the line."""
    counts = scene.model.counts[: scene.stage]
    numbers = [*headline(scene), (_("Updates"), f"{sum(counts):,}")]
    stages, values = np.arange(scene.stage + 1), np.array([np.nan, *counts])
    up = axis(_("Mistakes"), rangemode="tozero", **({"dtick": 1} if max([0, *counts]) <= 8 else {}))
    chart = stage_chart(scene, stages, [("", SUGGESTED, values)], _("Mistakes in each epoch"), up)
    return Board([chart], numbers, summary(scene, starred=False))


def overview(scene: Trained) -> Board:
    board, points = path_board(scene), [*split_dots(scene), *proof_marks(scene)]
    updated = bool(scene.model.counts[: scene.stage])
    line = line_chart(scene, scene.model.weights[scene.stage], points, updated=updated)
    return replace(board, charts=[line, *board.charts], sentence=summary(scene))


def weights_table(scene: Trained, columns: dict[str, Array], most: int, title: str = "") -> Table:
    """Each column holds a weight for every feature, and then the bias."""
    names, count = [*short_names(scene.data.names, 24), _("bias")], len(scene.data.names)
    places = [*range(min(count, most)), count]
    rows = [[names[i], *(number(weights[i]) for weights in columns.values())] for i in places]
    if count > most:
        rows.insert(-1, ["…"] * len(rows[0]))
    return Table([_("Weight"), *columns], rows, title=title)


def all_weights(scene: Trained, W: Array, most: int = REPLAYED_WEIGHTS) -> list[Table]:
    names = scene.data.classes[:LISTED_CLASSES] if len(W) > 1 else ["w"]
    title = _("{shown} of {count} classes", shown=len(names), count=len(W))
    columns = dict(zip(names, W, strict=False))
    return [weights_table(scene, columns, most, title if len(names) < len(W) else "")]


def change_table(scene: Trained, before: Array, W: Array, line: int) -> Table:
    columns = {_("Before"): before[line], _("Change"): W[line] - before[line], _("After"): W[line]}
    title = _("Class {name}", name=scene.label(line)) if len(W) > 1 else ""
    return weights_table(scene, columns, REPLAYED_WEIGHTS, title)


def weights_board(scene: Trained) -> Board:
    W = scene.model.weights[scene.stage]
    if scene.n_classes == 2:
        sentence = _(
            "A point is called {name} when w·x + b is above {value}.",
            name=scene.label(1),
            value=number(boundary_score(scene, W)),
        )
    else:
        sentence = _("Each class has a score w·x + b, and the highest wins.")
    return Board(sentence=sentence, tables=all_weights(scene, W, LISTED_WEIGHTS))


def old_line(scene: Trained, W: Array) -> list[Trace]:
    """Where the boundary of two classes crosses the picture."""
    view = scene.view
    slope, height = W[0, :-1] @ view.basis, W[0, :-1] @ view.origin + W[0, -1]
    if len(W) > 1 or not slope.any():
        return []
    centre, reach = view.bounds().mean(axis=1), 4 * np.ptp(view.bounds(), axis=1).max()
    foot = centre - slope * (slope @ centre + height) / (slope @ slope)
    along = np.array([-slope[1], slope[0]]) * reach / np.linalg.norm(slope)
    line = strokes(np.array([[foot - along, foot + along]]), INK, dash="dash")
    return [line | {"name": _("Before the update"), "showlegend": True}]


def update_lines(scene: Trained, before: Array, W: Array, row: int, signs: Array) -> str:
    rates = rule_of(scene.params).rates(scene.y[scene.data.train])
    x, rate = scene.data.X[row], number(rates[scene.y[row]])
    if len(W) == 1:
        w, b, y = before[0, :-1], before[0, -1], term(signs[0])
        return (
            f"y(w·x + b) = {y} × ({products(w, x)} + {term(b)}) = {number(signs[0] * (w @ x + b))} ≤ 0\n"
            f"w ← w + ηyx = {vector(w)} + {rate} × {y} × {vector(x)} = {vector(W[0, :-1])}\n"
            f"b ← b + ηy = {number(b)} + {rate} × {y} = {number(W[0, -1])}"
        )
    scores, true, rival = before @ [*x, 1], int(signs.argmax()), int(signs.argmin())
    lines = [
        f"w·x + b:  {number(scores[true])} ({scene.label(true)}) ≤ {number(scores[rival])} ({scene.label(rival)})"
    ]
    lines += [f"x = {vector(x)},   η = {rate}"]
    lines += [
        f"{scene.label(k)}:  w ← w {sign} ηx = {vector(W[k, :-1])},   b ← b {sign} η = {number(W[k, -1])}"
        for k, sign in [(true, "+"), (rival, "−")]
    ]
    return "\n".join(lines)


def updates(scene: Trained) -> Iterator[tuple[int, int, Array, Array, Array]]:
    """Each mistake's epoch, row and signs, and the weights before and after it."""
    train, W = scene.data.train, scene.model.weights[0].copy()
    X, y, before = scene.data.X[train], scene.y[train], W.copy()
    for epoch in range(1, scene.stage + 1):
        for place, signs in mistakes(W, X, y, rule_of(scene.params), epoch):
            yield epoch, int(train[place]), signs, before, (before := W.copy())


def replay(scene: Trained) -> Iterator[Board]:
    model, learning, epoch = scene.model, scene.as_fitted, 0
    rows = target_dots(scene, np.isin(scene.view.rows, scene.data.train))
    code = CODE if scene.n_classes == 2 else MANY_CLASSES_CODE

    def weights_frame(shown: Trained, line: int, W: Array, sentence: str, *marks: Trace) -> Board:
        names = (
            [f"{clipped(name, 20)}:  " for name in scene.data.classes[:4]] if len(W) > 1 else [""]
        )
        lines = "\n".join(
            f"{name}w = {vector(own[:-1])},   b = {number(own[-1])}"
            for name, own in zip(names, W, strict=False)
        )
        chart = line_chart(shown, W, [rows, *marks])
        return Board([chart], (), sentence, lines, all_weights(scene, W), code=code, line=line)

    sentence = _(
        "All weights start at 0. The training rows come in turn, and only a mistake changes the weights."
    )
    if scene.n_classes == 2:
        sentence += " " + _(
            "y is +1 for class {one} and −1 for class {other}.",
            one=clipped(scene.label(1), 20),
            other=clipped(scene.label(0), 20),
        )
    if rule_of(scene.params).class_weight != "none":
        sentence += " " + _("η is the learning rate times the weight of the point's class.")
    yield weights_frame(learning, 0, model.weights[0], sentence)
    for count, (epoch, row, signs, before, W) in enumerate(
        islice(updates(scene), REPLAYED_MISTAKES), 1
    ):
        sentence = _(
            "Epoch {epoch}, mistake {count}: point {row} is of class {name}, but was not on that side of the line. "
            "The update, drawn here, moves its score towards its class.",
            epoch=epoch,
            count=count,
            row=row_names(scene.data, [row])[0],
            name=scene.label(scene.y[row]),
        )
        ring = ring_dots(scene.view.project(scene.data.X[[row]]), size=22, width=3)
        chart = line_chart(learning, W, [rows, *old_line(scene, before), ring])
        tables = [change_table(scene, before, W, int(line)) for line in np.flatnonzero(signs)]
        lines = update_lines(scene, before, W, row, signs)
        yield Board([chart], (), sentence, lines, tables, code=code, line=4)
    if sum(model.counts[: scene.stage]) > REPLAYED_MISTAKES:
        for later in epochs_until(scene.stage - epoch, LATER_FRAMES):
            sentence = _(
                "Beyond {most} mistakes, the replay shows ends of epochs. Mistakes in epoch {epoch}: {count:,}.",
                most=REPLAYED_MISTAKES,
                epoch=epoch + later,
                count=model.counts[epoch + later - 1],
            )
            yield weights_frame(learning, 5, model.weights[epoch + later], sentence)
    yield weights_frame(scene, 7, model.weights[scene.stage], summary(scene), *proof_marks(scene))
