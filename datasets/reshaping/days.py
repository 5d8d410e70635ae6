"""A column of dates as calendar days. Exported code embeds `as_days`."""

import time
from contextlib import suppress

import pandas as pd

from algorithms.text import N_, UserError

FORMATS = (
    *("%Y-%m-%d", "%Y-%m", "%Y%m%d", "%d-%m-%Y", "%m-%d-%Y", "%d-%m-%y", "%m-%d-%y"),
    *("%d-%b-%Y", "%d-%b-%y", "%d-%B-%Y", "%b-%d-%Y", "%B-%d-%Y"),
)
# By the number below which each applies: Excel's days, 20240131, and Unix time.
NUMBER_FORMATS = {1e6: "D", 1e8: "%Y%m%d", 1e10: "s", 1e13: "ms"}
FIRST_FIELD = {"day": "%d", "month": "%m"}


class UnclearDatesError(UserError):
    """The dates can be read with the day first or with the month first."""


def with_dashes(dates: pd.Series) -> pd.Series:
    """The dates as text without their times, and with "-" between their fields."""
    text = dates.astype("str").str.replace(r"[ T,]+\d\d?:\d\d.*|\.0$", "", regex=True)
    return text.str.replace("[-/., 年月日]+", "-", regex=True).str.strip("-")


def as_days(cells: pd.Series, spelling: str) -> pd.Series:
    """The day of each date. `spelling` is a format for `with_dashes`, or the unit of numbers."""
    codes, distinct = pd.factorize(cells, use_na_sentinel=False)
    if "%" in spelling:
        days = pd.to_datetime(with_dashes(pd.Series(distinct)), format=spelling, errors="coerce")
    else:
        origin = "1899-12-30" if spelling == "D" else "unix"
        days = pd.to_datetime(pd.Series(distinct), unit=spelling, origin=origin, errors="coerce")
    return pd.Series(days.dt.normalize().to_numpy()[codes], cells.index)


def possible_formats(cells: pd.Series) -> list[str]:
    """The formats that read the first date. A column of times of day has none."""
    if (place := cells.first_valid_index()) is None:
        return []
    first = cells.loc[[place]]
    if cells.dtype.kind in "iuf":
        return [each for end, each in NUMBER_FORMATS.items() if 0 < first.iloc[0] < end][:1]
    text, formats = with_dashes(first).iloc[0], []
    for each in FORMATS:
        with suppress(ValueError):
            time.strptime(text, each)
            formats.append(each)
    return formats


def read_days(cells: pd.Series, first: str = "", known: str = "") -> tuple[pd.Series, str]:
    """The days and their format. Where two formats fit, `known` or the `first` field decides."""
    present = cells.notna()
    if not present.any():
        return as_days(cells, FORMATS[0]), FORMATS[0]
    readings = {each: as_days(cells, each) for each in possible_formats(cells)}
    unread = {each: present & days.isna() for each, days in readings.items()}
    fitting = [each for each in readings if not unread[each].any()]
    if not fitting:
        raise UserError(
            N_(
                "“{value}” in “{column}” cannot be read as a date like the others. "
                "Correct it, or mark it as missing on the Data page.",
                column=cells.name,
                value=cells[min(unread.values(), key=pd.Series.sum, default=present)].iloc[0],
            )
        )
    start = known[:2] or FIRST_FIELD.get(first, "")
    chosen, *others = [each for each in fitting if each.startswith(start)] or fitting
    if not all(readings[chosen].equals(readings[each]) for each in others):
        raise UnclearDatesError(
            N_(
                "Does the day or the month come first in “{column}”? Its dates, such as “{value}”, "
                "can be read both ways.",
                column=cells.name,
                value=cells[present].iloc[0],
            )
        )
    return readings[chosen], chosen
