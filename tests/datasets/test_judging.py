"""Families of generated files. What is data, and what a column is for, follows from the values."""

import io
import json
from dataclasses import asdict

import numpy as np
import openpyxl
import pandas as pd
import pytest

from algorithms.text import UserError
from datasets import from_table, read_table
from datasets.reading.doubts import likely_markers
from tests.datasets.generated import rows_of, same, saved, shops
from tests.datasets.test_reading import read, said, scratch_folder, workbook  # noqa: F401
from tests.reference import reference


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
