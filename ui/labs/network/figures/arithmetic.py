"""One row's sums, activations, gradients and updates, written out in numbers."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from algorithms.network.backprop import ACTIVATIONS
from algorithms.network.insight import Pass, follow
from algorithms.text import _
from algorithms.work import cached_property
from ui.charts.board import Chart, Table, number
from ui.charts.text import bracketed, term
from ui.charts.view import row_names
from ui.labs.network.figures.diagram import BY_HAND, SHOWN, diagram
from ui.labs.network.figures.terms import TERMS, before_and_after, brief, precise, products
from ui.labs.network.scene import Net, layer_names, neuron_names

SUMMED = 6  # terms of a forward sum, which is all of them in the default network
WEIGHTS = 24  # of a layer's table
SLOPES = {"sigmoid": "a(1 − a)", "tanh": "1 − a²", "relu": "[z > 0]", "linear": "1"}


@dataclass(frozen=True)
class Arithmetic:
    """The formulas and tables for one row. Layer 0 is the first one with weights."""

    scene: Net
    row: int  # in X

    @cached_property
    def through(self) -> Pass:
        """The row's pass through the network, forward and back."""
        model, row = self.scene.model, [self.row]
        theta = model.theta(self.scene.stage)
        return follow(model.problem, theta, self.scene.data.X[row], self.scene.y[row])

    @cached_property
    def names(self) -> list[list[str]]:
        return neuron_names(self.scene)

    @property
    def last(self) -> int:
        return len(self.through.layers) - 1

    @property
    def activation(self) -> str:
        return self.scene.model.problem.plan.activation

    @property
    def rate(self) -> float:
        return self.scene.model.problem.plan.learning_rate

    def worked(self, layer: int) -> list[int]:
        """The neurons that get formulas: all, or the first, or the true class's output."""
        if max(map(len, self.names[1:])) <= BY_HAND:
            return list(range(len(self.names[layer + 1])))
        return [int(self.through.targets[0].argmax()) if layer == self.last else 0]

    def source(self, layer: int) -> int:
        """The input whose weight gets formulas: the first that is not 0, and so has a gradient."""
        return int(np.argmax(self.through.values[layer][0] != 0))

    def function(self, layer: int) -> str:
        output = {0: "linear", 2: "sigmoid"}.get(self.scene.n_classes, "softmax")
        return output if layer == self.last else self.activation

    def introduction(self) -> str:
        scene, target = self.scene, self.scene.y[self.row]
        words = {"row": row_names(scene.data, [self.row])[0]}
        words["epoch"] = str(scene.model.kept(scene.stage))
        if scene.n_classes:
            text = _(
                "Row {row} of the table, in class {name}, goes through the network as it is at epoch {epoch}.",
                name=scene.label(target),
                **words,
            )
            if scene.n_classes == 2:
                text += " " + _("ŷ is the probability of class {name}.", name=scene.label(1))
            return text
        problem, scaled = scene.model.problem, number(self.through.targets[0, 0])
        return _(
            "Row {row} of the table goes through the network as it is at epoch {epoch}. Its target is standardised: "
            "y = {working}.",
            working=f"({number(target)} − {term(problem.centre)}) / {number(problem.spread)} = {scaled}",
            **words,
        )

    def forward_lines(self, layer: int, j: int) -> str:
        through, name = self.through, self.names[layer + 1][j]
        (W, b), sums = through.layers[layer], through.sums[layer][0]
        terms, z = products(W[:, j], through.values[layer][0], SUMMED), number(sums[j])
        applied = f"{self.function(layer)}({z})"
        if self.function(layer) == "softmax":
            powers = [f"exp({number(each)})" for each in sums]
            total = f"({' + '.join(powers)})" if len(powers) <= TERMS else "Σ exp(z)"
            applied = f"{powers[j]} / {total}"
        return (
            f"{name}:  z = Σ w·a + b = {terms} + {term(b[j])} = {z}\n"
            f"{name}:  a = {applied} = {precise(through.values[layer + 1][0, j])}"
        )

    def loss_line(self) -> str:
        output, target = self.through.values[-1][0], self.through.targets[0]
        if not self.scene.n_classes:
            arithmetic = f"½(ŷ − y)² = ½({number(output[0])} − {term(target[0])})²"
        elif self.scene.n_classes > 2 or target[0]:
            true = target.argmax()
            arithmetic = f"−ln {self.names[-1][true]} = −ln {precise(output[true])}"
        else:
            arithmetic = f"−ln(1 − ŷ) = −ln(1 − {precise(output[0])})"
        return f"L = {arithmetic} = {number(self.through.loss)}"

    def backward_lines(self, layer: int, j: int) -> str:
        through, name, lines = self.through, self.names[layer + 1][j], []
        a, delta = through.values[layer + 1][0], through.deltas[layer][0, j]
        if layer == self.last:
            arithmetic = f"ŷ − y = {precise(a[j])} − {term(through.targets[0, j])}"
        else:
            terms = products(through.layers[layer + 1][0][j], through.deltas[layer + 1][0], SHOWN)
            slope, rule = number(ACTIVATIONS[self.activation][1](a)[j]), SLOPES[self.activation]
            arithmetic = f"(Σ w·δ) × f′(z) = ({terms}) × {slope}"
            if "a" in rule:
                filled = rule.replace("a(", "a × (").replace("a", bracketed(precise(a[j])))
                lines.append(f"{name}:  f′(z) = {rule} = {filled} = {slope}")
        i = self.source(layer)
        source, gradient = through.values[layer][0, i], through.gradients[layer][0][i, j]
        lines += [
            f"{name}:  δ = {arithmetic} = {number(delta)}",
            f"{self.names[layer][i]} → {name}:  ∂L/∂w = a × δ = {products([source], [delta])} = {number(gradient)}",
        ]
        return "\n".join(lines)

    def terms_tables(self, layer: int, j: int) -> list[Table]:
        """Every term of a hidden neuron's backward sum, unless there is only one."""
        if layer == self.last or len(fed := self.names[layer + 2]) == 1:
            return []
        weights, deltas = self.through.layers[layer + 1][0][j], self.through.deltas[layer + 1][0]
        rows = [
            [name, number(w), number(delta), number(w * delta)]
            for name, w, delta in zip(fed, weights, deltas, strict=True)
        ]
        rows.append(["Σ", "", "", number(weights @ deltas)])
        title = _("What {name} collects", name=self.names[layer + 1][j])
        return [Table([_("Neuron"), "w", "δ", "w·δ"], rows, [(len(fed), 3)], title)]

    def update_line(self, layer: int) -> str:
        through, i, j = self.through, self.source(layer), self.worked(layer)[0]
        w, gradient = through.layers[layer][0][i, j], through.gradients[layer][0][i, j]
        before, after = before_and_after(w, -self.rate * gradient)
        return (
            f"{self.names[layer][i]} → {self.names[layer + 1][j]}:  w − η × ∂L/∂w = {before} − "
            f"{products([self.rate], [gradient])} = {after}"
        )

    def neurons_table(self, layers: Iterable[int], back: bool = True) -> Table:
        through, rows = self.through, []
        for layer in layers:
            a = through.values[layer + 1][0]
            slopes = ACTIVATIONS[self.activation][1](a) if layer < self.last else a * np.nan
            columns = [through.sums[layer][0], a, slopes, through.deltas[layer][0]]
            lines = zip(self.names[layer + 1], *columns[: 4 if back else 2], strict=True)
            rows += [[name, *map(number, values)] for name, *values in lines][:SHOWN]
        header = [_("Neuron"), _("Sum z"), _("Activation a"), "f′(z)", "δ = ∂L/∂z"]
        most = max(len(names) for names in self.names[1:]) > SHOWN
        title = _("The first {n} neurons of a layer", n=SHOWN) if most else _("Each neuron")
        return Table(header[: 5 if back else 3], rows, title=title)

    def weights_table(self, layer: int, back: bool = True) -> Table:
        W, gradients = (
            np.vstack(each[layer]) for each in (self.through.layers, self.through.gradients)
        )
        sources, rows = [*self.names[layer], _("bias")], []
        for place in range(min(W.size, WEIGHTS)):
            j, i = divmod(place, len(W))
            before, after = before_and_after(W[i, j], -self.rate * gradients[i, j])
            cells = [before, number(gradients[i, j]), after] if back else [number(W[i, j])]
            rows.append([f"{sources[i]} → {self.names[layer + 1][j]}", *cells])
        title = layer_names(self.scene)[layer]
        if W.size > WEIGHTS:
            title = _("{layer}: {shown} of {count:,}", layer=title, shown=WEIGHTS, count=W.size)
        return Table([_("Weight"), "w", "∂L/∂w", _("New w")][: 4 if back else 2], rows, title=title)

    def chart(self, reached: int, back_to: int | None = None, neuron: int | None = None) -> Chart:
        """Activations up to a layer of neurons, then deltas from the output back to one.

        `neuron` is highlighted in the layer that was filled in last.
        """
        values, title = self.through.values[: reached + 1], _("Forward: activations")
        written = {x: list(map(brief, layer[0])) for x, layer in enumerate(values)}
        if back_to is not None:
            title = _("Back: δ = ∂L/∂z")
            written = {
                x + 1: list(map(brief, self.through.deltas[x][0]))
                for x in range(back_to, self.last + 1)
            }
        layer = reached if back_to is None else back_to + 1
        marked = None if neuron is None else (layer, neuron)
        return Chart(diagram(self.scene, written, title, marked))

    def update_words(self) -> str:
        text = _(
            "The new weights are one plain step on this row alone, with η = {rate}. Training averages over "
            "a batch, adds any penalty, and lets the optimiser size the step.",
            rate=number(self.rate),
        )
        if self.scene.model.problem.by_class:
            text += " " + _("It also multiplies each row's δ by the weight of its class.")
        return text
