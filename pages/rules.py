import streamlit as st

from algorithms.params import Settings
from algorithms.rules import TooManyError
from ui.charts.board import Board
from ui.charts.component import play, show_live, show_notes
from ui.controls.panel import Panel, pick
from ui.labs.rules.data import add_baskets
from ui.labs.rules.export import export_of, notes_of
from ui.labs.rules.figures import apriori_replay, fpgrowth_replay
from ui.labs.rules.figures.overview import overview
from ui.labs.rules.lab import add_thresholds, mined_for, offer
from ui.labs.rules.settings import ALGORITHMS
from ui.labs.rules.tabs import TABS
from ui.page.shell import run_page
from ui.page.tabs import show_tabs
from ui.page.toolbar import toolbar

REPLAYS = {"apriori": apriori_replay.replay, "fpgrowth": fpgrowth_replay.replay}
THRESHOLDS = ("min_support", "min_confidence", "min_lift", "max_length")


def render(panel: Panel) -> None:
    with st.sidebar:
        reading = add_baskets(panel)
        baskets = reading.baskets
        add_thresholds(panel, baskets)
    try:
        mined = mined_for(baskets, panel.values)
    except TooManyError as error:
        offer(panel, error)
        raise
    if mined.rules is None:
        with panel.notices:
            offer(panel, mined.refusal())
    algorithm, at_rest = panel["algorithm"], pick(panel.values, THRESHOLDS)

    def draw(settings: Settings) -> Board:
        hover = pick(settings, THRESHOLDS) == at_rest
        return overview(mined_for(baskets, settings), settings, hover)

    if toolbar(
        panel, ALGORITHMS[algorithm], lambda: export_of(reading, mined, panel.values), applies=False
    ):
        identity = algorithm, mined.path, mined.count, mined.wanted
        with st.container(key=f"replay_{algorithm}"):
            play(panel, identity, lambda: REPLAYS[algorithm](mined))
    else:
        show_live(panel, "stage", draw, baskets.holds.nnz, THRESHOLDS)
    show_notes(notes_of(reading, mined))
    show_tabs(panel, mined, TABS)


if __name__ == "__main__":
    run_page(render)
