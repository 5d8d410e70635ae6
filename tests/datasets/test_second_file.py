"""Rows that are exported, or applied as a second file, are read as the first file was."""

import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

from datasets import ReadOptions, Recipe, from_table, prepare, read_table, to_csv, to_xlsx
from tests.datasets.test_reading import read, scratch_folder  # noqa: F401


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


def test_amounts_with_a_sign_are_numbers_in_the_excel_export():
    rows = ["6.593,25 €;5,6%;$3", "-12,00 €;-;($4,5)", "7,00 €;12%;$5", "1,50 €;2,5% p;$9"]
    table = read("\n".join(["sales;discount;fee", *rows]))
    exported = to_xlsx(table.as_written())
    columns = list(openpyxl.load_workbook(io.BytesIO(exported)).active.iter_cols(min_row=2))
    assert [[cell.value for cell in column] for column in columns] == [
        [6593.25, -12, 7, 1.5],
        [5.6, "-", 12, "2,5% p"],
        [3, -4.5, 5, 9],
    ]
    formats = [column[0].number_format for column in columns]
    assert formats == ['General" €"', 'General"%"', '"$"General']
    assert read_table(exported, "rows.xlsx").frame.equals(table.frame)
