from urllib.parse import urlencode

import numpy as np
import pandas as pd
from pytest import approx

from datasets import Recipe, prepare
from datasets.reshaping.reshaped import reshape
from datasets.reshaping.steps import Steps
from tests.datasets.shops import SHAPES, dataset_of, lines
from tests.lab import Lab
from ui.export.report import report
from ui.labs.clustering.segments import plain_names, segments_of

LINES = lines()[SHAPES["unit prices"]].rename(columns={"customer": "<b>Kunde"})
CONTENT = LINES.to_csv(index=False).encode()
PER = urlencode({"dataset": "upload", "per": "<b>Kunde"})


def press(lab, name):
    lab.control(name).click()
    return lab.run()


def test_one_click_gives_customers_and_the_link_script_and_report_agree(tmp_path):
    lab = press(Lab("clustering?dataset=upload").upload(CONTENT), "offer_per")
    lab.set(where_column="town", where_test="!=", where_value="Ulm")
    press(lab, "add_where")
    assert (lab.link["per"], lab.link["where"], lab.panel["tab"]) == (
        "<b>Kunde",
        "town != Ulm",
        "cards",
    )
    results, kept = lab.results(), LINES[LINES["town"] != "Ulm"]
    spend = (kept["quantity"] * kept["price"]).groupby(kept["<b>Kunde"]).sum()
    assert lab.build().rows()["spend"].tolist() == approx(spend.tolist())
    again = Lab(f"clustering?{urlencode(lab.link, doseq=True)}&tab=scores").upload(CONTENT)
    assert again.results() == results
    (tmp_path / "table.csv").write_bytes(CONTENT)
    assert lab.run_script(tmp_path)["labels"].tolist() == results["labels"]
    page, conclusion = report("", again.build(), again.panel, ""), again.build().conclusion()
    for cluster, share in (spend.groupby(results["labels"]).sum() / spend.sum()).items():
        for said in (results["cluster_names"][cluster], f"{share:.1%} of the spend"):
            assert said in conclusion.finding and said in again.panel.shown["cards"]["html"]
    assert page.count('class="segment-card"') == 3
    assert len(press(lab, "remove_where_0").results()["labels"]) == LINES["<b>Kunde"].nunique()


def test_the_steps_follow_the_visitor_from_page_to_page():
    lab = Lab(f"data?{PER}&where=town%3DGraz").upload(CONTENT)
    kept = LINES[(LINES["town"] == "Graz")]
    assert list(lab.tabs()) and not lab.messages
    assert (
        lab.go("rules").results()["metrics"]["n_baskets"]
        == kept["order"][kept["quantity"] > 0].nunique()
    )
    assert len(lab.go("reduction").build().rows()) == kept["<b>Kunde"].nunique()


def test_a_new_column_joins_the_features_that_a_link_has_fixed():
    lab = Lab(f"clustering?{PER}&features=spend").upload(CONTENT)
    press(lab.set(summary_how="distinct", summary_column="item"), "add_summary")
    assert lab.panel["features"] == ("spend", "distinct(item)")


def test_unclear_dates_are_asked_about():
    frame = LINES.assign(date=LINES["date"].dt.strftime("03/%m/%Y"))
    lab = Lab(f"clustering?{PER}").upload(frame.to_csv(index=False).encode())
    assert "day or the month" in lab.messages and not lab.boards()
    assert "to 2024-02-03" in press(lab, "day_first").notes


def test_the_case_study_mines_an_uploads_baskets_by_segment(tmp_path):
    frame = lines(orders=700)[SHAPES["unit prices"]]
    habit = frame["customer"].isin(frame["customer"].value_counts().index[:4])
    first = frame.drop_duplicates("order")
    extra = [
        first.assign(item="tea"),
        first[habit[first.index]].assign(item="milk"),
        first[::9].assign(item="milk"),
    ]
    frame = pd.concat([frame, *extra]).sort_values("order")
    (tmp_path / "table.csv").write_text(frame.to_csv(index=False))
    lab = Lab("case?dataset=upload&per=customer&stage=rules&k=3").upload(
        frame.to_csv(index=False).encode()
    )
    results, rows, bought = lab.results(), lab.build().rows(), frame[frame["quantity"] > 0]
    segment = bought["customer"].map(rows.set_index("customer")["segment"])
    holders = bought.groupby("item")["order"].agg(set)
    assert results["rules_apart"]
    for rule in results["rules_apart"]:
        own = set(bought["order"][segment == rule["segment"]])
        x, y = holders[rule["antecedent"][0]], holders[rule["consequent"][0]]
        assert rule["confidence"] == approx(len(x & y & own) / len(x & own))
    assert lab.run_script(tmp_path)["metrics"]["n_rules"] == results["metrics"]["n_rules"]
    assert "milk" in lab.build().conclusion().finding


def test_the_case_study_asks_for_an_unknown_target_first():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"left": rng.choice(["yes", "no"], 60), "a": rng.random(60), "b": rng.random(60)}
    )
    lab = Lab("case?dataset=upload").upload(frame.to_csv(index=False).encode())
    assert "want to predict" in lab.messages and not lab.boards()
    assert press(lab, "answer_target_0").panel["features"] == ("a", "b") and lab.boards()


def test_segments_are_named_by_what_sets_them_apart():
    dataset = reshape(dataset_of(lines(orders=150)), Steps(per="customer"))
    frame, data = dataset.frame, prepare(dataset, Recipe.of(dataset))
    labels = np.select([frame["spend"].rank(ascending=False) <= 2, frame["recency"] > 150], [2, 1])
    months = round(frame["recency"][labels == 1].median() / 30.44)
    names = plain_names(data, labels)
    assert names[1] == f"Not seen for {months} months" and names[2].startswith("Outliers: ")
    for segment in segments_of(data, labels):
        medians = frame[labels == segment.cluster].iloc[:, 1:].median()
        assert [trait.value for trait in segment.traits] == approx(medians.tolist())
        assert {*labels[segment.typical]} == {segment.cluster}


def test_only_a_model_that_a_logarithm_can_change_is_offered_one():
    lab = Lab("models?dataset=households")
    assert lab.panel["algorithm"] == "tree" and "heavily skewed" not in lab.notes
    assert "heavily skewed" in lab.set(algorithm="knn").notes
