"""Spectral clustering: the graph, its eigenvalues, the embedding, the clusters."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from algorithms.clustering import spectral
from algorithms.clustering.spectral import SpectralFit
from algorithms.sampling import sample_of, sample_rows
from algorithms.text import _, listed
from algorithms.work import Array
from ui.charts.board import Board, Chart, Table, number, vector
from ui.charts.marks import GREY, axis, colours, dots, figure, strokes
from ui.charts.view import row_names
from ui.labs.clustering.figures.choosing import by_k_chart
from ui.labs.clustering.scene import BY_HAND_ROWS, Scene, Votes, points_chart

DRAWN_EDGES = 8_000
CODE = (
    "W = similarity_graph(X)",
    "root = np.sqrt(W.sum(axis=1))[:, None]",
    "values, vectors = eigh(I - W / root / root.T)",
    "embedding = vectors[:, :k] / root",
    "labels = kmeans(embedding, k)",
)


def advice(scene: Scene[SpectralFit]) -> Votes:
    return {_("Eigenvalue gap"): spectral.eigengap(scene.fit.eigenvalues)}


def diagnosis(scene: Scene[SpectralFit]) -> tuple[Chart, str]:
    values = scene.fit.eigenvalues
    gap, pieces = spectral.eigengap(values), int((values == 0).sum())
    note = scene.sample_note()
    mark = _("last zero") if gap == pieces else _("before the gap")
    title, measure = _("Lowest eigenvalues"), _("The k-th eigenvalue")
    chart = by_k_chart(scene, values, title, measure, gap, mark, note, swept=False)
    sentence = _("The eigenvalues show no clear gap, so they suggest no k.")
    if gap:
        sentence = _("The eigenvalues suggest k = {k}: a clear gap follows the first {k}.", k=gap)
    if gap == pieces:
        sentence = _(
            "The first {n} eigenvalues are zero, so the graph has {n} separate pieces.", n=pieces
        )
    return chart, sentence


def replay(scene: Scene[SpectralFit]) -> Iterator[Board]:
    fit, X, k = scene.fit, scene.data.X, scene.params["k"]
    rows, points = sample_rows(len(X), len(fit.embedding)), sample_of(X, len(fit.embedding))
    gamma, count = scene.params.get("gamma"), scene.params.get("n_neighbors", 0)
    links = sparse.triu(spectral.graph_of(X, count, gamma), 1, format="csr").tocoo()
    # Of the weights, only those from the first few rows are written out.
    weights = (links + links.T).tocsr()[:BY_HAND_ROWS].toarray()
    strong = np.flatnonzero(links.data > 0.01)
    note = _("the {n:,} strongest links", n=DRAWN_EDGES) if len(strong) > DRAWN_EDGES else ""
    strong = strong[np.argsort(-links.data[strong], kind="stable")[:DRAWN_EDGES]]
    edges = np.column_stack([links.row[strong], links.col[strong]])
    lines = strokes(scene.view.project(points)[edges], GREY, 1)
    graph = Chart(scene.figure([lines, scene.dots(np.full(len(X), -1))], _("The graph"), note), 1.2)
    names, other = row_names(scene.data, rows[:BY_HAND_ROWS]), int(weights[0].argmax())
    link = _(
        "w = 1 if two points are each among the other's {n} nearest, ½ if only one is, otherwise 0",
        n=spectral.fitted_neighbours(X, count),
    )
    if gamma:
        squared = ((points[0] - points[other]) ** 2).sum()
        link = f"w = exp(−γ·d²) = exp(−{gamma:g} · {number(squared)}) = {number(weights[0, other])}"
    small = len(X) <= BY_HAND_ROWS
    cells = [
        [name, *(f"{each:.2g}" if each >= 0.005 else "0" for each in line)]
        for name, line in zip(names, weights[:, :BY_HAND_ROWS], strict=False)
    ]
    degree = _(
        "Point {name} has degree Σw = {degree}", name=names[0], degree=number(weights[0].sum())
    )
    yield Board(
        [graph],
        sentence=_(
            "Points that are close get a link. From here on only the links matter, not the distances."
        ),
        formula=f"{link}\n{degree}",
        tables=[Table(["", *names], cells, title=_("Weights W"))] * small,
        code=CODE,
        line=0,
    )
    eigenvalues, finding = diagnosis(scene)
    meaning = _("Each eigenvalue near zero stands for a group that has few links to other groups.")
    lowest = ", ".join(number(each, 3) for each in fit.eigenvalues[: min(k + 2, 10)])
    yield Board(
        [graph, Chart(eigenvalues.figure)],
        sentence=f"{meaning} {finding}",
        formula=f"L = I − D^(−½) W D^(−½)\nλ = {lowest}, …",
        code=CODE,
        line=2,
    )
    places = [vector(place, 3) for place in fit.embedding[:BY_HAND_ROWS].round(12)]
    cells = list(map(list, zip(names, places, strict=True)))
    table = [Table([_("Row"), _("New coordinates")], cells)] * small
    yield Board(
        [graph, embedding_chart(scene, np.full(len(rows), -1), _("The embedding"))],
        sentence=_(
            "Each point gets new coordinates from the first k eigenvectors. Linked points land together."
        ),
        formula=_(
            "Point {name}:  {point}  →  eigenvectors / √degree",
            name=names[0],
            point=vector(points[0]),
        )
        + f" = {places[0]}",
        code=CODE,
        line=3,
        tables=table,
    )
    yield Board(
        [
            points_chart(scene),
            embedding_chart(scene, scene.paints[fit.labels[rows]], _("K-Means on the embedding")),
        ],
        sentence=_(
            "K-Means clusters the points there, and its labels go back to the data. This is the result."
        ),
        formula=_("Cluster sizes: {sizes}", sizes=listed(map(str, np.bincount(fit.labels)))),
        code=CODE,
        line=4,
        tables=table,
    )


def embedding_chart(scene: Scene[SpectralFit], paints: Array, title: str) -> Chart:
    embedding = scene.fit.embedding
    # With one piece the first eigenvector is constant, and with two it repeats the second.
    first = int(embedding.shape[1] > 2 and scene.fit.eigenvalues[2] > 0)
    shown = [first, min(first + 1, embedding.shape[1] - 1)]
    across, up = (_("Eigenvector {n}", n=each + 1) for each in shown)
    drawn = sample_rows(len(embedding), len(scene.view.rows))
    points = dots(embedding[drawn][:, shown], colours(paints[drawn]) | {"size": 9, "opacity": 0.7})
    note = _("many points can share one spot")
    return Chart(figure([points], title, note, xaxis=axis(across), yaxis=axis(up, scaleanchor="x")))
