"""How data with any number of columns is laid out in a picture."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.decomposition import PCA

from algorithms.params import Choice, Param, Settings
from algorithms.sampling import sample_rows
from algorithms.text import N_, Phrase
from algorithms.work import Array
from datasets import CANVAS, Prepared
from ui.charts.board import Figure, percent
from ui.charts.marks import Trace, axis, colour, dots, figure, safe, strokes, tag
from ui.charts.text import clipped, drawn_note
from ui.runtime.cache import cached

DRAWN_ROWS = 5_000
NAMED_ROWS = 30
AXIS_HELP = N_("What this axis shows. It changes only the picture.")


@dataclass(frozen=True, eq=False)
class View:
    """A plane (or a 3-D space) through the data. The model still uses every column."""

    key: str
    origin: Array  # (columns,)
    basis: Array  # (columns, 2 or 3), orthonormal; one column of data has a zero second axis
    titles: tuple[Phrase | str, ...]
    rows: Array  # the rows that are drawn
    points: Array  # and where
    total: int
    caption: Phrase | None
    revision: str  # zoom is kept while this stays the same
    canvas: bool = False  # it shows a drawing in the drawing's own units, and so can be painted on

    @property
    def flat(self) -> bool:
        return self.basis.shape[1] == 2

    @property
    def sliced(self) -> bool:
        """Whether the data has directions that the picture lacks."""
        return len(self.basis) > self.basis.shape[1]

    def project(self, X: Array) -> Array:
        return np.asarray((X - self.origin) @ self.basis)

    def lift(self, points: Array) -> Array:
        """The places in the data's own space that lie at these places in the picture."""
        return np.asarray(self.origin + points @ self.basis.T)

    def corners(self) -> Array:
        """The lowest and the highest place that the picture must hold, shape (2, axes)."""
        if self.canvas:
            return np.array([(0.0, 0.0), (CANVAS, CANVAS)])
        return np.array([self.points.min(axis=0), self.points.max(axis=0)])

    def bounds(self, margin: float = 0.06) -> Array:
        """Low and high along each axis, shape (axes, 2)."""
        low, high = self.corners()
        pad = (margin + 0.05 * (self.total <= NAMED_ROWS)) * ((high - low).max() or 1)
        return np.column_stack([low - pad, high + pad])

    def marker_size(self) -> int:
        return 12 if len(self.rows) <= NAMED_ROWS else 8 if len(self.rows) <= 500 else 6

    def figure(self, traces: Iterable[Trace], title: str, *notes: object, **layout: Any) -> Figure:
        """A figure with equal scales on its axes, and the view's caption under its title."""
        notes = self.caption, drawn_note(len(self.rows), self.total), *notes
        axes = {
            f"{letter}axis": axis(name, range=ends.tolist(), zeroline=False)
            for letter, name, ends in zip("xyz", self.titles, self.bounds(), strict=False)
        }
        if self.flat:
            axes["yaxis"] |= {"scaleanchor": "x", "visible": len(self.basis) > 1}
        else:
            spans = np.ptp(self.bounds(), axis=1)
            ratio = dict(zip("xyz", (spans / spans.max()).tolist(), strict=True))
            tags = layout.pop("annotations", [])
            scene = {"aspectratio": ratio, "annotations": tags, "camera": camera()}
            axes = {"scene": axes | scene, "margin": {"l": 0, "r": 0, "b": 30}}
            axes |= {"xaxis": {"visible": False}, "yaxis": {"visible": False}}
            layout.pop("shapes", None)
        if self.canvas:
            layout["meta"] = {"canvas": True}
        return figure(traces, title, *notes, **{"uirevision": self.revision, **axes, **layout})


def camera(distance: float = 1.1) -> dict[str, Any]:
    """A 3-D figure's camera, far enough away to keep the axes' titles in sight."""
    eye = {"x": 0.9 * distance, "y": -1.95 * distance, "z": 0.65 * distance}
    return {"eye": eye, "center": {"x": 0, "y": 0, "z": -0.12}}


def view_params(data: Prepared, solid: bool = True) -> list[Param]:
    """The settings that choose a view. With one or two columns there is no choice."""
    if len(data.names) <= 2:
        return []
    kinds = {"pca": N_("Two principal components"), "columns": N_("Two columns")}
    kinds |= {"3d": N_("3-D")} if solid else {}
    # 3-D suits a shape such as the Swiss roll. A table of records is easier to read flat.
    records = data.dataset.uploaded or data.dataset.per
    default = "3d" if solid and len(data.names) == 3 and not records else "pca"
    columns = {name: name for name in data.names}
    tied = ("dataset", "file")
    view_help = N_("Changes only the picture. The model uses every feature.")
    return [
        Choice("view", N_("View"), view_help, default, kinds, resets_with=tied),
        *(
            Choice(
                name, label, AXIS_HELP, data.names[i], columns, when=is_columns, resets_with=tied
            )
            for i, (name, label) in enumerate([("x", N_("Across")), ("y", N_("Up"))])
        ),
    ]


def is_columns(settings: Settings) -> bool:
    return settings["view"] == "columns"


def view_of(data: Prepared, settings: Settings) -> View:
    return build_view(data, settings.get("view"), settings.get("x"), settings.get("y"))


def flat_view(data: Prepared, settings: Settings) -> View:
    """A 2-D view, for figures that cannot be drawn or clicked in 3-D."""
    return view_of(data, {**settings, "view": "pca"} if settings.get("view") == "3d" else settings)


