"""A script says what it needs, and needs common packages where they serve."""

import ast
import io
import json
import re
import zipfile

import pandas as pd
import pytest
import sklearn

from algorithms.source import packages_of
from datasets import read_table
from datasets.baskets.reading import Lines, read_lines
from tests.lab import Lab
from ui.export.notebook import notebook
from ui.export.results import Export, script

TABLE = pd.DataFrame(
    {"a": [1.5, None, 3], "b": ["x", "y", None], "c": pd.Timestamp("2024-03-01 09:30")}
)


def workbook(frame, part="", change=bytes):
    frame.to_excel(saved := io.BytesIO(), index=False, engine="openpyxl")
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(file := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == part else old.read(name))
    return file.getvalue()


def test_script_and_notebook_begin_with_packages_and_versions():
    code = Lab("clustering?dataset=iris").script()
    for start in (
        ast.get_docstring(ast.parse(code)),
        json.loads(notebook(code))["cells"][0]["source"],
    ):
        assert re.search(r"pip install numpy pandas scikit-learn( scipy)?\n", start)
        assert f"pandas {pd.__version__}, scikit-learn {sklearn.__version__}" in " ".join(
            start.split()
        )


def test_packages_come_from_imports_and_engines_but_not_from_text():
    code = "import json\ndef f():\n    from scipy.stats import t\nname = 'import os; engine=x'\n"
    assert packages_of(code) == ["scipy"]
    assert packages_of(read_table(TABLE.to_parquet(), "t").code) == ["pandas", "pyarrow"]


def test_a_function_that_two_parts_embed_is_defined_once():
    one, two = "def f():\n    return 1\n", "def f():\n    return 2\n"
    code = script(Export("a", {}, {}, pd.DataFrame, lambda: f"{one}{one}{two}{one}metrics = f()"))
    assert re.findall(r"return (\d)", code) == ["1", "2", "1"]


@pytest.mark.parametrize(
    ("content", "package"),
    [
        (workbook(TABLE), "openpyxl"),
        (workbook(TABLE.replace("x", "two_x000D_lines")), "python-calamine"),
        (
            workbook(TABLE, "xl/styles.xml", lambda xml: xml.replace(b"gray125", b"odd")),
            "python-calamine",
        ),
    ],
    ids=["ordinary", "read differently", "refused"],
)
def test_openpyxl_serves_where_it_reads_the_same(content, package, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.xlsx").write_bytes(content)
    table, names = read_table(content, "t.xlsx"), {}
    for code in (table.code, read_lines(content, "t.xlsx", Lines()).write_code()):
        assert set(packages_of(code)) - {"numpy", "pandas", "scipy"} == {package}
    exec(table.code, names)
    pd.testing.assert_frame_equal(names["frame"], table.frame)
