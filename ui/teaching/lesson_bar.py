"""The card beside a lab's picture while a lesson is open: predict, move one control, read why."""

import re
from collections.abc import Callable
from functools import cache

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from algorithms.params import Choice, Number
from algorithms.text import _, shown
from ui.charts.trim import Trim
from ui.controls.links import FROM_LINK
from ui.controls.markdown import plain
from ui.controls.panel import Panel
from ui.controls.screen import Screen
from ui.locales.names import translate_names_of
from ui.page.navigation import FILES
from ui.teaching.lessons import Lesson, Step, lessons

# On a projector or in a frame, a lesson does without the header, and has type of its own size.
TYPE_SIZES = {"projector": 1.2, "frame": 0.9}
BARE_STYLE = """<style>
.stApp.stApp {{ --type: {size}; --top: 0.8rem; }}
.stAppHeader, .st-key-lang {{ display: none !important; }}
</style>"""
# These stay out of the address, so that a shared link does not give the answer away.
GUESS, MOVED = "lesson guess", "lesson moved"
NO_REPLAY = ["off"]


class AllBut(tuple[str, ...]):
    """Hides every control except one, before the lab has said which it has."""

    def __contains__(self, name: object) -> bool:
        return name != self[0]


def lesson_bar(panel: Panel) -> None:
    # Holds its place even when empty; otherwise the charts below would be rebuilt.
    place = st.container(key="lesson")
    fresh = FROM_LINK in panel.link.slot("lesson")
    name = panel.read(Choice("lesson", "", "", "", dict.fromkeys(lessons(), "")))
    if not name:
        return
    lesson = lessons()[name]
    number = panel.read(Number("lesson_step", "", "", 1, 1, len(lesson.steps)))
    step = lesson.steps[number - 1]
    if step.lab != panel.link.page:
        panel.link.slot("lesson").clear()
        st.switch_page(FILES[step.lab], query_params=address(panel, lesson, number))
    if fresh:
        set_lab(panel, step)
    translate_names_of(step.settings.get("dataset", [""])[-1])
    panel.hidden, panel.link.supplied = AllBut([step.control]), step.settings
    with place:
        if size := TYPE_SIZES.get(panel.screen.name):
            st.html(BARE_STYLE.format(size=size))
        heading(panel, lesson, number)
        body, dock = st.container(key="lesson_body"), st.container(key="lesson_control")
        warning = st.container()
        tools = st.container(key="lesson_tools", horizontal=True, vertical_alignment="center")
    # The page has no result yet, and it costs a fit, so this is worked out once, when first needed.
    solved = cache(lambda: is_solved(panel, step))
    panel.screen = screen_of(step, dock, tools, solved)
    with body:
        if step.say:
            st.markdown(plain(shown(_(step.say))), width="stretch")
        if step.goal:
            challenge(panel, step, solved)
        elif step.ask:
            experiment(panel, step)
    with tools:
        if number > 1:
            link_to(panel, lesson, number - 1, _("Back"))
        link_to(panel, lesson, number, _("Restart step"))
        st.button(_("End lesson"), "lesson_leave", on_click=leave, args=[panel], type="tertiary")
    panel.later.append(lambda: warn_if_changed(panel, step, warning))
    panel.later.append(lambda: keep_view(panel, step))


def screen_of(
    step: Step, dock: DeltaGenerator, tools: DeltaGenerator, solved: Callable[[], bool]
) -> Screen:
    """The screen for a step, which keeps only the numbers and tabs that the step mentions."""
    text = " ".join(_(each) for each in step.texts())
    # A check on n_itemsets keeps the number labelled "Itemsets", in any language.
    checked = (name.removeprefix("n_") for name in (*step.before, *step.after, *step.goal))
    metrics = tuple(_(name.replace("_", " ").capitalize()) for name in checked)
    quoted = (*step.before.get("shows", ()), *step.after.get("shows", ()))
    names_a_tab = bool(re.search(r"\btab\b", " ".join(step.texts())))
    return Screen(
        "lesson",
        dock,
        tools,
        tab_is_picture="tab" in step.settings,
        offers_tab=lambda title: names_a_tab and title in text,
        trim=lambda: Trim(text, quoted, metrics, hide_answer=bool(step.goal) and not solved()),
    )


def address(panel: Panel, lesson: Lesson, number: int = 1) -> dict[str, list[str]]:
    view = {name: panel.link.in_use.get(name) for name in ("lang", "projector")}
    own = {"lesson": [lesson.name], "lesson_step": [str(number)]}
    return own | {name: tokens for name, tokens in view.items() if tokens}


