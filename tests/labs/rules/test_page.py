from urllib.parse import parse_qs, urlparse

import pandas as pd
import pyreadstat
import pytest

from algorithms.rules import mine
from algorithms.rules.baskets import from_lists
from benchmarks.browser import click_chart, settle, visit
from datasets import to_csv
from tests.lab import Lab
from tests.reference import reference
from ui.charts.board import Gesture
from ui.charts.marks import SUGGESTED
from ui.export.report import report
from ui.labs.rules.figures.overview import overview
from ui.labs.rules.figures.pictures import matrix_board, network_board
from ui.labs.rules.figures.scatter import scatter_board
from ui.labs.rules.figures.words import fitted, lift_text, share_text
from ui.page.navigation import labs

FIVE = "rules?dataset=five-baskets"


def metrics(lab):
    return lab.results()["metrics"]


@pytest.mark.parametrize(
    "query",
    [
        "dataset=baskets",
        "dataset=five-baskets&algorithm=fpgrowth&exclude=eggs&itemsets=closed",
        "dataset=penguins&hide_redundant=true&min_lift=1.2&then_items=species=Gentoo",
        "dataset=iris&algorithm=fpgrowth&bins=4&max_length=3",
        "dataset=moons",
        "dataset=eight-points",
    ],
)
def test_the_first_view_has_rules_and_the_script_gives_the_same(query, tmp_path):
    lab = Lab(f"rules?{query}")
    lab.check_figures()
    script = lab.run_script(tmp_path)
    assert not lab.messages and script["metrics"] == metrics(lab) and script["metrics"]["n_rules"]
    assert to_csv(script["rules"]) == to_csv(lab.build().rows())
    assert (tmp_path / "analysis.py").read_text("utf-8").count("class Baskets") == 1


@pytest.mark.parametrize("query", ["", "&min_support=1", "&max_length=1"])
def test_every_tab_draws(query):
    lab = Lab(FIVE + query)
    assert len(list(lab.tabs())) == 8 and not lab.messages


def test_the_home_page_has_a_picture():
    assert len(labs()["rules"].preview()["data"][0]["x"]) > 50


def test_the_first_picture_has_the_rules_in_words():
    mined = mine(from_lists([["a", "<b>"], ["a", "<b>"], ["a"], ["c"]]), 0.5)
    chart = overview(mined, {"min_support": 0.5}).charts[0]
    sure, usual, words, figures = chart.figure["data"][:4]
    assert "If <b>&lt;b&gt;</b>, then <b>a</b>" in words["text"][0]
    assert figures["text"] == [" 100% · lift 1.33", " 67% · lift 1.33"]
    assert (sure["x"].tolist(), usual["x"].tolist()) == ([1, 2 / 3], [3 / 4, 2 / 4])
    assert chart.on_click(Gesture(0.5, 0.8))["rule"] == '[["a"],["<b>"]]'
    assert chart.on_click(Gesture(0.5, 4)) == {}
    points = scatter_board(mined.rules, 0, 0.5).charts[0].figure["data"][0]
    assert dict(zip(points["text"], points["y"], strict=True)) == pytest.approx(
        {"{a} → {&lt;b&gt;}<br>": 2 / 3, "{&lt;b&gt;} → {a}<br>": 1}
    )


def test_a_long_rule_takes_a_line_for_each_side():
    names = ["GREEN REGENCY TEACUP AND SAUCER", "JUMBO BAG RED RETROSPOT"]
    mined = mine(from_lists([names, names, ["tea"]]), 0.5)
    text = overview(mined, {"min_support": 0.5}).charts[0].figure["data"][2]["text"][0]
    first, second = text.split("<br>")
    assert f"If <b>{names[0]}</b>," in first and f"then <b>{names[1]}</b>" in second


def test_a_stata_file_is_asked_about_its_missing_marker(tmp_path):
    frame = pd.DataFrame({"sex": [1, 2, 2, 1] * 5, "pay": [30.5, -99, 52, 41] * 5})
    labels = {"sex": {1: "male", 2: "female"}}
    pyreadstat.write_dta(frame, tmp_path / "a", variable_value_labels=labels)
    lab = Lab("rules?dataset=upload&form=table").upload((tmp_path / "a").read_bytes(), "a.dta")
    assert "Does -99 stand" in lab.messages
    lab.control("answer_missing").click()
    items = lab.run().panel["reading"].baskets.items
    assert set(items) == {"sex=male", "sex=female", "pay=30.5", "pay=41", "pay=52"}
    assert lab.results()["reading"]["dialect"]["format"] == "stata"


