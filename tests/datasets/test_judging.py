"""Families of generated files. What is data, and what a column is for, follows from the values."""

import io
import json
from dataclasses import asdict

import numpy as np
import openpyxl
import pandas as pd
import pytest

from algorithms.text import UserError
from datasets import ReadOptions, Recipe, from_table, prepare, read_table, to_csv, to_xlsx
from datasets.reading.doubts import likely_markers
from datasets.reading.totals import DOUBTFUL, summary_rows
from tests.datasets.test_reading import read, said, scratch_folder, workbook  # noqa: F401
from tests.reference import reference


def shops(seed, count=None):
    rng = np.random.default_rng(seed)
    count, width = count or rng.integers(5, 40), rng.integers(2, 6)
    values = rng.uniform(20, 900, (count, width)).round(rng.integers(3))
    frame = pd.DataFrame(values).add_prefix("v")
    frame.insert(0, "shop", [f"Shop {index}" for index in range(count)])
    return rng, frame


def rows_of(frame):
    return [list(frame), *frame.to_numpy().tolist()]


def saved(rows, seed):
    if seed % 4 == 0:
        return workbook(Data=rows)
    sep, decimal = [",.", ";,", "\t."][seed % 3]
    lines = (
        sep.join(str(c).replace(".", decimal) if isinstance(c, float) else c for c in row)
        for row in rows
    )
    return "\n".join(lines).encode()


def same(table, frame):
    pd.testing.assert_frame_equal(table.frame, frame, check_dtype=False)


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


@pytest.mark.parametrize("separator", ",;")
@pytest.mark.parametrize("late", ["7", "07", '"07"'])
def test_leading_zeros_are_found_beside_a_column_of_codes(late, separator):
    text = "zip,n\n" + "01067,1\n12345,2\n" * 100 + f"04109,{late}"
    frame = read(text.replace(",", separator)).frame
    assert frame.iloc[-1].tolist() == ["04109", 7 if late == "7" else "07"]


@pytest.mark.parametrize("seed", range(6))
def test_one_odd_cell_in_any_row_keeps_a_column_from_becoming_numbers(seed):
    rng = np.random.default_rng(seed)
    columns = {
        "zip": [str(n) for n in rng.integers(10_000, 99_999, 400)],
        "cost": [f"${x:,.2f}" for x in rng.lognormal(6, 1, 400)],
        "paid": [f"${x:,.2f}" for x in rng.lognormal(6, 1, 400)],
    }
    place = [130, 399, rng.integers(400)][seed % 3]
    columns["zip"][place], columns["cost"][place] = "01067", "$12,34.50"
    frame = read(pd.DataFrame(columns).to_csv(index=False).strip()).frame
    assert frame[["zip", "cost"]].to_dict("list") == {n: columns[n] for n in ("zip", "cost")}
    assert frame["paid"].tolist() == [float(x[1:].replace(",", "")) for x in columns["paid"]]


@pytest.mark.parametrize(("cell", "value"), [(" a", "a"), ("a\u3000", "a"), ("true", "True")])
def test_one_untidy_cell_among_many_different_ones(cell, value):
    text = "word,n\n" + "".join(f"w{n},1.5\n" for n in range(2100)) + f"{cell},2.5\n"
    assert read_table(text.encode(), "a").frame["word"].iloc[-1] == value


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


@pytest.mark.parametrize("sample", [0, 12])
def test_a_merged_cell_labels_all_its_rows_and_counts_its_amount_once(sample):
    frame = shops(2, 30)[1].assign(area=np.repeat(["North", "South", "West"], 10), rent=np.nan)
    frame.loc[::10, "rent"] = [510, 730, 940]
    book = openpyxl.load_workbook(io.BytesIO(workbook(Data=rows_of(frame.fillna(0)))))
    for top in (2, 12, 22):
        for column in (frame.shape[1] - 1, frame.shape[1]):
            book.active.merge_cells(None, top, column, top + 9, column)
    book.save(file := io.BytesIO())
    table = read(file.getvalue(), sample=sample)
    assert len(table.frame) == (sample or 30)
    same(table, frame[frame["shop"].isin(table.frame["shop"])].reset_index(drop=True))


@pytest.mark.parametrize("seed", range(6))
def test_a_closing_block_of_statistics_in_any_order(seed):
    rng, frame = shops(seed, 25)
    measures = rng.permutation(["mean", "max", "min", "median", "std"][: 2 + seed % 4]).tolist()
    block = [[name[::-1], *frame.iloc[:, 1:].agg(name).round(3)] for name in measures]
    same(read(saved(rows_of(frame) + block, seed)), frame)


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


