"""Rules as results, rows and a script."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from algorithms.params import Settings
from algorithms.rules import Mined, Rules
from algorithms.rules.apriori import apriori
from algorithms.rules.fpgrowth import fp_growth
from algorithms.rules.itemsets import min_count
from algorithms.rules.rules import list_rules, tally
from algorithms.source import embed
from algorithms.text import N_
from algorithms.work import Array, finish
from datasets.baskets import Reading
from ui.controls.panel import pick
from ui.export.results import Export
from ui.labs.rules.data import SHAPING
from ui.labs.rules.algorithms import HYPERPARAMETERS

MINERS: dict[str, Callable[..., Any]] = {"apriori": apriori, "fpgrowth": fp_growth}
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
    counts = path.counts[rows]
    return pd.DataFrame(
        {
            "itemset": names,
            "length": path.sizes[rows],
            "count": counts,
            "support": counts / len(path.baskets),
        }
    )


def record_of(rules: Rules, rule: int) -> dict[str, Any]:
    """One rule in a results file."""
    left, right = rules.sides(rule)
    measures = {name: values[rule] for name, values in rules.measures.items()}
    return {"antecedent": left, "consequent": right, **measures}


def code_of(reading: Reading, mined: Mined, settings: Settings) -> str:
    miner = MINERS[settings["algorithm"]]
    listing = "rules = finish(list_rules(itemsets, rows, wanted)).frame()\n"
    mining = f"""threshold = min_count({settings["min_support"]!r}, len(baskets))
itemsets, work = finish({miner.__name__}(baskets, threshold, max_length={settings["max_length"]}))
wanted = {mined.wanted!r}
rows = itemsets.rows(threshold, wanted.itemsets)
{listing * (mined.rules is not None)}metrics = {{
    "n_baskets": len(baskets),
    "n_items": len(baskets.items),
    "min_count": threshold,
    "n_itemsets": len(rows),
    "n_rules": int(finish(tally(itemsets, wanted))[rows].sum()),
}}
"""
    # Both parts embed Baskets, and a script should define it once.
    reading_code = reading.write_code()
    pieces = embed(finish, min_count, miner, tally, list_rules).split("\n\n\n")
    fresh = [
        piece
        for piece in pieces
        if piece.startswith(("import", "from")) or piece not in reading_code
    ]
    return "\n\n\n".join([reading_code, *fresh, mining])


def export_of(reading: Reading, mined: Mined, settings: Settings) -> Export:
    rules, notes = mined.rules, notes_of(reading, mined)
    extra: dict[str, Any] = {"baskets": pick(settings, SHAPING), "rules": None}
    if rules is None:
        notes += [mined.refusal(), N_("The CSV file holds the itemsets instead.")]
    elif len(rules) > JSON_RULES:
        notes.append(N_("Above {most:,} rules, only the CSV file lists them.", most=JSON_RULES))
    else:
        extra["rules"] = [record_of(rules, rule) for rule in range(len(rules))]
    return Export(
        settings["algorithm"],
        pick(settings, HYPERPARAMETERS),
        mined.metrics,
        lambda: itemset_frame(mined, mined.rows) if rules is None else rules.frame(),
        lambda: code_of(reading, mined, settings),
        notes,
        extra,
    )