@cached
def build_view(data: Prepared, kind: str | None, x: str | None, y: str | None) -> View:
    X, count = data.X, len(data.names)
    rows = sample_rows(len(X), DRAWN_ROWS)
    size = 3 if kind == "3d" and count >= 3 else 2
    origin, basis, caption = X.mean(axis=0), np.zeros((count, size)), None
    titles: list[Phrase | str] = [""] * size
    if count > size and kind != "columns" and len(rows) > size and np.ptp(X[rows], axis=0).any():
        pca = PCA(size, random_state=0).fit(X[rows])
        basis, shares = pca.components_.T, pca.explained_variance_ratio_
        titles = [f"PC{i + 1} ({percent(share)})" for i, share in enumerate(shares)]
        caption = N_("PCA view of {count} columns", count=count)
    else:
        shown = list(range(min(count, size)))
        if kind == "columns" and x in data.names and y in data.names:
            shown = [data.names.index(x), data.names.index(y)]
            if x == y:
                shown[1] = (shown[0] + 1) % count
        for place, column in enumerate(shown):
            origin[column], basis[column, place] = 0, 1
            titles[place] = axis_title(data, column)
        if count > size:
            caption = N_("{size} of {count} columns", size=size, count=count)
    revision = str((data.dataset.name, data.names, data.recipe.scale, kind, x, y))
    points = (X[rows] - origin) @ basis
    name = str((data.key, kind, x, y))
    drawn = data.dataset.name == "draw" and not data.dataset.uploaded
    canvas = drawn and data.names == ("x", "y") and data.pipeline is None
    return View(name, origin, basis, tuple(titles), rows, points, len(X), caption, revision, canvas)


def axis_title(data: Prepared, column: int) -> Phrase | str:
    name = data.names[column]
    if data.recipe.reduce_to or data.recipe.scale == "none":
        return name
    if data.recipe.scale == "standard":
        return N_("{name}, standardised", name=name)
    return N_("{name}, scaled to 0–1", name=name)


def row_names(data: Prepared, rows: Sequence[int] | Array) -> list[str]:
    """What rows of X are called: by the column that names them, or by their number from 1."""
    places = data.rows[np.asarray(rows, dtype=int)]
    if data.dataset.row_names is None:
        return [str(place + 1) for place in places.tolist()]
    return [str(name) for name in data.dataset.frame[data.dataset.row_names].iloc[places]]


def row_dots(data: Prepared, view: View, marker: dict[str, Any], only: Any = slice(None)) -> Trace:
    """The drawn rows (or `only` some of them). A click on one reports its row in X."""
    rows = view.rows[only]
    hover: dict[str, Any] = {"customdata": rows}
    if data.dataset.row_names is None:
        hover |= {"hovertext": data.rows[rows] + 1, "hovertemplate": "#%{hovertext}<extra></extra>"}
    else:
        hover |= {"hovertext": drawn_names(data, view)[only]}
    style = {"size": view.marker_size(), "opacity": 0.85} | marker
    return dots(view.points[only], style, **hover, hoverinfo="text")


@cached
def drawn_names(data: Prepared, view: View) -> Array:
    return np.array([safe(clipped(name, 40)) for name in row_names(data, view.rows)], dtype=object)


def name_tags(data: Prepared, view: View) -> list[dict[str, Any]]:
    """On small data, each row's name beside its point."""
    if view.total > NAMED_ROWS:
        return []
    names = drawn_names(data, view)
    return [tag(at, name, yshift=15) for at, name in zip(view.points, names, strict=True)]


def rings(view: View, centres: Array, radii: Any, corners: int = 48) -> Array:
    """Circles around points of the data's space, in the plane of the picture."""
    turn = np.linspace(0, 2 * np.pi, corners + 1)
    ring = np.column_stack([np.cos(turn), np.sin(turn), 0 * turn])[:, : view.basis.shape[1]]
    return np.asarray(view.project(centres)[:, None] + np.reshape(radii, (-1, 1, 1)) * ring)


def circles(
    view: View, centres: Array, radii: Any, color: str, width: float = 1, **line: Any
) -> Trace:
    return strokes(rings(view, centres, radii), color, width, **line)


def linear_regions(
    view: View, weights: Array, offsets: Array, paints: Sequence[int] | Array
) -> list[dict[str, Any]]:
    """Shapes for where each score `weights[i] @ x + offsets[i]` is the highest, exactly."""
    if not view.flat:
        return []
    slopes, heights = weights @ view.basis, weights @ view.origin + offsets
    (left, right), (bottom, top) = view.bounds(margin=3)
    shapes = []
    for i, paint in enumerate(paints):
        corners = [(left, bottom), (right, bottom), (right, top), (left, top)]
        for j, line in enumerate(np.column_stack([slopes[i] - slopes, heights[i] - heights])):
            if j != i:
                corners = clip(corners, *line.tolist())
        if corners:
            path = "M" + "L".join(f"{x:.12g},{y:.12g}" for x, y in corners) + "Z"
            style = {"fillcolor": colour(paint, 0.12), "line": {"color": colour(-1), "width": 1}}
            shapes.append({"type": "path", "path": path, "layer": "below", **style})
    return shapes


def clip(
    corners: list[tuple[float, float]], a: float, b: float, c: float
) -> list[tuple[float, float]]:
    """The part of a convex polygon where ax + by + c >= 0."""
    kept = []
    for (x0, y0), (x1, y1) in zip(corners, corners[1:] + corners[:1], strict=True):
        here, there = a * x0 + b * y0 + c, a * x1 + b * y1 + c
        if here >= 0:
            kept.append((x0, y0))
        if (here >= 0) != (there >= 0):
            share = here / (here - there)
            kept.append((x0 + share * (x1 - x0), y0 + share * (y1 - y0)))
    return kept
