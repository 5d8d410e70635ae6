"""Compare's “Try every model”. The page is drawn, then some models are scored, and it runs again."""

import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import count

import streamlit as st

from algorithms.params import Choice, Flag
from algorithms.text import N_, _
from ui.charts.component import show, show_notes
from ui.compare.families import FAMILIES, FIVE_FOLDS, LAB_OF
from ui.compare.figures.ranking import folds_board, overview
from ui.compare.ranking.export import export_of, notes_of
from ui.compare.ranking.fitting import begin, take_turn
from ui.compare.ranking.standings import Ranking
from ui.controls.dock import docking
from ui.controls.panel import Panel, pick
from ui.data.choose import add_data
from ui.page.navigation import FILES
from ui.page.toolbar import toolbar
from ui.prediction.lab import target_notes

PICTURE_SECONDS = 0.4  # of work before the page is drawn again
EVERY_MODEL = Flag(
    "every_model",
    N_("Try every model"),
    N_("Ranks all the models that can predict the target, by cross-validation."),
    False,
)
MODEL = Choice(
    "model",
    N_("Model"),
    N_("The model to look at more closely."),
    "",
    {"": N_("The best model")},
    resets_with=("task",),
)
RIVAL = Choice(
    "rival",
    N_("Beside"),
    N_("The model to compare it with."),
    "",
    {"": N_("The best of the others")},
    resets_with=("task",),
)


def show_ranking(panel: Panel) -> None:
    with docking(panel):
        data = add_data(panel, FAMILIES["prediction"].dataset, predict=True)
        folds = panel.add(FIVE_FOLDS)
    ranking = resumed(begin(data, folds))
    toolbar(panel, EVERY_MODEL.label, partial(export_of, ranking), applies=False)
    show(panel, "compared", overview(ranking))
    if panel.screen.name == "whole":
        add_links(panel, ranking)
        show(panel, "ranking", folds_board(ranking))
    show_notes([*target_notes(data), *notes_of(ranking)])
    if ranking.waiting and st.session_state.pop("_ranking_drawn", None) == ranking.key:
        panel.later.append(partial(score_more_models, panel, ranking))
    elif ranking.waiting:
        # Streamlit clears the previous view only when a run ends, so the work waits for the next run.
        st.session_state["_ranking_drawn"] = ranking.key
        run_again_soon(count())


@st.fragment(run_every=0.2)
def run_again_soon(calls: Iterator[int]) -> None:
    """The first call is part of the page's run, and the next comes from the browser's timer."""
    if next(calls):
        st.rerun()


def add_links(panel: Panel, ranking: Ranking) -> None:
    """A choice of two models, with links to the first one's lab and to their comparison."""
    query = {name: tokens for name, tokens in panel.link.data_query().items() if tokens}
    order = [name for name in ranking.order if name in ranking.titles]

    def choose(param: Choice) -> str:
        # The default is a place and not a model, so the control stays still while the order changes.
        options = {**param.options, **ranking.titles}
        return str(panel.add(replace(param, options=options), width=220))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        model = choose(MODEL) or order[0]
        lab, label = FILES[LAB_OF[model].name], f"{_('Open in its lab')} →"
        st.page_link(lab, label=label, query_params=query | {"algorithm": [model]})
        rival = choose(RIVAL) or next(name for name in order if name != model)
        pair = {"a.algorithm": [model], "b.algorithm": [rival], "folds": [str(ranking.folds)]}
        st.page_link(FILES["compare"], label=f"{_('Side by side')} →", query_params=query | pair)


def resumed(ranking: Ranking) -> Ranking:
    """The ranking with the turns that this visitor's earlier runs have taken."""
    identity, progress = st.session_state.get("_ranking", (None, {}))
    return replace(ranking, **progress) if identity == ranking.key else ranking


def score_more_models(panel: Panel, ranking: Ranking) -> None:
    panel.link.write(finished=True)
    until = time.monotonic() + PICTURE_SECONDS
    while ranking.waiting and time.monotonic() < until:
        ranking = take_turn(ranking)
        # The data stays out of the session, where it would outlive the page.
        progress = pick(vars(ranking), ["searches", "waiting", "refusals"])
        st.session_state["_ranking"] = ranking.key, progress
    st.session_state["_ranking_drawn"] = ranking.key
    st.rerun()
