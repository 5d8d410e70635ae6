"""The card beside a lab's picture while a lesson is open: predict, move one control, read why."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from algorithms.params import Choice, Number
from algorithms.text import UserError, _, catalogue
from algorithms.work import cached_property
from ui.charts.trim import Trim
from ui.controls.links import FROM_LINK
from ui.controls.markdown import plain
from ui.controls.panel import Panel
from ui.controls.screen import Screen
from ui.locales.names import translate_names_of
from ui.page.navigation import FILES
from ui.runtime.browser_storage import Storage, storage, synchronise
from ui.teaching.draft import PREVIEW, load_draft
from ui.teaching.lab_view import remember_view
from ui.teaching.lesson_format import Lesson
from ui.teaching.lesson_links import address, go_to, link_to, page_of
from ui.teaching.lessons import lessons
from ui.teaching.progress import Progress
from ui.teaching.step_settings import changed, differs, lock, set_lab, shorten_link
from ui.teaching.verdict import DONE, Attempt, Verdict, remarks, verdict

# On a projector or in a frame, a lesson does without the header, and has type of its own size.
TYPE_SIZES = {"projector": "calc(1.3 * var(--large, 1))", "frame": "0.9"}
BARE_STYLE = """<style>
.stApp.stApp {{ --type: {size}; --top: 0.8rem; }}
.stAppHeader, .st-key-lang {{ display: none !important; }}
</style>"""
COLOURS = {"": "primary", "right": "green", "wrong": "orange"}  # by a remark's tone
# This stays out of the address, so that a shared link does not give the answer away.
MOVED = "lesson moved"
# The name of a lesson that the server itself has put in the session, to draw a step for a class.
GIVEN = "~given"


def find_lesson(panel: Panel) -> Lesson | None:
    """The lesson that the link names. The visitor's own draft is among them."""
    if panel.link.page == "class":
        return None  # there, it names the lesson to teach
    slot = panel.link.slot("lesson")
    if panel.link.page == "lessons" and "lesson" not in st.query_params:
        slot.clear()  # the navigation's link leads to the list, and not back to a recap
    known = lessons() if slot else {}
    if GIVEN in st.session_state:
        known[GIVEN] = st.session_state[GIVEN]
    if [PREVIEW] in slot.values():
        if not storage().loaded:
            synchronise(panel, must_load=True)
            st.stop()
        with suppress(UserError):
            known[PREVIEW] = load_draft().lesson()
    return known.get(panel.read(Choice("lesson", "", "", "", dict.fromkeys(known, ""))))


def progress_in(lesson: Lesson) -> Progress:
    """A preview is no part of the visitor's progress, so its own is never sent to the browser."""
    if lesson.name == PREVIEW:
        return Progress(st.session_state.setdefault("_previewed", Storage()))
    return Progress(storage())


@contextmanager
def lesson_bar(panel: Panel) -> Iterator[None]:
    """Draw the page inside this block. The card's verdict follows it, since it needs the result."""
    # Holds its place even when empty; otherwise the charts below would be rebuilt.
    place = st.container(key="lesson")
    fresh = FROM_LINK in panel.link.slot("lesson")
    if not (lesson := find_lesson(panel)):
        yield
        return
    number = panel.read(Number("lesson_step", "", "", 1, 1, len(lesson.steps) + 1))
    panel.link.in_use["lesson_step"] = [str(number)]
    if page_of(lesson, number) != panel.link.page:
        panel.link.slot("lesson").clear()
        go_to(panel, lesson, number)
    if number > len(lesson.steps):
        yield
        return
    with place:
        card = Card(panel, lesson, number, fresh)
    try:
        yield
    except UserError:
        card.finish(has_result=False)
        raise
    card.finish(has_result=True)


