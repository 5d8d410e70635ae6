"""Watches long work for one visitor: shows progress, and drops what nobody waits for."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

from streamlit.delta_generator import DeltaGenerator
from threadpoolctl import ThreadpoolController

from algorithms import turns
from algorithms.text import N_, Phrase, UserError, catalogue
from algorithms.work import T
from ui.runtime.cache import P, watcher

QUIET_SECONDS = 0.4
DRAG_SECONDS = 0.35


class PromptError(UserError):
    """Nothing is wrong, but the page cannot go on until the visitor gives it something."""


class TooSlowError(Exception):
    """The work cannot keep up with a drag, so it waits for the slider's release."""


@cache
def openmp_pools() -> ThreadpoolController:
    import sklearn.cluster  # noqa: F401 - only libraries that are loaded can be limited

    # Visitors already run side by side, so more threads for each would only fight over the cores.
    pools = ThreadpoolController()
    pools.limit(limits=1)
    return pools.select(user_api="openmp")


@contextmanager
def watching(report: Callable[[float], None]) -> Iterator[None]:
    # OpenMP takes its limit from the calling thread, and every run has a new one.
    openmp_pools().limit(limits=1)
    outer = watcher.set(report)
    try:
        yield
    finally:
        watcher.reset(outer)


@contextmanager
def showing_progress(place: DeltaGenerator) -> Iterator[None]:
    first = next_report = time.monotonic() + QUIET_SECONDS
    done = 0.0

    def show(text: Phrase) -> None:
        nonlocal next_report
        if time.monotonic() >= next_report:
            next_report = time.monotonic() + 0.1
            # Streamlit ends a run that was replaced, or whose tab has closed, at its next call.
            place.progress(done, text=str(text))

    def report(share: float) -> None:
        nonlocal done
        done = min(max(share, 0.0), 1.0)
        show(N_("Working…"))

    def wait(number: int) -> None:
        show(N_("The server is busy. You are number {number} in the queue.", number=number))

    try:
        with turns.job(wait), watching(report):
            yield
    finally:
        if next_report > first:
            place.empty()


@contextmanager
def keeping_up() -> Iterator[None]:
    deadline = time.monotonic() + DRAG_SECONDS

    def report(share: float) -> None:
        if time.monotonic() > deadline:
            raise TooSlowError

    with turns.job(report), watching(report):
        yield


def in_this_language(function: Callable[P, T]) -> Callable[P, T]:
    """For what is called in another thread, after this run of the page."""
    language = catalogue.get()

    def spoken(*args: P.args, **kwargs: P.kwargs) -> T:
        catalogue.set(language)
        return function(*args, **kwargs)

    return spoken


def on_click(make: Callable[[], T]) -> Callable[[], T]:
    """For a download, which is made outside any run of the page."""

    @in_this_language
    def download() -> T:
        with turns.job(lambda place: None), watching(lambda share: None):
            return make()

    return download
