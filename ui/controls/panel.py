"""Turns a declared setting into a value, a control and a part of the link."""

import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from algorithms.params import (
    Choice,
    Choices,
    Flag,
    Names,
    Number,
    Param,
    Settings,
)
from algorithms.text import _, shown
from ui.controls.links import DATA_SETTINGS, FROM_LINK, VIEW_SETTINGS, Link
from ui.controls.markdown import plain, plain_label
from ui.controls.resets import Resets, source_of
from ui.controls.screen import Screen
from ui.locales.names import translate_names_of
from ui.locales.tag import language_tag


class Panel:
    """The settings of one run of a page, in the order in which they were declared."""

    def __init__(self, page: str, notices: DeltaGenerator) -> None:
        self.link = Link(page)
        self.notices = notices
        self.resets = Resets(self.link, notices)
        self.values: dict[str, Any] = {}
        self.derived: dict[str, Hashable] = {}  # what follows from the result, for `resets_with`
        self.params: dict[str, Param] = {}  # after `adapt_to_data`
        self.sliders: dict[str, list[float] | None] = {}  # with their stops, if uneven
        self.controls: list[str] = []  # the settings that have a control, even a hidden one
        self.shapes = st.session_state.setdefault("_shapes", {})  # each control, as last drawn
        self.saved: Mapping[str, list[str]] = {}  # the defaults that come with a course's file
        self.allows: Callable[[Settings], bool] = lambda changes: True  # a lesson refuses some
        self.hidden: tuple[str, ...] = self.read(Names("hide", "", "", ()))
        self.read(Names("sliders", "", "", ()))
        self.screen = Screen()
        self.dockable: list[str] = []  # the sidebar's sliders that are not folded away
        # While `docking` chooses among them: each slider's usual place, and what draws it.
        self.waiting: dict[str, tuple[DeltaGenerator, Callable[[], object]]] | None = None
        self.shown: dict[str, dict[str, Any]] = {}  # each board, as the browser got it
        self.followers: list[object] = []  # the drag handlers of the live boards
        self.export: Callable[[], Any] | None = None  # set when the toolbar is drawn
        self.places: dict[str, DeltaGenerator] = {}  # containers that are filled later in the run
        self.control_places: dict[str, DeltaGenerator] = {}  # for controls that stand elsewhere
        self.later: list[Callable[[], None]] = []  # called after the rest of the page has run

    def __getitem__(self, name: str) -> Any:
        return self.values[name]

    def context(self, param: Param) -> Hashable:
        return tuple(self.values.get(name, self.derived.get(name)) for name in param.resets_with)

    def suggestion_context(self, param: Param, X: Any) -> Hashable:
        """What a suggested value depends on: the data's settings, except those that are sliders."""
        data = tuple(
            (name, self.values[name])
            for name in sorted(DATA_SETTINGS & self.params.keys())
            if X is not None and not isinstance(self.params[name], Number)
        )
        source = None if X is None else source_of(self.values)
        return "suggested", self.context(param), hash((source, data))

    def needs_suggestion(self, param: Param, X: Any) -> bool:
        """Has the setting neither a chosen value nor one that was suggested for this data?"""
        contexts = {self.context(param), self.suggestion_context(param, X)}
        return contexts.isdisjoint(self.link.slot(param.name))

    def read(self, param: Param, X: Any = None, *, always_linked: bool = False) -> Any:
        """The value of a setting that has no control. At its default it stays out of the link."""
        slot, context = self.link.slot(param.name), self.context(param)
        just_opened = list(slot) == [FROM_LINK]
        if fresh := FROM_LINK in slot:
            slot[context] = slot.pop(FROM_LINK)
        tokens = slot.get(context)
        if param.name in self.saved:
            with suppress(ValueError):
                param = replace(param, default=param.parse(self.saved[param.name]))
        if param.adapt_to_data:
            param = replace(param, **param.adapt_to_data(X, self.values))
            usual = param.tokens(param.default)
            suggested = slot.setdefault(self.suggestion_context(param, X), usual)
            # A link states suggestions too. A reload must not freeze them while a drawing grows.
            if just_opened and "drawing" in self.values and tokens == suggested:
                del slot[context]
            tokens = tokens or suggested
        try:
            parse = param.parse if fresh else param.parse_remaining
            value = parse(tokens) if tokens else param.default
        except ValueError:
            value = param.default
            if fresh:
                self.reject(param, slot.pop(context, []))
        self.params[param.name], self.values[param.name] = param, value
        if param.name == "dataset":
            translate_names_of(value)
        self.resets.check(param, context, self.values)
        tokens = param.tokens(value)
        # A default that is empty, or a long list, would only clutter the link.
        worth_stating = always_linked and tokens != [""] and len(tokens) <= 12
        self.link.in_use[param.name] = tokens if worth_stating or value != param.default else []
        return value

    def reject(self, param: Param, tokens: list[str]) -> None:
        notice = _(
            "The link's {name} = {value} cannot be used here, so the default is used.",
            name=param.name,
            value=", ".join(tokens)[:80],
        )
        self.notices.warning(plain(notice), icon=":material/link_off:")

    def add(self, param: Param, X: Any = None, **options: Any) -> Any:
        """Draw a setting's control, and return its value. Options go to the widget."""
        self.read(param, X, always_linked=True)
        param, value = self.params[param.name], self.values[param.name]
        if param.name not in VIEW_SETTINGS:
            self.controls.append(param.name)
            if param.name in self.hidden:
                return value
        widget, shape = self.widget_for(param, value)
        # Set the widget's value only if it differs, or a move made during this run would be undone.
        held = list(value) if isinstance(param, Choices) else value
        outline = (
            self.link.page,
            language_tag(),
            widget,
            {k: v for k, v in shape.items() if not callable(v)},
        )
        if st.session_state.get(param.name) != held or self.shapes.get(param.name) != outline:
            st.session_state[param.name], self.shapes[param.name] = held, outline
        context = self.context(param)
        draw = partial(
            widget,
            plain_label(shown(str(param.label))),
            key=param.name,
            help=plain(param.help) or None,
            on_change=lambda: self.link.choose(
                param.name, param.tokens(st.session_state[param.name]), context
            ),
            **shape | options | as_default(param, held),
        )
        lesson_dock = self.screen.dock if self.screen.name == "lesson" else None
        with lesson_dock or self.control_places.get(param.name) or nullcontext():
            if self.waiting is not None and isinstance(param, Number):
                self.waiting[param.name] = st.container(), draw
            else:
                draw()
        return value

    def widget_for(self, param: Param, value: Any) -> tuple[Any, dict[str, Any]]:
        if isinstance(param, Choice):
            labels = {token: shown(str(label)) for token, label in param.options.items()}
            widget = st.multiselect if isinstance(param, Choices) else st.selectbox
            # Streamlit may call the previous run's format_func with an option that it lacks.
            shape = {"options": list(labels), "format_func": lambda each: labels.get(each, each)}
            return widget, shape | {"placeholder": _("Choose")}
        if not isinstance(param, Number):
            return st.toggle if isinstance(param, Flag) else st.text_input, {}
        # A link's value is honoured exactly, even between the steps or beyond the ends.
        if param.log:
            stops = self.sliders[param.name] = sorted({*param.stops(), value})
            return st.select_slider, {"options": stops, "format_func": "{:.15g}".format}
        self.sliders[param.name] = None
        kind = int if param.whole else float
        low, high = min(param.low, value), max(param.high, value, param.low + param.step)
        ends = {"min_value": kind(low), "max_value": kind(high)}
        # A row's own value can have 17 digits. The label stops two or three beyond the step.
        steps = min(max(-low, high, param.step) / param.step, 1e12)
        digits = 3 + math.ceil(math.log10(steps))
        return st.slider, ends | {
            "disabled": param.low == param.high == value,
            "step": param.step,
            "format": "%d" if param.whole else f"%.{digits}g",
        }

    def add_all(self, params: Iterable[Param], X: Any = None) -> dict[str, Any]:
        """Draw the controls that apply, with the rarely used ones folded away."""
        plain_view, fold, names = st.container(), None, []
        for param in params:
            if not param.when(self.values):
                continue
            if param.folded and fold is None and param.name not in self.hidden:
                fold = st.expander(_("More settings"))
            with fold if fold and param.folded else plain_view:
                self.add(param, X)
            names.append(param.name)
        return pick(self.values, names)

    def add_row(self, params: Sequence[Param], X: Any = None) -> None:
        """Draw controls side by side."""
        with st.container(horizontal=True, vertical_alignment="bottom"):
            for param in params:
                if param.when(self.values):
                    self.add(param, X, width=230)

    def short_query(self) -> dict[str, list[str]]:
        """The link's settings without the defaults. A value suggested for the data always stays."""

        def is_needed(name: str, tokens: list[str]) -> bool:
            if name in self.link.supplied:
                return tokens != self.link.supplied[name]
            param = self.params[name]
            # Without `dataset`, a link would take the data settings of the visitor's last page.
            return name == "dataset" or bool(param.adapt_to_data) or self[name] != param.default

        in_use = self.link.in_use.items()
        return {name: tokens for name, tokens in in_use if tokens and is_needed(name, tokens)}

    def set(self, changes: Settings) -> None:
        """From a callback: change settings as if their controls had been moved."""
        if not self.allows(changes):
            return
        for name, value in changes.items():
            param = self.params.get(name)
            self.link.choose(name, param.tokens(value) if param else [str(value)])


def as_default(param: Param, value: Any) -> dict[str, Any]:
    """The widget's default. A slow browser may first draw it after the run that set its value."""
    if isinstance(param, Choices):
        return {"default": [each for each in value if each in param.options]}
    if isinstance(param, Choice):
        return {"index": next((i for i, each in enumerate(param.options) if each == value), 0)}
    return {"value": value}


def pick(settings: Settings, names: Iterable[str]) -> dict[str, Any]:
    return {name: settings[name] for name in names if name in settings}
