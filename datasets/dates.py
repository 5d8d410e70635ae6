"""Dates in text: recognising them, and finding how they are spelled."""

import re
import warnings

import pandas as pd
from pandas.tseries.api import guess_datetime_format

from algorithms.text import N_, UserError

MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DAY = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d\d){1,2}|(?:19|20)\d\d[-/](?:0\d|1[0-2])"
    rf"|\d{{4}}年\d\d?月(?:\d\d?日)?|\d\d?[- ]{MONTH}[- ,]+\d{{2,4}}|{MONTH} \d\d?,? \d{{4}}"
)
TIME = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[ap]m|z|utc|[+-]\d\d:?\d\d)?"
DATE = re.compile(rf"(?:{DAY})(?:[ T,]+{TIME})?|{TIME}", re.IGNORECASE)


def date_format(column: pd.Series) -> str:
    """The format that reads every date in the column. Day and month are never guessed."""
    values = pd.Series(column.unique())
    with warnings.catch_warnings(action="ignore"):  # about the order that it did not use
        guesses = [guess_datetime_format(values[0], dayfirst=first) for first in (False, True)]
    readings = {}
    for spelling in ("ISO8601", "%Y年%m月%d日", *guesses):
        if spelling and not spelling.startswith(("%Y-%d", "%Y/%d", "%Y.%d", "%Y%d")):
            times = pd.to_datetime(values, format=spelling, errors="coerce", utc=True)
            if times.notna().all():
                readings[tuple(times.rank())] = spelling
    if len(readings) != 1:
        raise UserError(
            N_(
                "The order of the dates in “{column}”, such as “{value}”, is unclear. "
                "Write them as year-month-day, or split by another column.",
                column=column.name,
                value=values[0],
            )
        )
    return readings.popitem()[1]
