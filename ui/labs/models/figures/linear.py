"""Linear regression: the fit, its error by degree, and its weights as a penalty grows."""

from typing import TypeAlias

import numpy as np

from algorithms.models.linear import CHECKED_ROWS, Polynomial
from algorithms.params import Settings
from algorithms.text import _, ngettext
from ui.charts.board import Board, Chart, Figure, Gesture, Table, number
from ui.charts.marks import GREY, axis, colour, curve, figure, rule, safe, sketch
from ui.charts.paths import is_dragged, with_lines_as_shapes
from ui.charts.text import clipped, first_few
from ui.labs.models.figures.shared import MAIN_WIDTH, top_indices, validation_chart
from ui.labs.models.fits import errors_by_degree, weight_path
from ui.labs.models.units import Equation, linear_equation, term_names
from ui.prediction.figures.boundary import boundary, is_curve
from ui.prediction.figures.findings import joined, standing, top_note
from ui.prediction.scene import Scene

Fitted: TypeAlias = Scene[Polynomial]
RESIDUAL_ROWS = 200
NAMED_TERMS, DRAWN_TERMS, TABLE_TERMS = 6, 20, 20
CLEARLY_WORSE = 1.1  # times the lowest validation error


def picture(scene: Fitted) -> Figure:
    """Under a curve through few points, a line shows each training residual."""
    train = scene.data.train
    if not is_curve(scene) or len(train) > RESIDUAL_ROWS:
        return boundary(scene)
    x, y = scene.data.X[train, 0], scene.y[train]
    reach = np.ptp(scene.y)
    fitted = scene.model.output(scene.data.X[train]).clip(y.min() - reach, y.max() + reach)
    lines = np.stack([np.column_stack([x, y]), np.column_stack([x, fitted])], axis=1)
    shapes = [sketch(lines, GREY, 1) | {"layer": "below"}]
    return boundary(scene, _("grey lines are the residuals"), shapes=shapes)


def degree_chart(scene: Fitted) -> Chart:
    names, top = (_("Error by degree"), _("Polynomial degree")), 1.3 * scene.model.variance**0.5
    errors = errors_by_degree(scene)
    return validation_chart(scene, errors, "degree", names, CHECKED_ROWS, range=[0, top or 1])


def path_chart(scene: Fitted, penalty: str) -> Chart:
    (alphas, weights), names = weight_path(scene, penalty), term_names(scene.data, scene.model)
    powers, order = np.log10(alphas), np.argsort(-np.nansum(np.abs(weights), axis=1), kind="stable")
    traces = [
        curve(powers, weights[each], colour(-1, 0.5)) for each in order[NAMED_TERMS:DRAWN_TERMS]
    ]
    traces += [
        curve(powers, weights[each], colour(place), safe(clipped(names[each], 14)), hoverinfo="y")
        for place, each in enumerate(np.sort(order[:NAMED_TERMS]))
    ]
    ticks = np.arange(np.round(powers[-1]), powers[0] + 0.5, 1 if penalty == "l1" else 2)
    across = axis("alpha", tickvals=ticks, ticktext=[number(10.0**each) for each in ticks])
    chosen = scene.params["penalty"] == penalty
    drawn = figure(
        traces,
        _("Lasso path") if penalty == "l1" else _("Ridge path"),
        top_note(DRAWN_TERMS, len(order)),
        xaxis=across | {"zeroline": False, "range": [powers[-1], powers[0]]},
        yaxis=axis(_("Weight of the standardised term")),
        shapes=[rule("x", np.log10(scene.params["alpha"]))] if chosen else [],
    )

    def go(click: Gesture) -> Settings:
        alpha = 10 ** np.clip(click.x, powers[-1], powers[0])
        return {"penalty": penalty, "alpha": float(f"{alpha:.2g}")}

    return Chart(drawn, on_click=go, hint=_("click to use a value"))


def summary(scene: Fitted) -> str:
    weights, degree = scene.model.theta[1:, 0], scene.params["degree"]
    if scene.params["penalty"] == "l1":
        return _(
            "The lasso keeps {kept} of the {total} terms, and sets the weights of the rest to exactly 0.",
            kept=np.count_nonzero(weights),
            total=len(weights),
        )
    if scene.params["penalty"] == "l2":
        return _(
            "Ridge pulls every weight towards 0 and drops none. The largest in size is now {weight}.",
            weight=number(weights[np.abs(weights).argmax()], 3),
        )
    held_out = np.nan_to_num(errors_by_degree(scene)[1], nan=np.inf)
    if len(held_out) == 1 or np.isinf(held_out.min()):
        return _("Least squares picks the weights with the smallest sum of squared residuals.")
    if held_out[degree - 1] <= CLEARLY_WORSE * held_out.min() + 1e-9 * scene.model.variance**0.5:
        text = _(
            "Degree {degree} suits this data: no other predicts left-out points much better.",
            degree=degree,
        )
    elif degree <= held_out.argmin():
        text = _(
            "Degree {degree} underfits: a higher degree predicts left-out points better.",
            degree=degree,
        )
    else:
        text = _(
            "Degree {degree} overfits: it follows the training points closely, "
            "but a lower degree predicts left-out points better.",
            degree=degree,
        )
    return text


def overview(scene: Fitted) -> Board:
    penalty = scene.params["penalty"]
    beside = degree_chart(scene) if penalty == "none" else path_chart(scene, penalty)
    name = _("Test RMSE") if scene.tested else _("Training RMSE")
    numbers = scene.headline((name, number(scene.error(scene.judged), 3)))
    drawn = with_lines_as_shapes(picture(scene)) if is_dragged(scene.settings) else picture(scene)
    charts = [Chart(drawn, MAIN_WIDTH), beside]
    return Board(charts, numbers, joined(standing(scene), summary(scene)))


def sum_text(equation: Equation) -> str:
    parts = (
        f"{'−' if value < 0 else '+'} {number(abs(value))} × {clipped(name, 24)}"
        for name, value in zip(equation.names, equation.coefficients, strict=True)
        if value
    )
    return f"{number(equation.intercept)} {first_few(parts, 8, ' ')}"


def weights_board(scene: Fitted) -> Board:
    equation, weights = linear_equation(scene.data, scene.model), scene.model.theta[1:, 0]
    lines = [[_("Intercept"), number(equation.intercept, 6), "—"]]
    lines += [
        [clipped(equation.names[i], 40), number(equation.coefficients[i], 6), number(weights[i])]
        for i in top_indices(np.abs(weights), TABLE_TERMS)
    ]
    header = [_("Term"), _("Coefficient in original units"), _("Weight of the standardised term")]
    sentence = ngettext(
        "As alpha grows, ridge shrinks the weight smoothly, and the lasso takes it to exactly 0.",
        "As alpha grows, ridge shrinks the weights smoothly, and the lasso drops the terms one by one.",
        len(weights),
    )
    return Board(
        [path_chart(scene, "l2"), path_chart(scene, "l1")],
        sentence=sentence,
        formula=f"{scene.data.recipe.target} ≈ {sum_text(equation)}",
        tables=[Table(header, lines, title=top_note(TABLE_TERMS, len(weights)))],
    )
