"""Generated tables: transactions in several shapes, and tables that only resemble them."""

import numpy as np
import pandas as pd

from datasets import from_table, read_table

GOODS = [
    f"{kind} {thing}"
    for kind in ("red", "blue", "old", "big", "soft")
    for thing in ("mug", "hat", "pen", "bag", "jar", "toy")
]
SHAPES = {
    "unit prices": ["order", "item", "quantity", "date", "price", "customer", "town"],
    "line totals": ["date", "customer", "order", "item", "quantity", "total"],
    "price and total": ["order", "date", "customer", "item", "price", "quantity", "total"],
    "order total on each line": ["order", "date", "customer", "item", "quantity", "price", "bill"],
    "no order numbers": ["customer", "date", "item"],
    "a row for each order": ["order", "customer", "date", "bill", "rating"],
}


def dataset_of(frame, **dialect):
    return from_table(read_table(frame.to_csv(index=False, **dialect).encode(), "table.csv"))


def lines(seed=0, orders=240, customers=40):
    """Order lines with some returns, under every column that a shop might export."""
    rng = np.random.default_rng(seed)
    order = np.repeat(np.arange(orders), rng.integers(1, 7, orders))
    weights = rng.lognormal(size=customers)
    customer = rng.choice(customers, orders, p=weights / weights.sum())[order]
    item = rng.integers(0, len(GOODS), len(order))
    minutes = np.sort(rng.integers(0, 400 * 1440, orders))[order]
    sign = np.where(rng.random(orders) < 0.06, -1, 1)[order]
    frame = pd.DataFrame(
        {
            "order": 500_000 + order,
            "date": pd.Timestamp("2023-01-01") + pd.to_timedelta(minutes, unit="min"),
            "customer": 12_000 + 7 * customer,
            "town": np.array(["Ulm", "Graz", "Bern"])[customer % 3],
            "item": np.array(GOODS)[item],
            "quantity": sign * rng.choice([1, 1, 1, 2, 2, 3, 6], len(order)),
            "price": (0.5 + rng.lognormal(1.5, 0.8, len(GOODS))).round(2)[item],
            "rating": rng.integers(1, 6, orders)[order],
        }
    )
    frame["total"] = (frame["quantity"] * frame["price"]).round(2)
    return frame.assign(bill=frame.groupby("order")["total"].transform("sum").round(2))


def shaped(shape, seed):
    """A shape's table under names that say nothing, and the new name of each column."""
    frame = lines(seed, orders=150 + 100 * seed)
    frame = frame.drop_duplicates("order") if shape == "a row for each order" else frame
    if seed % 2:
        frame = frame.assign(customer="K-" + frame["customer"].astype(str))
        frame = frame.assign(date=frame["date"].dt.strftime("%d.%m.%Y")).sample(
            frac=1, random_state=0
        )
    names = {name: f"spalte_{'abcdefg'[place]}" for place, name in enumerate(SHAPES[shape])}
    return frame[list(names)].rename(columns=names), names


def restarting(seed):
    """A few busy weeks whose receipts are numbered anew each day at each till, and each line's true order."""
    frame = lines(seed, orders=300 + 50 * seed, customers=30).query("quantity > 0")
    order = frame.pop("order")
    day = pd.Timestamp("2023-01-01") + pd.to_timedelta((order - order.min()) // 20, unit="D")
    frame = frame.assign(date=day, till=1 + order % (1 + seed % 3))
    frame["receipt"] = order.groupby([day, frame["till"]]).rank(method="dense").astype(int)
    columns = ["date", "till", "receipt", "customer", "item", "quantity", "price"]
    frame = frame.sort_values(["date", "till"], kind="stable") if seed % 2 else frame
    return frame[columns], order


def look_alikes(seed):
    rng, n = np.random.default_rng(seed), 360
    dates = pd.date_range("2023-01-01", periods=400).to_numpy()
    skewed = rng.lognormal(4, 1, n).round(2)
    tables = {
        "staff": {
            "id": np.arange(n),
            "hired": rng.choice(dates, n),
            "team": rng.choice(GOODS, n),
            "age": rng.integers(20, 65, n),
            "pay": skewed,
        },
        "stations": {
            "station": np.tile([f"S{100 + i}" for i in range(20)], 18),
            "day": np.repeat(dates[:18], 20),
            "rain": skewed,
        },
        "daily series": {"day": dates[:n], "visits": rng.poisson(30, n), "takings": skewed},
        "patients": {
            "patient_id": rng.integers(1000, 1060, n),
            "seen": rng.choice(dates, n),
            "weight": rng.normal(75, 10, n).round(1),
        },
        "customers": {
            "customer_id": 1000 + np.arange(n),
            "joined": rng.choice(dates, n),
            "orders": rng.poisson(6, n),
            "spend": skewed,
        },
        "customers with a stray word": {
            "customer_id": 1000 + np.arange(n),
            "joined": rng.choice(dates, n),
            "discount": rng.choice(["none given", *(f"{i / 2}%" for i in range(40))], n),
            "spend": skewed,
        },
        "houses": {
            "sold": rng.choice(dates, n),
            "built": rng.integers(1900, 2020, n),
            "rooms": rng.integers(1, 7, n),
            "price": skewed,
        },
        "no customers": lines(seed)[["order", "date", "item", "quantity", "price"]],
    }
    return {name: pd.DataFrame(columns) for name, columns in tables.items()}
