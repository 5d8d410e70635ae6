"""One step of K-Means in words and numbers."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from algorithms.clustering.kmeans import KMeansFit, assign
from algorithms.text import _, ngettext
from algorithms.work import Array
from ui.charts.board import Table, number, vector
from ui.charts.text import first_few, term
from ui.charts.view import row_names
from ui.labs.clustering import measures
from ui.labs.clustering.scene import Scene


@dataclass(frozen=True, eq=False)
class Step:
    kind: str  # "start", "assign" or "move"
    centres: Array
    labels: Array  # of the drawn rows
    sizes: Array
    sse: float
    changed: int = 0
    example: int = 0  # a row whose assignment is worth working through


def explain(scene: Scene[KMeansFit], X: Array, step: Step, last: bool) -> tuple[str, str]:
    if step.kind == "start":
        listed = [f"c{each} = {vector(centre)}" for each, centre in enumerate(step.centres)]
        return start_sentence(scene, X), ",   ".join(listed) + start_arithmetic(scene, X)
    sse = f"SSE = Σ ‖x − c‖² = {number(step.sse, 6)}"
    if step.kind == "move":
        lines = [mean_line(scene, X, step, each) for each in range(min(len(step.centres), 3))]
        sentence = _("Each centroid moves to the mean of its points, which cannot raise the SSE.")
        if scene.fit.metric == "cosine":
            sentence = _("Each centroid turns to the mean direction of its points.")
        return sentence, "\n".join([*lines, sse])
    sentence = ngettext(
        "{n:,} point changes to a nearer centroid.",
        "{n:,} points change to a nearer centroid.",
        step.changed,
    )
    if step.changed == len(X):
        sentence = _("Each point joins its nearest centroid. A tie goes to the first.")
    elif not step.changed:
        sentence = _(
            "No point changes cluster, so the centroids will not move again. This is the result."
        )
    elif last and scene.fit.moves == scene.params["max_iter"]:
        sentence += " " + _("The limit max_iter stops the run here, before it has settled.")
    elif last:
        sentence += " " + _("The centroids have all but stopped moving, so this is the result.")
    return sentence, f"{distance_lines(scene, X, step)}\n{sse}"


def start_sentence(scene: Scene[KMeansFit], X: Array) -> str:
    params = scene.params
    if params["init"] == "canopy":
        count = len(measures.canopies(X, params["t1"], params["t2"], params["seed"]))
        return _(
            "The number of canopies, {count}, is a hint for k. Each covers the remaining points within "
            "T1, and removes those within T2. K-Means starts from the means of the densest canopies.",
            count=count,
        )
    sentence = {
        "k-means++": _(
            "For each new centroid, k-means++ draws a few candidates, favouring distant points, and "
            "keeps the best."
        ),
        "random": _("The centroids start on points drawn at random."),
        "farthest": _(
            "After one random point, each next centroid is the point farthest from those so far."
        ),
    }.get(
        params["init"],
        _(
            "The centroids start on the first k that you gave. If you gave fewer, the farthest points make up the rest."
        ),
    )
    if params.get("n_init", 1) > 1:
        sentence += " " + _("This is the best of {runs} runs.", runs=params["n_init"])
    return sentence


def start_arithmetic(scene: Scene[KMeansFit], X: Array) -> str:
    """How the last starting centroid was chosen."""
    params, start = scene.params, scene.fit.start
    last = f"c{len(start) - 1}"
    if params["init"] == "canopy":
        return f"\nT1 = {params['t1']:g},  T2 = {params['t2']:g}"
    if len(start) == 1 or params["init"] not in ("k-means++", "farthest"):
        return ""
    own, total = assign(start[-1:], start[:-1])[1][0], assign(X, start[:-1])[1].sum()
    meaning = _("D(x) is the distance from x to the nearest earlier centroid")
    if params["init"] == "farthest":
        return f"\nD({last}) = max D(x) = {number(own**0.5)}\n{meaning}"
    return f"\nP({last}) = D({last})² / Σ D(x)² = {number(own)} / {number(total)} = {number(own / total, 3)}\n{meaning}"


def mean_line(scene: Scene[KMeansFit], X: Array, step: Step, cluster: int) -> str:
    size = step.sizes[cluster]
    total, length = "Σx", "‖Σx‖"
    if len(X) == len(step.labels):
        members = X[step.labels == cluster]
        length = number(float(np.linalg.norm(members.sum(axis=0))), 6)
        total = (
            f"[{' + '.join(map(vector, members))}]"
            if size <= 5 and X.shape[1] <= 2
            else vector(members.sum(axis=0), 6)
        )
    divisor = length if scene.fit.metric == "cosine" else f"{size:,}"
    return f"c{cluster} = {total} / {divisor} = {vector(step.centres[cluster])}"


def distance_lines(scene: Scene[KMeansFit], X: Array, step: Step) -> str:
    point, (name,) = X[step.example], row_names(scene.data, [step.example])
    distances = cdist(point[None], step.centres)[0]
    nearest = int(distances.argmin())
    centre = step.centres[nearest]
    if scene.fit.metric == "cosine":
        distances = distances**2 / 2
        arithmetic = f"1 − {vector(point)} · {vector(centre)}"
    else:
        terms = (f"({number(a)} − {term(b)})²" for a, b in zip(point, centre, strict=True))
        arithmetic = f"√[{first_few(terms, 3, ' + ')}]"
    closest = np.sort(np.argsort(distances, kind="stable")[:5])
    listed = ",  ".join(f"c{each}: {number(distances[each])}" for each in closest)
    first = _("Point {name}", name=name)
    first += f":  d(x, c{nearest}) = {arithmetic} = {number(distances[nearest])}"
    return f"{first}\n{listed}  →  " + _("cluster {name}", name=scene.name(nearest))


def by_hand(scene: Scene[KMeansFit], X: Array, step: Step) -> Table:
    names, k = row_names(scene.data, range(len(X))), len(step.centres)
    if step.kind == "move":
        members = [", ".join(np.compress(step.labels == each, names)) for each in range(k)]
        rows = [[scene.name(each), members[each], vector(step.centres[each])] for each in range(k)]
        marked = [(each, 2) for each in range(k)]
        return Table([_("Cluster"), _("Its points"), _("New centroid")], rows, marked)
    header = [_("Row"), _("Point")]
    rows = [[name, vector(point, 3)] for name, point in zip(names, X, strict=True)]
    if step.kind == "start":
        return Table(header, rows)
    distances = cdist(X, step.centres, scene.fit.metric)
    for row, line, label in zip(rows, distances, step.labels, strict=True):
        row += [
            *(f"{each:.2f}" if line.max() >= 0.5 else number(each, 2) for each in line),
            scene.name(label),
        ]
    marked = [(row, 2 + int(label)) for row, label in enumerate(step.labels)]
    header += [*(f"c{each}" for each in range(k)), _("Cluster")]
    return Table(header, rows, marked, _("Distance to each centroid"))
