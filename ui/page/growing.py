"""Long work that is shown as it goes, by running the page again for each picture."""

import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice

import streamlit as st

from algorithms.work import T
from ui.controls.panel import Panel
from ui.runtime.cache import key_of
from ui.runtime.jobs import current_job, watching
from ui.runtime.progress import TooSlowError, end_if_replaced

GROWING_SECONDS, LONGEST_GAP = 0.15, 2.0  # of work between a long run's first pictures, and later


@contextmanager
def growing(panel: Panel, identity: object, steps: Iterable[T]) -> Iterator[tuple[T, bool]]:
    """For long work that is shown as it goes. Gives the latest step, and whether it is the last.

    Draw the rest of the page inside this block; it runs again until the last step is reached.
    A changed control replaces the run, which abandons the work. `steps` starts afresh each time,
    so it must be cached, and `identity` holds all that it depends on.
    """
    name = key_of(identity)
    # The steps shown so far, the seconds between pictures, and the seconds fitted in the server.
    grown, shown, gap, seconds = st.session_state.get("_grown", (None, 0, 0, 0))
    if grown != name:
        shown, gap, seconds = 0, GROWING_SECONDS, 0
    job = current_job()
    job.seconds += seconds
    waiting = iter(steps)
    taken = deque(enumerate(islice(waiting, shown), 1), maxlen=1)  # these come from the cache
    deadline, done = time.monotonic() + gap, False
    taken.extend(enumerate(islice(waiting, 1), shown + 1))

    def report(share: float) -> None:
        end_if_replaced()
        if time.monotonic() > deadline + gap:
            raise TooSlowError

    # One new step is always finished, however slow. Further steps are abandoned if they take too long.
    with suppress(TooSlowError), watching(report):
        while not done and time.monotonic() < deadline:
            st.session_state["_grown"] = name, taken[0][0], gap, job.seconds
            try:
                taken.append((taken[0][0] + 1, next(waiting)))
            except StopIteration:
                done = True
    count, latest = taken[0]
    # Pictures become less frequent, as Streamlit silently drops a browser that falls far behind.
    st.session_state["_grown"] = name, count, min(1.25 * gap, LONGEST_GAP), job.seconds * (not done)
    if not done:
        panel.places["corner"].html('<span class="growing" hidden></span>')  # for connection.js
    yield latest, done
    if not done:
        panel.link.write(finished=True)
        st.rerun()
