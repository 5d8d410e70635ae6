"""The lines of an exported script that repeat the mining. They define `rules` and `metrics`."""

from collections.abc import Callable
from typing import Any

from algorithms.params import Settings
from algorithms.rules import Mined
from algorithms.rules.itemsets import min_count
from algorithms.rules.rules import list_rules, tally
from algorithms.source import embed
from algorithms.work import finish
from datasets.baskets import Reading


def code_of(miner: Callable[..., Any], reading: Reading, mined: Mined, settings: Settings) -> str:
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
