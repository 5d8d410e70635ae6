"""What both replays share: the few items that are drawn, and the closing words."""

from collections.abc import Iterable
from dataclasses import dataclass

from algorithms.rules import Baskets, Mined
from algorithms.text import _, ngettext, shown_name
from algorithms.work import cached_property
from ui.charts.board import Table
from ui.charts.text import clipped
from ui.labs.rules.figures.words import braces

DRAWN_ITEMS = 6


@dataclass(frozen=True)
class Excerpt:
    """The commonest items, each with a letter. Every count shown is that of all the baskets."""

    mined: Mined

    @property
    def baskets(self) -> Baskets:
        return self.mined.path.baskets

    @cached_property
    def letters(self) -> dict[int, str]:
        items = sorted(self.baskets.by_frequency[:DRAWN_ITEMS])
        names = [self.baskets.items[item] for item in items]
        own = all(len(name) == 1 for name in names)
        return dict(zip(items, names if own else "ABCDEF", strict=False))

    def word(self, items: Iterable[int]) -> str:
        return "".join(self.letters[item] for item in items)

    def name(self, items: Iterable[int]) -> str:
        items = sorted(items)
        return f"{self.word(items)} {braces([self.baskets.items[item] for item in items], 70)}"

    def count(self, items: Iterable[int]) -> int:
        return int(self.baskets.holding(self.baskets.items[item] for item in items).sum())

    def legend(self) -> str:
        """Which item each letter stands for."""
        names = [clipped(shown_name(self.baskets.items[item]), 24) for item in self.letters]
        entries = map(" = ".join, zip(self.letters.values(), names, strict=True))
        return "    ".join(entry.replace(" ", "\N{NO-BREAK SPACE}") for entry in entries)

    def note(self) -> str:
        total = len(self.baskets.items)
        if total <= DRAWN_ITEMS:
            return ""
        return _(
            "Only the {drawn} commonest of {total:,} items are drawn, with their true counts",
            drawn=DRAWN_ITEMS,
            total=total,
        )

    def threshold(self) -> str:
        return _(
            "A frequent itemset is in at least {count:,} of the {total:,} baskets.",
            count=self.mined.count,
            total=len(self.baskets),
        )

    def result(self, found: dict[tuple[int, ...], int]) -> tuple[str, Table]:
        path, kind = self.mined.path, self.mined.wanted.itemsets
        sentence = ngettext(
            "The search found {n:,} frequent itemset.",
            "The search found {n:,} frequent itemsets.",
            len(path.rows(self.mined.count)),
        )
        if kind != "all":
            sentence += " " + _(
                "Keeping only the closed or maximal ones leaves {count:,}.",
                count=len(self.mined.rows),
            )
        sentence += " " + ngettext(
            "Splitting them into “if” and “then” gives {n:,} rule that passes the settings.",
            "Splitting them into “if” and “then” gives {n:,} rules that pass the settings.",
            self.mined.metrics["n_rules"],
        )
        rows = [
            [self.word(each), f"{found[each]:,}"]
            for each in sorted(found, key=lambda each: (len(each), each))
        ]
        return sentence, Table(
            [_("Itemset"), _("Count")], rows, title=_("Frequent itemsets of the items drawn")
        )
