"""What a report says first about association rules."""

from algorithms.rules import Mined
from algorithms.rules.rules import beyond_chance
from algorithms.text import _
from ui.export.results import Conclusion
from ui.labs.rules.figures.overview import summary_of
from ui.labs.rules.figures.words import rule_sentence


def conclusion_of(mined: Mined) -> Conclusion:
    rules, metrics = mined.rules, mined.metrics
    question = _(
        "Which items go together in these {baskets:,} baskets?", baskets=metrics["n_baskets"]
    )
    method = _(
        "Every combination of items that occurs in {count:,} or more baskets was counted, and split into "
        "rules of the form “if these items, then those”. The strongest rule is the one with the highest "
        "lift: how many times likelier the “then” items are when the “if” items are there.",
        count=mined.count,
    )
    if not rules:
        unsure = _("No rule is listed at these settings. That does not show that there are none.")
        return Conclusion(question, summary_of(mined, None), unsure, method)
    finding = _(
        "{rule} This is the strongest of the rules found ({count:,}).",
        rule=rule_sentence(rules, 0),
        count=len(rules),
    )
    if beyond_chance(rules, 0):
        chance = _(
            "This rule is very unlikely to be chance, even allowing for all the combinations searched."
        )
    else:
        chance = _(
            "This rule could be chance: a search of so many combinations can find one like it among "
            "unrelated items."
        )
    caution = _(
        "The strongest rule tends to be weaker in new baskets, and no rule shows that one item causes another."
    )
    test = _("Chance was judged by Fisher's exact test at 5%, with a Bonferroni correction.")
    return Conclusion(question, finding, f"{chance} {caution}", f"{method} {test}")
