"""Why a network may not learn: gradients by layer, dead ReLUs, and the activations' slopes."""

import numpy as np

from algorithms.network.backprop import ACTIVATIONS
from algorithms.network.insight import follow, gradient_sizes
from algorithms.sampling import sample_rows
from algorithms.text import _
from algorithms.work import Array
from ui.charts.board import Board, Chart, Table, number, percent, setting
from ui.charts.marks import ACCENT, SUGGESTED, axis, bars, colour, curve, figure
from ui.labs.network.algorithms import ACTIVATION
from ui.labs.network.scene import Net, dead_at, epochs_until, layer_names, layers_at
from ui.prediction.figures.curves import stage_chart

ROWS, EPOCHS = 1000, 40
FLAT = 0.05  # a slope below this passes back next to nothing


def training_sample(scene: Net) -> tuple[Array, Array]:
    rows = scene.data.train[sample_rows(len(scene.data.train), ROWS)]
    return scene.data.X[rows], scene.y[rows]


@np.errstate(all="ignore")
def is_stuck(scene: Net) -> bool:
    """Is the first layer about where it began? Adam makes full steps out of small gradients."""
    first, now = (layers_at(scene, stage)[0][0] for stage in (0, scene.stage))
    moved = np.linalg.norm(now - first) / np.linalg.norm(first)
    return bool(scene.model.problem.plan.solver != "adam" and moved < 0.1)


def gradients_board(scene: Net) -> Board:
    model, (X, y), names = scene.model, training_sample(scene), layer_names(scene)
    stages, kept = epochs_until(scene.stage, EPOCHS), model.kept(scene.stage)
    # The last line is for the weights in use, which after an early stop are older ones.
    thetas = [model.thetas[stage] for stage in [*stages, kept]]
    sizes = np.array([gradient_sizes(follow(model.problem, theta, X, y)) for theta in thetas])
    drawn = np.where(np.isfinite(sizes) & (sizes > 0), sizes, np.nan)
    up = axis(_("Root mean square of ∂L/∂w"), type="log", exponentformat="power")
    if len(powers := np.log10(drawn[~np.isnan(drawn)])):
        low, high = np.floor(powers.min() - 0.1), np.ceil(powers.max())
        up |= {"range": [low, high + 0.2], "dtick": np.ceil((high - low) / 8)}
    heights = bars(list(map(colour, range(len(names)))), x=names, y=drawn[-1], hoverinfo="y")
    note = _("over {count:,} training rows", count=len(y))
    now = figure([heights], _("Gradient size at epoch {n}", n=kept), note, yaxis=dict(up))
    curves = [(name, colour(index), drawn[:-1, index]) for index, name in enumerate(names)]
    by_epoch = stage_chart(scene, stages, curves, _("Gradient size by epoch"), up)

    first, dead = (dead_at(model, scene.data, stage) for stage in (0, scene.stage))
    header = [_("Layer"), _("Neurons"), _("Gradient at the start"), _("Gradient now")]
    columns = [
        names,
        map(str, model.problem.sizes[1:]),
        map(number, sizes[0]),
        map(number, sizes[-1]),
    ]
    words = [
        _(
            "At the start, the first layer's gradient was {ratio} times the output layer's.",
            ratio=number(sizes[0, 0] / sizes[0, -1] if sizes[0, -1] else None, 2),
        )
        if dead
        else _("There is no hidden layer, so the gradient cannot vanish on its way back.")
    ]
    if sizes[0, 0] < 0.05 * sizes[0, -1] and is_stuck(scene):
        words.append(
            _(
                "The gradient vanishes: each layer multiplies it by small slopes and weights, so the first "
                "layers barely learn. Try ReLU or tanh, fewer layers, or Adam."
            )
        )
    if dead and model.problem.plan.activation == "relu":
        header += [_("Dead at the start"), _("Dead now")]
        columns += [[*(str(each.sum()) for each in when), "—"] for when in (first, dead)]
        words.append(
            _(
                "Dead ReLUs: {count} of {all}. A dead one gives 0 for every training row, so no gradient "
                "reaches its weights. A high learning rate makes more of them die.",
                count=sum(int(each.sum()) for each in dead),
                all=sum(map(len, dead)),
            )
        )
    table = Table(header, list(zip(*columns, strict=True)))
    return Board([Chart(now), by_epoch], sentence=" ".join(words), tables=[table])


def activations_board(scene: Net) -> Board:
    model, z, charts = scene.model, np.linspace(-4, 4, 321), []
    used = model.problem.plan.activation
    for name, (activate, slope) in ACTIVATIONS.items():
        traces = [
            curve(z, activate(z), ACCENT, "f(z)", line={"width": 3}),
            curve(z, slope(activate(z)), SUGGESTED, _("Slope f′(z)"), line={"dash": "dash"}),
        ]
        note, hint = (_("in use"), "") if name == used else ("", _("click to use it"))
        title, up = str(ACTIVATION.options[name]), axis(range=[-1.2, 2.3])
        drawn = figure(traces, title, note, xaxis=axis("z"), yaxis=up)
        charts.append(Chart(drawn, hint=hint, on_click=setting(activation=name)))
    through = follow(model.problem, model.theta(scene.stage), *training_sample(scene))
    slopes = [ACTIVATIONS[used][1](each) for each in through.values[1:-1]]
    rows = [
        [name, number(each.mean(), 3), percent(float(np.mean(each < FLAT)))]
        for name, each in zip(layer_names(scene), slopes, strict=False)
    ]
    header = [_("Layer"), _("Mean slope"), _("Slopes below {flat}", flat=FLAT)]
    sentence = _(
        "On the way back, each neuron multiplies the gradient by its slope. The sigmoid's is at most 0.25; "
        "tanh's reaches 1 but fades at both ends; a ReLU's is 1 or 0."
    )
    tables = [Table(header, rows, title=_("In this network, on the training rows"))] if rows else []
    return Board(charts, sentence=sentence, tables=tables, height=320)
