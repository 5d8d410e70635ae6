import re
from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from algorithms.text import UserError, _
from ui.charts.text import clipped
from ui.controls.markdown import plain
from ui.controls.panel import Panel
from ui.export.downloads import download
from ui.page.navigation import FILES, TITLES
from ui.page.shell import run_page, web_text
from ui.runtime.browser_storage import storage, synchronise
from ui.teaching.draft import Draft, DraftStep, draft_of, load_draft, save_draft
from ui.teaching.lab_view import view_item
from ui.teaching.lesson_format import (
    MOST_STEPS,
    Lesson,
    lesson_of,
    read_content,
    settings_of,
    step_of,
)
from ui.teaching.lesson_links import go_to
from ui.teaching.stated_numbers import unchecked_in_recap, unchecked_in_step
from ui.teaching.step_editor import bound, edit_step, lines_of

STYLE = web_text("course.css")


def render(panel: Panel) -> None:
    st.html(f"<style>{STYLE}</style>")
    st.subheader(_("Write a lesson"), anchor=False)
    st.write(
        _(
            "Set up a view in any lab, and choose “Add this view to a lesson” under Share. "
            "The draft stays in this browser. Download it into your course's folder to teach it."
        )
    )
    if storage().loaded:
        edit(panel)
    synchronise(panel, must_load=True)


def edit(panel: Panel) -> None:
    draft = load_draft()
    if added := st.session_state.pop("_new_step", None):
        draft.steps.append(added)
        st.session_state["_open_step"] = added.id
        save_draft(draft)
    lesson, fault = None, ""
    try:
        if draft.steps:
            # The file is checked too, since it names an upload differently from the preview.
            lesson_of("", read_content(draft.toml().encode()))
            lesson = draft.lesson()
    except UserError as error:
        fault = str(error)
    tools(panel, draft, lesson)
    with st.container(gap="xsmall"):
        if refusal := st.session_state.pop("_lesson_refused", ""):
            st.error(plain(refusal))
        if fault:
            st.info(plain(_("The lesson is not ready yet. {fault}", fault=fault)))
        for file in dict.fromkeys(step.file for step in draft.steps if step.file):
            st.caption(plain(_("Put {file} in the course's folder too.", file=file)))
    with st.container(horizontal=True):
        labels = {"title": _("Title"), "about": _("What it is about")}
        for key, label in (labels | {"part": _("Part of the course")}).items():
            bound(st.text_input, label, key, draft.keys.get(key, ""), partial(set_key, key))
    written = [step_of(step.content(in_folder=False)) for step in draft.steps]
    for number, step in enumerate(draft.steps, 1):
        with st.container(border=True, key=f"step_{step.id}"):
            step_head(panel, lesson, step, number, len(draft.steps))
            if step.id == st.session_state.get("_open_step"):
                edit_step(step)
            warn_of_unchecked(unchecked_in_step(written[number - 1]))
    if draft.steps and draft.steps[-1].lab in FILES and len(draft.steps) < MOST_STEPS:
        last = draft.steps[-1]
        label = f"{_('Set up the next view in the lab')} →"
        st.page_link(FILES[last.lab], label=label, query_params=settings_of(last.link))
    bound(
        st.text_area,
        _("Recap, one sentence on each line"),
        "recap_lines",
        "\n".join(draft.keys.get("recap", ())),
        lambda draft, text: set_key("recap", draft, lines_of(text)),
    )
    warn_of_unchecked(unchecked_in_recap(written, draft.keys.get("recap", ())))


def warn_of_unchecked(numbers: list[str]) -> None:
    """`mlscope check` would refuse these."""
    if numbers:
        warning = _(
            "Nothing checks these numbers in your text: {numbers}. "
            "Copy the lab's phrase for each into a step's “Numbers to check”.",
            numbers=_("; ").join(numbers),
        )
        st.warning(plain(warning))


def set_key(key: str, draft: Draft, value: object) -> None:
    draft.keys[key] = value


