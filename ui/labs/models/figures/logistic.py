"""Logistic regression: lines of equal probability, the sigmoid, and the odds ratios."""

from typing import Any, TypeAlias

import numpy as np
from scipy.special import expit

from algorithms.models.logistic import Logistic
from algorithms.sampling import sample_rows
from algorithms.text import _
from ui.charts.board import Board, Chart, Figure, Table, number
from ui.charts.marks import INK, axis, bars, colour, curve, figure, sketch, subtitle, tag
from ui.charts.paths import stepped
from ui.charts.text import clipped, first_few, term
from ui.labs.models.figures.shared import (
    chance_text,
    chances_chart,
    class_name,
    exp_text,
    query_chart,
    query_output,
)
from ui.labs.models.query import query_of
from ui.labs.models.units import Equation, units_of
from ui.prediction.figures.boundary import boundary, ranges
from ui.prediction.figures.findings import joined, standing, top_note
from ui.prediction.figures.words import names_down
from ui.prediction.scene import Scene

Fitted: TypeAlias = Scene[Logistic]
SIGMOID_ROWS, TOP_FEATURES = 120, 12


def is_binary(scene: Fitted) -> bool:
    return len(scene.model.seen) == 2


def level_lines(scene: Fitted) -> list[dict[str, Any]]:
    """Shapes along which the probability is 10% and 90%, and a solid one at the threshold."""
    view, ends = scene.view, ranges(scene.view)
    slopes = scene.model.unscaled()[1][:, 0] @ view.basis
    height = scene.model.scores(view.origin[None])[0, 0]
    solved = int((np.abs(slopes) * np.ptp(ends, axis=1)).argmax())
    shapes = []
    for index, level in enumerate((-np.log(9), scene.cut, np.log(9))):
        if not slopes[solved] or np.isinf(level):
            continue
        line = ends.copy()
        line[solved] = (level - height - slopes[1 - solved] * ends[1 - solved]) / slopes[solved]
        place = dict(zip(("x0", "x1", "y0", "y1"), line.ravel().tolist(), strict=True))
        style = {"width": 2.5} if index == 1 else {"width": 1.2, "dash": "dash"}
        shapes.append({"type": "line", **place, "line": {"color": INK} | style})
    return shapes


def picture(scene: Fitted) -> Figure:
    if not is_binary(scene):
        return boundary(scene)
    note = _("lines at 10%, 50% and 90%") if scene.threshold == 0.5 else _("dashes at 10% and 90%")
    return boundary(scene, note, shapes=level_lines(scene))


def sigmoid_chart(scene: Fitted) -> Chart:
    model, train = scene.model, scene.data.train
    rows = train[sample_rows(len(train), SIGMOID_ROWS)]
    scores, own = model.scores(scene.data.X[rows])[:, 0], model.scores(query_of(scene).X)[0, 0]
    reach = stepped(1.05 * max(np.abs(scores).max(), abs(own), 6))
    z = np.union1d(np.linspace(-6, 6, 49), np.linspace(-reach, reach, 21))
    ticks = np.stack(np.broadcast_arrays(scores[:, None], [-0.025, 0.025]), axis=2)
    rugs = [
        sketch(ticks[scene.y[rows] == code] + (0, height), colour(code, 0.7), 2)
        for height, code in enumerate(model.seen)
    ]
    name = class_name(scene, model.seen[1])
    drawn = figure(
        [curve(z, expit(z), INK, line={"width": 3})],
        _("The sigmoid turns a score into a probability"),
        _("ticks are training points, at their true class"),
        xaxis=axis(_("Score z = b + w · x"), range=[-reach, reach]),
        yaxis=axis(
            _("Probability of class “{name}”", name=name), range=[-0.06, 1.06], tickformat=".0%"
        ),
        annotations=[tag((own, expit(own)), "★", font={"color": INK, "size": 28})],
        shapes=rugs,
    )
    return Chart(drawn)


def overview(scene: Fitted) -> Board:
    query, chances = query_of(scene), query_output(scene)
    if is_binary(scene):
        code, beside = scene.model.seen[1], sigmoid_chart(scene)
        text = _(
            "The star at {point} has the score z = {score}, so its probability of class “{name}” is {chance}.",
            point=query.name,
            score=number(scene.model.scores(query.X)[0, 0], 3),
            name=class_name(scene, code),
            chance=chance_text(chances[code]),
        )
    else:
        beside = chances_chart(scene, chances, _("The star's probabilities"))
        text = _(
            "Each class gets a score, and the softmax turns the scores into probabilities. "
            "The star at {point} is most likely “{name}”, at {chance}.",
            point=query.name,
            name=class_name(scene, chances.argmax()),
            chance=chance_text(chances.max()),
        )
    train = scene.data.train
    loss = -np.log(scene.output[train, scene.y[train]].clip(1e-300)).mean()
    numbers = scene.headline((_("Training log loss"), number(loss, 3)))
    return Board(
        [query_chart(scene, picture(scene)), beside], numbers, joined(standing(scene), text)
    )