def set_lab(panel: Panel, step: Step) -> None:
    """Apply the step's settings, except those that the link states itself."""
    assert panel.link.memory.address
    linked = panel.link.memory.address[1]
    settings = {**step.settings, **linked}
    if settings.get("step") == NO_REPLAY:
        del settings["step"]
    panel.link.open(settings)
    del panel.link.slot("lesson")[FROM_LINK]
    panel.link.slot("lesson")[()] = linked["lesson"]


def keep_view(panel: Panel, step: Step) -> None:
    """State a closed replay or the first tab in the link, or a reload would restore the step's own."""
    for name, default in {"step": NO_REPLAY, "tab": [panel.values.get("tab", "")]}.items():
        if name in step.settings and panel.link.in_use.get(name) == []:
            panel.link.in_use[name] = default


def link_to(panel: Panel, lesson: Lesson, number: int, label: str) -> None:
    file = FILES[lesson.steps[number - 1].lab]
    st.page_link(file, label=label, query_params=address(panel, lesson, number))


def heading(panel: Panel, lesson: Lesson, number: int) -> None:
    count, course = len(lesson.steps), list(lessons().values())
    progress = _("Step {number} of {count}", number=number, count=count)
    with st.container(key="lesson_head", horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{plain(_(lesson.title))}** · {plain(progress)}", width="stretch")
        if number < count:
            link_to(panel, lesson, number + 1, f"**{_('Next step')} →**")
        elif following := course[course.index(lesson) + 1 :]:
            link_to(panel, following[0], 1, f"**{_('Next lesson')} →**")
        else:
            st.page_link(FILES["lessons"], label=f"**{_('All lessons')} →**")


def leave(panel: Panel) -> None:
    """End the lesson. The lab keeps its settings, and shows all of its controls again."""
    panel.link.slot("lesson").clear()
    panel.link.memory.touched = True


def show_text(lead: str, text: str, colour: str = "primary") -> None:
    st.markdown(f":{colour}[**{plain(shown(lead))}**] {plain(shown(_(text)))}", width="stretch")


def move_button(panel: Panel, step: Step, label: str) -> None:
    assert panel.screen.tools
    move = step.control, [step.target]
    panel.screen.tools.button(label, "lesson_move", on_click=panel.link.choose, args=move)


def experiment(panel: Panel, step: Step) -> None:
    guess, moved = panel.link.slot(GUESS).get(()), panel.link.slot(MOVED)
    if any(step.is_target(tokens[-1]) for tokens in panel.link.slot(step.control).values()):
        moved[()] = []  # the explanation stays while the student explores further
    if not guess:
        show_text(_("Predict."), step.ask)
        with st.container(horizontal=True, gap="xsmall"):
            for number, choice in enumerate(step.choices, 1):
                st.button(
                    plain(shown(_(choice))),
                    f"lesson_choice_{number}",
                    on_click=panel.link.choose,
                    args=(GUESS, [str(number)], ()),
                )
        return
    chosen = _(step.choices[int(guess[0]) - 1])
    if not moved:
        show_text(_("You predict “{choice}”. Now try it.", choice=chosen), step.task)
        move_button(panel, step, _("Do it for me"))
    elif int(guess[0]) == step.answer:
        show_text(_("Correct: “{choice}”.", choice=chosen), step.explain, "green")
    else:
        right = _(step.choices[step.answer - 1])
        if step.why:
            show_text(_("Not “{choice}”.", choice=chosen), step.why[int(guess[0]) - 1], "orange")
        show_text(_("The answer is “{choice}”.", choice=right), step.explain, "orange")


def is_solved(panel: Panel, step: Step) -> bool:
    return bool(panel.export and not changed(panel, step) and step.is_met(panel.export().metrics))


def challenge(panel: Panel, step: Step, solved: Callable[[], bool]) -> None:
    words = st.container(width="stretch")
    move_button(panel, step, _("Show a solution"))

    def judge() -> None:
        with words:
            if solved():
                show_text(_("Solved."), step.explain, "green")
            else:
                show_text(_("Challenge."), step.task)

    panel.later.append(judge)


def changed(panel: Panel, step: Step) -> bool:
    """Has a setting that the step relies on changed, as by a click on a chart?"""
    for name, tokens in step.settings.items():
        if name in panel.params and name not in (step.control, "step", "tab"):
            try:
                if panel.params[name].parse(tokens) != panel[name]:
                    return True
            except ValueError:
                return True
    return False


def warn_if_changed(panel: Panel, step: Step, place: DeltaGenerator) -> None:
    if changed(panel, step):
        said = _(
            "Other settings have changed, so the lab may not match this text. Restart the step."
        )
        place.warning(plain(said))
