"""Apriori level by level on the itemset lattice: join, prune, count, keep."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from algorithms.rules import Mined
from algorithms.rules.apriori import Round
from algorithms.text import _, ngettext
from algorithms.work import Array
from ui.charts.board import Board, Chart, Table
from ui.charts.marks import (
    GREY,
    INK,
    PALETTE,
    PAPER,
    SUGGESTED,
    axis,
    colour,
    dots,
    figure,
    key,
    safe,
    strokes,
)
from ui.charts.text import clipped
from ui.labs.rules.figures.excerpt import Excerpt
from ui.labs.rules.scene import run_apriori

Itemset = tuple[int, ...]
Edges = Sequence[tuple[Itemset, Itemset]]
CODE = (
    "candidates = [{item} for item in items]",
    "while candidates:",
    "    counts = count(candidates, baskets)",
    "    frequent = at_least(counts, min_count)",
    "    found += frequent",
    "    candidates = join(frequent)",
    "    candidates = prune(candidates, frequent)",
    "rules = confident_rules(found)",
)
START, COUNT, KEEP, JOIN, PRUNE, END = 0, 2, 3, 5, 6, 7  # lines of CODE
STATE_MARKS = {
    "candidate": (PALETTE[1], "diamond"),
    "pruned": (SUGGESTED, "x"),
    "rare": (GREY, "square"),
    "frequent": (PALETTE[0], "circle"),
}
OUTLINE = {"color": PAPER, "width": 1}
LABEL_STYLE = {"textposition": "bottom center", "textfont": {"size": 12, "shadow": "auto"}}


class Lattice:
    """The itemsets of the drawn items, and what has become of each so far."""

    def __init__(self, excerpt: Excerpt) -> None:
        self.excerpt, items = excerpt, list(excerpt.letters)
        levels = [list(combinations(items, size + 1)) for size in range(len(items))]
        self.at = {
            each: ((i + 0.5) / len(level), len(each))
            for level in levels
            for i, each in enumerate(level)
        }
        self.states: dict[Itemset, str] = {}
        self.counts: dict[Itemset, int] = {}
        edges = [(each, subset) for each in self.at for subset in subsets(each) if subset]
        self.background = [strokes(self.lines(edges), colour(-1, 0.16), 1)] if edges else []

    def lines(self, edges: Edges) -> Array:
        return np.array([[self.at[a], self.at[b]] for a, b in edges], float).reshape(-1, 2, 2)

    def having(self, state: str, size: int) -> list[Itemset]:
        return [each for each, its in self.states.items() if its == state and len(each) == size]

    def board(
        self,
        line: int,
        title: str,
        sentence: str,
        arithmetic: str,
        table: Table,
        edges: Edges = (),
        paint: str = INK,
    ) -> Board:
        names = {
            "candidate": _("Candidate"),
            "pruned": _("Pruned"),
            "rare": _("Too rare"),
            "frequent": _("Frequent"),
        }
        traces = [*self.background, strokes(self.lines(edges), paint, 1.3)]
        unmade = [place for each, place in self.at.items() if each not in self.states]
        traces.append(
            dots(np.array(unmade).reshape(-1, 2), {"color": GREY, "size": 5, "opacity": 0.5})
        )
        for state, (color, symbol) in STATE_MARKS.items():
            group = [each for each, its in self.states.items() if its == state]
            labels = [
                safe(self.excerpt.word(each))
                + (f"<br>{self.counts[each]}" if each in self.counts else "")
                for each in group
            ]
            marker = {"color": color, "symbol": symbol, "size": 14, "line": OUTLINE}
            at = np.array([self.at[each] for each in group]).reshape(-1, 2)
            traces.append(dots(at, marker, mode="markers+text", text=labels, **LABEL_STYLE))
            traces.append(key(names[state], color, symbol))
        layout = {
            "xaxis": {"visible": False, "range": [0, 1]},
            "yaxis": axis(
                _("Items in the itemset"),
                range=[len(self.excerpt.letters) + 0.6, 0.7],
                dtick=1,
                showgrid=False,
            ),
            "margin": {"b": 24, "l": 44},
        }
        chart = Chart(figure(traces, title, self.excerpt.note(), **layout))
        return Board(
            [chart],
            sentence=sentence,
            formula=f"{arithmetic}\n{self.excerpt.legend()}".strip(),
            tables=[table],
            code=CODE,
            line=line,
        )


def subsets(itemset: Itemset) -> list[Itemset]:
    """Those with one item fewer."""
    return list(combinations(itemset, len(itemset) - 1))


def join_step(lattice: Lattice, size: int, total: Round) -> Board:
    excerpt, word = lattice.excerpt, lattice.excerpt.word
    if size == 1:
        lattice.states |= {(item,): "candidate" for item in excerpt.letters}
        sentence = ngettext(
            "{n:,} item starts as a candidate.",
            "Each of the {n:,} items starts as a candidate.",
            total.joined,
        )
        rows = [
            [letter, clipped(excerpt.baskets.items[item], 40)]
            for item, letter in excerpt.letters.items()
        ]
        table = Table([_("Letter"), _("Item")], rows)
        return lattice.board(START, _("Level 1: the items"), sentence, excerpt.threshold(), table)
    pairs = combinations(lattice.having("frequent", size - 1), 2)
    made = {a + b[-1:]: (a, b) for a, b in pairs if a[:-1] == b[:-1]}
    lattice.states |= dict.fromkeys(made, "candidate")
    sentence = ngettext(
        "Joining frequent itemsets that differ only in their last item makes {n:,} candidate.",
        "Joining frequent itemsets that differ only in their last item makes {n:,} candidates.",
        total.joined,
    )
    rows = [[f"{word(a)} + {word(b)}", word(each)] for each, (a, b) in made.items()]
    arithmetic = "".join(f"{rows[0][0]}  →  {excerpt.name(each)}" for each in list(made)[:1])
    edges = [(each, parent) for each, parents in made.items() for parent in parents]
    title, table = _("Level {size}: join", size=size), Table([_("Joined"), _("Candidate")], rows)
    return lattice.board(JOIN, title, sentence, arithmetic, table, edges, PALETTE[1])


def prune_step(lattice: Lattice, size: int, total: Round) -> Board:
    word, rows, edges, marked = lattice.excerpt.word, [], [], []
    for row, each in enumerate(lattice.having("candidate", size)):
        rare = [subset for subset in subsets(each) if lattice.states.get(subset) != "frequent"]
        rows.append(
            [word(each), " ".join(map(word, subsets(each))), " ".join(map(word, rare)) or "—"]
        )
        if rare:
            lattice.states[each] = "pruned"
            edges += [(each, subset) for subset in rare]
            marked.append((row, 2))
    sentence = _(
        "A candidate with an infrequent subset cannot be frequent, so it need not be counted. "
        "That rules out {pruned:,} of {count:,}.",
        pruned=total.joined - total.counted,
        count=total.joined,
    )
    arithmetic = _("Every subset of the candidates drawn is frequent.") if rows else ""
    if edges:
        pruned, rare_subset = map(lattice.excerpt.name, edges[0])
        arithmetic = _(
            "{itemset} goes, because {subset} is not frequent.", itemset=pruned, subset=rare_subset
        )
    if size == 2:
        sentence = _(
            "A pair's only subsets are its two items, which are frequent. So no pair is pruned."
        )
    table = Table([_("Candidate"), _("Subsets"), _("Not frequent")], rows, marked)
    return lattice.board(
        PRUNE, _("Level {size}: prune", size=size), sentence, arithmetic, table, edges, SUGGESTED
    )


def count_and_keep(lattice: Lattice, size: int, total: Round) -> Iterator[Board]:
    excerpt, n = lattice.excerpt, len(lattice.excerpt.baskets)
    counts = {each: excerpt.count(each) for each in lattice.having("candidate", size)}
    lattice.counts |= counts
    header = [_("Candidate"), _("Count"), _("Support")]
    rows = [
        [excerpt.word(each), f"{count:,}", f"{count / n:.3g}"] for each, count in counts.items()
    ]
    arithmetic = "".join(
        f"{excerpt.name(each)}:  {counts[each]:,} / {n:,} = {rows[0][2]}"
        for each in list(counts)[:1]
    )
    sentence = ngettext(
        "One pass over the baskets counts the {n:,} candidate.",
        "One pass over the baskets counts all {n:,} candidates.",
        total.counted,
    )
    title = _("Level {size}: count", size=size)
    yield lattice.board(COUNT, title, sentence, arithmetic, Table(header, rows))
    kept = {each: count >= excerpt.mined.count for each, count in counts.items()}
    lattice.states |= {each: "frequent" if stays else "rare" for each, stays in kept.items()}
    marked = [(row, 1) for row, stays in enumerate(kept.values()) if stays]
    sentence = _(
        "Only the candidates that reach the minimum support go on: {kept:,} of {count:,}.",
        kept=total.kept,
        count=total.counted,
    )
    title = _("Level {size}: keep", size=size)
    yield lattice.board(KEEP, title, sentence, excerpt.threshold(), Table(header, rows, marked))


def replay(mined: Mined) -> Iterator[Board]:
    lattice = Lattice(Excerpt(mined))
    rounds = run_apriori(mined.path.baskets, mined.count, mined.path.max_length)[1]
    for size, total in enumerate(rounds, start=1):
        yield join_step(lattice, size, total)
        if size > 1:
            yield prune_step(lattice, size, total)
        if total.counted:
            yield from count_and_keep(lattice, size, total)
    found = {
        each: lattice.counts[each] for each, its in lattice.states.items() if its == "frequent"
    }
    sentence, table = lattice.excerpt.result(found)
    ending = _("No two frequent itemsets are left to join.")
    if len(rounds) == mined.path.max_length:
        ending = _("The maximum length is reached.")
    yield lattice.board(END, _("Done"), sentence, ending, table)
