"""What the study found, for a reader who knows no machine learning."""

from algorithms.case.ranking import lift
from algorithms.text import _
from ui.case.contest import Contest
from ui.case.figures.baskets import clearest_finding
from ui.case.study import Study
from ui.export.results import Conclusion
from ui.labs.clustering import conclusion as segments
from ui.prediction.figures.findings import joined


def conclusion_of(study: Study, contest: Contest | None, silhouette: float | None) -> Conclusion:
    parts = [segments.conclusion_of(study.profiled, silhouette)]
    parts += [rules_conclusion(study)] if study.has_baskets else []
    parts += [prediction_conclusion(contest)] if contest else []
    reduced = _(
        "The columns were first condensed into their main directions of variation (PCA), keeping {count}.",
        count=study.reduction.count,
    )
    return Conclusion(
        joined(*(part.question for part in parts)),
        joined(*(part.finding for part in parts)),
        joined(*(part.certainty for part in parts)),
        joined(reduced, *(part.method for part in parts)),
    )


def rules_conclusion(study: Study) -> Conclusion:
    question = _("What does each group buy together?")
    method = _("Apriori looked for pairs of items in each group's baskets.")
    if not study.distinctive:
        return Conclusion(question, _("No pair of items clearly sets one group apart."), "", method)
    caution = _("Many pairs of items were tried, so treat any one of them as a hint.")
    return Conclusion(question, clearest_finding(study), caution, method)


def prediction_conclusion(contest: Contest) -> Conclusion:
    top = contest.settings["top"]
    if contest.tested is None:
        gain = contest.tuned[contest.chosen].lift(top)
        certainty = _(
            "The prediction was checked by cross-validation only, so it may be slightly too hopeful."
        )
    else:
        gain = lift(contest.tested, top)
        certainty = _(
            "The prediction was checked on {count:,} rows that the model never saw.",
            count=len(contest.data.test),
        )
    found = _(
        "The {top:.0%} that the model ranks highest include {found:.0%} of those with {outcome}. "
        "A random choice would include {top:.0%}.",
        top=top,
        found=gain * top,
        outcome=contest.outcome,
    )
    weak = not contest.verdict.beats(contest.chosen, "baseline")
    return Conclusion(
        _("Can “{column}” be predicted?", column=contest.settings["target"]),
        joined(found, weak and _("The model is not clearly better than chance.")),
        certainty,
        _("AdaBoost and a neural network were tuned and compared on the training rows."),
    )
