"""Formats other than text, and samples of files that are too large."""

from dataclasses import replace
from pathlib import Path

import pandas as pd
import pyreadstat
import pytest

from algorithms.limits import TooLargeError
from algorithms.text import UserError
from datasets import ReadOptions, from_table, read_table
from datasets.reading.options import Limits
from tests.datasets.generated import same, shops
from tests.datasets.test_reading import read, said, scratch_folder  # noqa: F401

DATA = Path(__file__).parent


@pytest.mark.parametrize("write", [pyreadstat.write_sav, pyreadstat.write_dta])
def test_spss_and_stata_with_their_labels(write, tmp_path):
    frame = pd.DataFrame({"sex": [1, 2, 2, 1], "age": [30.5, None, 99, 41]})
    labels = {"sex": {1: "male", 2: "female"}, "age": {99: "refused"}}
    write(frame, tmp_path / "a", column_labels=["Sex at birth", None], variable_value_labels=labels)
    table = read(content := (tmp_path / "a").read_bytes())
    same(table, frame.assign(sex=["male", "female", "female", "male"]))
    assert table.description.columns[0].label == "Sex at birth"
    with pytest.raises(UserError, match="damaged"):
        read(content[:100])


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [([1, 2, 5], [5, 1], [5, 1]), ([1, 5, 5], [5, 2], ["high", "2"])],
)
def test_a_second_file_is_labelled_like_the_first(first, second, expected, tmp_path):
    like = None
    for codes in (first, second):
        labels = {"mood": {1: "low", 5: "high"}}
        frame = pd.DataFrame({"mood": codes})
        pyreadstat.write_sav(frame, tmp_path / "a", variable_value_labels=labels)
        table = read_table((tmp_path / "a").read_bytes(), "a", like=like)
        like = table.description
    assert table.frame["mood"].tolist() == expected


def test_arff_types_are_those_of_weka():
    head = "@relation r\n@attribute n integer\n@attribute zone {1,2,3}\n@attribute c {a,b}\n@data\n"
    dataset = from_table(read(head + "1.5,3,a\n2.5,?,b\n4,1,a\n"))
    assert dataset.frame["n"].sum() == 8 and dataset.kinds["zone"] == "category"


def test_arff():
    head = "% A remark\n@RELATION r\n@attribute 'a b' real\n@attribute day date yyyy-MM-dd\n"
    head += "@attribute play {'not now', 是}\n@data\n"
    dataset = from_table(
        read(head + "1.5,2024-01-02,'not now'\n?,2024-01-03,是\n4,2024-01-05,是\n")
    )
    assert dataset.kinds == {"a b": "number", "day": "date", "play": "category"}
    assert dataset.target == "play" and dataset.frame["play"].tolist() == ["not now", "是", "是"]
    with pytest.raises(UserError, match="Line 7"):
        read(head + "1,2024-01-02,maybe\n")


def test_an_old_workbook():
    table = read((DATA / "shops.xls").read_bytes())
    assert table.frame.to_dict("list") == {
        "shop": ["Bern", "北京", "Oslo"],
        "code": ["007", "008", "010"],
        "sales": [120.5, 33.25, 46],
    }


def test_a_text_file_with_too_many_bytes_is_sampled():
    content = b"n,words\n" + b"".join(b"%d,%b\n" % (n, b"x" * 2000) for n in range(7000))
    with pytest.raises(TooLargeError, match="larger than 12 MB") as refusal:
        read_table(content, "a", memory=10**8)
    assert refusal.value.setting == "read_rows" and 6000 < refusal.value.rows < 7000
    assert len(read_table(content, "a", ReadOptions(sample=300), 10**8).frame) == 300


@pytest.mark.parametrize("kind", ["xlsx", "parquet", "sav", "dta", "arff"])
def test_every_format_offers_a_sample(kind, monkeypatch):
    frame = shops(2, 90)[1].assign(shop=lambda each: each["shop"].str.replace(" ", ""))
    head = "".join(f"@attribute {n} {'string' if n == 'shop' else 'real'}\n" for n in frame)
    arff = f"@relation r\n{head}@data\n{frame.to_csv(index=False, header=False)}"
    writers = {
        "xlsx": lambda name: frame.to_excel(name, index=False, startrow=2, startcol=1),
        "parquet": frame.to_parquet,
        "sav": lambda name: pyreadstat.write_sav(frame, name),
        "dta": lambda name: pyreadstat.write_dta(frame, name),
        "arff": lambda name: Path(name).write_text(arff, encoding="utf-8"),
    }
    writers[kind](name := f"a.{kind}")
    content, cells = Path(name).read_bytes(), int(0.8 * frame.size)
    limits = replace(Limits.of(), cells=cells, sheet_cells=cells)
    monkeypatch.setattr(Limits, "of", lambda memory=0: limits)
    with pytest.raises(TooLargeError) as refusal:
        read_table(content, "a")
    table = read(content, sample=refusal.value.rows)
    assert refusal.value.setting == "read_rows" and 40 < len(table.frame) == refusal.value.rows
    same(table, frame[frame["shop"].isin(table.frame["shop"])].reset_index(drop=True))


def test_a_file_past_the_limits_is_sampled():
    content = b"n,half\n" + b"".join(b"%d,%d.5\n" % (n, n // 2) for n in range(126_000))
    with pytest.raises(TooLargeError, match="125,000 rows"):
        read_table(content, "a", memory=10**8)
    table = read(content, sample=500)
    assert table.frame["n"].tolist() == (table.rows - 2).tolist() and len(table.rows) == 500
    assert table.rows[-1] > 120_000 and "500 of the file's 126,000" in said(table)
