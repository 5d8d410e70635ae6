"""What each printable exercise asks. Every answer is a table or a formula of the lab's replay."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from algorithms import boosting, clustering
from algorithms.params import Settings
from algorithms.rules import mine
from algorithms.text import N_, Phrase, _
from datasets import Prepared
from datasets.baskets import from_long
from datasets.builtin import practice
from ui.charts.board import Board, Table, number
from ui.charts.text import term
from ui.charts.view import view_of
from ui.data.choose import load_data, load_dataset
from ui.labs.boosting import scene as boosted
from ui.labs.boosting.figures import arithmetic as working
from ui.labs.boosting.figures.rows import by_hand_board, rounds
from ui.labs.clustering.figures.displays import display_of
from ui.labs.clustering.scene import Scene, steady_paints
from ui.labs.reduction import scene as reduced
from ui.labs.reduction.figures import pca_replay
from ui.labs.rules.figures import apriori_replay
from ui.labs.rules.figures.words import arrow, counts_of


@dataclass(frozen=True)
class Question:
    ask: str
    tables: Sequence[Table]
    working: str = ""  # only the key shows it
    given: int = 1  # how many columns the student finds filled in
    secret_header: bool = False


@dataclass(frozen=True)
class Sheet:
    task: str
    data: Table
    questions: Sequence[Question]
    points: Prepared | None = None  # drawn on squared paper


@dataclass(frozen=True)
class Exercise:
    title: Phrase
    lab: str
    settings: Settings  # all but the seed: the sheet and its link are both made from these
    sheet: Callable[[Settings], Sheet]


def data_table(data: Prepared) -> Table:
    frame = data.dataset.frame
    rows = [[name, *map(number, frame[name])] for name in frame]
    return Table([_("Row"), *(str(row + 1) for row in frame.index)], rows)


def own_settings(algorithm: Any, settings: Settings) -> dict[str, Any]:
    """The hyperparameters that the lab would use for this link."""
    params: dict[str, Any] = {}
    for each in algorithm.params:
        if each.when({**settings, **params}):
            params[each.name] = settings.get(each.name, each.default)
    return params


def clustering_replay(settings: Settings) -> tuple[Prepared, list[Board]]:
    data, algorithm = load_data(settings), clustering.ALGORITHMS[settings["algorithm"]]
    params = own_settings(algorithm, settings)
    fit = algorithm.fit(data.X, **params)
    paints = steady_paints(fit.labels, fit.count, None)
    replay = display_of(settings["algorithm"]).replay
    assert replay
    return data, list(replay(Scene(data, view_of(data, settings), settings, params, fit, paints)))


def kmeans_sheet(settings: Settings) -> Sheet:
    data, (start, *steps) = clustering_replay(settings)
    task = _(
        "Run K-Means with k = 2 and Euclidean distance, until no row changes cluster. Start from rows 1 and 2: "
        "{centroids}. Give distances to two decimals.",
        centroids=start.formula,
    )
    assign = _("Find each row's distance to each centroid, its cluster, and the SSE.")
    move = _("Move each centroid to the mean of its rows.")
    questions = [
        Question(move, step.tables, step.formula)
        if index % 2
        else Question(assign, step.tables, f"{step.formula}\n{step.sentence}", given=2)
        for index, step in enumerate(steps)
    ]
    return Sheet(task, data_table(data), questions, data)


def agnes_sheet(settings: Settings) -> Sheet:
    data, (__, *merges, __) = clustering_replay(settings)
    task = _(
        "Run AGNES with Manhattan distance, |Δx1| + |Δx2|, and complete linkage: two clusters are as far apart as "
        "their farthest rows. List clusters in the order of their first rows."
    )
    first = _("Find the distances between the rows. Which two merge, and at what height?")
    later = _("Find the distances between the clusters. Which two merge, and at what height?")
    questions = [
        Question(
            later if index else first,
            [replace(step.tables[0], title="")],
            f"{step.sentence}\n{step.formula}",
            given=int(not index),
            secret_header=bool(index),
        )
        for index, step in enumerate(merges)
    ]
    # The rows of a table before a merge, with its first column, are the clusters at that time.
    header, rows = merges[-1].tables[0].header, merges[-1].tables[0].rows
    cut = Table([_("Cluster"), _("Its rows")], [["0", header[1]], ["1", rows[0][0]]])
    questions.append(Question(_("Cut the tree into two clusters."), [cut]))
    return Sheet(task, data_table(data), questions, data)


def adaboost_sheet(settings: Settings) -> Sheet:
    data, algorithm = load_data({**settings, "task": "classes"}), boosting.ALGORITHMS["samme"]
    params = own_settings(algorithm, settings)
    scene = boosted.scene_of(data, view_of(data, settings), settings, algorithm, params)
    summary, weights = by_hand_board(scene).tables
    task = _(
        "Run three rounds of AdaBoost. Every row starts with weight 1/8. In each round take the stump (one cut, "
        "halfway between two values of x1 or x2) with the least weighted error ε. Its say is α = ln((1 − ε) / ε), "
        "which textbooks often halve. Multiply the weights of its mistakes by exp(α), and divide all by their sum Z."
    )
    questions = []
    for index, step in enumerate(rounds(scene)):
        ask = _(
            "Round {round}. Find the stump, its error and its say, the mistakes of the ensemble so far, "
            "and the new weights.",
            round=index + 1,
        )
        after = [[_("New weight"), *weights.rows[index + 2][1:]]]
        tables = [
            Table(summary.header, [summary.rows[index]]),
            Table(
                weights.header, after, [(0, int(row) + 1) for row in np.flatnonzero(step.losses)]
            ),
        ]
        parts = (working.learning, working.voting, working.reweighting)
        questions.append(Question(ask, tables, "\n".join(part(scene, step)[1] for part in parts)))
    return Sheet(task, data_table(data), questions, data)


def pca_sheet(settings: Settings) -> Sheet:
    data = load_data(settings)
    scene = reduced.scene_of(data, settings)
    boards = list(pca_replay.replay(scene))
    (start, centred, covariance), (ranked, scores, rebuilt) = boards[:3], boards[-3:]
    task = _(
        "Reduce these points to one dimension with PCA. Do not scale them. The covariance divides by n − 1. "
        "An eigenvector has length 1, and its entry of largest absolute value (of equal ones, the first) is positive."
    )
    (a, b), (__, d) = (row[1:] for row in covariance.tables[0].rows)
    values = scene.fit.values
    roots = (
        f"det(C − λI) = ({a} − λ)({d} − λ) − ({b})²\n= "
        f"(λ − {term(values[0])})(λ − {term(values[1])}) = 0"
    )
    questions = [
        Question(
            _("Subtract each column's mean."), centred.tables, f"{start.formula}\n{centred.formula}"
        ),
        Question(_("Find the covariance matrix."), covariance.tables, covariance.formula),
        Question(
            _("Find its eigenvalues, their shares of the variance, and the first eigenvector."),
            ranked.tables,
            f"{roots}\n{ranked.formula}",
        ),
        Question(_("Project each row onto that eigenvector."), scores.tables, scores.formula),
        Question(
            _("Rebuild each row from its score. Find the mean of ‖x − x̂‖² over the rows."),
            rebuilt.tables[:1],
            rebuilt.formula,
        ),
    ]
    return Sheet(task, data_table(data), questions, data)


def apriori_sheet(settings: Settings) -> Sheet:
    baskets = from_long(load_dataset(settings).frame, "basket", "item")
    mined = mine(baskets, settings["min_support"], min_confidence=settings["min_confidence"])
    # Level 1 has join, count and keep. Each later one has join, prune, count and keep.
    boards = list(apriori_replay.replay(mined))
    items, pairs, joined, pruned, triples = (boards[step] for step in (2, 6, 7, 8, 10))
    task = _(
        "Run Apriori on these baskets of the items A to E, with a minimum support of {support:g} and a minimum "
        "confidence of {confidence:g}. Keep items and itemsets in alphabetical order.",
        support=settings["min_support"],
        confidence=settings["min_confidence"],
    )
    rules, lines = mined.rules, []
    assert rules is not None
    for rule in range(mined.metrics["n_rules"]):
        both, left, __, __ = counts_of(rules, rule)
        confidence, lift = (number(rules.measures[name][rule]) for name in ("confidence", "lift"))
        lines.append([arrow(rules, rule), f"{both} / {left} = {confidence}", lift])
    questions = [
        Question(_("Count the items, and mark the frequent ones."), items.tables, items.sentence),
        Question(
            _("Count every pair of frequent items, and mark the frequent pairs."),
            pairs.tables,
            pairs.sentence,
            given=0,
        ),
        Question(
            _("Join the frequent pairs that share their first item. Which candidates are pruned?"),
            [*joined.tables, *pruned.tables],
            pruned.formula.partition("\n")[0],
            given=0,
        ),
        Question(_("Count the candidates that are left."), triples.tables, triples.sentence, 0),
        Question(
            _("List every rule that reaches the minimum confidence."),
            [Table([_("Rule"), _("Confidence"), _("Lift")], sorted(lines))],
            given=0,
        ),
    ]
    held = [
        [str(row + 1), " ".join(baskets.names(baskets.row(row)))] for row in range(len(baskets))
    ]
    ids, items_held = zip(*held, strict=True)
    return Sheet(task, Table([_("Basket"), *ids], [[_("Items"), *items_held]]), questions)


EXERCISES = {
    "kmeans": Exercise(
        N_("K-Means by hand"),
        "clustering",
        {"dataset": "practice-kmeans", "k": 2, "init": "rows", "start_rows": "1,2"},
        kmeans_sheet,
    ),
    "agnes": Exercise(
        N_("AGNES by hand"),
        "clustering",
        {"dataset": "practice-agnes", "linkage": "complete", "metric": "manhattan", "k": 1},
        agnes_sheet,
    ),
    "samme": Exercise(
        N_("AdaBoost by hand"),
        "boosting",
        {"dataset": "practice-adaboost", "n_estimators": practice.ROUNDS},
        adaboost_sheet,
    ),
    "pca": Exercise(
        N_("PCA by hand"), "reduction", {"dataset": "practice-pca", "n_components": 1}, pca_sheet
    ),
    "apriori": Exercise(
        N_("Apriori by hand"),
        "rules",
        {
            "dataset": "practice-baskets",
            "min_support": practice.LEAST_COUNT / practice.BASKETS,
            "min_confidence": practice.LEAST_CONFIDENCE,
        },
        apriori_sheet,
    ),
}
