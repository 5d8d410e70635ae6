"""Rules as results, rows and a script."""

from dataclasses import asdict
from typing import Any

import pandas as pd

from algorithms.params import Settings
from algorithms.rules import Mined, Rules
from algorithms.text import N_
from algorithms.work import Array
from datasets.baskets import Reading
from ui.controls.panel import pick
from ui.export.results import Export
from ui.labs.rules.algorithms import ALGORITHMS, HYPERPARAMETERS
from ui.labs.rules.conclusion import conclusion_of
from ui.labs.rules.data import SHAPING
from ui.labs.rules.scene import refusal

JSON_RULES = 20_000


def notes_of(reading: Reading, mined: Mined) -> list[object]:
    notes = list(reading.notes)
    if mined.path.max_length and mined.wanted.itemsets != "all":
        notes.append(
            N_("Closed and maximal are judged among the itemsets within the maximum length.")
        )
    return notes


def itemset_frame(mined: Mined, rows: Array) -> pd.DataFrame:
    path = mined.path
    names = [", ".join(path.names(row)) for row in rows.tolist()]
    frame = pd.DataFrame({"itemset": names, "length": path.sizes[rows], "count": path.counts[rows]})
    return frame.assign(support=frame["count"] / len(path.baskets))


def record_of(rules: Rules, rule: int) -> dict[str, Any]:
    """One rule in a results file."""
    left, right = rules.sides(rule)
    measures = {name: values[rule] for name, values in rules.measures.items()}
    return {"antecedent": left, "consequent": right, **measures}


def export_of(reading: Reading, mined: Mined, settings: Settings) -> Export:
    rules, notes = mined.rules, [*reading.method, *notes_of(reading, mined)]
    extra: dict[str, Any] = {"baskets": pick(settings, SHAPING), "rules": None}
    if reading.description:
        extra["reading"] = asdict(reading.description)
    if rules is None:
        notes += [refusal(mined), N_("The CSV file holds the itemsets instead.")]
    elif len(rules) > JSON_RULES:
        notes.append(N_("Above {most:,} rules, only the CSV file lists them.", most=JSON_RULES))
    else:
        extra["rules"] = [record_of(rules, rule) for rule in range(len(rules))]
    return Export(
        settings["algorithm"],
        pick(settings, HYPERPARAMETERS),
        mined.metrics,
        lambda: itemset_frame(mined, mined.rows) if rules is None else rules.frame(),
        lambda: ALGORITHMS[settings["algorithm"]].code(reading, mined, settings),
        notes,
        extra,
        conclusion=lambda: conclusion_of(mined),
    )
