"""Naive Bayes: the query point's prior × likelihoods, worked out."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from algorithms.models.bayes import Category, Normal, log_products
from algorithms.models.common import probabilities
from algorithms.text import _
from algorithms.work import Array
from ui.charts.board import Board, Chart, Table, number
from ui.charts.text import clipped
from ui.labs.models.figures.distributions import (
    Feature,
    Fitted,
    distributions_chart,
    ellipses,
    feature_name,
    in_own_units,
    value_place,
)
from ui.labs.models.figures.shared import (
    MAIN_WIDTH,
    chance_text,
    chances_chart,
    class_name,
    exp_text,
    query_chart,
    query_output,
    top_indices,
)
from ui.labs.models.query import query_of
from ui.labs.models.units import units_of
from ui.prediction.figures.boundary import boundary
from ui.prediction.figures.findings import joined, standing

LISTED_FEATURES, LISTED_CLASSES, DRAWN_FEATURES = 8, 3, 9
CODE = (
    "score = {c: prior[c] for c in classes}",
    "for feature, value in query.items():",
    "    for c in classes:",
    "        score[c] *= likelihood(value, feature, c)",
    "total = sum(score.values())",
    "return {c: score[c] / total for c in classes}",
)


@dataclass(frozen=True, eq=False)
class Factor:
    """One line of the product."""

    name: str
    logs: Array  # for each class of the training rows; a density is in the data's own units
    features: list[Feature]


def top_features(scene: Fitted, count: int) -> list[Feature]:
    return [scene.model.features[each] for each in np.sort(scene.model.ranking[:count])]


def factor_of(scene: Fitted, feature: Feature) -> Factor:
    logs, name = feature.log_likelihoods(query_of(scene).X)[:, 0], feature_name(scene, feature)
    if isinstance(feature, Normal):
        logs = logs - np.log(units_of(scene.data).scale[feature.column])
        return Factor(f"{name} = {number(in_own_units(scene, feature)[2])}", logs, [feature])
    place = value_place(scene, feature)
    name = name if place is None else clipped(scene.data.names[feature.columns[place]], 40)
    return Factor(name, logs, [feature])


def factors_of(scene: Fitted) -> list[Factor]:
    """The prior, each of the most informative features, and then all the others as one."""
    model = scene.model
    factors = [Factor(_("Prior"), np.log(model.priors), [])]
    factors += [factor_of(scene, each) for each in top_features(scene, LISTED_FEATURES)]
    if rest := [model.features[each] for each in model.ranking[LISTED_FEATURES:]]:
        logs = log_product(factor_of(scene, each) for each in rest)
        factors.append(Factor(_("Other features ({count})", count=len(rest)), logs, rest))
    return factors


def log_product(factors: Iterable[Factor]) -> Array:
    return np.asarray(sum(each.logs for each in factors))


def listed_classes(scene: Fitted) -> Array:
    """Places among the classes of the training rows."""
    return top_indices(query_output(scene)[scene.model.seen], LISTED_CLASSES)


def product_table(scene: Fitted, factors: list[Factor], finished: bool) -> Table:
    shown, seen = listed_classes(scene), scene.model.seen
    product = log_product(factors)
    lines = [
        [f"{'× ' * bool(each.features)}{each.name}", *map(exp_text, each.logs[shown])]
        for each in factors
    ]
    lines.append([_("= Product"), *map(exp_text, product[shown])])
    marked = [(len(lines) - 2, column + 1) for column in range(len(shown))]
    if finished:
        chances = query_output(scene)[seen[shown]]
        lines.append([_("Posterior"), *map(number, chances)])
        marked = [(len(lines) - 1, 1 + int(chances.argmax()))]
    title = _("The likeliest classes") if len(shown) < len(seen) else ""
    return Table(["", *(class_name(scene, each) for each in seen[shown])], lines, marked, title)


def prediction_sentence(scene: Fitted) -> str:
    chances = query_output(scene)
    return _(
        "The star at {point} is in class “{name}” with probability {chance}. "
        "That class has the largest product of prior and likelihoods.",
        point=query_of(scene).name,
        name=class_name(scene, chances.argmax()),
        chance=chance_text(chances.max()),
    )


def conclusion(scene: Fitted, factors: list[Factor]) -> tuple[str, str]:
    """The sentence, and the division that gives the posterior."""
    product, chances = log_product(factors), query_output(scene)
    if np.isneginf(product).all():
        text = _("A count of 0 rules out every class, so the priors decide. Raise the smoothing.")
        return text, ""
    total, seen = exp_text(np.logaddexp.reduce(product)), scene.model.seen
    lines = (
        f"P({class_name(scene, seen[i])} | x) = {exp_text(product[i])} / {total} = {number(chances[seen[i]])}"
        for i in listed_classes(scene)
    )
    return prediction_sentence(scene), "\n".join(lines)


def overview(scene: Fitted) -> Board:
    features, factors = scene.model.features, factors_of(scene)
    posterior = chances_chart(scene, query_output(scene), _("The star's probabilities"))
    if any(isinstance(each, Category) for each in features):
        # A plane through the 0/1 columns of categories would show places where no row can be.
        shown = top_features(scene, 4)
        chart = distributions_chart(scene, shown, min(len(shown), 2))
        charts = [replace(chart, width=1.8), posterior]
    else:
        shapes = ellipses(scene)
        drawn = boundary(scene, _("ellipses at 1 and 2 SD") * bool(shapes), shapes=shapes)
        beside = distributions_chart(scene, top_features(scene, 2)) if features else posterior
        charts = [query_chart(scene, drawn), beside]
    return Board(charts, scene.headline(), joined(standing(scene), conclusion(scene, factors)[0]))


def product_board(scene: Fitted) -> Board:
    factors = factors_of(scene)
    sentence, formula = conclusion(scene, factors)
    how = _("Dividing each product by their sum gives the posterior probabilities.")
    table = product_table(scene, factors, finished=True)
    return Board((), (), joined(sentence, formula and how), formula, [table])


def learned_board(scene: Fitted) -> Board:
    if not (features := top_features(scene, DRAWN_FEATURES)):
        return Board(sentence=_("No feature varies, so only the priors count."))
    columns = 2 if len(features) == 4 else min(len(features), 3)
    sentence = _(
        "The less the classes overlap, the more useful a feature is. Naive Bayes looks at each feature alone, "
        "so features that move together are counted twice."
    )
    shaded = any(isinstance(each, Normal) for each in features) and _(
        "The shading is the training data, and the curves are what the model assumes."
    )
    chart = distributions_chart(scene, features, columns, histograms=True)
    height = 130 + 200 * -(-len(features) // columns)
    return Board([chart], sentence=joined(sentence, shaded), height=height)


def likelihood_texts(scene: Fitted, factor: Factor) -> tuple[str, list[str]]:
    """What a step does, and for each class where its likelihood comes from."""
    feature, blank = factor.features[0], [""] * len(factor.logs)
    if len(factor.features) > 1:
        return _("The other features are multiplied in, in the same way."), blank
    if isinstance(feature, Normal):
        means, deviations, value = in_own_units(scene, feature)
        sources = [
            f"N({number(value)}; μ = {number(mean)}, σ = {number(deviation)}) = "
            for mean, deviation in zip(means, deviations, strict=True)
        ]
        return _(
            "Multiply by the height of each class's bell curve at {value}.", value=factor.name
        ), sources
    if (place := value_place(scene, feature)) is None:
        return _(
            "No training row has this value of “{name}”, so the feature is ignored.",
            name=factor.name,
        ), blank
    alpha, values = scene.params.get("alpha", 1), len(feature.columns)
    sources = [
        f"({counts[place]:.0f} + {number(alpha)}) / ({counts.sum():.0f} + {values} × {number(alpha)}) = "
        if alpha
        else f"{counts[place]:.0f} / {counts.sum():.0f} = "
        for counts in feature.counts
    ]
    sentence = _("Multiply by the share of each class that has {value}.", value=factor.name)
    smoothing = _("Smoothing adds {alpha} to the count of every value.", alpha=number(alpha))
    return f"{sentence} {smoothing}" if alpha else sentence, sources


def replay(scene: Fitted) -> Iterator[Board]:
    model, factors, shown = scene.model, factors_of(scene), listed_classes(scene)
    names, query = [class_name(scene, each) for each in model.seen], query_of(scene)

    def frame(count: int, line: int, sentence: str, formula: str) -> Board:
        used = [feature for each in factors[:count] for feature in each.features]
        products = log_products(model.priors, used, query.X)
        chances = probabilities(products, model.seen, scene.n_classes)[0]
        charts: list[Chart] = [
            chances_chart(scene, chances, _("Probability so far"), model.seen[shown])
        ]
        if drawn := (factors[count - 1].features or top_features(scene, LISTED_FEATURES))[:1]:
            charts.insert(0, replace(distributions_chart(scene, drawn), width=MAIN_WIDTH))
        table = product_table(scene, factors[:count], finished=line == len(CODE) - 1)
        return Board(charts, (), sentence, formula, [table], code=CODE, line=line)

    counts = np.bincount(scene.y[scene.data.train])[model.seen]
    if scene.params["class_weight"] == "none":
        start = _("Start from the priors: each class's share of the training rows.")
    else:
        start, counts = (
            _("With balanced class weights, all the priors are equal."),
            np.ones_like(counts),
        )
    priors = (
        f"P({names[i]}) = {counts[i]} / {counts.sum()} = {number(model.priors[i])}" for i in shown
    )
    yield frame(1, 0, start, "\n".join(priors))
    labels = [_("Class {name}", name=each) for each in names]
    for count, factor in enumerate(factors[1:], 2):
        sentence, sources = likelihood_texts(scene, factor)
        lines = [f"{labels[i]}:  {sources[i]}{exp_text(factor.logs[i])}" for i in shown]
        yield frame(count, 3, sentence, "\n".join(lines))
    yield frame(len(factors), len(CODE) - 1, *conclusion(scene, factors))