def test_few_digits_and_short_names_hide_no_difference():
    assert list(map(lift_text, [8.26, 0.9375, 1, 1.0004, 123.4])) == [
        "8.3",
        "0.94",
        "1",
        "1.0004",
        "123",
    ]
    assert list(map(share_text, [1, 0.9999, 0.5, 0.0042])) == ["100%", "99.9%", "50%", "0.42%"]
    names = fitted(["tea", "ALARM CLOCK BAKELIKE PINK", "ALARM CLOCK BAKELIKE RED"], 33)
    assert names == ["tea", "ALARM C…KE PINK", "ALARM C…IKE RED"]
    assert fitted(["body_mass_in_g=[4550, 6300]"], 12) == ["body_mas…=[4550, 6300]"]


def test_rules_with_a_product_have_it_on_either_side():
    lab = Lab(FIVE + "&min_support=0.4&min_confidence=0")
    every = lab.results()["rules"]
    expected = [each for each in every if "eggs" in each["antecedent"] + each["consequent"]]
    assert lab.set(with_items=["eggs"]).results()["rules"] == expected != every
    assert "dates is in only 1 of" in lab.set(with_items=["dates"]).frames()[0]["sentence"]


def test_the_columns_can_be_chosen_and_the_report_says_which_were(tmp_path):
    rows = ["1,mon,tea,1", "1,mon,jam,2", "2,mon,tea,1", "2,mon,jam,1", "2,mon,jam,-1"]
    content = "\n".join(["receipt,day,product,qty", *rows, "1,tue,tea,", "1,tue,jam,1"]).encode()
    link = "rules?dataset=upload&form=long&order_column=receipt&item_column=product&min_support=0.5"
    lab = Lab(link).upload(content)
    assert metrics(lab)["n_baskets"] == 2
    lab.set(order_column=["receipt", "day"])
    assert lab.link["order_column"] == ["receipt", "day"] and metrics(lab)["n_baskets"] == 3
    (tmp_path / "table.csv").write_bytes(content)
    assert lab.run_script(tmp_path)["metrics"] == metrics(lab)
    page = report("Rules", lab.build(), lab.panel, "")
    assert "the same “receipt” + “day” form a basket" in page and "“qty” is summed" in page
    assert r"[\"tea\",\"jam\",\"2\",\"0.667\",\"0.667\",\"1.000\"]" in page
    assert "names each order" in lab.set(order_column=[]).messages


def test_a_linked_rule_is_worked_through():
    (board,) = Lab(FIVE + '&rule=[["apples"],["cheese"]]').frames("tab_rules")
    assert board["sentence"] == (
        "Baskets with apples are 1.25 times as likely as usual to hold cheese. "
        "75% of them do (3 of 4), against 60% of all baskets."
    )
    square, matching = (table["rows"] for table in board["tables"])
    assert [row[1:] for row in square] == [["3", "1", "4"], ["0", "1", "1"], ["3", "2", "5"]]
    assert [row[0] for row in matching] == ["3", "4", "5"]


@pytest.mark.parametrize("draw", [network_board, matrix_board])
def test_the_rule_that_is_read_out_is_ringed(draw):
    rules = mine(from_lists([["a", "b"], ["a", "b", "c"], ["b", "c"]]), 0.3).rules
    top = rules.best("lift")[:3]
    traces = draw(rules, top, top[1]).charts[0].figure["data"]
    (marks,) = (each for each in traces if "customdata" in each)
    (ring,) = (each for each in traces if each["marker"].get("symbol") == "circle-open")
    at = marks["customdata"].tolist().index(top[1])
    assert (ring["x"].tolist(), ring["y"].tolist()) == ([marks["x"][at]], [marks["y"][at]])


@pytest.mark.parametrize(
    "data", ["five-baskets", "iris", "five-baskets&min_support=1", "five-baskets&max_length=2"]
)
def test_both_replays_end_at_the_result(data):
    labs = [
        Lab(f"rules?dataset={data}&algorithm={name}&step=0") for name in ("apriori", "fpgrowth")
    ]
    first, second = (lab.frames("player")[-1] for lab in labs)
    for lab in labs:
        lab.check_figures()
    assert first["tables"] == second["tables"]
    assert f"found {metrics(labs[0])['n_itemsets']} frequent" in first["sentence"]
    for lab in labs:
        frames = lab.frames("player")
        assert all(0 <= each["line"] < len(each["code"]) <= 10 for each in frames)
        assert frames[-1]["code"][frames[-1]["line"]].startswith("rules =")
        compile("\n".join(frames[0]["code"]), "steps", "exec")