class Card:
    def __init__(self, panel: Panel, lesson: Lesson, number: int, fresh: bool) -> None:
        self.panel, self.lesson, self.number = panel, lesson, number
        self.step = step = lesson.steps[number - 1]
        self.progress = progress_in(lesson)
        if fresh:
            assert panel.link.memory.address
            set_lab(panel, step, panel.link.memory.address[1])
        translate_names_of(step.settings.get("dataset", [""])[-1])
        lock(panel, step)
        if size := TYPE_SIZES.get(panel.screen.name):
            st.html(BARE_STYLE.format(size=size))
        self.heading()
        body, dock = st.container(key="lesson_body"), st.container(key="lesson_control")
        self.warning = st.container()
        self.tools = st.container(key="lesson_tools", horizontal=True, vertical_alignment="center")
        panel.screen = self.screen(dock)
        self.choice = self.progress.choice(lesson, step)
        at_target = any(map(step.is_target, self.control_tokens()))
        self.moved = at_target or bool(panel.link.slot(MOVED))
        tried = bool(self.choice and self.moved)
        # A prediction's verdict stands under its question. The card has no room for `say` as well.
        if opening := step.ask if tried else step.say:
            with body.container(key="lesson_say"):
                st.markdown(plain(lesson.shown(opening)), width="stretch")
        self.words = body.container(key="lesson_words")
        # Words that do not depend on the result need not wait for it.
        self.words_drawn = not step.goal and not tried
        if self.words_drawn:
            self.say(verdict(step, Attempt(self.choice)))
        self.add_tools()

    def control_tokens(self) -> list[str]:
        return [tokens[-1] for tokens in self.panel.link.slot(self.step.control).values() if tokens]

    @cached_property
    def metrics(self) -> Mapping[str, Any]:
        """The lab's metrics, if the step has a goal. They cost a fit, so they are found only once."""
        return self.panel.export().metrics if self.step.goal and self.panel.export else {}

    def verdict(self) -> Verdict:
        other = bool(changed(self.panel, self.step))
        return verdict(self.step, Attempt(self.choice, self.moved, other, self.metrics))

    def hides_answer(self) -> bool:
        """Is the student still to find what the lab's sentence and suggestions might tell them?"""
        panel, step = self.panel, self.step
        if step.goal:
            return self.verdict() != "solved"
        # A replay's sentence is only about the frame in view, and the question builds on it.
        if not step.ask or "step" in step.settings or self.choice or self.moved:
            return False
        return not (step.control in panel.params and differs(panel, step, step.control))

    def finish(self, has_result: bool) -> None:
        panel, step = self.panel, self.step
        found = self.verdict() if has_result else verdict(step, Attempt(self.choice))
        if not self.words_drawn:
            self.say(found)
        if changed(panel, step):
            said = _(
                "Other settings have changed, so the lab may not match this text. Restart the step."
            )
            self.warning.warning(plain(said))
        elif has_result and self.moved:
            panel.link.slot(MOVED)[()] = []  # the explanation stays while the student explores
        self.progress.visit(self.lesson)
        if has_result and found in DONE:
            self.progress.finish(self.lesson, step)
        if has_result and self.lesson.name == PREVIEW and not self.moved:
            remember_view(panel, step.settings)
        shorten_link(panel, step)
        synchronise(panel)

    def screen(self, dock: DeltaGenerator) -> Screen:
        """The screen for the step, which keeps only the numbers and tabs that the step mentions."""
        step = self.step
        text = " ".join(map(self.lesson.translated, step.texts()))
        # A check on n_itemsets keeps the number labelled "Itemsets" or "Number of itemsets".
        checked = (*step.before, *step.after, *step.goal)
        names = (re.sub("^n_", lead, name) for name in checked for lead in ("", "number of "))
        labels = (name.replace("_", " ").capitalize() for name in names)
        metrics = tuple(map(catalogue.get().gettext, labels))
        quoted = (*step.before.get("shows", ()), *step.after.get("shows", ()))
        names_a_tab = bool(re.search(r"\btab\b|选项卡|标签页", " ".join(step.texts())))
        return Screen(
            "lesson",
            dock,
            self.tools,
            tab_is_picture="tab" in step.settings,
            offers_tab=lambda title: names_a_tab and title in text,
            trim=lambda: Trim(text, quoted, metrics, hide_answer=self.hides_answer()),
        )

    def heading(self) -> None:
        lesson, number, count = self.lesson, self.number, len(self.lesson.steps)
        place = _("Step {number} of {count}", number=number, count=count)
        # keyboard.js gives a clicker to the player only where the player is the step's control.
        clicker = "player" if self.step.control == "step" else "steps"
        st.html(
            f"<style>.st-key-lesson {{ --share: {number / count:.0%}; --clicker: {clicker}; }}</style>"
        )
        with st.container(key="lesson_head", horizontal=True, vertical_alignment="center"):
            title = plain(lesson.translated(lesson.title))
            st.markdown(f"**{title}** · {plain(place)}", width="stretch")
            with st.container(key="lesson_next", width="content"):
                label = _("Next step") if number < count else _("Recap")
                link_to(self.panel, lesson, number + 1, f"**{label} →**")

    def add_tools(self) -> None:
        with self.tools:
            if self.number > 1:
                with st.container(key="lesson_back", width="content"):
                    link_to(self.panel, self.lesson, self.number - 1, _("Back"))
            st.button(_("Restart step"), "lesson_restart", on_click=self.restart, type="tertiary")
            if self.lesson.name == PREVIEW:
                st.page_link(FILES["write"], label=_("Edit the lesson"))
            st.button(_("End lesson"), "lesson_leave", on_click=self.leave, type="tertiary")

    def restart(self) -> None:
        self.progress.choose(self.lesson, self.step, 0)
        set_lab(self.panel, self.step, address(self.panel, self.lesson, self.number))
        self.panel.link.memory.touched = True

    def leave(self) -> None:
        """End the lesson. The lab keeps its settings, and shows all of its controls again."""
        self.panel.link.slot("lesson").clear()
        self.panel.link.memory.touched = True

    def predict(self, choice: int) -> None:
        self.progress.choose(self.lesson, self.step, choice)
        self.panel.link.memory.touched = True

    def move_button(self, label: str) -> None:
        move = self.step.control, [self.step.target]
        self.tools.button(label, "lesson_move", on_click=self.panel.link.choose, args=move)

    def say(self, found: Verdict) -> None:
        step, words, shown = self.step, self.words, self.lesson.shown
        if step.task and found in DONE:
            words = words.container(key="lesson_verdict")
        for lead, text, tone in remarks(step, found, self.choice, shown):
            words.markdown(f":{COLOURS[tone]}[**{plain(lead)}**] {plain(text)}", width="stretch")
        if found == "unanswered":
            row = words.container(horizontal=True, gap="xsmall")
            for number, choice in enumerate(step.choices, 1):
                key = f"lesson_choice_{number}"
                row.button(plain(shown(choice)), key, on_click=self.predict, args=[number])
        elif found == "untried":
            self.move_button(_("Do it for me"))
        elif found == "unsolved":
            self.move_button(_("Show a solution"))