def preview(panel: Panel, lesson: Lesson | None, number: int, key: str, **look: Any) -> None:
    # A button, unlike a link, takes along the text that was just typed.
    if st.button(_("Preview"), key, disabled=not lesson, **look) and lesson:
        st.session_state.pop("_previewed", None)
        go_to(panel, lesson, number)


def tools(panel: Panel, draft: Draft, lesson: Lesson | None) -> None:
    name = re.sub(r"\W+", "-", draft.keys.get("title", "").lower()).strip("-")[:60] or "lesson"
    with st.container(horizontal=True, gap="xsmall"):
        preview(panel, lesson, 1, "preview", type="primary")
        text = draft.toml()
        download(_("Download"), lambda: text, f"01-{name}.toml", "lesson", disabled=not draft.steps)
        with st.popover(_("Open a lesson file")):
            words = f'--upload-button: "{_("Choose a file")}"; --upload-limit: "TOML";'
            st.html(f"<style>:root {{ {words} }}</style>")
            key = f"lesson_file_{st.session_state.get('_files_opened', 0)}"
            st.file_uploader(
                _("File"),
                ["toml"],
                key=key,
                on_change=open_file,
                args=[key],
                max_upload_size=1,
                label_visibility="collapsed",
            )
        st.button(_("New lesson"), "new_lesson", on_click=replace_draft, args=[Draft()])
        if earlier := st.session_state.get("_earlier_draft"):
            st.button(_("Undo"), "undo", on_click=replace_draft, args=[earlier])


def open_file(key: str) -> None:
    state = st.session_state
    if file := state[key]:
        state["_files_opened"] = state.get("_files_opened", 0) + 1  # a new key empties the uploader
        try:
            replace_draft(draft_of(file.getvalue()))
        except UserError as error:
            state["_lesson_refused"] = f"{file.name}: {error}"


def replace_draft(draft: Draft) -> None:
    """Undo brings back the draft that this replaces."""
    if (earlier := load_draft()) == draft:
        return  # a double click must not replace what Undo holds
    st.session_state["_earlier_draft"] = earlier
    save_draft(draft)
    # Forget the controls of the views that neither draft has.
    used = {view_item(s.lab, settings_of(s.link)) for s in (*draft.steps, *earlier.steps)}
    for item in [name for name in storage().items if name.startswith("view/")]:
        if item not in used:
            storage().set(item, "")


def remove(step: DraftStep) -> None:
    draft = load_draft()
    replace_draft(Draft(draft.keys, [each for each in draft.steps if each.id != step.id]))


def shift(step: DraftStep, by: int) -> None:
    draft = load_draft()
    places = {each.id: place for place, each in enumerate(draft.steps)}
    # One and a half places puts the step just beyond its neighbour.
    draft.steps.sort(key=lambda each: places[each.id] + 1.5 * by * (each.id == step.id))
    save_draft(draft)


def step_head(
    panel: Panel, lesson: Lesson | None, step: DraftStep, number: int, count: int
) -> None:
    def button(name: str, label: str, action: Callable[[], None], disabled: bool = False) -> None:
        st.button(label, f"{name}_{step.id}", on_click=action, type="tertiary", disabled=disabled)

    lab = TITLES.get(step.lab, step.lab)
    words = next(filter(None, map(step.keys.get, ("say", "ask", "task"))), "")
    is_open = step.id == st.session_state.get("_open_step")
    toggle = partial(st.session_state.update, _open_step="" if is_open else step.id)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{plain(f'{number}. {lab}')}** {plain(clipped(words, 60))}", width="stretch")
        button("edit", _("Close") if is_open else _("Edit"), toggle)
        preview(panel, lesson, number, f"preview_{step.id}", type="tertiary")
        button("up", _("Move up"), lambda: shift(step, -1), number == 1)
        button("down", _("Move down"), lambda: shift(step, 1), number == count)
        button("remove", _("Remove"), lambda: remove(step))


if __name__ == "__main__":
    run_page(render)