@pytest.mark.parametrize(
    ("columns", "note"),
    [
        (["v0"], ["Source: our survey"]),
        (["v0", "v1"], ["Note: shoes off", " morning"]),
        (["shop", "v0", "v1"], ["Source: the office", " Berlin", " Germany"]),
        (["shop", "v0", "v1"], ["", "* provisional", ""]),
        (["shop", "v0", "v1"], ["Alle Angaben ohne Gewähr", "Stand Mai"]),
        (["v0", "v1"], ["Alle Angaben ohne Gewähr", "Stand Mai"]),
        (["shop", "v0"], ["Exported:", "2024-05-01"]),
    ],
)
def test_a_footnote_in_any_column_leaves_the_numbers_alone(columns, note):
    frame = shops(3)[1][columns]
    same(read(saved([*rows_of(frame), note], 3)), frame)


def test_a_last_row_with_a_colon_or_a_word_among_numbers_is_data():
    for row in ("Shop: the sequel,4.5,7", "New shop,unknown,unknown", "New shop,4.5"):
        assert len(read("shop,a,b\n" + "x,1.5,2\ny,8.25,3\n" * 4 + row).frame) == 9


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


@pytest.mark.parametrize("seed", range(4))
def test_notes_go_and_customers_without_values_stay(seed):
    frame = shops(seed)[1]
    rows, blank = rows_of(frame), [""] * (frame.shape[1] - 1)
    new = [["New Shop on the Hill", *blank], ["Total Garden", *blank]]
    notes = [["1) Provisional", *blank], ["Kilde: egne tall", *blank], ["se side to", *blank]]
    table = read(content := saved(rows + new + notes, seed))
    assert table.frame["shop"].tolist() == [*frame["shop"], new[0][0], new[1][0]]
    changed = read(content, kept_rows=(len(rows) + 3,), skipped_rows=(2,))
    assert changed.frame["shop"].iloc[[0, -1]].tolist() == ["Shop 1", "1) Provisional"]
    assert json.loads(json.dumps(asdict(changed.description)))["skipped"][0]["reason"] == "chosen"


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("shop,In,,Out,|,a,b,a,b", "shop,In a,In b,Out a,Out b"),
        (",In,In,Out,Out|shop,a,b,a,b", "shop,In a,In b,Out a,Out b"),
        ("Sales,,,,|,In,,Out,|shop,a,b,c,d", "shop,In a,In b,Out c,Out d"),
        ("shop,In,,Out,|,2020,2021,2020,2021", "shop,In 2020,In 2021,Out 2020,Out 2021"),
        (
            ",North,,,South|,In,,Out,In|shop,a,b,a,a",
            "shop,North In a,North In b,North Out a,South In a",
        ),
        ("Made by,Ann,,,|shop,a,b,c,d", "shop,a,b,c,d"),
        ("shop,a,b,c,d|Name,How?,Why?,Who?,When?|{0},{1},{2},{3},{4}", "shop,a,b,c,d"),
    ],
)
def test_headers_of_several_rows(header, names, seed):
    body = [[f"Shop {i}", i * i + 0.5, 7.25 * i, 90.5 - i**3, i % 3 + 0.5] for i in range(9)]
    frame = read(saved([row.split(",") for row in header.split("|")] + body, seed)).frame
    assert list(frame) == names.split(",") and frame.to_numpy().tolist() == body


@pytest.mark.parametrize("closing", ['5" disk', "plain"])
@pytest.mark.parametrize("start", [3, 150])
def test_a_stray_quote_is_mended_or_reported(closing, start):
    frame = shops(0, 200)[1]
    frame.loc[[start, start + 4], "shop"] = '"Open', closing
    table = read(content := saved(rows_of(frame), 2))
    same(table, frame)
    assert f"Row {start + 2} has a stray" in said(table)
    with pytest.raises(UserError, match=f"row {start + 2} is never closed"):
        read(content.replace(b"shop", b'"shop"'))


def test_a_column_is_judged_by_all_its_rows():
    text = "zip,n,m,land\n" + "10115,1,2.5 p,EU\n12345,2,#DIV/0!,US\n" * 200 + "01067,NA,3,NA\n"
    frame = read(text).frame
    assert frame.iloc[-1].fillna(-1).tolist() == ["01067", -1, 3, "NA"] and frame["m"].sum() == 503
    assert read(text, missing="n=2").frame.isna().sum().tolist() == [0, 201, 200, 0]
    assert read(text, missing="NA").frame["land"].hasnans
    assert not read("a,b\nx,1\n?,2\nx,7\n", not_missing="?").frame["a"].hasnans
    assert read("a,b\n1.1,1\n1.10,2\n", types=(("a", "category"),)).frame["a"].nunique() == 2


