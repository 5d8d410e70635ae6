"""The rules lab's exercises."""

from collections.abc import Sequence
from dataclasses import replace

from algorithms.text import N_, _
from datasets.builtin import practice
from ui.charts.board import Board, Table, number
from ui.labs.rules.figures import apriori_replay
from ui.labs.rules.figures.words import arrow, counts_of
from ui.labs.rules.scene import Scene
from ui.teaching.exercise_answers import Amount, Itemsets, Members, Pick, Rule, amount
from ui.teaching.exercises import Cell, Exercise, Grid, Question, Sheet, grid_of

# Steps of the replay. Level 1 has join, count and keep. Each later one has join, prune, count and keep.
ITEMS, PAIRS, JOINED, PRUNED, TRIPLES = 2, 6, 7, 8, 10


def counting(ask: str, boards: Sequence[Board], step: int) -> Question:
    """The single items are given. The student lists the larger candidates."""
    (table,), options = boards[step].tables, {"yes": _("yes"), "no": _("no")}
    rows: list[list[Cell]] = [
        [
            name if step == ITEMS else Members(name, step - 1),
            amount(count, step - 1),
            amount(support, step - 1),
            Pick(options["yes" if (row, 1) in table.marked else "no"], step, options),
        ]
        for row, (name, count, support) in enumerate(table.rows)
    ]
    grid = Grid([*table.header, _("Frequent")], rows, table.marked, any_order=step != ITEMS)
    return Question(ask, [grid], boards[step].sentence)


def itemsets_of(boards: Sequence[Board], step: int) -> Grid:
    grid = grid_of(boards[step].tables[0], lambda __, row: [Itemsets(each, step) for each in row])
    return replace(grid, any_order=True)


def apriori_sheet(scene: Scene) -> Sheet:
    baskets, mined, settings = scene.data.baskets, scene.mined, scene.settings
    boards = list(apriori_replay.replay(mined))
    task = _(
        "Run Apriori on these baskets of the items A to E, with a minimum support of {support:g} and a minimum "
        "confidence of {confidence:g}. Keep items and itemsets in alphabetical order.",
        support=settings["min_support"],
        confidence=settings["min_confidence"],
    )
    rules, lines, end = mined.rules, list[list[Cell]](), len(boards) - 1
    assert rules is not None
    for rule in range(mined.metrics["n_rules"]):
        both, left, __, __ = counts_of(rules, rule)
        confidence, lift = (number(rules.measures[name][rule]) for name in ("confidence", "lift"))
        worked = Amount(f"{both} / {left} = {confidence}", end, both / left)
        lines.append([Rule(arrow(rules, rule), end), worked, amount(lift, end, 0.002)])
    lines.sort(key=lambda line: str(line[0]))
    questions = [
        counting(_("Count the items, and mark the frequent ones."), boards, ITEMS),
        counting(
            _("Count every pair of frequent items, and mark the frequent pairs."), boards, PAIRS
        ),
        Question(
            _("Join the frequent pairs that share their first item. Which candidates are pruned?"),
            [itemsets_of(boards, JOINED), itemsets_of(boards, PRUNED)],
            boards[PRUNED].formula.partition("\n")[0],
        ),
        counting(_("Count the candidates that are left."), boards, TRIPLES),
        Question(
            _("List every rule that reaches the minimum confidence."),
            [Grid([_("Rule"), _("Confidence"), _("Lift")], lines, any_order=True)],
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
