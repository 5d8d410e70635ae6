from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from algorithms.text import UserError
from datasets import BUILT_IN, from_table, read_table
from datasets.reshaping.days import UnclearDatesError, read_days
from datasets.reshaping.reshaped import reshape, reshape_like
from datasets.reshaping.steps import Steps
from datasets.reshaping.transactions import guess_roles
from tests.datasets.exported import run
from tests.datasets.shops import SHAPES, dataset_of, lines, look_alikes, restarting, shaped
from tests.reference import reference

LINES = lines()[SHAPES["unit prices"]]
LINES = LINES.assign(
    customer=LINES["customer"].mask(LINES.index % 50 == 0),
    town=LINES["town"].mask(LINES.index % 9 == 0),
)
SHOP = dataset_of(LINES)
DAYS = LINES["date"].dt.normalize()


@pytest.fixture
def checked(tmp_path, monkeypatch):
    """Reshapes the shop's table, and checks that the exported code gives the same."""
    monkeypatch.chdir(tmp_path)

    def check(**steps):
        LINES.to_csv("table.csv", index=False)
        found = reshape(SHOP, Steps(**steps))
        pd.testing.assert_frame_equal(run(found.code)["frame"], found.frame)
        return found

    return check


def test_per_alone_gives_recency_frequency_and_spend(checked):
    found = checked(per="customer")
    assert found.features == ("recency", "frequency", "spend")
    assert len(found.frame) == LINES["customer"].nunique()
    for customer, recency, frequency, spend in found.frame.itertuples(index=False):
        own = LINES[LINES["customer"] == customer]
        visits = DAYS[own.index[own["quantity"] > 0]]
        assert recency == (DAYS.max() - max(visits, default=DAYS.min())).days
        assert frequency == len(set(own["order"][own["quantity"] > 0]))
        assert spend == approx(sum(own["quantity"] * own["price"]))
    assert f"no “customer” ({LINES['customer'].isna().sum()})" in str(found.step_notes[1])


def test_a_refund_is_no_visit():
    days = ["2024-01-01", "2024-01-11", "2024-01-21", "2024-01-31", "2024-01-31"]
    sales = pd.DataFrame({"who": list("abacb"), "day": days, "paid": [9.5, 4.5, -9.5, -2.5, 3.5]})
    steps = Steps(per="who", per_date="day", per_order=(), per_amount=("paid",), per_item="")
    assert reshape(dataset_of(sales), steps).frame["recency"].tolist() == [30, 0, 30]


def test_the_french_retailer():
    content = reference("messy/online_retail_france.csv").read_bytes()
    source = from_table(read_table(content, "france.csv"))
    found, roles = reshape(source, Steps(per="CustomerID")), guess_roles(source)
    assert (roles.customer, roles.order, roles.item) == (
        "CustomerID",
        ("InvoiceNo",),
        "Description",
    )
    spend = found.frame["spend"]
    assert (len(spend), spend.sum(), spend.max()) == approx((87, 196_712.84, 18_793.41))
    assert "(66)" in str(found.step_notes[1])


def test_conditions_keep_the_right_rows(checked):
    town, quantity = LINES["town"], LINES["quantity"]
    cases = {
        ("quantity>0", "price <= 5.5"): (quantity > 0) & (LINES["price"] <= 5.5),
        ("town = Ulm", "town==Bern", "quantity != 1"): town.isin(["Ulm", "Bern"]) & (quantity != 1),
        ("town != Ulm", "item contains RED"): (town != "Ulm") & LINES["item"].str.startswith("red"),
        ("town is missing", "customer is not missing"): town.isna() & LINES["customer"].notna(),
        (f"date = {DAYS[9].date()}", "date < 2024-01-01"): DAYS.eq(DAYS[9]),
    }
    for where, kept in cases.items():
        found = checked(where=where)
        assert found.frame["order"].tolist() == LINES["order"][kept].tolist()
        assert found.as_written()["order"].astype(int).tolist() == LINES["order"][kept].tolist()


def test_computed_columns_reach_conditions_and_summaries(checked):
    compute = (
        "total = quantity * price",
        "price / 0",
        "month(date)",
        "day = weekday(date)",
        "days_since(date)",
    )
    frame = checked(compute=compute).frame
    assert frame["price / 0"].isna().all()
    assert frame["month(date)"].tolist() == DAYS.dt.strftime("%B").tolist()
    assert frame["days_since(date)"].tolist() == (DAYS.max() - DAYS).dt.days.tolist()
    summary = ("count", "sum(total)", "mean(price)", "max(price)", "distinct(item)", "first(day)")
    found = checked(compute=compute, where=("day != Sunday",), per="town", summary=summary).frame
    kept = LINES[DAYS.dt.day_of_week != 6]
    for town, *values in found.itertuples(index=False):
        own = kept[kept["town"] == town]
        total, price = own["quantity"] @ own["price"], own["price"]
        assert values[:5] == approx(
            [len(own), total, price.mean(), price.max(), len({*own["item"]})]
        )
        assert values[5] == own["date"].iloc[0].day_name()


@pytest.mark.parametrize(
    ("steps", "reason"),
    [
        ({"where": ("len('a') > 0",)}, "does not fit this table"),
        ({"where": ("quantity > 1+1",)}, "needs a number"),
        ({"where": ("date > soon",)}, "needs a date"),
        ({"where": ("quantity > 99",)}, "No row meets"),
        ({"compute": ("x = quantity ** 2",)}, "does not fit this table"),
        ({"compute": ("price = price * 2",)}, "already has a column"),
        ({"compute": ("item * 2",)}, "does not hold numbers"),
        ({"compute": ("month(item)",)}, "does not hold dates"),
        ({"per": "customer", "summary": ("apply(price)",)}, "does not fit this table"),
        ({"per": "customer", "summary": ("spend",), "per_amount": ()}, "needs an amount"),
    ],
)
def test_a_step_that_does_not_fit_says_why(steps, reason):
    with pytest.raises(UserError, match=reason):
        reshape(SHOP, Steps(**steps))


