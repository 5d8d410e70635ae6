"""What a lesson leaves out of a board, and which chart it makes the large picture."""

import pytest

from ui.charts.board import Board, Chart, Table
from ui.charts.marks import figure
from ui.charts.trim import Trim

CHARTS = [Chart(figure([], title), hint="click") for title in ("Clusters", "Loss & <error>")]


def test_an_unsolved_challenge_hides_only_the_tables_that_advise():
    board = Board(tables=[Table(["k"], [["4"]], suggestion=True), Table(["size"], [["9"]])])
    assert Trim(hide_answer=True)(board).tables == board.tables[1:]
    assert Trim()(board) == board


def test_a_tab_in_a_lesson_keeps_its_numbers_and_loses_its_hints():
    board = Board(CHARTS, [("SSE", "1")], hint="Click a run.")
    left = Trim("Look.", all_numbers=True)(board)
    assert left.numbers == board.numbers and not Trim("Look.")(board).numbers
    assert not left.hint and not any(chart.hint for chart in left.charts)


@pytest.mark.parametrize(
    ("text", "main"),
    [
        ("See “Loss & <error>”.", [False, True]),
        ('See "Loss & <error>".', [False, True]),
        ("Loss & <error> is “low”.", [False, False]),
    ],
)
def test_a_quoted_title_chooses_the_large_picture(text, main):
    assert [chart.main for chart in Trim(text)(Board(CHARTS)).charts] == main
