"""Work in the server runs in the order in which it came, one piece at a time."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from ui.runtime import turns


def join(pool, line, work):
    """Have `work` wait for its turn in another thread, and return once it is in the line."""

    def in_turn():
        with line.turn():
            return work()

    last, future = line.last, pool.submit(in_turn)
    while line.last is last:
        pass
    return future


def test_turns_keep_their_order_even_after_an_error(monkeypatch):
    monkeypatch.setattr(turns, "TURN_SECONDS", 60)
    line, order = turns.Line(), []
    with ThreadPoolExecutor(9) as pool, pytest.raises(ZeroDivisionError), line.turn():
        assert not turns.others_came()
        for number in range(8):
            join(pool, line, lambda number=number: order.append(number))
        assert turns.others_came() and not order
        raise ZeroDivisionError
    assert order == list(range(8))


@pytest.mark.parametrize(("seconds", "then"), [(0.01, lambda: None), (60, turns.give_way)])
def test_long_or_waiting_work_lets_the_next_begin(monkeypatch, seconds, then):
    monkeypatch.setattr(turns, "TURN_SECONDS", seconds)
    line, ran = turns.Line(), threading.Event()
    with ThreadPoolExecutor() as pool, line.turn():
        join(pool, line, ran.set)
        then()
        assert ran.wait(30)
