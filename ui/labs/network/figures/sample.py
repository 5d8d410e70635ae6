"""One row followed forward and back, all at once or step by step."""

from collections.abc import Iterator

import numpy as np

from algorithms.params import Number
from algorithms.text import N_, _
from ui.charts.board import Board, Chart, Table, number
from ui.labs.network.figures.arithmetic import SLOPES, WEIGHTS, Arithmetic
from ui.labs.network.figures.terms import TERMS
from ui.labs.network.scene import Net, layer_names

ROW = Number(
    "row",
    N_("Training row to follow"),
    N_("Its place among the shuffled training rows. The sentence gives its row in the table."),
    default=1,
    low=1,
    high=2,
    lookup=True,
    adapt_to_data=lambda rows, settings: {"high": len(rows)},
    resets_with=("dataset", "file"),
)
CODE = (
    "a = [x]",
    "for l in range(len(W)):",
    "    a.append(f[l](a[l] @ W[l] + b[l]))",
    "loss = measure(a[-1], y)",
    "delta = [a[-1] - y]",
    "for l in range(len(W) - 1, 0, -1):",
    "    delta.insert(0, W[l] @ delta[0] * slope(a[l]))",
    "for l in range(len(W)):",
    "    W[l] -= rate * np.outer(a[l], delta[l])",
)


def arithmetic_of(scene: Net, place: int) -> Arithmetic:
    return Arithmetic(scene, int(scene.data.train[min(place, len(scene.data.train)) - 1]))


@np.errstate(all="ignore")
def sample_board(scene: Net, place: int) -> Board:
    arithmetic = arithmetic_of(scene, place)
    layers = range(arithmetic.last + 1)
    lines = [_("Forward (h1.2 is hidden layer 1, neuron 2)")]
    lines += [arithmetic.forward_lines(k, j) for k in layers for j in arithmetic.worked(k)]
    lines += [arithmetic.loss_line(), "", _("Back from the loss")]
    lines += [
        arithmetic.backward_lines(k, j) for k in reversed(layers) for j in arithmetic.worked(k)
    ]
    lines += ["", _("One step of gradient descent"), *map(arithmetic.update_line, layers)]
    terms = [
        table
        for k in reversed(layers)
        for j in arithmetic.worked(k)
        for table in arithmetic.terms_tables(k, j)
    ]
    return Board(
        [arithmetic.chart(len(layers)), arithmetic.chart(len(layers), back_to=0)],
        sentence=f"{arithmetic.introduction()} {arithmetic.update_words()}",
        formula="\n".join(lines),
        tables=[arithmetic.neurons_table(layers), *terms, *map(arithmetic.weights_table, layers)],
    )


def sample_replay(scene: Net, place: int) -> Iterator[Board]:
    arithmetic = arithmetic_of(scene, place)
    layers, names = range(arithmetic.last + 1), layer_names(scene)

    def frame(line: int, chart: Chart, sentence: str, formula: str, *tables: Table) -> Board:
        return Board([chart], (), sentence, formula, tables, code=CODE, line=line)

    pairs = list(
        zip(arithmetic.names[0], map(number, arithmetic.through.values[0][0]), strict=True)
    )
    inputs = ",   ".join(f"{name} = {value}" for name, value in pairs[:TERMS])
    inputs += ", …" * (len(pairs) > TERMS)
    listed = Table([_("Input"), _("Value")], pairs[:WEIGHTS])
    yield frame(0, arithmetic.chart(0), arithmetic.introduction(), inputs, listed)
    for layer in layers:
        sentence = _(
            "{layer}, forward: each neuron adds its weighted inputs to its bias, and applies {function}.",
            layer=names[layer],
            function=arithmetic.function(layer),
        )
        tables = arithmetic.neurons_table([layer], False), arithmetic.weights_table(layer, False)
        for j in arithmetic.worked(layer):
            chart = arithmetic.chart(layer + 1, neuron=j)
            yield frame(2, chart, sentence, arithmetic.forward_lines(layer, j), *tables)
    sentence = _("The loss measures how far the output is from the target.")
    outputs = arithmetic.neurons_table([arithmetic.last], False)
    yield frame(3, arithmetic.chart(len(layers)), sentence, arithmetic.loss_line(), outputs)
    for layer in reversed(layers):
        sentence = _(
            "{layer}, back: each neuron adds up the next layer's δ times the connecting weights, and "
            "multiplies that by its own slope, {slope}.",
            layer=names[layer],
            slope=SLOPES[arithmetic.activation].replace(" ", "\N{NO-BREAK SPACE}"),
        )
        if layer == arithmetic.last:
            sentence = _(
                "Backpropagation starts at the output, where δ is the error. A weight's gradient is its "
                "input times δ."
            )
        tables = arithmetic.neurons_table([layer]), arithmetic.weights_table(layer)
        for j in arithmetic.worked(layer):
            yield frame(
                4 if layer == arithmetic.last else 6,
                arithmetic.chart(0, layer, j),
                sentence,
                arithmetic.backward_lines(layer, j),
                *arithmetic.terms_tables(layer, j),
                *tables,
            )
    lines = "\n".join(map(arithmetic.update_line, layers[:TERMS]))
    updated = map(arithmetic.weights_table, layers)
    yield frame(8, arithmetic.chart(0, 0), arithmetic.update_words(), lines, *updated)
