"""Steps after the pandas call. Exported code embeds the ones that a file needs."""

import pandas as pd

UNITS = r"US\$|R\$|[$€£¥￥₹%元]|\b(?:USD|EUR|GBP|CHF|CNY|RMB)\b"
TO_ASCII = str.maketrans("０１２３４５６７８９．，－＋％−", "0123456789.,-+%-")
SPACES = "[\\s\u00a0\u2009\u202f\u3000]"


def number_pattern(decimal: str) -> str:
    """A number with this decimal mark, and thousands grouped in the Western or Indian way."""
    group = "[ '’,]" if decimal == "." else "[ '’.]"
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{group}\d{{3}})+|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}})"
    return rf"[-+]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"


def bare(cells: pd.Series) -> pd.Series:
    """Cells without percent and currency signs, and with (5), 5- and −5 written as -5."""
    cells = cells.astype("str").str.translate(TO_ASCII).str.replace(UNITS, "", regex=True)
    cells = cells.str.replace(SPACES + "+", " ", regex=True).str.strip()
    return cells.str.replace(r"^(?:\( ?(.*\d) ?\)|(.*\d)-|- (.*))$", r"-\1\2\3", regex=True)


def to_numbers(frame: pd.DataFrame, columns: list[str], decimal: str) -> pd.DataFrame:
    """Read text such as $1,200.50 as numbers. What is not a number becomes a gap."""
    frame = frame.copy(deep=False)
    for name in columns:
        codes, distinct = pd.factorize(frame[name].astype("str"), use_na_sentinel=False)
        cells = bare(pd.Series(distinct))
        cells = cells.where(cells.str.fullmatch(number_pattern(decimal)))
        cells = cells.str.replace(rf"[^-+\deE{decimal}]", "", regex=True)
        frame[name] = pd.to_numeric(cells.str.replace(",", ".")).to_numpy()[codes]
    return frame


def tidy_text(
    frame: pd.DataFrame, columns: list[str], gaps: list[str], decimal: str
) -> pd.DataFrame:
    """Make the columns plain text, without padding."""

    def spell(cell: object) -> str:
        return str(cell).replace(".", decimal) if isinstance(cell, float) else str(cell)

    frame = frame.copy(deep=False)
    for name in columns:
        cells = frame[name]
        if cells.dtype == object:
            cells = cells.map(spell, na_action="ignore")
        cells = cells.astype("str").str.strip()  # before pandas 3, this spells a gap as "nan"
        frame[name] = cells.mask(cells.isin(gaps) | frame[name].isna())
    return frame


def plain_columns(frame: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """A stored index as ordinary columns, and nullable or categorical types as NumPy's."""
    frame = frame.reset_index(drop=len(names) == frame.shape[1], allow_duplicates=True)
    columns = {}
    for name, (_label, column) in zip(names, frame.items(), strict=True):
        numeric = pd.api.types.is_numeric_dtype(column) and column.dtype.kind != "b"
        if numeric and (column.hasnans or column.dtype.kind == "f"):
            column = column.astype(float)
        if column.dtype != "str":
            column = pd.Series(column.to_numpy())
            column = column.mask(column.isna())  # scikit-learn knows NaN, and not pandas' NA
        columns[name] = column
    return pd.DataFrame(columns, copy=False)


def without(frame: pd.DataFrame, rows: list[int], columns: list[str]) -> pd.DataFrame:
    """Leave out these rows and columns, and every empty row."""
    return frame.drop(index=rows, columns=columns).dropna(how="all").reset_index(drop=True)


def blank_out(frame: pd.DataFrame, marker: float) -> pd.DataFrame:
    """Turn a number that stands for "missing" into gaps."""
    return frame.mask(frame.isin([marker]) & (frame.dtypes != "bool"))
