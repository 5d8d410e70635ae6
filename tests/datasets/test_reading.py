import csv
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from algorithms.text import UserError
from datasets import ReadOptions, decode, from_table, read_table
from datasets.reading.doubts import likely_codes, likely_markers
from tests.datasets.exported import run
from tests.reference import reference

CLEAN = {"city": ["Bern", "Oslo", "Rome"], "size": [1200.5, -3.25, 40], "age": [7, 8, 12]}
ROWS = "Bern,1200.5,7\nOslo,-3.25,8\nRome,40,12\n"
CSV = "city,size,age\n" + ROWS


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(content, **options):
    """Also checks that the exported code, and the resolved options, give the same table."""
    content = content.encode() if isinstance(content, str) else content
    table = read_table(content, "file", ReadOptions(**options))
    with open("file", "wb") as file:  # noqa: PTH123
        file.write(content)
    pd.testing.assert_frame_equal(run(table.code)["frame"], table.frame, check_exact=True)
    pd.testing.assert_frame_equal(read_table(content, "file", table.options).frame, table.frame)
    assert table.as_written().shape == table.frame.shape
    about = table.description
    skipped = [row for run in about.skipped for row in range(run.first, run.last + 1)]
    if not about.sample:
        assert sorted([*about.header, *skipped, *table.rows]) == list(range(1, about.rows + 1))
    return table


def said(result):
    return " ".join(map(str, result.notes))


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "note"),
    [
        (CSV.replace("\n", "\r"), ""),
        (CSV.encode("utf-16"), ""),
        (CSV.encode("utf-8-sig"), ""),
        (CSV.replace(",", "   "), ""),
        (CSV.replace(",", " , "), ""),
        (CSV.replace("Rome", "  \n,-,-\nRome"), "Empty rows were skipped (2)"),
        (CSV.replace(",", ";").replace(".", ","), ""),
        ("sep=;\n" + CSV.replace(",", ";"), "Row 1 was skipped"),
        ("Cities of the world\nExported:,2024\n\n" + CSV, "Row 1 was skipped"),
        ("city,size,age\n,km2,years\n" + ROWS, "km2"),
        (CSV.replace("\n", ",,\n") + ",,,,\n", "Empty rows were skipped (1)"),
        (CSV + "Total,1237.25,27\n\nSource: a survey\n", "Total"),
        ("city,size,age\n,km2,\n" + ROWS, "km2"),
        (CSV.replace("-3.25", "3.25-").replace("40", "４０"), "size"),
        (CSV.replace("Rome", "city,size,age\nRome"), "Heading"),
        (CSV.replace("1200.5", '"$1,200.50"').replace("-3.25", "($3.25)"), "currency"),
        ("city;size;age\nBern;1.200,5 €;7%\nOslo;−3,25 €;8%\nRome;40 €;12%\n", "size, age"),
    ],
)
def test_a_messy_file_gives_the_clean_table(content, note):
    table = read(content)
    assert table.frame.to_dict("list") == CLEAN and note in said(table)


@pytest.mark.parametrize(
    "names",
    [
        ["1/22/20", "1/23/20", "1/24/20", "1/25/20"],
        ["2024-01", "2024-02", "2024-03", "2024-04"],
        ["08:00", "09:00", "10:00", "11:00"],
        ["1100", "1102", "1104", "1106"],
        [f"{3999.64 - 1.93 * n:.1f}" for n in range(12)],
        ["1,100", "1,102", "1,104", "1,106"],
        ["1", "2", "3", "4"],
    ],
)
def test_dates_or_a_scale_can_be_the_names(names):
    frame = pd.DataFrame(
        np.random.default_rng(0).integers(20, 900, (30, len(names))), columns=names
    )
    for table in frame, frame.assign(site=list("abc") * 10)[["site", *names]]:
        assert read(table.to_csv(index=False)).frame.to_dict("list") == table.to_dict("list")


def test_a_first_record_in_even_steps_is_no_header():
    rng = np.random.default_rng(0)
    rankings = rng.permuted(np.tile(np.arange(1, 6), (20, 1)), axis=1)
    growth = np.outer(rng.integers(2, 50, 20), np.arange(1, 6))
    for rows in rankings, growth, rng.integers(1, 6, (20, 5)):
        rows = np.vstack([np.arange(1, 6), rows])
        text = pd.DataFrame(rows).to_csv(index=False, header=False)
        assert read(text).frame.to_numpy().tolist() == rows.tolist()


