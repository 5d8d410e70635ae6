"""Generated shops, saved in the ways that tills, web shops and surveys save them."""

import io
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from datasets.baskets import from_long, read_baskets
from datasets.baskets.orders import OrderLines, guess_long
from tests.labs.rules.test_reading import lists_of
from tests.reference import reference

WORDS = [
    "Brot",
    "Milch",
    "Eier",
    "Tee",
    "Reis",
    "Honig",
    "Wein",
    "Käse",
    "Salz",
    "Öl",
    "面包",
    "茶",
]


def shop(seed, orders):
    """Every column that a till might save, under names that say what they are."""
    random = np.random.default_rng(seed)
    lines = []
    daily, mean = int(random.choice([5, 10])), random.choice([1.5, 3])
    for order in range(orders):
        day, number = divmod(order, daily)
        date = pd.Timestamp("2026-01-01") + pd.Timedelta(days=day)
        member = 500 + (7 * day + number) % (3 * daily)
        items = random.choice(len(WORDS), min(1 + random.poisson(mean), 9), replace=False)
        lines += [
            {
                "order": 7000 + order,
                "code": f"#A{order}",
                "number": number + 1,
                "date": f"{date:%d.%m.%Y}",
                "time": f"{9 + number}:{order % 60:02}",
                "member": member,
                "buyer": f"Frau {chr(member - 435)}",
                "line": line + 1,
                "item": WORDS[item],
                "sku": 90 + item,
                "group": ["frisch", "trocken", "flüssig"][item % 3],
                "quantity": int(random.choice([1, 1, 2, 3])),
                "price": 1.25 + item,
                "cents": int(random.integers(50, 900)),
                "again": int(random.random() < 0.7),
            }
            for line, item in enumerate(items)
        ]
    return pd.DataFrame(lines)


def bought(frame):
    """The baskets by plain counting."""
    sums, baskets = Counter(), {}
    for order, item, quantity in frame[["order", "item", "quantity"]].to_numpy():
        sums[order, item] += 1 if pd.isna(quantity) else quantity
    for (order, item), total in sums.items():
        if total > 0:
            baskets.setdefault(order, []).append(item)
    return sorted(map(sorted, baskets.values()))


def with_returns(frame):
    """Some lines are cancelled at once, some refunded on a receipt of their own, and some blank."""
    cancelled, refunded = frame[3::11].copy(), frame[5::17].copy()
    cancelled["quantity"] *= -1
    refunded = refunded.assign(quantity=-1, order=refunded["order"] + 5000)
    both = pd.concat([frame, cancelled, refunded]).sort_index(kind="stable")
    both = both.reset_index(drop=True).astype({"quantity": float})
    return both.assign(
        quantity=both["quantity"].mask((both["quantity"] == 1) & (both.index % 5 == 0))
    )


def with_late_returns(frame):
    late = frame[3::11].assign(quantity=-frame["quantity"][3::11], date="01.03.2026")
    return pd.concat([frame, late])


def shuffled(frame):
    return frame.sample(frac=1, random_state=0)


def as_saved(frame):
    return frame


