"""The queue for heavy jobs. Each job is a thread that works until it is told to finish."""

import threading
import time
from queue import Queue
from types import SimpleNamespace

import numpy as np
import pytest

from algorithms import turns
from algorithms.work import cached_property
from ui.runtime.cache import cached

HUGE = np.zeros(turns.HUGE_BYTES, np.uint8)


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@cached
def work(name, data, _visitor):
    _visitor.working = True
    while not _visitor.finish.wait(0.002):
        yield 0.5
    return name


class Visitor(threading.Thread):
    working = leaving = False
    place = result = None

    def __init__(self, task):
        super().__init__(daemon=True)
        self.task, self.finish = task, threading.Event()
        self.start()

    def wait(self, place):
        self.place = place
        if self.leaving:
            raise InterruptedError

    def run(self):
        try:
            with turns.job(self.wait):
                self.result = self.task(self)
        except InterruptedError:
            self.result = "left"

    def end(self):
        self.finish.set()
        self.join(30)
        return self.result


def visit(name, data=HUGE):
    visitor = Visitor(lambda self: work(name, data, self))
    until(lambda: visitor.working or visitor.place)
    return visitor


@pytest.fixture(autouse=True)
def lines_end_empty():
    yield
    assert not turns.HUGE.jobs and not turns.ORDINARY.jobs


def test_huge_jobs_go_one_at_a_time_in_order_and_one_can_leave():
    first, second, third = visit("a"), visit("b"), visit("c")
    assert (first.place, second.place, third.place) == (None, 1, 2)
    second.leaving = True
    until(lambda: third.place == 1)
    assert not third.working
    assert [first.end(), second.end(), third.end()] == ["a", "left", "c"]
    assert not second.working


def test_small_jobs_pass_a_huge_one_until_they_grow_long(monkeypatch):
    huge, small = visit("d"), [visit(name, None) for name in "efg"]
    assert all(each.working and not each.place for each in small)
    monkeypatch.setattr(turns, "HEAVY_SECONDS", 0)
    until(lambda: any(each.place for each in small))
    assert sum(each.place == 1 for each in small) == 1
    for each in small:
        each.finish.set()
    assert [each.end() for each in [huge, *small]] == list("defg")


def test_a_job_that_needs_the_result_of_one_behind_it_lets_it_pass():
    wanted = Queue()
    ahead = Visitor(lambda self: (work("h", HUGE, self), work(wanted.get(), HUGE, self)))
    until(lambda: ahead.working)
    behind = visit("i")
    assert behind.place == 1
    wanted.put("i")
    ahead.finish.set()
    until(lambda: behind.working)
    assert [behind.end(), ahead.end()] == ["i", ("h", "i")]


def test_a_job_inside_a_job_does_not_wait_behind_it():
    def task(visitor):
        visitor.finish.set()
        work("j", HUGE, visitor)
        with turns.job(visitor.wait):
            return work("k", HUGE, visitor)

    assert Visitor(task).end() == "k"


@pytest.mark.parametrize(("earlier", "heavy"), [(0, False), (1000, True)])
def test_work_that_earlier_runs_made_heavy_rests_in_a_lull(earlier, heavy, monkeypatch):
    naps = []
    clock = SimpleNamespace(monotonic=lambda: 0, thread_time=lambda: 0, sleep=naps.append)
    monkeypatch.setattr(turns, "time", clock)
    monkeypatch.setattr(turns.Job, "busy_until", 0)
    with turns.job(print):
        pass
    with turns.job(print):
        job = turns.current.get()
        job.resume(earlier)
        job.take_turn()
        clock.thread_time = lambda: 0.04
        job.take_turn()
        assert (job in turns.ORDINARY.jobs) == heavy
    assert sum(naps) == pytest.approx(0.36 * heavy, abs=0.011)


def test_a_job_that_waits_inside_a_property_keeps_no_other_from_its_own():
    class Scene:
        def __init__(self, name, visitor):
            self.name, self.visitor = name, visitor

        @cached_property
        def output(self):
            return work(self.name, HUGE, self.visitor)

    ahead = Visitor(lambda self: (work("l", HUGE, self), Scene("m", self).output))
    until(lambda: ahead.working)
    behind = Visitor(lambda self: Scene("n", self).output)
    until(lambda: behind.place)
    assert [ahead.end(), behind.end()] == [("l", "m"), "n"]
