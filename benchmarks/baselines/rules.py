"""The rules lab's page, written the usual way: mlxtend on every move, plotly.express."""

from dataclasses import replace

import pandas as pd
import plotly.express as px
import streamlit as st
from mlxtend.frequent_patterns import association_rules, fpgrowth
from mlxtend.preprocessing import TransactionEncoder

from algorithms.params import Choice, Choices
from algorithms.rules import from_lists, suggest
from algorithms.rules.supports import SUPPORTS, supports_for
from benchmarks.baselines.sidebar import Form, Sidebar
from datasets import BUILT_IN
from ui.labs.rules import algorithms as params

SIDES = {"if_items": "antecedents", "then_items": "consequents"}


def lists_of(source: str | bytes) -> list[list[str]]:
    if isinstance(source, bytes):
        return [line.split(",") for line in source.decode().splitlines()]
    return BUILT_IN[source].load().frame.groupby("basket")["item"].apply(list).tolist()


@st.cache_data
def one_hot(source: str | bytes) -> tuple[pd.DataFrame, list[str]]:
    """The baskets, and their items with the commonest first."""
    encoder = TransactionEncoder()
    table = pd.DataFrame(encoder.fit_transform(lists_of(source)), columns=encoder.columns_)
    return table, list(table.sum().sort_values(ascending=False, kind="stable").index)


@st.cache_data
def thresholds(source: str | bytes) -> dict[str, float]:
    return suggest(from_lists(lists_of(source)))


def controls(form: Form) -> pd.DataFrame:
    titles = {name: each.title for name, each in BUILT_IN.items() if each.kind == "baskets"}
    name = form.add(Choice("dataset", "Data", "", "baskets", {"upload": "Your own file…"} | titles))
    form.values["origin"], source = name, form.file().getvalue() if name == "upload" else name
    table, names = one_hot(source)
    items = {each: each for each in names}
    if excluded := form.add(Choices("exclude", "Leave out items", "", (), items)):
        table = table.drop(columns=list(excluded))
    form.add_algorithm(params.ALGORITHMS)
    # Finding thresholds is MLScope's own work. A link that states them spares the baseline that.
    stated = name in form.link.get("dataset", ["baskets"]) and "min_support" in form.link
    support = replace(params.MIN_SUPPORT, low=supports_for(len(table))[0])
    limits = [support, params.MIN_CONFIDENCE, params.MIN_LIFT, params.MAX_LENGTH]
    form.add_all(limits, **({} if stated else thresholds(source)))
    sides = [replace(side, options=items) for side in (params.WITH_ITEMS, *params.SIDES)]
    form.add_all([*sides, params.KIND, params.HIDE_REDUNDANT])
    return table


def of_kind(itemsets: pd.DataFrame, kind: str) -> pd.DataFrame:
    supports = dict(zip(itemsets["itemsets"], itemsets["support"], strict=True))
    covered = {
        items - {item}
        for items, support in supports.items()
        for item in items
        if kind == "maximal" or supports.get(items - {item}) == support
    }
    return itemsets[~itemsets["itemsets"].isin(covered)]


def without_redundant(rules: pd.DataFrame) -> pd.DataFrame:
    rows = list(zip(rules["antecedents"], rules["consequents"], rules["confidence"], strict=True))
    known = {(left, right): sure for left, right, sure in rows}
    return rules.loc[
        [all(known.get((left - {x}, right), 0) < sure for x in left) for left, right, sure in rows]
    ]


def main() -> None:
    form = Sidebar("rules")
    table, support = controls(form), form["min_support"]
    # Both algorithms find the same itemsets, and mlxtend's apriori runs out of memory on an upload.
    itemsets = fpgrowth(table, support, use_colnames=True, max_len=form["max_length"] or None)
    rules = association_rules(itemsets, min_threshold=form["min_confidence"])
    rules = rules[rules["lift"] >= form["min_lift"]].sort_values("lift", ascending=False)
    if form["hide_redundant"]:
        rules = without_redundant(rules)
    if form["itemsets"] != "all":
        itemsets = of_kind(itemsets, form["itemsets"])
        rules = rules[
            rules["antecedents"]
            .combine(rules["consequents"], frozenset.union)
            .isin(itemsets["itemsets"])
        ]
    if wanted := set(form["with_items"]):
        sides = zip(rules["antecedents"], rules["consequents"], strict=True)
        rules = rules.loc[[wanted <= left | right for left, right in sides]]
    for name, side in SIDES.items():
        if form[name]:
            rules = rules.loc[[set(form[name]) <= each for each in rules[side]]]
    for side in SIDES.values():
        rules[side] = rules[side].map(", ".join)
    # Only from the chosen support up, so that the baseline mines once and no lower than it must.
    stops = [stop for stop in SUPPORTS if support <= stop <= itemsets["support"].max()][::2]
    totals = {
        name: [(found["support"] >= stop).sum() for stop in stops]
        for name, found in (("itemsets", itemsets), ("rules", rules))
    }

    first, second, third = st.columns(3)
    first.metric("Rules", len(rules))
    second.metric("Itemsets", len(itemsets))
    third.metric("Highest lift", f"{rules['lift'].max():.2f}")
    left, right = st.container(key="overview").columns(2)
    left.plotly_chart(
        px.scatter(rules, "support", "confidence", "lift", hover_data=[*SIDES.values()])
    )
    right.plotly_chart(px.line(pd.DataFrame(totals, stops), log_x=True, log_y=True))
    st.dataframe(rules.head(1000))


if __name__ == "__main__":
    main()
