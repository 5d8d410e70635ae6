"""The rules lab's printable exercises."""

from algorithms.text import N_, _
from datasets.builtin import practice
from ui.charts.board import Table, number
from ui.labs.rules.figures import apriori_replay
from ui.labs.rules.figures.words import arrow, counts_of
from ui.labs.rules.scene import Scene
from ui.teaching.exercises import Exercise, Question, Sheet


def apriori_sheet(scene: Scene) -> Sheet:
    baskets, mined, settings = scene.data.baskets, scene.mined, scene.settings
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
    "apriori": Exercise(
        N_("Apriori by hand"),
        {
            "dataset": "practice-baskets",
            "min_support": practice.LEAST_COUNT / practice.BASKETS,
            "min_confidence": practice.LEAST_CONFIDENCE,
        },
        apriori_sheet,
    )
}
