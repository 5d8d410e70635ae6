"""The tabs under the clustering lab's main pictures."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from algorithms.clustering.family import NOISE
from algorithms.clustering.starts import parse_points
from algorithms.text import N_, _
from algorithms.work import Array
from ui.algorithm import Tab
from ui.charts.board import Board, Chart, number
from ui.charts.marks import INK, ring_dots, strokes
from ui.controls.panel import Panel
from ui.export.downloads import rows_shown, show_rows
from ui.export.results import rows_with
from ui.labs.clustering import measures
from ui.labs.clustering.figures import distances, labelling, quality
from ui.labs.clustering.figures.cards import cards_html
from ui.labs.clustering.figures.displays import choosing_board, display_of
from ui.labs.clustering.figures.lasso import LASSO, inside, with_lasso
from ui.labs.clustering.figures.silhouette import POINT
from ui.labs.clustering.names import name_params
from ui.labs.clustering.scene import Scene, cluster_dots
from ui.page.tabs import board_tab, show_in_tab

RINGED_OUTLIERS = 10
CARDS_TITLE = N_("Who is in each segment?")


@dataclass(frozen=True, eq=False)
class LateCards(Mapping[str, str]):
    """The cards as an entry of `panel.shown`. They are drawn only if a report asks for them."""

    scene: Scene[Any]

    def __getitem__(self, key: str) -> str:
        return {"html": cards_html}[key](self.scene)

    def __iter__(self) -> Iterator[str]:
        return iter(["html"])

    def __len__(self) -> int:
        return 1


def show_cards(panel: Panel, scene: Scene[Any]) -> None:
    panel.shown["cards"] = {"html": (html := cards_html(scene))}
    st.html(html)


def show_names(panel: Panel, scene: Scene[Any]) -> None:
    st.caption(
        _(
            "Names go into the charts, the link and the exports. A name follows its points for as long "
            "as they stay one cluster."
        )
    )
    panel.add_row(name_params(scene.fit.count))
    show_in_tab(panel, Board(tables=quality.profile_board(scene).tables))


def show_outliers(panel: Panel, scene: Scene[Any]) -> None:
    fit = scene.fit
    found = measures.farthest_rows(scene.data.X, fit.labels, fit.centres, fit.metric)
    farthest = scene.data.X[found.order[: min(RINGED_OUTLIERS, len(fit.labels) // 4 + 1)]]
    rings = ring_dots(scene.view.project(farthest))
    sentence = _(
        "The farthest point lies {far} from its cluster's centre; the median is {median}. Noise and tiny clusters "
        "(one point, or up to 1% of all) are measured to the nearest larger cluster.",
        far=number(found.distances.max()),
        median=number(float(np.median(found.distances))),
    )
    if not found.any_cluster:
        sentence = _(
            "There is no cluster to measure from, so these are distances from the mean of all points."
        )
    chart = Chart(scene.figure([*cluster_dots(scene), rings], _("The farthest points")))
    left, right = st.columns([2, 3])
    with left:
        show_in_tab(panel, Board([chart]))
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
    title = (
        _("Points inside: {n:,}", n=len(caught)) if len(corners) else _("Draw around some points")
    )
    chart = Chart(scene.figure([*cluster_dots(scene), outline], title, dragmode="lasso"))
    with left:
        show_in_tab(panel, Board([with_lasso(chart)]))
    with right:
        if len(caught):
            list_rows(scene, caught, {}, "lasso")
        else:
            st.caption(_("The rows inside your outline will be listed here, ready to download."))


def list_rows(scene: Scene[Any], rows: Array, columns: Mapping[str, Array], name: str) -> None:
    """Show these rows of the original table, after their number, cluster and `columns`."""
    data, first = scene.data, rows[: rows_shown(scene.data.dataset.frame.shape[1])]
    names = np.array([*map(scene.name, range(scene.fit.count)), "-1"], dtype=object)
    added = {"row": data.rows + 1, "cluster": names[scene.fit.labels], **columns}
    preview = data.dataset.frame.iloc[data.rows[first]].reset_index(drop=True)
    # Only the preview's headers are translated. The download keeps the English names.
    titles = {
        "row": _("Row"),
        "cluster": _("Cluster"),
        "distance": _("Distance"),
        "mark": _("Mark"),
    }
    ahead = pd.DataFrame({titles[key]: values[first] for key, values in added.items()})
    ahead = ahead.replace({_("Mark"): {"noise": _("Noise"), "tiny cluster": _("Tiny cluster")}})
    ahead = ahead.loc[:, ahead.ne("").any()]
    ahead.columns = [f"{title} " if title in preview else title for title in ahead]
    shown = pd.concat([ahead, preview], axis=1)
    show_rows(shown, len(rows), lambda: rows_with(data, added).iloc[data.rows[rows]], name)


def tabs_of(scene: Scene[Any]) -> dict[str, Tab]:
    tabs: dict[str, Tab] = {
        "clusters": (N_("What is in each cluster?"), board_tab(quality.profile_board)),
        "scores": (N_("How good are they?"), board_tab(quality.scores_board, POINT)),
    }
    if scene.takes_k:
        tabs["choosing"] = N_("Which k is best?"), board_tab(choosing_board)
    for name, extra in display_of(scene.settings["algorithm"]).extras.items():
        tabs[name] = extra.title, board_tab(extra.draw, *extra.controls)
    tabs["outliers"] = N_("Which points are outliers?"), show_outliers
    tabs["rows"] = N_("Which points are in here?"), show_lasso
    tabs["names"] = N_("What shall we call them?"), show_names
    if scene.truth is not None:
        tabs["labelling"] = N_("Can clusters save labelling?"), board_tab(labelling.labelling_board)
    if scene.data.X.shape[1] > 2:
        spread = board_tab(distances.distances_board, distances.COLUMNS)
        tabs["distances"] = N_("Do more columns help?"), spread
    dataset, listed = scene.data.dataset, list(tabs.items())
    place = 0 if dataset.per else 1 if dataset.uploaded else len(listed)
    listed.insert(place, ("cards", (CARDS_TITLE, show_cards)))
    return dict(listed)
