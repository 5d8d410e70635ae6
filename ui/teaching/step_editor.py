"""The fields of one step of a draft."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from algorithms.text import N_, _
from ui.controls.markdown import plain, plain_label
from ui.export.measures import measure_name
from ui.teaching.draft import Draft, DraftStep, load_draft, save_draft
from ui.teaching.lab_view import View, view_of
from ui.teaching.lesson_format import LONGEST_TEXT, STEP_KEYS

KINDS = {"view": N_("Plain view"), "prediction": N_("Prediction"), "challenge": N_("Challenge")}
Widget = Callable[..., Any]
Write = Callable[[DraftStep, Any], object]  # puts a widget's value into a step


def bound(
    widget: Widget,
    label: str,
    key: str,
    value: object,
    write: Callable[[Draft, Any], object],
    **look: Any,
) -> None:
    """Draw a widget that shows a value of the draft, and saves each change to it at once."""

    def save() -> None:
        write(draft := load_draft(), st.session_state[key])
        save_draft(draft)

    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    widget(plain_label(label), key=key, on_change=save, **look)


def lines_of(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


@dataclass(frozen=True)
class StepEditor:
    step: DraftStep
    view: View

    def field(
        self, widget: Widget, label: str, name: str, value: object, write: Write, **look: Any
    ) -> None:
        def in_draft(draft: Draft, value: object) -> None:
            for step in draft.steps:
                if step.id == self.step.id:
                    write(step, value)

        # A fault names the key of the lesson file, so the label does too.
        key = "move" if name.endswith(("control", "target")) else name
        label += f" ({key})" if key in STEP_KEYS else ""
        bound(widget, label, f"{name}_{self.step.id}", value, in_draft, **look)

    def text(self, label: str, key: str) -> None:
        value = self.step.keys.get(key, "")
        look = {"height": 68, "max_chars": max(LONGEST_TEXT, len(value))}
        self.field(st.text_area, label, key, value, lambda s, v: s.keys.update({key: v}), **look)

    def menu(
        self, label: str, name: str, value: str, options: Mapping[str, str], write: Write
    ) -> None:
        """A choice among the options, or a text field where the lab has not said what they are."""
        if not options:
            self.field(st.text_input, label, f"typed_{name}", value, write)
            return
        labels = {"": "—", value: value or "—"} | dict(options)
        order = list(dict.fromkeys(["", *options, value]))
        look = {"options": order, "format_func": lambda token: labels.get(token, token)}
        self.field(st.selectbox, label, name, value, write, **look)

    def move(self) -> None:
        control, __, target = self.step.keys.get("move", "").partition("=")
        plain_view = self.step.kind == "view"
        with st.container(horizontal=True):
            self.menu(
                _("Control to keep in sight") if plain_view else _("Control to move"),
                "control",
                control,
                self.view.labels,
                lambda step, name: step.keys.update(move=name.strip()),
            )
            if plain_view or not control:
                return
            self.menu(
                _("Value to reach") if self.step.kind == "prediction" else _("One solution"),
                "target",
                target,
                self.view.values_of(control),
                lambda step, to: step.keys.update(move=f"{control}={to}" if to else control),
            )

    def prediction(self) -> None:
        keys = self.step.keys
        self.text(_("Question to ask"), "ask")
        choices = keys.get("choices", [])
        self.field(
            st.text_area,
            _("Choices, one on each line"),
            "choices",
            "\n".join(choices),
            lambda step, text: step.keys.update(choices=lines_of(text)),
            height=96,
        )
        numbered = {str(number): choice for number, choice in enumerate(choices, 1)}
        if not numbered:
            return
        answer = str(keys.get("answer") or "")
        self.menu(
            _("Right answer"),
            "answer",
            answer,
            numbered,
            lambda step, number: step.keys.update(answer=int(number or 0)),
        )
        for index, choice in enumerate(choices):
            if str(index + 1) != answer:
                self.reason(index, choice)

    def reason(self, index: int, choice: str) -> None:
        def padded(step: DraftStep) -> list[str]:
            why = step.keys.get("why", [])
            return [*why, *[""] * (index + 1 - len(why))]

        def write(step: DraftStep, text: str) -> None:
            step.keys["why"] = padded(step)
            step.keys["why"][index] = text

        label = _("Why “{choice}” is wrong (optional)", choice=choice)
        self.field(st.text_input, label, f"why{index}", padded(self.step)[index], write)

    def challenge(self) -> None:
        goal = self.step.keys.get("goal", {})

        def choose(step: DraftStep, names: list[str]) -> None:
            step.keys["goal"] = {name: goal.get(name, [-math.inf, math.inf]) for name in names}

        labels = {name: measure_name(name, {}) for name in (*self.view.metrics, *goal)}
        self.field(
            st.multiselect,
            _("Metrics that the goal is about"),
            "goal",
            list(goal),
            choose,
            options=list(labels),
            format_func=lambda name: labels.get(name, name),
            accept_new_options=not self.view.metrics,
            placeholder=_("Choose"),
        )
        for name in goal:
            with st.container(horizontal=True, vertical_alignment="bottom"):
                self.limit(_("{metric}: at least", metric=labels[name]), name, 0)
                self.limit(_("{metric}: at most", metric=labels[name]), name, 1)
                if name in self.view.metrics:
                    now = _("It is {value:.4g} at the start.", value=self.view.metrics[name])
                    st.caption(plain(now))

    def limit(self, label: str, name: str, side: int) -> None:
        def write(step: DraftStep, value: float | None) -> None:
            if ends := step.keys.get("goal", {}).get(name):
                ends[side] = (-math.inf, math.inf)[side] if value is None else value

        end = self.step.keys["goal"][name][side]
        value = float(end) if math.isfinite(end) else None
        number = partial(st.number_input, value=None, format="%g", placeholder=_("No limit"))
        self.field(number, label, f"limit{side}_{name}", value, write)

    def phrases(self, label: str, key: str) -> None:
        def write(step: DraftStep, text: str) -> None:
            checks = step.keys.get(key, {}) | {"shows": lines_of(text)}
            step.keys[key] = {name: value for name, value in checks.items() if value}

        shows = self.step.keys.get(key, {}).get("shows", ())
        self.field(st.text_area, label, key, "\n".join(shows), write, height=68)


def edit_step(step: DraftStep) -> None:
    editor = StepEditor(step, view_of(step.lab, step.link))
    editor.field(
        st.segmented_control,
        _("Kind of step"),
        "kind",
        step.kind,
        lambda step, kind: setattr(step, "kind", kind),
        options=list(KINDS),
        format_func={kind: str(title) for kind, title in KINDS.items()}.get,
        required=True,
        label_visibility="collapsed",
    )
    editor.text(_("What the picture shows"), "say")
    if step.kind == "prediction":
        editor.prediction()
    elif step.kind == "challenge":
        editor.challenge()
    editor.move()
    if step.kind != "view":
        editor.text(_("What the student should do"), "task")
        editor.text(_("What happened, and why"), "explain")
    with st.expander(_("Numbers to check")):
        st.caption(
            _(
                "If your text states a number, copy the lab's phrase with that number here, one on "
                "each line. `mlscope check` then verifies it."
            )
        )
        editor.phrases(_("The lab shows at the start"), "before")
        if step.kind != "view":
            editor.phrases(_("The lab shows after the move"), "after")
