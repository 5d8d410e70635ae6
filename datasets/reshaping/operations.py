"""Carries out the steps with pandas, and writes the same calls as lines of a script."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from algorithms.text import N_, Phrase, UserError
from datasets.reshaping.days import read_days
from datasets.reshaping.steps import (
    AGGREGATES,
    ARITHMETIC,
    COMPARISONS,
    PRESENCE,
    Condition,
    Formula,
    Steps,
    condition_of,
    number_in,
    summary_of,
)


@dataclass(frozen=True)
class Term:
    """A column of values, and the expression that gives it in a script."""

    values: pd.Series
    code: str

    def call(self, method: str, *arguments: Any, **keywords: Any) -> "Term":
        """Call a method of the Series, or of an accessor as in "dt.day_name"."""
        accessor, __, name = method.rpartition(".")
        owner = getattr(self.values, accessor) if accessor else self.values
        given = [each.values if isinstance(each, Term) else each for each in arguments]
        written = [*map(literal, arguments), *(f"{k}={v!r}" for k, v in keywords.items())]
        code = f"{self.code}.{method}({', '.join(written)})"
        return Term(getattr(owner, name)(*given, **keywords), code)


def literal(value: object) -> str:
    if isinstance(value, Term):
        return value.code
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, pd.Timedelta):
        return f"pd.Timedelta(days={value.days})"
    return f'pd.Timestamp("{value.date()}")' if isinstance(value, pd.Timestamp) else repr(value)


def one_row_per(key: pd.Series, values: pd.DataFrame, how: Mapping[str, str]) -> pd.DataFrame:
    """A row for each value of the key. Rows without one are left out."""
    table = values.groupby(key, observed=True).agg(how)
    if table.index.dtype.kind == "f" and ((table.index % 1 == 0) & (abs(table.index) < 1e15)).all():
        table.index = table.index.astype("int64")  # an empty cell had made floats of them
    # Rounding errors would leave a purchase and its return just below zero.
    return table.round({"spend": 8}).reset_index()


@dataclass
class Reshaper:
    """A table on its way through the steps, with the script and the notes so far."""

    frame: pd.DataFrame
    kinds: dict[str, str]
    steps: Steps
    formats: dict[str, str] = field(default_factory=dict)  # of the date columns that were read
    latest: dict[str, pd.Timestamp] = field(default_factory=dict)  # what days are counted up to
    code: list[str] = field(default_factory=list)
    notes: list[Phrase] = field(default_factory=list)

    def column(self, name: str) -> Term:
        if name not in self.frame:
            raise UserError(N_("This data has no column “{column}”. Choose another.", column=name))
        return Term(self.frame[name], f"frame[{name!r}]")

    def numbers(self, name: str) -> Term:
        column = self.column(name)
        if column.values.dtype.kind not in "iuf":
            raise UserError(
                N_(
                    "“{column}” does not hold numbers, so nothing can be calculated from it. "
                    "Change its type on the Data page, or remove the step.",
                    column=name,
                )
            )
        return column.call("astype", "float")  # whole numbers would overflow without a word

    def days(self, name: str) -> Term:
        column = self.column(name)
        if self.kinds.get(name) != "date":
            raise UserError(
                N_(
                    "“{column}” does not hold dates. Change its type on the Data page, or remove "
                    "the step.",
                    column=name,
                )
            )
        days, spelling = read_days(column.values, self.steps.date_order, self.formats.get(name, ""))
        self.formats[name] = spelling
        return Term(days, f"as_days({column.code}, {spelling!r})")

    def days_since(self, formula: Formula, name: str, moves_on: bool) -> Term:
        """Days up to the latest date. A second file keeps the first's, unless the date `moves_on`."""
        days = self.days(name)
        known = [self.latest[formula.name]] if formula.name in self.latest else []
        ends = known if known and not moves_on else [*known, *days.values.agg(["max"]).dropna()]
        if not ends:
            raise UserError(N_("“{column}” has no dates in these rows.", column=name))
        end = self.latest[formula.name] = max(ends)
        self.notes.append(
            N_(
                "“{name}” counts the days from “{column}” to {date}.",
                name=formula.name,
                column=name,
                date=end.date().isoformat(),
            )
        )
        return days.call("rsub", end).call("div", pd.Timedelta(days=1))

    def compute(self, formula: Formula) -> None:
        operation, first = formula.operation, formula.columns[0]
        kind = "number"
        if operation == "days_since":
            term = self.days_since(formula, first, moves_on=False)
        elif operation not in ARITHMETIC:
            part = "dt.month_name" if operation == "month" else "dt.day_name"
            term, kind = self.days(first).call(part), "category"
        elif operation == "-" and [*map(self.kinds.get, formula.columns)] == ["date", "date"]:
            term = self.days(first).call("sub", self.days(formula.columns[1]))
            term = term.call("div", pd.Timedelta(days=1))
        else:
            other = self.numbers(formula.columns[1]) if formula.number is None else formula.number
            term = self.numbers(first).call(ARITHMETIC[operation], other)
            if np.isinf(term.values).any():  # from a division by zero
                finite = term.values.replace([np.inf, -np.inf], np.nan)
                term = Term(finite, f"{term.code}.replace([np.inf, -np.inf], np.nan)")
        self.frame = self.frame.copy(deep=False)
        self.frame[formula.name], self.kinds[formula.name] = term.values, kind
        self.code.append(f"frame[{formula.name!r}] = {term.code}")

    def comparable(self, condition: Condition) -> tuple[Term, object]:
        """The column and the condition's value, both as dates, as numbers or as text."""
        column, text = self.column(condition.column), condition.value
        value: object = text
        if self.kinds.get(condition.column) == "date":
            day = pd.to_datetime(text, format="%Y-%m-%d", errors="coerce")
            column, value = self.days(condition.column), None if pd.isna(day) else day
            needed = N_("a date such as 2024-12-31")
        elif column.values.dtype.kind in "iuf":
            value, needed = number_in(text), N_("a number")
        else:
            column = column if column.values.dtype == "str" else column.call("astype", "string")
            value = text if condition.test in ("=", "!=") else None
            needed = N_("a column of numbers or dates")
        if value is None:
            raise UserError(
                N_(
                    "The condition “{step}” needs {needed}. Remove it under “Reshape the table”.",
                    step=f"{condition.column} {condition.test} {text}"[:80],
                    needed=needed,
                )
            )
        return column, value

    def tests(self, conditions: list[Condition]) -> list[Term]:
        """What a row must pass. A column that is set equal to several values may have any of them."""
        tests, allowed = [], dict[str, tuple[Term, list[object]]]()
        for each in conditions:
            if each.test in PRESENCE:
                tests.append(self.column(each.column).call(PRESENCE[each.test]))
            elif each.test == "contains":
                text = self.column(each.column).call("astype", "string")
                tests.append(
                    text.call("str.contains", each.value, case=False, regex=False, na=False)
                )
            else:
                column, value = self.comparable(each)
                if each.test == "=":
                    allowed.setdefault(each.column, (column, []))[1].append(value)
                elif each.test == "!=":
                    tests.append(column.call("isin", [value]).call("eq", False))
                else:
                    tests.append(column.call(COMPARISONS[each.test], value))
        return tests + [column.call("isin", values) for column, values in allowed.values()]

    def passing(self, tokens: tuple[str, ...]) -> Term:
        tests = self.tests([condition_of(token, self.frame.columns) for token in tokens])
        passed = np.logical_and.reduce([each.values.to_numpy(bool) for each in tests])
        return Term(pd.Series(passed, self.frame.index), " & ".join(each.code for each in tests))

    def keep(self) -> None:
        passed, steps = self.passing(self.steps.where), "; ".join(self.steps.where)
        if not passed.values.any():
            raise UserError(
                N_(
                    "No row meets the conditions: {steps}. Remove one under “Reshape the table”.",
                    steps=steps[:200],
                )
            )
        self.notes.append(
            N_(
                "{kept:,} of the {total:,} rows meet the conditions: {steps}.",
                kept=int(passed.values.sum()),
                total=len(self.frame),
                steps=steps,
            )
        )
        self.frame = self.frame[passed.values]
        self.code.append(f"frame = frame[{passed.code}]")

    def amount(self) -> Term | None:
        """What each row cost, which is below zero for a return."""
        amount = None
        for factor in map(self.numbers, self.steps.per_amount or ()):
            amount = amount.call("mul", factor) if amount else factor
        return amount

    def orders(self) -> Term:
        """What tells one order from another. It is missing where any of its columns is."""
        columns = [*map(self.column, self.steps.per_order or [self.steps.per])]
        if len(columns) == 1:
            return columns[0]
        numbers = self.frame.groupby([each.values for each in columns], observed=True).ngroup()
        return Term(numbers, f"frame.groupby({literal(columns)}, observed=True).ngroup()")

    def summarised(self, formula: Formula, amount: Term | None) -> tuple[Term, str]:
        """The values to aggregate, and the name of the pandas aggregation."""
        operation, steps = formula.operation, self.steps
        if operation == "count":
            return self.column(steps.per), "count"
        if operation == "frequency":
            orders, named = self.orders(), " + ".join(steps.per_order or ())
            self.notes.append(
                N_("“frequency” counts the different values of “{column}”.", column=named)
                if steps.per_order
                else N_("“frequency” counts the rows.")
            )
            if amount and (returns := amount.call("lt", 0)).values.any():
                orders = orders.call("mask", returns)
                self.notes.append(
                    N_(
                        "Rows with a negative amount ({count:,}) are returns. They lower the spend, "
                        "and count neither as orders nor as visits.",
                        count=int((returns.values & self.frame[steps.per].notna()).sum()),
                    )
                )
            return orders, "nunique" if steps.per_order else "count"
        if operation == "spend" and amount:
            product = " × ".join(steps.per_amount or ())
            self.notes.append(N_("“spend” is the sum of {columns}.", columns=product))
            if unknown := int(amount.values.isna().sum()):
                self.notes.append(
                    N_("Rows with no amount ({count:,}) add nothing to it.", count=unknown)
                )
            return amount, "sum"
        if operation == "recency" and steps.per_date:
            days = self.days_since(formula, steps.per_date, moves_on=True)
            if amount and (returns := amount.call("lt", 0)).values.any():
                # A customer who has only returns made no purchase in the whole period.
                days = days.call("mask", returns, Term(days.values.max(), f"{days.code}.max()"))
            return days, "min"
        if not formula.columns:
            raise UserError(
                N_(
                    "Recency needs a date, and spend needs an amount. Choose the column under "
                    "“Reshape the table”, or remove “{step}”.",
                    step=formula.name,
                )
            )
        (name,) = formula.columns
        if operation == "days_since":
            return self.days_since(formula, name, moves_on=True), AGGREGATES[operation]
        read = self.column if operation in ("distinct", "first") else self.numbers
        return read(name), AGGREGATES[operation]

    def summarise(self) -> None:
        per, start = self.steps.per, len(self.notes)
        key, amount = self.column(per), self.amount()
        formulas = [summary_of(token, self.frame.columns) for token in self.steps.summary or ()]
        if not (formulas := [each for each in formulas if each.name != per]):
            raise UserError(N_("Add at least one summary under “Reshape the table”."))
        if (unknown := int(key.values.isna().sum())) == len(self.frame):
            raise UserError(N_("“{column}” has no values in these rows.", column=per))
        if amount:
            self.code.append(f"amount = {amount.code}")
            amount = Term(amount.values, "amount")
        parts = {each.name: self.summarised(each, amount) for each in formulas}
        values = pd.DataFrame({name: term.values for name, (term, __) in parts.items()}, copy=False)
        how = {name: aggregation for name, (__, aggregation) in parts.items()}
        self.frame = one_row_per(key.values, values, how)
        self.code += [
            "values = {",
            *(f"    {name!r}: {term.code}," for name, (term, __) in parts.items()),
            "}",
            f"lines, frame = frame, one_row_per({key.code}, pd.DataFrame(values), {how!r})",
        ]
        said = [
            N_(
                "{total:,} rows became {count:,}, one for each “{column}”.",
                total=len(values) - unknown,
                count=len(self.frame),
                column=per,
            )
        ]
        if unknown:
            said.append(
                N_("Rows with no “{column}” ({count:,}) were left out.", column=per, count=unknown)
            )
        self.notes[start:start] = said
        self.kinds = {per: "identifier"} | {
            each.name: self.kinds.get(each.columns[0], "text")
            if each.operation == "first"
            else "number"
            for each in formulas
        }
