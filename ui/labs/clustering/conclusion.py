"""What a clustering found, for a reader who knows no machine learning."""

from typing import Any

from algorithms.clustering.family import NOISE
from algorithms.clustering.scores import cluster_count
from algorithms.text import _, listed, ngettext
from datasets import Prepared
from ui.charts.board import closed_up
from ui.charts.text import clipped, fixed
from ui.export.results import Conclusion
from ui.labs.clustering.figures.cards import size_text, titled_segments
from ui.labs.clustering.scene import Scene
from ui.labs.clustering.segments import segments_of

LISTED_GROUPS = 6
CLEAR, WEAK = 0.5, 0.25  # Kaufman and Rousseeuw's bounds for the silhouette


def question(data: Prepared) -> str:
    if per := data.dataset.per:
        return _(
            "Which groups do the {count:,} values of “{column}” fall into?",
            count=len(data.X),
            column=per,
        )
    return _("Which groups do the {count:,} rows fall into?", count=len(data.X))


def finding(scene: Scene[Any]) -> str:
    labels, total = scene.fit.labels, len(scene.data.X)
    count = cluster_count(labels)
    found = ngettext("The analysis found {n} group.", "The analysis found {n} groups.", count)
    if scene.takes_k and scene.params.get("cut") != "height":
        found = ngettext(
            "They were divided into {n} group.", "They were divided into {n} groups.", count
        )
    groups = [each for each in titled_segments(scene) if each[2].cluster != NOISE]
    sentences = [found, _("The largest are listed here.")] if count > LISTED_GROUPS else [found]
    sentences += [
        _("“{name}” holds {size}.", name=title, size=size_text(segment, total))
        for title, __, segment in groups[:LISTED_GROUPS]
    ]
    if noise := int((labels == NOISE).sum()):
        sentences.append(_("The rest ({count:,}) belong to no group.", count=noise))
    return closed_up(" ".join(sentences))


def certainty(scene: Scene[Any], silhouette: float | None) -> str:
    if silhouette is None:
        return _("How well the groups are separated cannot be measured for this result.")
    if silhouette > CLEAR:
        verdict = _("The groups are clearly separated.")
    elif silhouette > WEAK:
        verdict = _(
            "The groups differ, but they overlap, so members near a border could belong to either side."
        )
    else:
        verdict = _(
            "The groups overlap heavily, so treat them as a convenient division and not as natural kinds."
        )
    score = _(
        "Their silhouette is {score}, where 1 means far apart and 0 means no separation.",
        score=fixed(silhouette, 2),
    )
    sentences, segments = [verdict, score], segments_of(scene.data, scene.fit.labels)
    if any(each.is_outliers and each.cluster != NOISE for each in segments):
        sentences.append(
            _(
                "A few outliers form a group of their own, which can make that score look better than it is."
            )
        )
    if scene.takes_k:
        sentences.append(
            _("The number of groups is a choice, and another choice gives other groups.")
        )
    return closed_up(" ".join(sentences))


def method(scene: Scene[Any]) -> str:
    return _(
        "{algorithm} grouped rows that have similar values of {columns}. Each group is described by its medians.",
        algorithm=scene.algorithm.title,
        columns=listed([clipped(name, 30) for name in scene.data.features], 8),
    )


def conclusion_of(scene: Scene[Any], silhouette: float | None) -> Conclusion:
    return Conclusion(
        question(scene.data), finding(scene), certainty(scene, silhouette), method(scene)
    )
