"""Heavy work leaves the server, and can be stopped or run out of memory without harm to it."""

import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest

from algorithms.clustering import kmeans
from algorithms.text import N_, UserError
from algorithms.work import afresh, finish
from ui.runtime import memory, worker, workers
from ui.runtime.jobs import Job, watching
from ui.runtime.workers import compute, in_worker, run


def remote(function, *args, report=lambda share: None):
    return in_worker(Job(report), function, args, {})


def test_quick_work_stays_in_the_server_and_slow_work_leaves():
    def spin(seconds):
        start = time.thread_time()
        while (spent := time.thread_time() - start) < seconds:
            yield spent / 10
        return os.getpid()

    assert run(spin, 0) == os.getpid() != run(spin, 2 * workers.TRIAL_SECONDS)


def test_work_leaves_sooner_when_others_want_the_server(monkeypatch):
    def spin():
        start = time.thread_time()
        while (spent := time.thread_time() - start) < workers.TRIAL_SECONDS:
            yield spent / workers.TRIAL_SECONDS
        return os.getpid()

    assert run(spin) == os.getpid()
    monkeypatch.setattr(workers, "others_came", lambda: True)
    assert run(spin) != os.getpid()


def test_work_that_reports_nothing_leaves_unless_its_input_is_small():
    assert run(lambda X: os.getpid(), np.zeros(9)) == os.getpid()
    assert run(lambda X: os.getpid(), np.zeros(99_999)) != os.getpid()


@pytest.mark.parametrize("method", ["forkserver", "spawn"])
def test_a_worker_gives_the_same_fit(method, monkeypatch):
    if method == "forkserver" and os.name == "nt":
        pytest.skip("Windows has no fork server")
    monkeypatch.setattr(worker, "START_METHOD", method)
    X, own = np.random.default_rng(0).normal(size=(300, 3)), worker.Worker()
    fit = own.call(kmeans.fit, (X, 4), {}, lambda share: None)
    own.kill()
    assert np.array_equal(fit.labels, finish(kmeans.fit(X, 4)).labels)


def test_a_result_shares_what_it_was_given():
    parts = [np.ones(5), np.zeros(5)]
    first, doubled = remote(lambda given: (given[0], 2 * given[0]), parts)
    assert first is parts[0] and doubled.sum() == 10


def test_an_error_comes_back_ready_to_translate():
    def refuse():
        raise UserError(N_("Row {row}", row=3))

    with pytest.raises(UserError, match="Row 3"):
        remote(refuse)


def test_abandoning_a_library_call_kills_its_process():
    pid, reports = remote(os.getpid), []

    def leave(share):
        reports.append(share)
        if len(reports) == 3:
            raise InterruptedError

    process = psutil.Process(pid)
    with pytest.raises(InterruptedError):
        remote(time.sleep, 600, report=leave)
    process.wait(30)
    assert remote(os.getpid) != pid


def test_work_that_outgrows_the_memory_is_refused(monkeypatch):
    def hoard():
        held = []
        for _ in range(200):
            held.append(np.ones(2_000_000))
            time.sleep(0.02)

    monkeypatch.setattr(memory, "LIMIT_BYTES", psutil.Process().memory_info().rss + 600_000_000)
    with pytest.raises(UserError, match="needs more memory"):
        remote(hoard)
    assert remote(abs, -2) == 2


def test_a_small_job_runs_even_when_the_server_is_over_its_limit(monkeypatch):
    monkeypatch.setattr(memory, "LIMIT_BYTES", 1)
    assert remote(lambda: time.sleep(4 * worker.POLL_SECONDS) or "done") == "done"


def test_a_stopped_pool_has_no_reader_left_when_its_pipe_closes():
    own = worker.Worker()
    own.call(abs, [-2], {}, lambda share: None)
    pool, alive = own.pool, []
    reader, join = pool._message_manager_loop, pool.join
    pool.join = lambda: (alive.append(reader.is_alive()), join())
    pool.stop()
    worker.dismantle(pool)
    assert alive == [False]


def test_a_worker_that_dies_leaves_the_server_working():
    with pytest.raises(UserError, match="needs more memory"):
        remote(os._exit, 9)
    assert remote(abs, -2) == 2


def test_a_job_is_told_its_place_in_the_queue():
    queued, places = threading.Event(), []

    def hold(share):
        if queued.is_set():
            raise InterruptedError

    def wait(place):
        places.append(place)
        queued.set()

    with ThreadPoolExecutor(workers.WORKER_COUNT) as pool:
        for _ in range(workers.WORKER_COUNT):
            pool.submit(remote, time.sleep, 600, report=hold)
        while workers._idle:
            time.sleep(0.01)
        assert in_worker(Job(queued=wait), abs, [-2], {}) == 2
    assert set(places) == {1}


def test_a_step_is_computed_once_for_all_the_fits_that_need_it():
    made = []

    def step():
        made.append(1)
        return 10

    def fit(k, reuse=afresh):
        return k + reuse(step)

    with watching(lambda share: None):
        assert (compute(fit, 1), compute(fit, 2)) == (11, 12)
    assert len(made) == 1
