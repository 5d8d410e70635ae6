"""What a report says first about a comparison."""

from collections.abc import Callable, Mapping

from algorithms.compare.verdict import Verdict
from algorithms.text import _, listed
from datasets import Prepared
from ui.charts.text import fixed
from ui.compare.baseline import BASELINE
from ui.compare.comparison import Comparison
from ui.compare.figures.clustering import two_decimals
from ui.compare.figures.prediction import outcome
from ui.compare.figures.rules import RuleComparison
from ui.export.results import Conclusion
from ui.labs.clustering.measures import agreement
from ui.prediction.figures.findings import joined


def prediction_question(data: Prepared) -> str:
    return _("Which model predicts “{target}” best?", target=data.recipe.target)


def of_verdict(
    data: Prepared,
    verdict: Verdict,
    names: Mapping[str, object],
    balanced: bool,
    text: Callable[[float], str],
) -> Conclusion:
    """`names` has the title of every contestant but the baseline, and `text` writes a score."""
    best = next((each for each in verdict.ranking if each in names and verdict.stands(each)), None)
    method = _(
        "The {rows:,} training rows were split into folds. Each model was scored on one fold at a time, "
        "after it and the preparation of the data were fitted without that fold. The spread is the standard "
        "deviation of those scores. The baseline ignores the features. The test rows played no part.",
        rows=len(data.train),
    )
    if best is None:
        return Conclusion(prediction_question(data), _("No model has a score."), "", method)
    words = {"model": names[best], "score": text(verdict.mean(best))}
    words["baseline"] = text(verdict.mean(BASELINE.name))
    if balanced:
        finding = _(
            "{model} scores best. Counting every class equally, it is right for {score} of rows that it has "
            "not seen. Always guessing the commonest class scores {baseline}.",
            **words,
        )
    elif data.classes:
        finding = _(
            "{model} scores best: it is right for {score} of rows that it has not seen. "
            "Always guessing the commonest class scores {baseline}.",
            **words,
        )
    else:
        finding = _(
            "{model} scores best: its R² is {score} on rows that it has not seen, where 1 is perfect. "
            "Always guessing the mean scores {baseline}.",
            **words,
        )
    scores = verdict.scores[best]
    spread = _(
        "In {count} trials on different rows, its score ranged from {low} to {high}.",
        count=len(scores),
        low=text(scores.min()),
        high=text(scores.max()),
    )
    if not verdict.beats(best, BASELINE.name):
        finding = joined(_("No model is shown to be of use."), finding)
        lead = _("It is not clearly better than guessing.")
    elif close := [str(names[each]) for each in verdict.close if each in names]:
        lead = _(
            "It is clearly better than guessing, but its lead over these could be chance: {models}.",
            models=listed(close),
        )
    else:
        lead = _("It is clearly ahead of the others, and of guessing.")
    hopeful = _("The best of several scores tends to be a little too hopeful.")
    return Conclusion(prediction_question(data), finding, joined(spread, lead, hopeful), method)


def of_predictions(comparison: Comparison) -> Conclusion:
    data, scene = comparison.data, comparison.entries[0].scene
    if not comparison.verdict:
        return Conclusion(prediction_question(data), outcome(comparison), "")
    names = {each.letter: each.name for each in comparison.entries}
    return of_verdict(data, comparison.verdict, names, scene.balanced, scene.score_text)


def of_clusterings(comparison: Comparison) -> Conclusion:
    entries, truth = comparison.entries, comparison.entries[0].scene.truth
    question = _(
        "Do these methods find the same groups among the {count:,} points?",
        count=len(comparison.data.X),
    )
    counts = listed(f"{each.name} ({each.scene.fit.count:,})" for each in entries)
    finding = joined(comparison.dispute(), _("The numbers of groups are: {counts}.", counts=counts))
    certainty = _(
        "Groups that several methods agree on are more likely to be real. With no true labels to check "
        "against, no score can say which method is right."
    )
    if truth is not None:
        scores = listed(
            f"{each.name} ({two_decimals(agreement(truth, each.output, 'ari'))})"
            for each in entries
        )
        certainty = _(
            "The groups were checked against the true labels, on a scale where 1 is a perfect match and 0 is "
            "chance (ARI): {scores}. Other settings may change the order.",
            scores=scores,
        )
    return Conclusion(question, finding, certainty, str(comparison.rule))


def of_reductions(comparison: Comparison) -> Conclusion:
    question = _("Which way of reducing the columns best keeps similar points together?")
    ranked = sorted(comparison.entries, key=lambda each: -(each.metrics["trustworthiness"] or 0))
    finding = _(
        "From best to worst, on a scale where 1 means that no false neighbours appear (trustworthiness): {scores}.",
        scores=listed(f"{e.name} ({fixed(e.metrics['trustworthiness'], 3)})" for e in ranked),
    )
    certainty = _(
        "This was measured once, on {count:,} of the fitted points, so a small difference means little. "
        "Keeping more components tends to raise the score.",
        count=len(comparison.disagreement.checked),
    )
    return Conclusion(
        question, joined(finding, comparison.dispute()), certainty, str(comparison.rule)
    )


def of_rules(comparison: RuleComparison) -> Conclusion:
    counts = listed(f"{each.name} ({len(each.scene.rules):,})" for each in comparison.entries)
    return Conclusion(
        _("How much do the settings change which rules are found?"),
        joined(_("The numbers of rules are: {counts}.", counts=counts), comparison.dispute()),
        _(
            "The counts are exact for these baskets. A rule that rests on few baskets may be chance."
        ),
        _("Every configuration mined the same baskets, and rules were matched by their items."),
    )


CONCLUSIONS = {
    "clustering": of_clusterings,
    "prediction": of_predictions,
    "reduction": of_reductions,
}
