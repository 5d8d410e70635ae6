"""The tabs under the clustering lab's main pictures. Only the open one does any work."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from algorithms.clustering.family import NOISE
from algorithms.clustering.outliers import outliers
from algorithms.clustering.starts import parse_points
from algorithms.text import N_, Phrase, _
from algorithms.work import Array
from ui.clustering.scene import name_params
from ui.controls import Panel
from ui.export import rows_with
from ui.figures.board import Board, Chart, number
from ui.figures.clustering import choosing, distances, labelling, quality
from ui.figures.clustering.displays import display_of
from ui.figures.clustering.scene import Extra, Scene, cluster_dots, ring_dots
from ui.figures.lasso import LASSO, inside, with_lasso
from ui.figures.marks import INK, strokes
from ui.figures.view import flat_view
from ui.rows import rows_shown, show_rows
from ui.stage import show

Tab = tuple[Phrase, Callable[[Panel, Scene[Any]], None]]
RINGED = 10


def show_tabs(panel: Panel, scene: Scene[Any]) -> None:
    extras = {
        "clusters": Extra(N_("Clusters"), quality.profile_board),
        "scores": Extra(N_("Scores"), quality.scores_board),
    }
    if any(param.name == "k" for param in scene.algorithm.params):
        extras["choosing"] = Extra(N_("Choosing k"), choosing.choosing_board)
    extras |= display_of(panel["algorithm"]).extras
    if scene.truth is not None:
        extras["labelling"] = Extra(N_("Few labels"), labelling.labelling_board)
    if scene.data.X.shape[1] > 2:
        extras["distances"] = Extra(N_("Distances"), distances.distances_board, [distances.COLUMNS])
    tabs: dict[str, Tab] = {
        **{name: (each.title, partial(show_extra, each)) for name, each in extras.items()},
        "outliers": (N_("Outliers"), show_outliers),
        "rows": (N_("Lasso"), show_lasso),
        "names": (N_("Names"), show_names),
    }
    token, place = panel.tabs({name: title for name, (title, __) in tabs.items()})
    with place:
        tabs[token][1](panel, replace(scene, view=flat_view(scene.data, panel.values)))


def show_names(panel: Panel, scene: Scene[Any]) -> None:
    st.caption(
        _(
            "Names go into the charts, the link and the exports. They belong to these exact settings."
        )
    )
    panel.add_row(name_params(scene))
    show(panel, "tab_names", Board(tables=quality.profile_board(scene).tables))


def show_extra(extra: Extra, panel: Panel, scene: Scene[Any]) -> None:
    panel.add_row(extra.controls, scene.data.X)
    show(panel, f"tab_{panel['tab']}", extra.draw(replace(scene, settings=panel.values)))


def show_outliers(panel: Panel, scene: Scene[Any]) -> None:
    fit = scene.fit
    found = outliers(scene.data.X, fit.labels, fit.centres, fit.metric)
    farthest = scene.data.X[found.order[: min(RINGED, len(fit.labels) // 4 + 1)]]
    rings = ring_dots(scene.view.project(farthest))
    sentence = _(
        "The farthest row lies {far} from its cluster's centre; the median is {median}. Noise and tiny clusters "
        "(one row, or up to 1% of all) are measured to the nearest larger cluster.",
        far=number(found.distances.max()),
        median=number(float(np.median(found.distances))),
    )
    if not found.any_cluster:
        sentence = _(
            "There is no cluster to measure from, so these are distances from the mean of all rows."
        )
    chart = Chart(scene.figure([*cluster_dots(scene), rings], _("The farthest rows")))
    left, right = st.columns([2, 3])
    with left:
        show(panel, "tab_outliers", Board([chart]))
    with right:
        st.caption(sentence)
        marks = np.select([fit.labels == NOISE, found.tiny], ["noise", "tiny cluster"], "")
        list_rows(scene, found.order, {"distance": found.distances, "mark": marks}, "outliers")


def show_lasso(panel: Panel, scene: Scene[Any]) -> None:
    left, right = st.columns([2, 3])
    with right:
        corners = parse_points(panel.add(LASSO), 2)
    caught = np.flatnonzero(inside(scene.view.project(scene.data.X), corners))
    outline = strokes(np.vstack([corners, corners[:1]])[None], INK, 2, dash="dot")
    title = _("Rows inside: {n:,}", n=len(caught)) if len(corners) else _("Draw around some points")
    chart = Chart(scene.figure([*cluster_dots(scene), outline], title, dragmode="lasso"))
    with left:
        show(panel, "tab_rows", Board([with_lasso(chart)]))
    if len(caught):
        with right:
            list_rows(scene, caught, {}, "lasso")


def list_rows(scene: Scene[Any], rows: Array, columns: Mapping[str, Array], name: str) -> None:
    """Some rows of X as they are in the data, behind their number, cluster and `columns`."""
    data, first = scene.data, rows[: rows_shown(scene.data.dataset.frame.shape[1])]
    names = np.array([*map(scene.name, range(scene.fit.count)), "-1"], dtype=object)
    added = {"row": data.rows + 1, "cluster": names[scene.fit.labels], **columns}
    preview = data.dataset.frame.iloc[data.rows[first]].reset_index(drop=True)
    # The download keeps the tokens, in every language.
    titles = {
        "row": _("Row"),
        "cluster": _("Cluster"),
        "distance": _("Distance"),
        "mark": _("Mark"),
    }
    ahead = pd.DataFrame({titles[key]: values[first] for key, values in added.items()})
    ahead = ahead.replace({_("Mark"): {"noise": _("Noise"), "tiny cluster": _("Tiny cluster")}})
    ahead.columns = [f"{title} " if title in preview else title for title in ahead]
    whole = lambda: rows_with(data, added).iloc[data.rows[rows]]  # noqa: E731
    show_rows(pd.concat([ahead, preview], axis=1), len(rows), whole, name)
