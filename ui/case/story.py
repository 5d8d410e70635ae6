"""The chapter on screen: the chapter bar, its charts, its tabs and the test score button."""

import streamlit as st

from algorithms.params import Choice, Settings
from algorithms.text import N_, _, shown
from ui.algorithm import Tab
from ui.case.contest import Contest
from ui.case.export import notes_of
from ui.case.figures.chapters import CHAPTERS, finding, question_of, skipped, tabs_of
from ui.case.study import SkippedError, Study
from ui.charts.board import Board
from ui.charts.component import show_live, show_notes
from ui.controls.markdown import plain
from ui.controls.panel import Panel
from ui.data.columns import show_columns
from ui.labs.clustering.tabs import CARDS_TITLE, show_cards
from ui.page.tabs import board_tab

CHAPTER = Choice(
    "stage", N_("Chapter"), "", "look", {name: each.title for name, each in CHAPTERS.items()}
)
# The charts are shorter than in a lab, to leave room for the chapter bar.
STYLE = "<style>.st-key-overview { --height: max(330px, 100vh - 24.5rem); }</style>"


def show_stepper(panel: Panel, study: Study) -> None:
    titles = {name: str(each.title) for name, each in CHAPTERS.items()}
    if st.session_state.get("stepper") != panel["stage"]:
        st.session_state["stepper"] = panel["stage"]
    st.segmented_control(
        str(CHAPTER.label),
        list(titles),
        format_func=lambda name: plain(titles[name]),
        key="stepper",
        required=True,
        wrap=True,
        label_visibility="collapsed",
        on_change=lambda: panel.set({"stage": st.session_state["stepper"]}),
    )
    st.markdown(f"**{plain(question_of(study, panel['stage']))}**", width="stretch")
    if later := list(titles)[list(titles).index(panel["stage"]) + 1 :]:
        onward = {"stage": later[0]}
        st.button(_("Next chapter"), key="next", type="primary", on_click=panel.set, args=(onward,))


def show_test_button(panel: Panel, contest: Contest) -> None:
    about = _(
        "Choose the model first. If the test score guides your choices, it is no longer a fair test."
    )
    if not contest.testable:
        about = _(
            "The test rows must include some with the class and some without. Raise the test share."
        )
    st.button(
        _("Show the test score"),
        key="reveal",
        type="primary",
        help=about,
        disabled=panel["reveal"] or not contest.testable,
        on_click=panel.set,
        args=({"reveal": True},),
    )


def show_chapter(panel: Panel, study: Study) -> bool:
    """Draw the chapter's charts, or say why it is skipped. Returns whether they were drawn."""
    chapter = CHAPTERS[panel["stage"]]

    def draw(settings: Settings) -> Board:
        if "dragging" not in settings:
            return chapter.draw(study)
        # A drag that changes the segments must not keep the names typed for the old ones.
        renamed = settings["dragging"] in ("k", "n_components")
        kept = {k: v for k, v in settings.items() if not (renamed and k.startswith("name_"))}
        return chapter.draw(Study(study.dataset, kept))

    live = [name for name in chapter.sliders if name in panel.sliders]
    try:
        show_live(panel, "overview", draw, study.data.X.size, live)
    except SkippedError as error:
        st.info(plain(skipped(error)), icon=":material/skip_next:")
        return False
    show_notes(notes_of(study, panel["stage"]))
    return True


def show_findings(panel: Panel, study: Study) -> None:
    for name, chapter in CHAPTERS.items():
        st.markdown(f"**{plain(chapter.title)}**  \n{plain(shown(finding(study, name)))}")


def chapter_tabs(study: Study, chapter: str, drawn: bool) -> dict[str, Tab]:
    tabs: dict[str, Tab] = {
        # A segment's tab has the visitor's name for it.
        token: (
            N_("{name}", name=plain(shown(str(title)))) if chapter == "rules" else title,
            board_tab(draw),
        )
        for token, (title, draw) in (tabs_of(study, chapter) if drawn else {}).items()
    }
    if chapter == "segment" and drawn:
        cards: dict[str, Tab] = {
            "cards": (CARDS_TITLE, lambda panel, study: show_cards(panel, study.profiled))
        }
        tabs = cards | tabs if study.dataset.uploaded else tabs | cards
    if chapter == "look":
        tabs["columns"] = (
            N_("What is in each column?"),
            lambda panel, study: show_columns(study.dataset),
        )
    if chapter == "predict":
        tabs["findings"] = N_("What did we find?"), show_findings
    return tabs