def test_a_sample_of_a_file_is_not_added_up():
    sampled = replace(SHOP, description=replace(SHOP.description, sample=100))
    with pytest.raises(UserError, match="Only a sample"):
        reshape(sampled, Steps(per="customer"))


def test_odd_names_and_values_stay_text_in_the_script(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = pd.DataFrame(
        {"a": [1, 2, 3, 5], "a > 1": [4, 0, 6, 1], "it's": ["x'\"y", "z", "x'\"y", "z"]}
    )
    frame.to_csv("table.csv", index=False)
    steps = Steps(("b\nc = a > 1 * a",), ("a > 1 > 2", "it's = x'\"y"))
    assert run(reshape(dataset_of(frame), steps).code)["frame"]["b\nc"].tolist() == [4, 18]


def test_dates_are_read_in_many_spellings():
    days = pd.Series(pd.to_datetime(["2023-02-01", "2023-05-25", None]))
    spellings = (
        "%Y-%m-%dT23:30:00-05:00",
        "%d.%m.%Y",
        "%m/%d/%y 8:26",
        "%Y年%m月%d日",
        "%b %d, %Y",
    )
    columns = [days, *map(days.dt.strftime, spellings), days.dt.strftime("%Y%m%d").astype(float)]
    columns += [
        (days - pd.Timestamp("1899-12-30")).dt.days,
        (days - pd.Timestamp(0)).dt.total_seconds(),
    ]
    for column in columns:
        assert read_days(column)[0].tolist() == days.tolist()
    unclear = pd.Series(["01/02/2023", "01/03/2023"])
    with pytest.raises(UnclearDatesError):
        read_days(unclear)
    assert read_days(unclear, "day")[0].dt.month.tolist() == [2, 3]
    with pytest.raises(UserError, match="2023-02-31"):
        read_days(pd.Series(["2023-02-01", "2023-02-31"]))


@pytest.mark.parametrize("shape", SHAPES)
def test_transactions_are_recognised_by_their_values(shape):
    amounts = {
        "line totals": ["total"],
        "price and total": ["total"],
        "no order numbers": [],
        "a row for each order": ["bill"],
    }
    for seed in range(4):
        frame, names = shaped(shape, seed)
        roles = guess_roles(dataset_of(frame))
        order = {"no order numbers": names["date"], "a row for each order": ""}.get(
            shape, names.get("order")
        )
        assert (roles.customer, roles.date, roles.order) == (
            names["customer"],
            names["date"],
            (order,) if order else (),
        )
        assert roles.amount == tuple(names[n] for n in amounts.get(shape, ["quantity", "price"]))
        assert roles.item == names.get("item", "")


@pytest.mark.parametrize("seed", range(6))
def test_receipts_that_are_numbered_anew_each_day_are_told_apart(seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame, order = restarting(seed)
    frame.to_csv("table.csv", index=False)
    found = reshape(dataset_of(frame), Steps(per="customer"))
    assert found.frame["frequency"].tolist() == order.groupby(frame["customer"]).nunique().tolist()
    pd.testing.assert_frame_equal(run(found.code)["frame"], found.frame)


def test_a_line_number_is_no_amount_but_a_price_in_yen_is():
    frame = lines()
    frame = frame.assign(
        line=frame.groupby("order").cumcount() + 1, yen=(frame["price"] * 100).round()
    )
    columns = ["order", "line", "date", "customer", "item", "quantity"]
    assert guess_roles(dataset_of(frame[columns])).amount == ()
    assert guess_roles(dataset_of(frame[[*columns, "yen"]])).amount == ("quantity", "yen")


def test_other_tables_are_not_taken_for_transactions():
    for seed in range(3):
        found = {
            name: guess_roles(dataset_of(frame)).customer
            for name, frame in look_alikes(seed).items()
        }
        assert not any(found.values()), found


def test_a_table_without_purchases_gets_counts_and_means():
    source = BUILT_IN["iris"].load()
    found = reshape(source, Steps(per=source.target))
    means = source.frame.groupby(source.target).mean().to_numpy()
    np.testing.assert_allclose(found.frame.iloc[:, 1:].to_numpy(), np.c_[[50] * 3, means])


def test_a_column_computed_from_the_target_is_no_feature():
    source = BUILT_IN["boston"].load()
    steps = Steps((f"a = {source.target} * 2", "b = a + 1", f"c = {source.features[0]} * 2"))
    assert reshape(source, steps).features == (*source.features, "c")


def test_a_second_file_counts_days_like_the_first():
    early = SHOP.frame.iloc[:20]
    fitted = reshape(SHOP, Steps(("days_since(date)",), ("quantity > 1",)))
    frame, notes = reshape_like(fitted, early, fitted.features)
    assert frame["days_since(date)"].tolist() == (DAYS.max() - DAYS[:20]).dt.days.tolist()
    assert str(notes[-1]).startswith(f"{(early['quantity'] <= 1).sum()} of these rows")
    fitted = reshape(SHOP, Steps(per="customer"))
    some = SHOP.frame[SHOP.frame["customer"].isin(fitted.frame["customer"][:3])]
    pd.testing.assert_frame_equal(reshape_like(fitted, some, fitted.features)[0], fitted.frame[:3])


def test_a_price_that_varies_little_still_gives_spend():
    narrow = LINES.assign(price=10 + pd.factorize(LINES["item"])[0] % 5 / 2)
    assert guess_roles(dataset_of(narrow)).amount == ("quantity", "price")
