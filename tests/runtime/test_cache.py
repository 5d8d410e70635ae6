import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from types import SimpleNamespace

import numpy as np
import pytest

from ui.runtime import cache
from ui.runtime.cache import cached
from ui.runtime.jobs import watching


def test_the_key_is_the_whole_content():
    calls = []
    total = cached(lambda X: calls.append(1) or X.sum())
    changed = np.zeros(1_000_000)
    changed[765_432] = 1
    assert [total(np.zeros(1_000_000)), total(np.zeros(1_000_000)), total(changed)] == [0, 0, 1]
    assert len(calls) == 2


def test_it_is_bounded(monkeypatch):
    # On this clock all the results take equally long to make, so the oldest go first.
    monkeypatch.setattr(cache, "time", SimpleNamespace(monotonic=count(time.monotonic()).__next__))
    monkeypatch.setattr(cache, "results", cache.Cache(cache.results.budget))
    calls = []
    block = cached(
        lambda number: calls.append(number) or {"array": np.empty(cache.results.budget // 80)}
    )
    for number in [*range(12), 11, 0]:
        block(number)
    assert calls == [*range(12), 0]


def test_a_slow_result_outlasts_quick_ones_of_its_size(monkeypatch):
    clock, own = [0.0], cache.Cache(100_000)
    monkeypatch.setattr(cache, "time", SimpleNamespace(monotonic=lambda: clock[0]))

    def make(seconds):
        clock[0] += seconds
        return bytes(8000)

    own.once("slow", lambda: make(5))
    for number in range(30):
        own.once(number, lambda: make(0.01))
    assert own.known("slow") and not own.known(0) and own.kept.currsize <= own.budget


def test_a_result_inside_another_counts_once():
    calls = []
    large = cached(lambda: calls.append(1) or {"array": np.empty(cache.results.budget // 80)})
    small = cached(lambda number: [number, large()])
    first = [small(number) for number in range(30)]
    assert small(0) is first[0] and len(calls) == 1


def test_visitors_share_one_fit():
    calls, together = [], threading.Barrier(6)

    @cached
    def slow():
        calls.append(1)
        threading.Event().wait(0.1)
        return object()

    with ThreadPoolExecutor(6) as pool:
        results = set(pool.map(lambda _: (together.wait(), slow())[1], range(6)))
    assert len(results) == len(calls) == 1


def test_abandoned_work_stops_and_can_be_started_again():
    done = []

    @cached
    def long():
        for step in range(10):
            yield step / 10
            done.append(step)
        return "finished"

    def leave(share):
        if share >= 0.3:
            raise InterruptedError

    with watching(leave), pytest.raises(InterruptedError):
        long()
    assert done == [0, 1, 2]
    assert long() == "finished"
