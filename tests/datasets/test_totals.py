"""Totals, means and subtotals are skipped, and real rows stay, on families of generated files."""

import numpy as np
import pandas as pd
import pytest

from datasets import read_table
from datasets.reading.agreement import DOUBTFUL
from datasets.reading.doubts import likely_summaries
from datasets.reading.subtotals import subtotals
from datasets.reading.totals import summary_rows
from tests.datasets.generated import rows_of, same, saved, shops
from tests.datasets.test_reading import read, scratch_folder  # noqa: F401


@pytest.mark.parametrize("seed", range(12))
def test_totals_and_means_of_any_name_in_any_place(seed):
    rng, frame = shops(seed)
    rows, numbers = rows_of(frame), frame.iloc[:, 1:]
    extra = [["Yhteensä", *numbers.sum().round(2)], ["Keskiarvo", *numbers.mean().round(4)]]
    place = [1, len(rows), len(rows) // 2][seed % 3]
    extra = extra[:1] if seed % 3 == 2 else extra[:: rng.choice([1, -1])][: rng.integers(1, 3)]
    same(read(saved(rows[:place] + extra + rows[place:], seed)), frame)


def marks(seed):
    """A class's marks: whole or decimal, on a short or a long scale."""
    rng = np.random.default_rng(seed)
    count, width = rng.integers(8, 60), rng.integers(3, 7)
    top, digits = [(6, 0), (20, 0), (100, 0), (10, 1), (900, 2)][seed % 5]
    frame = pd.DataFrame(rng.uniform(1, top, (count, width)).round(digits)).add_prefix("m")
    return frame, rng.integers(1 if top < 100 and not digits else 0, 3)


@pytest.mark.parametrize("seed", range(5))
def test_a_rounded_mean_is_skipped_or_asked_about_and_real_rows_stay(seed):
    outcomes = []
    for frame, digits in map(marks, range(seed, 100, 5)):
        numbers = [column for __, column in frame.items()]
        assert not summary_rows(numbers, frame)
        frame.loc[len(frame)] = frame.mean().round(digits)
        numbers = [column for __, column in frame.items()]
        found = summary_rows(numbers, frame)
        assert found in ({}, {len(frame) - 1: "mean"})
        asked = summary_rows(numbers, frame, DOUBTFUL) == {len(frame) - 1: "mean"}
        outcomes.append("skipped" if found else "asked" if asked else "")
    assert all(outcomes) and outcomes.count("skipped") >= 18


def test_a_rounded_mean_in_any_place():
    frame = shops(5, 20)[1]
    for place in (1, 9, 21):
        rows = rows_of(frame)
        rows.insert(place, ["Snitt", *frame.iloc[:, 1:].mean().round(1)])
        same(read(saved(rows, place)), frame)


def test_a_middling_answer_and_the_middle_of_a_line_are_no_means():
    answers = pd.DataFrame(np.random.default_rng(0).integers(1, 6, (200, 20)))
    answers.iloc[[0, 77, -1]] = 3
    x = np.linspace(0, 1, 7)
    for frame in (answers, pd.DataFrame({"a": x, "b": 2.5 * x + 1.3, "c": 7 - x / 3})):
        assert len(read(frame.add_prefix("q").to_csv(index=False)).frame) == len(frame)


@pytest.mark.parametrize("seed", range(4))
def test_rows_that_agree_by_their_nature_stay(seed):
    rng = np.random.default_rng(seed)
    for count, width in rng.integers([3, 1], [30, 8], (6, 2)):
        shape, steps = (count, width), np.arange(count)[:, None]
        common = rng.normal(0, 1, (count, 1))
        common[-1] = common[:-1].mean()
        tables = {
            "copies": ((8 * common + 50).round() * rng.choice([1, 2], width)),
            "answers": (3.4 + common + rng.normal(0, 0.6, shape)).round().clip(1, 5),
            "near-constant": rng.normal(100, 0.1, shape).round(1),
            "sorted": np.sort(rng.lognormal(4, 1, shape).round(), axis=0),
            "doubling": 2**steps * rng.integers(1, 3, width),
        }
        for name, values in tables.items():
            frame = pd.DataFrame(values)
            assert not summary_rows([column for __, column in frame.items()], frame), name


def test_subtotals():
    frame = shops(1, 12)[1]
    rows = [list(frame)]
    for block in (frame[:3], frame[3:8], frame[8:]):
        rows += [*rows_of(block)[1:], ["Region", *block.iloc[:, 1:].sum().round(2)]]
    same(read(saved([*rows, ["Land", *frame.iloc[:, 1:].sum().round(2)]], 1)), frame)


@pytest.mark.parametrize("seed", range(1, 5))
@pytest.mark.parametrize("form", ["means", "rounded", "above", "nested"])
def test_subtotals_as_reports_and_pivot_tables_have_them(form, seed):
    values = np.random.default_rng(seed).uniform(20, 900, (24, 3))
    digits, measure = 0 if form == "rounded" else 2, np.mean if form == "means" else np.sum
    data = [[f"Shop {n}", *row] for n, row in enumerate(values.round(digits).tolist())]

    def summary(first, last):
        return [[f"Area {first}-{last}", *measure(values[first:last], 0).round(digits).tolist()]]

    rows = [["shop", "a", "b", "c"]]
    for first, last in ((0, 5), (5, 12), (12, 16), (16, 24)):
        block, closing = data[first:last], summary(first, last)
        rows += closing + block if form == "above" else block + closing
        rows += summary(last - 12, last) if form == "nested" and last % 12 == 0 else []
    same(read(saved(rows + summary(0, 24), seed)), pd.DataFrame(data, columns=rows[0]))


@pytest.mark.parametrize("seed", range(6))
def test_a_closing_block_of_statistics_in_any_order(seed):
    rng, frame = shops(seed, 25)
    measures = rng.permutation(["mean", "max", "min", "median", "std"][: 2 + seed % 4]).tolist()
    block = [[name[::-1], *frame.iloc[:, 1:].agg(name).round(3)] for name in measures]
    same(read(saved(rows_of(frame) + block, seed)), frame)


def test_a_count_beside_a_total_goes_with_it():
    frame = shops(4, 25)[1]
    numbers = frame.iloc[:, 1:]
    block = [["Summa", *numbers.sum().round(2)], ["Antal", *numbers.count().astype(float)]]
    same(read(saved(rows_of(frame) + block, 1)), frame)


def test_a_few_round_amounts_are_no_total_by_chance():
    for seed in range(40):
        rng, count = np.random.default_rng(seed), 3 + seed % 4
        pay = {"pay": 50_000 * rng.integers(1, 9, count), "children": rng.integers(0, 3, count)}
        content = pd.DataFrame(pay).to_csv(index=False).encode()
        assert len(read_table(content, "a").frame) == count, seed


def test_a_second_file_has_totals_only_if_the_first_had():
    summed = b"a,b\n121,305\n234,417\n355,722\n"
    for first, rows in ((b"a,b\n5,8\n7,1\n", 3), (summed, 2)):
        assert len(read_table(summed, "b", like=read(first).description).frame) == rows


def test_real_rows_may_be_the_lowest_and_the_highest():
    for seed in range(30):
        rng = np.random.default_rng(seed)
        marks = pd.DataFrame(rng.integers(1, [6, 20, 101][seed % 3], (20, 3)), columns=list("abc"))
        marks.iloc[-2:] = [marks.min(), marks.max()]
        assert len(read_table(marks.to_csv(index=False).encode(), "a").frame) == 20, seed


def test_ordinary_rows_and_order_lines_are_never_skipped():
    for seed in range(36):
        rng, frame = shops(seed)
        count = len(frame)
        lines = {
            "order": pd.Series(700 + np.arange(count) // 3).mask(np.arange(count) % 3 > 0),
            "item": rng.choice(["tea", "jam", "Total"], count),
            "quantity": pd.Series(rng.integers(1, 4, count)).mask(rng.random(count) < 0.2),
            "price": rng.choice([1.5, 2.5, 4.0], count),
        }
        small = pd.DataFrame(rng.integers(0, 6, (count, 3)) + 1, columns=list("abc"))
        each = [frame, pd.DataFrame(lines), small][seed % 3]
        assert len(read_table(each.to_csv(index=False).encode(), "a").frame) == count, seed


def report(seed, lacking):
    """A report's rows, and its data. One group has no subtotal."""
    rng = np.random.default_rng(seed)
    sizes, width, digits = rng.integers(2, 9, rng.integers(3, 10)), 1 + seed % 4, seed % 3
    bare = {"first": 0, "last": len(sizes) - 1}.get(lacking, len(sizes) // 2)
    sizes[bare] = 1 if lacking == "single" else sizes[bare]
    frame = pd.DataFrame(rng.lognormal(6, 1, (sizes.sum(), width)).round(digits)).add_prefix("v")
    frame.insert(0, "shop", [f"Shop {index}" for index in frame.index])
    rows = [list(frame)]
    for group, block in frame.groupby(np.repeat(range(len(sizes)), sizes)):
        closing = [[f"Area {group}", *block.iloc[:, 1:].sum().round(digits)]] * (group != bare)
        rows += closing + rows_of(block)[1:] if seed % 5 == 0 else rows_of(block)[1:] + closing
    return rows + [["All", *frame.iloc[:, 1:].sum().round(digits)]] * (seed % 2), frame


@pytest.mark.parametrize("lacking", ["first", "middle", "last", "single"])
def test_subtotals_are_skipped_or_asked_about_when_one_group_has_none(lacking):
    asked = 0
    for seed in range(20):
        rows, frame = report(seed, lacking)
        table = read_table(content := saved(rows, seed), "a")
        if doubtful := likely_summaries(table):
            table, asked = read(content, skipped_rows=tuple(doubtful)), asked + 1
        same(table, frame)
    assert asked <= 2


@pytest.mark.parametrize("count", [8, 12, 30])
def test_rows_that_are_each_the_sum_of_the_last_two_are_no_subtotals(count):
    X = np.zeros((2, count))
    X[:, :2] = [[317, 528], [1204, 1967]]
    for place in range(2, count):
        X[:, place] = X[:, place - 2 : place].sum(axis=1)
    assert not subtotals(X, DOUBTFUL)