LAYOUTS = {
    "two columns": ("order item", as_saved),
    "item first": ("item price code", as_saved),
    "line number first": ("line order item", as_saved),
    "date and time": ("date time order item", as_saved),
    "time alone": ("date time item price", as_saved),
    "daily numbers": ("number date item quantity price", as_saved),
    "daily numbers and lines": ("date number line item buyer", as_saved),
    "member and date": ("member date item", as_saved),
    "by member": ("member date item", lambda frame: frame.sort_values("member", kind="stable")),
    "by group": ("order group item", lambda frame: frame.sort_values(["order", "group"])),
    "by item": ("order item price", lambda frame: frame.sort_values("item")),
    "web shop": ("code date quantity item price buyer", as_saved),
    "amounts": ("order cents sku item again", as_saved),
    "returns": ("order date item quantity price", with_returns),
    "late returns": ("order date item quantity price", with_late_returns),
    "shuffled": ("order date item price", shuffled),
    "shuffled members": ("member date item", shuffled),
    "mixed within a day": (
        "date order item",
        lambda f: shuffled(f).sort_values("date", kind="stable"),
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_columns_are_found_from_their_values_alone(layout):
    columns, arrange = LAYOUTS[layout]
    for seed in range(4):
        frame = arrange(shop(seed, 30 + 20 * seed)).reset_index(drop=True)
        table = frame[columns.split()].rename(columns=lambda name: name[::-1].upper())
        guess, likely = guess_long(table)
        assert likely and sorted(lists_of(from_long(table, **vars(guess)))) == bought(frame), seed


def saved(table, **options):
    return table.to_csv(index=False, **options).encode()


def merged(frame):
    file, table = io.BytesIO(), frame.set_index(["date", "number", "item"])[["price"]]
    table.to_excel(file, merge_cells=True)
    return file.getvalue()


def pivoted(frame):
    return frame.pivot_table("quantity", "order", "item", "sum")


def answers(frame, mark):
    lists = frame.groupby("order")["item"].agg(mark.join)
    when = [f"3/1/2026 9:{minute % 60:02}:00" for minute in range(len(lists))]
    return pd.DataFrame(
        {"Zeit": when, "Alter": 20 + lists.index % 7, "Was kaufen Sie?": lists.array}
    )


FILES = {
    "returns": lambda f: saved(f[["order", "date", "item", "quantity"]]),
    "daily": lambda f: saved(f[["date", "number", "item"]]),
    "merged cells": merged,
    "pivot with zeros": lambda f: saved(pivoted(f).fillna(0).astype(int).reset_index()),
    "pivot with blanks": lambda f: saved(pivoted(f).reset_index()),
    "pivot with sums": lambda f: saved(
        pivoted(f).assign(Summe=pivoted(f).sum(axis=1)).reset_index()
    ),
    "checkboxes": lambda f: saved(answers(f, ", ")),
    "checkboxes, semicolons": lambda f: saved(answers(f, ";")),
    "checkboxes, Chinese": lambda f: saved(answers(f, "、")),
    "one question": lambda f: saved(answers(f, ", ").iloc[:, 2:]),
    "Chinese commas": lambda f: "\n".join(answers(f, "，").iloc[:, 2]).encode(),
    "mixed commas": lambda f: "\n".join(answers(f, "、").iloc[:, 2]).replace("、", ",", 9).encode(),
}


@pytest.mark.parametrize("kind", FILES)
def test_a_file_and_its_code_give_what_was_bought(kind, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for seed in range(2):
        frame = with_returns(shop(seed, 40)) if kind == "returns" else shop(seed, 40)
        (tmp_path / "file").write_bytes(content := FILES[kind](frame))
        reading = read_baskets(content, "file")
        assert sorted(lists_of(reading.baskets)) == bought(frame)
    exec(reading.write_code(), scope := {})
    assert lists_of(scope["baskets"]) == lists_of(reading.baskets)


def test_tables_of_records_are_no_order_lines():
    random = np.random.default_rng(0)
    panel = pd.MultiIndex.from_product([WORDS, range(2000, 2020)], names=["a", "b"]).to_frame(False)
    people = {"a": random.integers(18, 70, 200), "b": random.choice(WORDS, 200)}
    for table in (panel, pd.DataFrame(people)):
        assert not guess_long(table.assign(c=random.normal(size=len(table))))[1]


def test_quantities_are_summed_after_spellings_are_merged():
    rows = [(1, "tea", 0.1), (1, "tea ", 0.2), (1, "tea", -0.3), (1, "jam", None), (2, "jam", 0)]
    baskets = from_long(pd.DataFrame(rows, columns=list("abc")), "a", "b", "c")
    assert (lists_of(baskets), list(baskets.ids)) == ([["jam"]], ["1"])


def test_a_wholesaler_with_long_invoices_and_runs_of_equal_quantities():
    random = np.random.default_rng(0)
    invoice = np.repeat(np.arange(500), random.geometric(1 / 20, 500))
    item = random.integers(0, 900, len(invoice))
    columns = {
        "a": 536_000 + invoice,
        "b": [f"{20_000 + each}A" for each in item],
        "c": [f"HEART OF WICKER {each}" for each in item],
        "d": random.choice([1, 2, 6, 12], len(item))[np.arange(len(item)) // 2],
        "e": [f"2011-01-{1 + each // 24:02} {each % 24:02}:00" for each in invoice],
        "f": np.where(invoice % 4, 12_000 + invoice % 90, np.nan),
    }
    assert guess_long(pd.DataFrame(columns)) == (OrderLines(("a",), "c", "d"), True)


@pytest.mark.parametrize(
    ("name", "item", "count"),
    [
        ("receipts_units.csv", "Crackers", 20),
        ("receipts_cancelled.csv", "Olives", 11),
        ("receipts_blank.csv", None, 400),
        ("receipts_daily.csv", None, 400),
        ("webshop_orders.csv", None, 400),
    ],
)
def test_receipts(name, item, count):
    baskets = read_baskets(reference(f"cases/{name}").read_bytes(), name).baskets
    assert (len(baskets), baskets.holding([item] if item else []).sum()) == (400, count)


@pytest.mark.parametrize(
    "name",
    [
        *("chinese_commas.txt", "pivot_quantities.csv", "line_number_before_order.csv"),
        *("member_and_date.csv", "merged_orders.xlsx", "form_checkboxes_commas.csv"),
    ],
)
def test_twelve_baskets_in_six_forms(name):
    baskets = read_baskets(reference(f"cases/{name}").read_bytes(), name).baskets
    assert (*baskets.holds.shape, baskets.holds.nnz) == (12, 6, 38)
