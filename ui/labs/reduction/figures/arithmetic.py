"""Matrices and sums, written out as a student would."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.sampling import sample_rows
from algorithms.text import shown
from algorithms.work import Array
from ui.charts.board import Board, Table, number
from ui.charts.text import first_few, short_names, term
from ui.charts.view import row_names
from ui.labs.reduction.scene import Scene

TABLE_ROWS = 6
TABLE_COLUMNS = 4
TERMS = 4


def matrix_table(title: str, matrix: Array, down: Sequence[str], across: Sequence[str]) -> Table:
    """The top left corner of a matrix. The names say how large the whole is."""
    corner = np.array(matrix[:TABLE_ROWS, :TABLE_COLUMNS], dtype=float)
    corner[np.abs(corner) < 1e-13 * np.abs(corner).max()] = 0
    more = ["…"] * (len(across) > TABLE_COLUMNS)
    rows = [
        [name, *(number(value, 5 if abs(value) >= 1 else 4) for value in row), *more]
        for name, row in zip(short(down[:TABLE_ROWS]), corner, strict=False)
    ]
    header = ["", *short(across[:TABLE_COLUMNS]), *more]
    return Table(header, rows + [["⋮"] * len(header)] * (len(down) > len(rows)), title=title)


def short(names: Sequence[str]) -> list[str]:
    """Short names. A unit in brackets is dropped, unless it tells two names apart."""
    bare = [re.split(" [(]|（", shown(name))[0] if len(name) > 12 else name for name in names]
    return short_names(bare if len(set(bare)) == len(set(names)) else names, 12)


def with_code(
    code: Sequence[str], lines: Iterable[int], boards: Iterable[Board]
) -> Iterator[Board]:
    """A replay whose steps run these lines of the code, in turn."""
    for line, board in zip(lines, boards, strict=True):
        yield replace(board, code=code, line=line)


def first_names(scene: Scene[Any]) -> list[str]:
    """One name more than a table shows, so that it knows whether there are more."""
    return row_names(scene.data, np.arange(min(len(scene.data.X), TABLE_ROWS + 1)))


def rows_table(scene: Scene[Any], title: str, rows: Array, across: Sequence[str] = ()) -> Table:
    return matrix_table(title, rows, first_names(scene), across or scene.data.names)


def products(left: Array, right: Array) -> str:
    """a×b + c×d + …"""
    terms = (f"{term(a)}×{term(b)}" for a, b in zip(left, right, strict=True))
    return first_few(terms, TERMS, " + ")


def example_columns(X: Array) -> tuple[int, int]:
    """The first two, unless one is constant and so makes every term 0. Then the most varying."""
    chosen = np.arange(X.shape[1])[:2]
    if not np.ptp(X[:, :2], axis=0).all():
        chosen = np.argsort(-X[sample_rows(len(X), 1000)].var(axis=0), kind="stable")[:2]
    return int(chosen[0]), int(chosen[-1])