def test_ten_thousands_are_multiplied_out():
    cells = {"5.8万元": 58_000, "8000元": 8000, "1.2亿元": 120_000_000, "-3万": -30_000}
    text = "n,income,spoken\n" + "".join(f"{n},{cell},{n}万2\n" for n, cell in enumerate(cells))
    frame = read(text).frame
    assert frame["income"].tolist() == list(cells.values()) and frame["spoken"].dtype == "str"


@pytest.mark.parametrize(
    "cells", [(" $ 12.50 ", " $ -   ", " $ (3.00)", "-"), ("12,50 €", " -   € ", "-3,00 €", "-")]
)
def test_a_dash_with_a_currency_is_zero_and_a_bare_one_is_missing(cells):
    table = read(
        "shop;profit\n" + "".join(f"{n};{c}\n" for n, c in zip("abcd", cells, strict=True))
    )
    assert table.frame["profit"].fillna(99).tolist() == [12.5, 0, -3, 99]


@pytest.mark.parametrize("seed", range(40))
def test_a_random_table_in_a_random_dialect(seed):
    rng = np.random.default_rng(seed)
    separator, decimal = [",.", ";,", ";.", "\t.", "\t,", "|."][rng.integers(6)]
    count = int(rng.integers(5, 200))
    words = ["red", "Zürich", "a, b; c", 'say "hi"', "two\nlines", "北京", "it's", "None"]
    columns = {
        "word": rng.choice(words, count),
        "amount": pd.Series(rng.normal(0, 500, count).round(2)).mask(np.arange(count) % 7 == 3),
        "count": rng.integers(-50, 5000, count),
        "tiny": rng.normal(0, 1e-7, count),
    }
    frame = pd.DataFrame({name: columns[name] for name in rng.permutation(list(columns)).tolist()})
    text = frame.to_csv(
        index=False,
        sep=separator,
        decimal=decimal,
        na_rep=["", "?", "N/A"][rng.integers(3)],
        quoting=[csv.QUOTE_MINIMAL, csv.QUOTE_ALL][rng.integers(2)],
        lineterminator=["\n", "\r\n"][rng.integers(2)],
    )
    text = ["", "Survey results\n\n"][rng.integers(2)] + text
    content = text.encode(["utf-8", "utf-8-sig", "utf-16"][rng.integers(3)])
    pd.testing.assert_frame_equal(read(content).frame, frame, rtol=1e-14, atol=0)


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("gbk", "地区,人均收入\n北京,8.05\n天津,8.34\n河北,3.39\n山西,3.13\n"),
        ("big5", "縣市,人口密度\n臺北市,8.05\n新北市,8.34\n高雄市,3.39\n臺中市,3.13\n"),
        ("cp1252", "Stadt,Größe\nMünchen,8.05\nKöln,8.34\nDüsseldorf,3.39\n"),
        ("cp1251", "Город,Население\nМосква,8.05\nКазань,8.34\nСамара,3.39\n"),
    ],
)
def test_encodings(encoding, text):
    assert read(text.encode(encoding)).frame.to_csv(index=False, lineterminator="\n") == text


def test_the_first_accent_may_come_late():
    text = "a,b\n" + "x,1\n" * 100_000 + "北京,2\n"
    assert decode(text.encode()) == (text, "utf-8")
    for encoding in ("ascii", "no-such-encoding"):
        with pytest.raises(UserError, match="another encoding"):
            read(text, encoding=encoding)


@pytest.mark.parametrize(
    ("content", "names", "count"),
    [
        (ROWS, ["column 1", "column 2", "column 3"], 3),
        ("A title\n" + ROWS, ["column 1", "column 2", "column 3"], 3),
        ("a,?,?\nb,1,2\nc,3,4\n", ["column 1", "column 2", "column 3"], 3),
        ("x,p\ny,q\nx,q\n", ["column 1", "column 2"], 3),
        ("land,2019,2020\nA,1.5,2\nB,3,4\n", ["land", "2019", "2020"], 2),
        ("0,1\n0.5,2.5\n1.5,3\n", ["0", "1"], 2),
        (" a ,a,a (2),\n1,2,3,4\n", ["a", "a (3)", "a (2)", "column 4"], 1),
        ('"a" "b"\n"1" 5 6\n"2" 7 8\n', ["column 1", "a", "b"], 2),
        (",a\n0,5\n1,7\n2,3\n", ["column 1", "a"], 3),
        ("Sales, costs, staff, and more\nn,a,b\n" + ROWS, ["n", "a", "b"], 3),
        ("# run 4\n# x y z\n1.5 2 3\n4 5.5 6\n", ["x", "y", "z"], 2),
        ("# x y\n1.5 2\n4 5.5\n", ["x", "y"], 2),
        ("# run 4\n1.5 2 3\n4 5.5 6\n", ["column 1", "column 2", "column 3"], 2),
        ("height\n1.5\n1.75\n", ["height"], 2),
        ("body height\n1.5\n1.75\n", ["body height"], 2),
        ("a,b\nx,unknown\ny,2\nz,3\nw,4\n", ["a", "b"], 4),
    ],
)
def test_headers(content, names, count):
    frame = read(content).frame
    assert list(frame) == names and len(frame) == count


