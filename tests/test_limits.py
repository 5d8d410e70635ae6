"""What would fill the memory is refused, and what is allowed is done without whole copies."""

import io
import struct
import tracemalloc
import weakref
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import StandardScaler

from algorithms import work
from algorithms.clustering import birch, choosing, gmm
from algorithms.limits import TooLargeError
from algorithms.network import mlp, perceptron
from algorithms.prediction.family import MOST_OUTPUTS
from algorithms.text import UserError
from algorithms.work import finish
from datasets import Recipe, from_table, prepare, read_table, to_csv
from datasets.baskets import reading, result
from datasets.reading import options, unpacking
from tests.datasets import sized as files
from tests.lab import Lab
from ui.data import upload_store as holding
from ui.labs.boosting.algorithms import ALGORITHMS
from ui.runtime import memory

SMALL = options.Limits.of(10**9)
RANDOM = np.random.default_rng(0)


@pytest.mark.parametrize("kind", ["xlsx", "Parquet"])
def test_a_text_that_is_stored_once_counts_in_every_cell(kind):
    assert len(read_table(files.repeated_text(300_000, kind), "a").frame) >= 9
    content = files.repeated_text(SMALL.unpacked + 30_000, kind)
    assert len(content) < 200_000
    with pytest.raises(UserError, match="Unpacked"):
        read_table(content, "a", memory=10**9)


def test_cells_without_an_address_are_counted():
    unpacking.check_xlsx(files.full_sheet(400), limits := replace(SMALL, sheet_cells=400))
    with pytest.raises(UserError, match="over 400 cells"):
        unpacking.check_xlsx(files.full_sheet(401), limits)


def test_limits_follow_the_memory():
    laptop, server = options.Limits.of(8 * 10**9), options.Limits.of(10**12)
    assert laptop == server and (laptop.size >> 20, laptop.rows) == (250, 2_000_000)
    assert (SMALL.size >> 20, SMALL.rows, SMALL.cells) == (50, 500_000, 10_000_000)


def test_the_sheets_of_an_old_workbook_count_together():
    sheet = struct.pack("<HHIIHHH", 0x200, 14, 0, 65_536, 0, 50, 0)
    unpacking.check_xls(sheet, SMALL)
    with pytest.raises(TooLargeError, match="5,000,000 cells"):
        unpacking.check_xls(sheet * 2, SMALL)
    with pytest.raises(UserError, match="row 65,536 and column 50"):
        unpacking.check_xls(sheet * 4, SMALL, sample=10)


def test_the_longest_line_and_cell():
    most = options.LONGEST_LINE
    options.check_lines(b"a\n" + b"x" * most + b"\rb")
    start = b"a,b\n" + b"1,x\n" * 200
    for cell in (b"x" * (most - 1), b'"' + b"xxx\n" * (most // 4) + b'x"'):
        with pytest.raises(UserError, match="longer than 1,000,000"):
            read_table(start + b"2," + cell + b"\n", "a.csv")


def test_different_items_are_limited(monkeypatch):
    monkeypatch.setattr(result, "MOST_ITEMS", 40)
    lines = reading.Lines("utf-8")
    assert len(reading.read_lines(files.baskets(200, 40), "a", lines).baskets.items) == 40
    with pytest.raises(UserError, match="40 different items"):
        reading.read_lines(files.baskets(200, 41), "a", lines)


def test_slices_change_nothing_and_spare_the_copies(monkeypatch):
    monkeypatch.setattr(work, "SLICE_CELLS", 10_000)
    dataset = from_table(read_table(files.table(5_000, 41), "a.csv"))
    before = dataset.frame.copy()
    tracemalloc.start()
    data = prepare(dataset, Recipe.of(dataset))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2.6 * data.X.nbytes
    assert np.allclose(data.X, StandardScaler().fit_transform(before.iloc[:, :-1]))
    assert dataset.frame.equals(before)
    assert pd.read_csv(io.BytesIO(to_csv(before[:600]))).equals(before[:600])


def test_a_sweep_keeps_no_models():
    swept = finish(choosing.sweep(gmm.fit, RANDOM.normal(size=(100, 50)), {}, 3))
    assert memory.size_of(swept.fits, set()) < 8 * 50 * 50


def test_a_cf_tree_is_limited(monkeypatch):
    monkeypatch.setattr(birch, "MOST_TREE_BYTES", 2_000_000)
    X = RANDOM.normal(size=(150, 200))
    assert birch.fit(X, 2, 0.01, 50).metrics["n_subclusters"] == 150
    with pytest.raises(UserError, match="CF tree would take over 2 MB"):
        birch.fit(X, 2, 0.01, 2)


def test_too_many_classes_for_the_rows_are_refused_before_the_fit():
    y = np.arange(100_000) % 100
    with pytest.raises(UserError, match="These trees"):
        finish(ALGORITHMS["gbdt"].fit(y[:, None], y, 100, max_depth=0))
    y = np.arange(MOST_OUTPUTS // 100 + 1) % 100
    for model in (mlp, perceptron):
        with pytest.raises(UserError, match="5,000,000 probabilities"):
            next(model.train(y[:, None], y, y[:100], y[:0], 100, {"epochs": 1}))


@pytest.fixture
def visitors(monkeypatch):
    """Who is connected, to a server with room for 1,000 bytes."""
    present = {"ann", "bob", "cy"}
    monkeypatch.setattr(holding, "is_connected", present.__contains__)
    monkeypatch.setattr(holding, "_held", weakref.WeakSet())
    monkeypatch.setattr(holding, "MOST_HELD", 1000)
    return present


def uploaded(session, letter, size, unpacked=0):
    holding.hold(upload := holding.Upload(letter, "a", letter.encode() * size, session), unpacked)
    return upload


def test_visitors_share_one_budget(visitors):
    ann, bob = uploaded("ann", "a", 400, 200), uploaded("bob", "a", 400, 200)
    assert ann.content is bob.content
    uploaded("cy", "c", 400)
    with pytest.raises(UserError, match="no room"):
        uploaded("cy", "c", 300, 101)
    visitors.remove("ann")
    with pytest.raises(UserError, match="no room"):
        uploaded("cy", "c", 401)
    visitors.remove("bob")
    assert uploaded("cy", "c", 401).content == b"c" * 401


def test_a_session_that_has_ended_frees_its_share(visitors):
    ann = uploaded("ann", "a", 900)
    del ann
    assert uploaded("bob", "b", 900) in holding._held


def test_a_refused_upload_leaves_the_earlier_file(visitors):
    other = uploaded("ann", "a", 500)
    lab = Lab("data?dataset=upload").upload(b"a,b\n1,2\n3,5\n", "small.csv")
    lab.upload(b"a,b\n" + b"1,2\n" * 200, "large.csv")
    assert "no room" in lab.messages and lab.panel["table"].name == "small.csv"
    del other
    lab.upload(b"a,b\n" + b"1,3\n" * 200, "large.csv")
    assert not lab.messages and lab.panel["table"].name == "large.csv"
