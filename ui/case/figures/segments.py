"""Chapter 3: the segments, the evidence for their number, their profiles and the outliers."""

from dataclasses import replace

import numpy as np

from algorithms.case.choices import USEFUL_KS, useful_peak
from algorithms.clustering.outliers import Outliers
from algorithms.text import _, listed
from ui.case.study import Study
from ui.charts.board import Board, Chart, Table, number
from ui.charts.marks import ring_dots, safe
from ui.charts.text import clipped
from ui.charts.view import row_names
from ui.labs.clustering import measures
from ui.labs.clustering.figures import quality
from ui.labs.clustering.figures.choosing import by_k_chart, elbow_chart
from ui.labs.clustering.figures.kmeans import centres_chart

LISTED_OUTLIERS = 10
WEAK_SILHOUETTE = 0.25  # Kaufman and Rousseeuw's bound for "no substantial structure"


def evidence_for_k(study: Study) -> tuple[Chart, str]:
    """The chart that the suggested k rests on, and what it shows."""
    scene, swept, best = study.segments, study.sweep, study.suggested_k
    tried = {"low": USEFUL_KS[0], "high": min(USEFUL_KS[1], len(swept.ks))}
    if measures.elbow(swept):
        sentence = _("The elbow is at k = {k}.", k=best)
    elif useful_peak(swept):
        sentence = _(
            "There is no clear elbow; of k = {low} to {high}, Calinski-Harabasz is highest at {k}.",
            k=best,
            **tried,
        )
        if (peak := swept.best(swept.calinski_harabasz)) not in (best, None):
            sentence += " " + _("Over all k it is highest at {k}.", k=peak)
        titles = _("Evidence for k"), _("Calinski-Harabasz")
        return by_k_chart(scene, swept.calinski_harabasz, *titles, best, _("suggested")), sentence
    elif len(swept.ks) > USEFUL_KS[0]:
        sentence = _(
            "There is no clear elbow, and Calinski-Harabasz has no peak from k = {low} to {high}, "
            "so {low} is only a place to start.",
            **tried,
        )
    else:
        sentence = _("There are too few different rows to compare values of k.")
    return elbow_chart(scene), sentence


def segment_board(study: Study) -> Board:
    scene, best = study.segments, study.suggested_k
    sizes, (evidence, *sentences) = np.bincount(scene.fit.labels), evidence_for_k(study)
    if best != scene.fit.count:
        sentences.append(_("The slider is at k = {k}.", k=scene.fit.count))
    largest = np.argsort(-sizes, kind="stable")
    shares = [f"{scene.name(each)} ({sizes[each] / sizes.sum():.0%})" for each in largest[:5]]
    if len(shares) < len(sizes):
        sentences.append(_("The largest segments: {names}.", names=listed(shares)))
    else:
        sentences.append(_("The segments: {names}.", names=listed(shares)))
    silhouette = measures.silhouettes(scene.data.X, scene.fit.labels, "euclidean").mean
    if silhouette is not None and silhouette < WEAK_SILHOUETTE:
        sentences.append(_("The silhouette is low, so the segments are not well separated."))
    numbers = [
        (_("Segments"), str(scene.fit.count)),
        (_("Suggested k"), str(best)),
        quality.headline(scene, None)[2],
        (_("Smallest segment"), quality.share_text(sizes.min(), sizes.sum())),
    ]
    return Board([centres_chart(scene), evidence], numbers, " ".join(sentences))


def profile_board(study: Study) -> Board:
    board = quality.profile_board(study.profiled)
    return replace(board, charts=board.charts[1:], height=420)  # the table has the sizes


def outliers_of(study: Study) -> Outliers:
    fit = study.segments.fit
    return measures.farthest_rows(study.reduced.X, fit.labels, fit.centres, fit.metric)


def outlier_board(study: Study) -> Board:
    scene, data, found = study.segments, study.data, outliers_of(study)
    far = found.order[: min(LISTED_OUTLIERS, len(data.X) // 4 + 1)]
    middle, spread = quality.moments(data.X)
    oddest = (np.abs(data.X[far] - middle) / np.where(spread > 0, spread, 1)).argmax(axis=1)
    own_units = data.original(np.vstack([data.X[far], np.median(data.X, axis=0)]))
    assert own_units is not None
    own_units, names = own_units.round(9), row_names(data, far)
    rows = [
        [
            clipped(names[place], 30),
            scene.name(scene.fit.labels[row]),
            number(found.distances[row], 3),
            data.names[column],
            number(own_units[place, column]),
            number(own_units[-1, column]),
        ]
        for place, (row, column) in enumerate(zip(far, oddest, strict=True))
    ]
    header = [data.dataset.row_names or _("Row"), _("Segment"), _("Distance")]
    header += [_("Most unusual column"), _("Its value"), _("Median of all")]
    rings = ring_dots(
        scene.view.project(scene.data.X[far]), hovertext=list(map(safe, names)), hoverinfo="text"
    )
    chart = Chart(scene.figure([scene.dots(), rings, *scene.legend()], _("The farthest rows")))
    sentence = _(
        "The farthest, {name}, lies {far} from its segment's centre in the kept components; the median is {median}. "
        "For a row in a tiny segment, the distance is to the centre of the nearest larger one.",
        name=f"{header[0]} {names[0]}" if names[0].isdigit() else names[0],
        far=number(found.distances.max(), 3),
        median=number(float(np.median(found.distances)), 3),
    )
    return Board([chart], sentence=sentence, tables=[Table(header, rows)], height=340)