def test_options_override_what_is_found():
    assert read("a;b\n1,234;2\n", decimal=",").frame["a"][0] == 1.234
    assert read("a;b\n1,234;2\n", decimal=".").frame["a"][0] == 1234
    assert read("a\n1,5\n2,5\n", separator="none").frame["a"].tolist() == [1.5, 2.5]
    assert read(CSV, header=0).frame.iloc[0].tolist() == ["city", "size", "age"]
    assert read(CSV, missing="40").frame["size"].isna().tolist() == [False, False, True]
    assert (
        read_table(CSV.encode(), "a").key != read_table(CSV.encode(), "a", ReadOptions("gbk")).key
    )


def test_nothing_is_retyped_in_silence():
    table = read("id,size,cost\n00123,1,$1\n00124,n.d.,€2\n00125,3,$3\n00126,4,$4\n")
    assert table.frame["id"][0] == "00123" and table.frame["size"][1] == "n.d."
    assert "such as “n.d.”" in said(table) and "“cost” mixes" in said(table)
    dataset = from_table(table, {"size": "number"})
    assert dataset.frame["size"].sum() == 8 and "other cells (1) are now missing" in said(dataset)
    pd.testing.assert_frame_equal(run(dataset.code)["frame"], dataset.frame)


def test_decimal_commas_after_many_whole_numbers():
    assert read("a;b\n" + "1;2\n" * 300 + "1,5;2\n").frame["a"].sum() == 301.5


@pytest.mark.filterwarnings("ignore::pandas.errors.DtypeWarning")
def test_a_word_after_many_numbers():
    frame = read("a,b\n,2\n" + "1,2\n" * 300_000 + "many,2\n").frame
    assert frame["a"].value_counts().to_dict() == {"1": 300_000, "many": 1}


def test_rows_as_written():
    table = read("id;cost\n007;1,50 €\n;\n008;N/A\n")
    assert from_table(table).as_written().to_numpy().tolist() == [["007", "1,50 €"], ["008", "N/A"]]


def test_excel():
    rows = [
        ["A title"],
        [],
        [None, *CLEAN],
        *([None, *row] for row in zip(*CLEAN.values(), strict=True)),
    ]
    content = workbook(
        Cover=[["Read me"]], Data=rows, More=[["id", "b"], ["007", "1,5"], ["008", 2.25]]
    )
    table = read(content)
    assert table.frame.to_dict("list") == CLEAN and table.sheets == ("Cover", "Data", "More")
    assert read(content, sheet="More").frame.to_dict("list") == {
        "id": ["007", "008"],
        "b": [1.5, 2.25],
    }


def test_stored_numbers_beside_numbers_typed_with_decimal_commas():
    content = workbook(Data=[["a", "b"], ["1,5", "68.840"], [1.234, "1.000"], [2, 2.125]])
    assert read(content).frame.to_dict("list") == {"a": [1.5, 1.234, 2], "b": [68840, 1000, 2.125]}


def test_parquet():
    frame = pd.DataFrame(
        {
            "n": pd.array([1, None, 3], "Int64"),
            "kind": pd.Categorical(["a", None, "b"]),
            "ok": pd.array([True, None, False], "boolean"),
            "when": pd.date_range("2024-01-01", periods=3, tz="UTC"),
            "list": [[1], [2, 3], [1]],
        },
        index=pd.Index(["x", "y", "z"], name="name"),
    )
    dataset = from_table(read(frame.to_parquet()))
    assert dataset.features == ("n", "kind", "ok", "list") and dataset.row_names == "name"
    assert dataset.frame["n"].dtype == float and dataset.kinds["when"] == "date"