def score_formula(scene: Fitted, name: str, equation: Equation) -> str:
    """The query point's score, worked out in the data's own units."""
    query = query_of(scene)
    pairs = zip(equation.coefficients, units_of(scene.data).values(query.X[0]), strict=True)
    used = [(weight, value) for weight, value in pairs if weight and value]
    score = equation.intercept + sum(weight * value for weight, value in used)
    parts = [
        number(equation.intercept),
        *(f"{term(weight)} × {term(value)}" for weight, value in used),
    ]
    lines = [f"★ {query.name}:  z = {first_few(parts, 6, ' + ')} = {number(score)}"]
    first, name = class_name(scene, scene.model.seen[0]), clipped(name, 20)
    lines.append(f"P({name}) / P({first}) = exp(z) = {exp_text(score)}")
    if is_binary(scene):
        lines.append(f"P({name}) = 1 / (1 + exp(−z)) = {number(expit(score))}")
    return "\n".join(lines)


def ratio_text(weight: float) -> str:
    """The odds ratio, with enough digits to tell it from 1."""
    return exp_text(weight, int(np.clip(3 - np.log10(abs(weight) or 1), 4, 12)))


def typical_rise(deviation: float) -> float:
    """1, or a power of ten near the standard deviation if one unit is tiny or huge beside it."""
    return 1.0 if 0.1 <= deviation < 100 else float(10 ** np.floor(np.log10(deviation or 1)))


def odds_board(scene: Fitted, name: str, equation: Equation) -> Board:
    """For the odds of the class `name` against the first."""
    units, weights = units_of(scene.data), equation.coefficients
    steps, labels = scene.model.spread * units.scale, [clipped(each, 30) for each in units.names]
    firsts = {column: group[0] for group in units.categories.values() for column in group}
    steps[list(firsts)] = 1
    effects = weights * steps
    order = np.argsort(-np.abs(effects), kind="stable")
    top = [each for each in order if firsts.get(each) != each][:TOP_FEATURES] or [0]
    paints = [colour(scene.model.seen[0]), colour(scene.data.classes.index(name))]
    reach = 1.35 * np.abs(effects[top]).max() or 1
    texts = [f"× {exp_text(effects[i], 3)}" for i in top]
    written = {"text": texts, "textposition": "outside", "cliponaxis": False, "hoverinfo": "skip"}
    horizontal = {"orientation": "h", "x": effects[top], "y": np.arange(len(top))}
    words = {"name": clipped(name, 20), "first": class_name(scene, scene.model.seen[0])}
    drawn = figure(
        [bars([paints[int(each > 0)] for each in effects[top]], **horizontal, **written)],
        _("Odds of “{name}” against “{first}”", **words),
        _("when a number rises by one standard deviation") * (len(firsts) < len(weights)),
        _("against a category's first value") * bool(firsts),
        xaxis=axis(
            _("Odds ratio, on a log scale"), range=[-reach, reach], tickvals=[0], ticktext=["× 1"]
        ),
        yaxis=names_down([labels[i] for i in top]),
    )
    lines = [
        [
            labels[i],
            number(weights[i], 6),
            ratio_text(weights[i]),
            labels[firsts[i]] if i in firsts else _("one unit less"),
        ]
        for i in top
    ]
    lines.append([_("Intercept"), number(equation.intercept, 6), "—", "—"])
    header = [_("Feature"), _("Coefficient in original units"), _("Odds ratio"), _("Compared with")]
    rise = typical_rise(steps[top[0]])
    words |= {"feature": labels[top[0]], "ratio": exp_text(rise * weights[top[0]], 3)}
    if top[0] in firsts:
        text = _(
            "With all else the same, “{feature}” has {ratio} times the odds of “{name}” that “{other}” has.",
            other=labels[firsts[top[0]]],
            **words,
        )
    else:
        text = _(
            "With all else the same, raising “{feature}” by {rise} multiplies the odds of class “{name}” by {ratio}.",
            rise=number(rise),
            **words,
        )
    shrunk = scene.params["penalty"] != "none" and _("The penalty pulls these ratios towards 1.")
    count = len(weights) - len(units.categories)
    title = subtitle(top_note(len(top), count))
    return Board(
        [Chart(drawn)],
        sentence=joined(text, shrunk, _("The ratios describe the data, and do not show cause.")),
        formula=score_formula(scene, name, equation),
        tables=[Table(header, lines, title=title)],
        height=max(240, 140 + 26 * len(top)),
    )
