"""One stage on screen: the way to the others, its first view, its tabs and the final button."""

import streamlit as st

from algorithms.params import Choice, Settings
from algorithms.text import N_, _
from ui.algorithm import Tab
from ui.case.contest import Contest
from ui.case.export import notes_of
from ui.case.figures.chapters import STAGES, finding, question_of, skipped, tabs_of
from ui.case.study import SkippedError, Study
from ui.charts.board import Board
from ui.charts.component import show_live, show_notes
from ui.controls.markdown import plain
from ui.controls.panel import Panel
from ui.data.columns import show_columns
from ui.page.tabs import board_tab

STAGE = Choice(
    "stage", N_("Stage"), "", "look", {name: each.title for name, each in STAGES.items()}
)
# The row of stages takes its height from the charts.
STYLE = "<style>.st-key-overview { --height: max(330px, 100vh - 24.5rem); }</style>"


def show_stepper(panel: Panel, study: Study) -> None:
    titles = {name: str(each.title) for name, each in STAGES.items()}
    if st.session_state.get("stepper") != panel["stage"]:
        st.session_state["stepper"] = panel["stage"]
    st.segmented_control(
        str(STAGE.label),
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
        st.button(_("Next stage"), key="next", type="primary", on_click=panel.set, args=(onward,))


def show_final_button(panel: Panel, contest: Contest) -> None:
    about = _(
        "Settle the model first: a test score that guides your choices is no longer a fair one."
    )
    if not contest.testable:
        about = _("The test rows must hold both kinds of row. Raise the test share.")
    st.button(
        _("Show the test score"),
        key="reveal",
        type="primary",
        help=about,
        disabled=panel["reveal"] or not contest.testable,
        on_click=panel.set,
        args=({"reveal": True},),
    )


def show_stage(panel: Panel, study: Study) -> bool:
    """Draw the first view, or why there is none. Was there one?"""
    stage = STAGES[panel["stage"]]

    def draw(settings: Settings) -> Board:
        if all(settings[name] == panel[name] for name in live):
            return stage.draw(study)
        # Other segments do not inherit these ones' names.
        renamed = settings["k"] != panel["k"] or settings["n_components"] != panel["n_components"]
        kept = {k: v for k, v in settings.items() if not (renamed and k.startswith("name_"))}
        return stage.draw(Study(study.dataset, kept))

    live = [name for name in stage.sliders if name in panel.sliders]
    try:
        show_live(panel, "overview", draw, study.data.X.size, live)
    except SkippedError as error:
        st.info(plain(skipped(error)), icon=":material/skip_next:")
        return False
    show_notes(notes_of(study, panel["stage"]))
    return True


def show_findings(panel: Panel, study: Study) -> None:
    for name, stage in STAGES.items():
        st.markdown(f"**{plain(stage.title)}**  \n{plain(finding(study, name))}")


def stage_tabs(study: Study, stage: str, drawn: bool) -> dict[str, Tab]:
    tabs: dict[str, Tab] = {
        # A segment's tab has the visitor's name for it.
        token: (N_("{name}", name=plain(title)) if stage == "rules" else title, board_tab(draw))
        for token, (title, draw) in (tabs_of(study, stage) if drawn else {}).items()
    }
    if stage == "look":
        tabs["columns"] = N_("Columns"), lambda panel, study: show_columns(study.dataset)
    if stage == "predict":
        tabs["findings"] = N_("All findings"), show_findings
    return tabs
