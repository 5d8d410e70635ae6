"""One row followed forward and back, all at once or step by step."""

from collections.abc import Iterator

import numpy as np

from algorithms.params import Number
from algorithms.text import N_, _
from ui.charts.board import Board, Chart, Table, number
from ui.charts.text import clipped
from ui.labs.network.figures.arithmetic import SLOPES, WEIGHTS, Working
from ui.labs.network.figures.terms import TERMS
from ui.labs.network.scene import Net, layer_names

ROW = Number(
    "row",
    N_("Place among the training rows"),
    N_("Follows a later one of the training rows."),
    default=1,
    low=1,
    high=2,
    lookup=True,
    suit=lambda rows, settings: {"high": len(rows)},
    resets_with=("dataset", "file"),
)


def working_of(scene: Net, place: int) -> Working:
    return Working(scene, int(scene.data.train[min(place, len(scene.data.train)) - 1]))


@np.errstate(all="ignore")
def sample_board(scene: Net, place: int) -> Board:
    working = working_of(scene, place)
    layers = range(working.last + 1)
    lines = [_("Forward (h1.2 is hidden layer 1, neuron 2)")]
    lines += [working.forward_lines(k, j) for k in layers for j in working.worked(k)]
    lines += [working.loss_line(), "", _("Back from the loss")]
    lines += [working.backward_lines(k, j) for k in reversed(layers) for j in working.worked(k)]
    lines += ["", _("One step of gradient descent"), *map(working.update_line, layers)]
    return Board(
        [working.chart(len(layers)), working.chart(len(layers), back_to=0)],
        sentence=f"{working.introduction()} {working.update_words()}",
        formula="\n".join(lines),
        tables=[working.neurons_table(layers), *map(working.weights_table, layers)],
    )


def sample_replay(scene: Net, place: int) -> Iterator[Board]:
    working = working_of(scene, place)
    layers, names = range(working.last + 1), layer_names(scene)

    def frame(chart: Chart, sentence: str, formula: str, *tables: Table) -> Board:
        return Board([chart], sentence=sentence, formula=formula, tables=tables)

    pairs = list(zip(working.names[0], map(number, working.through.values[0][0]), strict=True))
    inputs = ",   ".join(f"{clipped(name, 16)} = {value}" for name, value in pairs[:TERMS])
    listed = Table([_("Input"), _("Value")], pairs[:WEIGHTS])
    yield frame(
        working.chart(0), working.introduction(), inputs + ", …" * (len(pairs) > TERMS), listed
    )
    for layer in layers:
        said = _(
            "{layer}, forward: each neuron adds its weighted inputs to its bias, and applies {function}.",
            layer=names[layer],
            function=working.function(layer),
        )
        tables = working.neurons_table([layer], False), working.weights_table(layer, False)
        for j in working.worked(layer):
            chart = working.chart(layer + 1, neuron=j)
            yield frame(chart, said, working.forward_lines(layer, j), *tables)
    said = _("The loss measures how far the output is from the target.")
    outputs = working.neurons_table([working.last], False)
    yield frame(working.chart(len(layers)), said, working.loss_line(), outputs)
    for layer in reversed(layers):
        said = _(
            "{layer}, back: each neuron collects the δ of those it feeds, through the same weights, "
            "times its own slope, {slope}.",
            layer=names[layer],
            slope=SLOPES[working.activation].replace(" ", "\N{NO-BREAK SPACE}"),
        )
        if layer == working.last:
            said = _(
                "Back from the loss: δ is the output's error. A weight's gradient is its input times δ."
            )
        tables = working.neurons_table([layer]), working.weights_table(layer)
        for j in working.worked(layer):
            yield frame(working.chart(0, layer, j), said, working.backward_lines(layer, j), *tables)
    lines = "\n".join(map(working.update_line, layers[:TERMS]))
    yield frame(
        working.chart(0, 0), working.update_words(), lines, *map(working.weights_table, layers)
    )
