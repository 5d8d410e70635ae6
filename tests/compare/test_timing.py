"""Times on a machine whose processor clock is as coarse as that of Windows."""

import re
import time
from types import SimpleNamespace

import pytest
from pytest import approx

from algorithms import timing
from algorithms.work import finish
from tests.lab import Lab

WINDOWS_TICK = 1 / 64


@pytest.fixture(autouse=True)
def forget_the_tick():
    timing.tick.cache_clear()
    yield
    timing.tick.cache_clear()


class Machine:
    """Two clocks that move when work is done, and by a microsecond at each reading."""

    def __init__(self, tick):
        self.tick, self.worked, self.waited = tick, 0.0, 0.0

    def spend(self, work, wait=0.0):
        self.worked += work
        self.waited += wait

    def thread_time(self):
        self.spend(1e-6)
        return self.worked // self.tick * self.tick

    def perf_counter(self):
        return self.worked + self.waited


@pytest.mark.parametrize("tick", [1e-7, WINDOWS_TICK])
@pytest.mark.parametrize("work", [0.0004, 0.003, 0.012, 0.02, 0.7])
def test_a_time_is_right_whatever_the_tick(tick, work, monkeypatch):
    monkeypatch.setattr(timing, "time", machine := Machine(tick))
    for _ in range(10):
        assert finish(timing.timed(lambda: machine.spend(work)))[1] == approx(work, abs=1e-5)


@pytest.mark.parametrize("tick", [1e-7, WINDOWS_TICK])
def test_waiting_for_other_visitors_is_not_counted(tick, monkeypatch):
    monkeypatch.setattr(timing, "time", machine := Machine(tick))
    assert (
        0.003 <= finish(timing.timed(lambda: machine.spend(0.003, wait=5)))[1] <= 0.00301 + 2 * tick
    )


def test_pages_show_no_zero_time(monkeypatch):
    coarse = lambda: time.thread_time() // WINDOWS_TICK * WINDOWS_TICK  # noqa: E731
    clock = SimpleNamespace(thread_time=coarse, perf_counter=time.perf_counter)
    monkeypatch.setattr(timing, "time", clock)
    data = "dataset=blobs&n_samples=40&data_seed=156"
    sentence = Lab(f"clustering?algorithm=minibatch&{data}").frames()[0]["sentence"]
    taken = re.findall(r"took ([\d.]+) ms", sentence)
    assert len(taken) == 2 and all(map(float, taken))
    assert all(Lab(f"compare?family=clustering&{data}").results()["fit_seconds"].values())
