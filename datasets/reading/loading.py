"""The library call for each format. Exported code embeds the one that a file needs.

Each returns the cells, indexed by row number. Plain numbers are numbers already.
"""

import re
from collections.abc import Collection, Mapping
from typing import Any

import arff
import pandas as pd
import pyreadstat

Corners = tuple[tuple[int, int], tuple[int, int]]  # the first and last row and column, from 0


def read_text(
    file: Any,
    start: int,
    names: list[str],
    text: Collection[str],
    markers: list[str],
    unmarked: Collection[str] = (),
    rows: Any = None,
    header: int | None = None,
    text_type: Any = "str",
    **dialect: Any,
) -> pd.DataFrame:
    """From row `start` on, or just these `rows`. The `text` columns are not taken for numbers.

    The `markers` mean a missing value, except in the `unmarked` columns.
    """
    by_column = {name: [""] if name in unmarked else markers for name in names}
    wanted = set(() if rows is None else rows)
    if dialect["sep"] == "\t+":
        dialect["engine"] = "python"
    above = start - 1 if header is None else None
    frame = pd.read_csv(
        file,
        header=header if rows is None else None,
        names=names,
        index_col=False,
        skiprows=above if rows is None else lambda line: line + 1 not in wanted,
        skip_blank_lines=False,
        dtype=dict.fromkeys(text, text_type) or None,
        keep_default_na=False,
        na_values=by_column if unmarked else markers,
        **dialect,
    )
    for name in set(text) & set(frame):
        frame[name] = frame[name].astype("str")
    frame.index = frame.index + start if rows is None else sorted(wanted)[: len(frame)]
    return frame


def fill_merged(grid: pd.DataFrame, merged: Collection[Any]) -> pd.DataFrame:
    """Give each row of a merged cell its value. A number stays in one, or sums would repeat it."""
    cells = grid.to_numpy(object, copy=True)
    for (top, left), (bottom, __) in merged:
        rows = grid.index.slice_indexer(top, bottom)
        if top in grid.index and left in grid and type(cells[rows][0, left]) not in (int, float):
            cells[rows, left] = cells[rows][0, left]
    return pd.DataFrame(cells, grid.index, dtype=object)


def grid_cells(grid: pd.DataFrame, start: int, names: list[str]) -> pd.DataFrame:
    frame = grid.loc[start - 1 :].set_axis(names, axis=1)
    frame.index += 1
    return frame.mask(frame == "").infer_objects()


def read_arff(text: str) -> pd.DataFrame:
    # The library knows no dates, and cuts the decimals off an "integer", which Weka does not.
    start = r"(?im)^(\s*@attribute\s+(?:'.*?'|\".*?\"|\S+)\s+)"
    text = re.sub(start + r"date\b.*", r"\1string", text)
    text = re.sub(start + r"integer\b.*", r"\1numeric", text)
    content = arff.loads(text.removeprefix("\ufeff"))
    kinds = dict(content["attributes"])
    nominal = {name: "category" for name, kind in kinds.items() if isinstance(kind, list)}
    return pd.DataFrame(content["data"], columns=list(kinds)).astype(nominal)


def read_labelled(file: Any, reader: str, labelled: Mapping[str, bool]) -> pd.DataFrame:
    """An SPSS or Stata file. A column holds labels if `labelled` says so, or all its codes have one."""
    frame, about = getattr(pyreadstat, reader)(file)
    for name, labels in about.variable_value_labels.items():
        if labelled.get(name, frame[name].dropna().isin(list(labels)).all()):
            frame[name] = frame[name].map(
                {code: code for code in frame[name].dropna().unique()} | labels
            )
    return frame


def stored_cells(frame: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """A stored index as ordinary columns, and nullable or categorical types as NumPy's."""
    frame = frame.reset_index(drop=len(names) == frame.shape[1], allow_duplicates=True)
    columns = {}
    for name, (_label, column) in zip(names, frame.items(), strict=True):
        numeric = pd.api.types.is_numeric_dtype(column) and column.dtype.kind != "b"
        if numeric and (column.hasnans or column.dtype.kind == "f"):
            column = column.astype(float)
        if column.dtype == object and not column.map(pd.api.types.is_hashable).all():
            column = column.map(str, na_action="ignore")  # Parquet can hold lists
        if column.dtype != "str":
            column = pd.Series(column.to_numpy())
            column = column.mask(column.isna())  # scikit-learn knows NaN, and not pandas' NA
        columns[name] = column
    frame = pd.DataFrame(columns, copy=False)
    frame.index += 1
    return frame