def test_pruning_names_the_infrequent_subset():
    lab = Lab(FIVE + "&step=0")
    working = [frame["formula"] for frame in lab.frames("player")]
    assert any(
        "ACE {apples, cheese, eggs} goes, because CE {cheese, eggs} is not" in each
        for each in working
    )


def test_editing_the_example_and_hitting_the_limits():
    lab = Lab(FIVE + "&min_support=1")
    assert "Nothing is that frequent" in lab.frames()[0]["sentence"]
    assert "0.6 gives rules" in lab.frames()[0]["sentence"]
    lab.set(typed=",".join(f"i{each}" for each in range(30)))
    assert "limit of 100,000 itemsets" in lab.messages and not lab.boards()
    lab.control("remedy").click()
    assert metrics(lab.run())["n_itemsets"] == 30 + 435 + 4060
    assert "No basket holds an item" in lab.set(typed=" ").messages


def test_rules_beyond_the_limit_are_counted_but_not_listed():
    lab = Lab(FIVE + "&min_confidence=0&typed=" + ",".join("abcdefghijkl"))
    assert metrics(lab)["n_rules"] == 3**12 - 2**13 + 1 and lab.results()["rules"] is None
    assert "not listed" in lab.frames()[0]["sentence"]


def test_a_link_waits_for_its_file_and_the_form_can_be_changed(tmp_path):
    lab = Lab("rules?dataset=upload&min_support=0.01&min_confidence=0.5")
    assert "Upload" in lab.messages
    content = reference("r/groceries.csv").read_bytes()
    lab.upload(content)
    (tmp_path / "table.csv").write_bytes(content)
    assert lab.run_script(tmp_path)["metrics"] == metrics(lab)
    assert (metrics(lab)["n_itemsets"], metrics(lab)["n_rules"]) == (333, 15)
    assert "cells" in lab.set(form="table").messages
    assert metrics(lab.set(form="lines"))["n_rules"] == 15


def test_a_long_file_with_postage_and_returns():
    lab = Lab("rules?dataset=upload").upload(
        reference("messy/online_retail_france.csv").read_bytes()
    )
    assert metrics(lab)["n_baskets"] == 392 and "leaves 392 of 461 orders" in lab.notes
    assert metrics(lab.set(drop_returns=False))["n_baskets"] == 461
    assert "POSTAGE" not in to_csv(lab.set(exclude=["POSTAGE"]).build().rows()).decode()
    assert "two different columns" in lab.set(item_column="InvoiceNo").messages


def test_clicks_choose_a_support_and_a_rule(page, server):
    def linked(name):
        return parse_qs(urlparse(page.url).query)[name][0]

    visit(page, f"{server}/{FIVE}")
    click_chart(page, ".st-key-overview .js-plotly-plot >> nth=1", 0.6, 3)
    assert linked("min_support") == "0.6"
    click_chart(page, ".st-key-overview .js-plotly-plot >> nth=0", 0.5, 0.2)
    assert linked("rule") == '[["cheese"],["apples"]]'
    table = page.locator(".stDataFrame .dvn-scroller")
    table.hover()
    settle(page)
    table.click(position={"x": 60, "y": 88}, delay=50)
    page.wait_for_selector(".st-key-tab_rules :text('Baskets with apples')")
    page.fill(".st-key-typed textarea", "<b>a</b>, b\n<b>a</b>, b")
    page.keyboard.press("Control+Enter")
    page.wait_for_selector(".board-sentence:has-text('<b>a</b>')")
    settle(page)


def test_blank_border_pixels_do_not_crowd_out_the_rules_of_digits():
    lab = Lab("rules?dataset=digits")
    assert 20 < lab.results()["metrics"]["n_rules"] < 1000
    assert "pixel_0_0" not in lab.panel["item_columns"]
    assert "one value in nearly every row" in lab.notes


def test_a_placeholder_is_pointed_out_until_it_is_left_out():
    lab = Lab("rules?dataset=five-baskets&typed=tea,NONE%0Atea,cake")
    assert "“NONE” may be a placeholder" in lab.notes
    assert "placeholder" not in lab.set(exclude=["NONE"]).notes


def test_a_slider_that_changes_the_baskets_sends_no_picture_of_the_old_ones():
    follow = Lab("rules?dataset=iris").panel.followers[0]
    assert follow("bins", 5, (), 60) is None and follow("min_confidence", 0.6, (), 60)


def test_a_prediction_does_not_mark_the_misleading_rules():
    link = "rules?lesson=support-and-lift&lesson_step=5"
    shown = str(Lab("rules?dataset=five-baskets&min_support=0.6").boards()["overview"])
    hidden = str(Lab(link).boards()["overview"])
    for mark in SUGGESTED, "lift below 1":
        assert mark in shown and mark not in hidden