def archive(name, content):
    with zipfile.ZipFile(
        file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as zipped:
        zipped.writestr(name, content)
    return file.getvalue()


REFUSALS = {
    "no table": lambda: b"",
    "no rows of data": lambda: b"a,b\n",
    "not a text file": lambda: b"\x89PNG\r\n\x1a\n" + bytes(range(256)),
    "XML or JSON": lambda: b'[{"a": 1}]',
    "decimals or thousands": lambda: b"a;b\n1.234;2\n5.678;3\n",
    "Row 3 has 3 cells": lambda: b"a,b\n1,2\n3,4,5\n6,7\n",
    "Row 302 has 3 cells": lambda: b"a,b\n" + b"1,2\n" * 300 + b"3,4,5\n",
    "Row 2 has 2 cells": lambda: b"height\n1,5\n1,75\n2,5\n",
    "never closed": lambda: b'"a","b"\n' + b"1,2\n" * 40 + b'"3,4\n5,6\n',
    "50 MB": lambda: bytes(51 * 2**20),
    "500,000 rows": lambda: b"a,b\n" + b"1,2\n" * 500_100,
    "1,000 columns": lambda: (b"1," * 1000 + b"1\n") * 3,
    "Unpacked": lambda: archive("xl/workbook.xml", bytes(101 * 2**20)),
    "not an Excel workbook": lambda: archive("a.csv", CSV),
    "stray cells": lambda: workbook(Data=[["a"], *[[]] * 9000, {1000: 1}]),
    "damaged": lambda: workbook(Data=[["a"], [1]])[:-40],
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_a_refusal_names_its_cause(cause):
    with pytest.raises(UserError, match=cause):
        read_table(REFUSALS[cause](), "file", memory=10**9)


@pytest.mark.filterwarnings("error")
def test_random_text_gives_a_table_or_a_message():
    rng = np.random.default_rng(0)
    pieces = [*',,,;\t "\n\n\n\r\\', "1", "2.5", "a", "é", "-", "?", "%", "Total", "007", "True"]
    tables = 0
    for _ in range(300):
        content = "".join(rng.choice(pieces, rng.integers(1, 25))).encode()
        try:
            dataset = from_table(read_table(content, "file"))
        except UserError:
            continue
        assert dataset.as_written().shape == dataset.frame.shape
        tables += 1
    assert tables > 50


def messy(name, **options):
    return read(reference(f"messy/{name}").read_bytes(), **options)


def test_air_quality():
    table = messy("AirQualityUCI.csv")
    assert table.frame.shape == (9357, 15) and list(likely_markers(from_table(table))) == ["-200"]
    assert table.frame["T"].mean() == pytest.approx(9.7783, abs=1e-4)
    frame = messy("AirQualityUCI.csv", missing="-200").frame
    assert frame.isna().sum(axis=None) == 16_701
    assert frame["T"].mean() == pytest.approx(18.3178, abs=1e-4)


def test_files_without_a_header():
    iris, heart = messy("iris.data").frame, messy("processed.cleveland.data").frame
    assert iris.shape == (150, 5) and heart.select_dtypes("number").shape == (303, 14)
    assert list(iris.iloc[:, :4].mean()) == pytest.approx([5.8433, 3.054, 3.7587, 1.1987], abs=1e-4)
    assert heart.isna().sum().tolist() == [0] * 11 + [4, 2, 0]
    assert heart.iloc[:, 0].mean() == pytest.approx(54.4389, abs=1e-4)


def test_chinese_provinces():
    dataset = from_table(messy("car_data.csv"))
    assert dataset.frame.shape == (31, 5) and dataset.row_names == "地区"
    assert dataset.frame["人均GDP"].mean() == pytest.approx(3.9245, abs=1e-4)


def test_long_baskets():
    bread, retail = messy("BreadBasket_DMS.csv").frame, messy("online_retail_france.csv").frame
    assert (len(bread), bread["Transaction"].nunique(), bread["Item"].nunique()) == (
        21293,
        9531,
        95,
    )
    assert (len(retail), retail["InvoiceNo"].nunique()) == (8557, 461)


def test_titanic_and_wholesale():
    titanic = from_table(messy("titanic.csv"))
    assert titanic.frame[["age", "cabin", "embarked"]].isna().sum().tolist() == [177, 687, 2]
    assert titanic.frame.shape == (891, 11) and titanic.target == "survived"
    assert set(titanic.left_out) == {"survived", "name", "ticket", "cabin"}
    assert likely_codes(from_table(messy("wholesale_customers.csv"))) == ["Channel", "Region"]
