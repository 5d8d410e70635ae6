"""Shows a visitor the progress of long work, and stops work that they no longer wait for."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from algorithms.text import N_, Phrase, UserError, catalogue
from algorithms.work import T
from ui.runtime.cache import P
from ui.runtime.jobs import watching

QUIET_SECONDS = 0.4


class PromptError(UserError):
    """Nothing is wrong, but the page cannot go on until the visitor gives it something."""


class TooSlowError(Exception):
    """The work cannot keep up with a drag, so it waits for the slider's release."""


def end_if_replaced() -> None:
    """End this run if a newer one has begun or its tab has closed. Streamlit checks on any use of the session."""
    st.session_state.get("_memory")


@contextmanager
def showing_progress(place: DeltaGenerator) -> Iterator[None]:
    first = next_report = time.monotonic() + QUIET_SECONDS
    done = 0.0

    def show(text: Phrase) -> None:
        nonlocal next_report
        end_if_replaced()
        if time.monotonic() >= next_report:
            next_report = time.monotonic() + 0.1
            place.progress(done, text=str(text))

    def report(share: float) -> None:
        nonlocal done
        done = min(max(share, 0.0), 1.0)
        show(N_("Working…"))

    def wait(number: int) -> None:
        show(N_("The server is busy. You are number {number} in the queue.", number=number))

    try:
        with watching(report, wait):
            yield
    finally:
        if next_report > first:
            place.empty()


@contextmanager
def keeping_up(seconds: float) -> Iterator[None]:
    """Raise TooSlowError in work that takes too long for one frame of a drag."""
    deadline = time.monotonic() + seconds

    def report(share: float) -> None:
        if time.monotonic() > deadline:
            raise TooSlowError

    with watching(report):
        yield


def in_this_language(function: Callable[P, T]) -> Callable[P, T]:
    """The function, bound to this run's language so that another thread can call it later."""
    language = catalogue.get()

    def translated(*args: P.args, **kwargs: P.kwargs) -> T:
        catalogue.set(language)
        return function(*args, **kwargs)

    return translated


def on_click(make: Callable[[], T]) -> Callable[[], T]:
    """Wrap the function that makes a download, which is called outside any run of the page."""

    @in_this_language
    def download() -> T:
        with watching(lambda share: None):
            return make()

    return download