@pytest.mark.parametrize("seed", range(6))
def test_identifiers_in_any_language(seed):
    rng, count = np.random.default_rng(seed), 60
    columns = {
        "socio": rng.choice(90_000, count, replace=False) + 10_000,
        "lfd": rng.integers(5000) + np.arange(count),
        "tilaus": 20_100 + 7 * np.arange(count),
        "kortti": 500 + rng.permutation(count + 20)[:count],
        "income": rng.lognormal(10, 1, count).astype(int),
        "age": rng.integers(18, 80, count),
    }
    dataset = from_table(read(pd.DataFrame(columns).to_csv(index=False)))
    assert dataset.features == ("income", "age")


@pytest.mark.parametrize("marker", [-1, -77, -999.9, 9999, None])
def test_a_likely_marker(marker):
    values = np.random.default_rng(0).normal([40, 0], 9, (80, 2)).round(1)
    values[::10, 0] = marker or 40
    dataset = from_table(read(pd.DataFrame(values, columns=["a", "b"]).to_csv(index=False)))
    assert likely_markers(dataset) == ({str(marker): {"a": 8}} if marker else {})


@pytest.mark.parametrize("seed", range(12))
def test_any_rows_as_a_second_file_are_prepared_as_they_were(seed):
    rng, mark = np.random.default_rng(seed), ",."[seed % 2]
    pools = {
        "code": ["1.10", "1.1", "007", "old"],
        "ok": ["TRUE", "FALSE", ""],
        "land": ["NA", "EU", "US"],
        "cost": [f"$5{mark}25", f"$7{mark}125", "-", "-200"],
        "size": [f"1{mark}234", f"2{mark}5", "12"],
        "tea": ["x", ""],
        "jam": ["1", ""],
        "loose": ["1", "8", "ask"],
    }
    cells = pd.DataFrame({name: rng.choice(pool, 50) for name, pool in pools.items()})
    options = ReadOptions(missing="-200", types=(("loose", "number"),))
    first = read_table(cells.to_csv(index=False, sep=";").encode(), "a", options)
    dataset = from_table(first)
    data = prepare(dataset, Recipe.of(dataset, features=list(pools)))
    rows = rng.choice(50, [1, 2, 5][seed % 3], replace=False)
    some = cells.iloc[rows, ::-1].replace({"TRUE": "true"})
    if seed >= 8:
        some[["cost", "size"]] = some[["cost", "size"]].replace(",", ".", regex=True)
    content = some.to_csv(index=False, sep="," if seed >= 8 else ";").encode()
    second = read_table(content, "b", like=first.description)
    np.testing.assert_allclose(data.transform(second.frame), data.X[rows])


def test_exported_rows_keep_their_dialect_and_their_text():
    texts = [
        "-",
        "+49 30 1000",
        "@vip",
        "- call back",
        "007",
        "<r>a</r>",
        "=1+1",
        "-SUM(A1)",
        "+A1",
    ]
    text = "note;cost\r\n" + "".join(f"{cell};{n * n},50\r\n" for n, cell in enumerate(texts))
    rows = read(text).as_written().assign(score=0.25)
    lines = to_csv(rows).decode("utf-8-sig").splitlines()[1:]
    assert lines == [f"{chr(39) * (n > 5)}{cell};{n * n},50;0,25" for n, cell in enumerate(texts)]
    cells = list(openpyxl.load_workbook(io.BytesIO(to_xlsx(rows))).active.iter_rows(min_row=2))
    assert [[c.value for c in row] for row in cells] == [
        [t, n * n + 0.5, 0.25] for n, t in enumerate(texts)
    ]
    assert {row[0].data_type for row in cells} == {"s"}


@pytest.mark.parametrize(
    ("name", "rows", "features"),
    [
        ("stray_quote.tsv", 40, 2),
        ("doubled_tabs.txt", 30, 5),
        ("total_then_average.xlsx", 10, 3),
        ("total_first.csv", 10, 3),
        ("footnotes_numbered.xlsx", 10, 3),
        ("last_rows_missing.csv", 52, 3),
        ("customer_named_total.csv", 8, 2),
        ("survey_three_headers.csv", 24, 4),
        ("merged_header.xlsx", 12, 5),
        ("colon_gaps_flags.tsv", 12, 3),
        ("ones_and_blanks.csv", 12, 6),
        ("picnic.arff", 12, 2),
        ("id_named_number.csv", 20, 2),
        ("customer_number.csv", 240, 3),
        ("column_y.csv", 100, 3),
    ],
)
def test_reference_cases(name, rows, features):
    dataset = from_table(read(reference(f"cases/{name}").read_bytes()))
    assert (len(dataset.frame), len(dataset.features)) == (rows, features)
