import io
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from datasets import BUILT_IN
from datasets.builtin.published import EXTRACTS
from tests.lab import Lab
from ui.case.figures.chapters import CHAPTERS
from ui.export.apply import applied
from ui.export.notebook import notebook
from ui.export.report import report

QUICK = "folds=2&n_estimators=20&epochs=5"
SPEND, TOWN, TARGET = '消费 "元"', "城市's", "回购"


def shoppers(rows=160):
    random = np.random.default_rng(0)
    spend = random.lognormal(4, 1, rows).round(2)
    frame = pd.DataFrame({SPEND: spend, "年龄": random.normal(40, 9, rows).round(1)})
    frame[TOWN] = random.choice(["北京", "上海", "西安"], rows)
    frame[TARGET] = np.where(np.log(spend) + random.normal(size=rows) > 5, "是", "否")
    frame.loc[::13, "年龄"] = np.nan
    frame.loc[5, TARGET] = np.nan
    return frame


def uploaded(frame, query=""):
    content = frame.to_csv(index=False).encode()
    return Lab(f"case?dataset=upload&{query}").upload(content)


def predicting(frame, query=""):
    return uploaded(frame, f"stage=predict&target={TARGET}&{QUICK}&{query}")


def assert_same(found, metrics):
    assert found.keys() == metrics.keys()
    for name, value in metrics.items():
        assert found[name] == approx(value), name


@pytest.fixture(scope="module")
def grocer():
    return Lab("case?stage=predict&reveal=true")


def test_the_story_runs_from_chapter_to_chapter():
    lab = Lab(f"case?{QUICK}")
    for chapter in CHAPTERS:
        assert (lab.link["stage"], lab.messages) == (chapter, "")
        assert lab.frames()[0]["sentence"]
        assert list(lab.tabs())
        if chapter != "predict":
            lab.press("next")


def test_the_grocer_is_predicted_well_and_no_winner_is_invented(grocer):
    metrics, board = grocer.results()["metrics"], grocer.frames()[0]
    assert min(metrics[f"{name}_roc_auc"] for name in ("samme_cv", "mlp_cv", "test")) > 0.83
    assert abs(metrics["samme_cv_roc_auc"] - metrics["mlp_cv_roc_auc"]) < metrics["mlp_cv_spread"]
    assert board["sentence"].startswith("No clear winner")
    assert board["numbers"][-1][1] == f"{metrics['test_roc_auc']:.3f}"


def test_rules_agree_with_a_plain_join(grocer):
    results = grocer.results()
    segment = pd.Series(results["labels"], BUILT_IN["households"].load().frame["household"])
    lines = pd.read_csv(EXTRACTS / "baskets.csv")
    holders = lines.groupby("item")["basket"].agg(set)
    assert results["rules_apart"]
    for rule in results["rules_apart"]:
        own = set(lines["basket"][lines["household"].map(segment) == rule["segment"]])
        x, y = holders[rule["antecedent"][0]], holders[rule["consequent"][0]]
        assert rule["confidence"] == approx(len(x & y & own) / len(x & own))
        assert rule["confidence_elsewhere"] == approx(len(x & y - own) / len(x - own))


def test_the_notebook_repeats_the_grocer_in_a_fresh_process(tmp_path):
    grocer = Lab(f"case?stage=predict&reveal=true&{QUICK}")
    cells = json.loads(notebook(grocer.script()))["cells"]
    code = "\n".join(cell["source"] for cell in cells if cell["cell_type"] == "code")
    (tmp_path / "cells.py").write_text(code, encoding="utf-8")
    run = subprocess.run([sys.executable, "-I", "cells.py"], cwd=tmp_path, capture_output=True)
    assert not run.returncode, run.stderr.decode()
    assert_same(json.loads(run.stdout), grocer.results()["metrics"])


@pytest.mark.parametrize(
    "query",
    [
        "reveal=true&model=samme",
        "inputs=components&missing=drop&test_size=0",
        "inputs=segments&reveal=true&model=mlp",
    ],
)
def test_the_script_repeats_an_upload(query, tmp_path):
    lab = predicting(shoppers(), query)
    (tmp_path / "table.csv").write_text(shoppers().to_csv(index=False), encoding="utf-8")
    found, results = lab.run_script(tmp_path), lab.results()
    assert_same(found["metrics"], results["metrics"])
    assert found["labels"].tolist() == results["labels"]
    assert found["scores"] == approx(lab.build().rows()["score"].dropna().tolist())


def test_the_test_score_waits_for_the_button_and_hides_again():
    lab = predicting(shoppers())

    def everything():
        return json.dumps([lab.results(), lab.boards(), dict(lab.panel.shown), lab.script()])

    before, rows = everything(), lab.build().rows()
    assert rows["score"][rows["split"] == "test"].isna().all()
    score = lab.press("reveal").results()["metrics"]["test_roc_auc"]
    after = everything()
    for trace in (f"AUC of {score:.3f}", "test_roc_auc", "test_lift", "Test rows"):
        assert trace in after and trace not in before
    assert "test_roc_auc" in lab.set(top=0.3).results()["metrics"]
    assert "test_roc_auc" not in lab.set(scale="minmax").results()["metrics"]
    assert "reveal" not in lab.link


@pytest.mark.parametrize(
    "query",
    [
        "",
        "inputs=components",
        "inputs=segments",
        "inputs=segments&counts=stages&n_components=2&k=3",
    ],
)
def test_nothing_from_the_test_rows_reaches_a_model(query):
    frame = shoppers()
    first = predicting(frame, query)
    assert not first.messages
    # Enough to change every all-rows fit, and which columns look skewed.
    frame.loc[first.results()["test_rows"], [SPEND, "年龄", TOWN]] = [-3, 9000.5, "拉萨"]
    second = predicting(frame, query)
    assert "stand for a missing value" in second.messages and not second.boards()
    while any(each.key == "answer_keep" for each in second.app.button):
        second.press("answer_keep")
    assert (second.link["stage"], second.panel["folds"]) == ("predict", 2)
    assert first.results()["labels"] != second.results()["labels"]
    assert first.results()["tuned"] == second.results()["tuned"]
    assert first.frames()[0]["numbers"] == second.frames()[0]["numbers"]
    assert first.build().rows()["score"].equals(second.build().rows()["score"])


def test_a_feature_that_gives_the_target_away_is_asked_about_before_any_score():
    frame = shoppers()
    frame.insert(0, "refund", frame[TARGET].map({"是": "paid", "否": "none"}))
    lab = predicting(frame)
    assert "“refund”" in lab.messages and not lab.boards()
    assert "refund" not in lab.press("answer_leave_out").panel["features"]
    assert lab.results()["metrics"]["samme_cv_roc_auc"] < 0.95


def test_test_rows_that_change_the_suggested_counts_do_not_change_the_models():
    random = np.random.default_rng(1)
    frame = pd.DataFrame(random.normal(size=(160, 10))).add_prefix("x")
    frame[TARGET] = np.where(frame["x0"] > 0.5, "是", "否")
    first = predicting(frame, "inputs=segments")
    frame.iloc[first.results()["test_rows"], :10] = 50.0
    second = predicting(frame, "inputs=segments")
    assert first.panel["n_components"] > second.panel["n_components"]
    assert first.results()["model_counts"] == second.results()["model_counts"]
    assert first.frames()[0]["numbers"] == second.frames()[0]["numbers"]
    counts = second.set(counts="stages", k=5).results()["model_counts"]
    assert counts == {"n_components": second.panel["n_components"], "k": 5}
    assert "test rows in view" in second.notes


def test_codes_name_segments_by_value_and_every_missing_value_is_accounted_for():
    frame = shoppers().assign(Channel=[1, 1, 1, 2] * 40)
    frame.loc[:1, TOWN] = np.nan
    lab = uploaded(
        frame, f"features=Channel&features=年龄&features={TOWN}&k=3&target={TARGET}&{QUICK}"
    )
    assert "Channel = 2" in lab.results()["segment_names"]
    assert (
        "13 missing numbers were filled with the median. 2 missing labels form"
        in lab.frames()[0]["sentence"]
    )
    assert sum(name.startswith(TOWN) for name in lab.build().data.names) == 4


def test_new_rows_get_their_segment_and_score():
    lab = predicting(shoppers(), "inputs=segments&reveal=true&name_0=Regulars")
    new = applied(shoppers().drop(columns=TARGET).iloc[10:, ::-1], lab.build())
    rows = lab.build().rows().iloc[10:]
    assert new["segment_name"].tolist() == rows["segment_name"].tolist()
    assert "Regulars" in new["segment_name"]
    assert new["score"] == approx(rows["score"].tolist())


def test_a_link_restores_the_study_and_names_stay_with_their_segments():
    lab = uploaded(shoppers(), "stage=segment").set(n_components=3, k=2, name_1="<b>Big</b>")
    assert "<b>Big</b>" in lab.frames()[0]["sentence"]
    again = Lab("case?dataset=upload")
    again.app.query_params.update(lab.link)
    again.run().upload(shoppers().to_csv(index=False).encode())
    assert again.results() == lab.results()
    assert "Big" not in lab.set(k=3).frames()[0]["sentence"]


def test_the_report_holds_every_chapter_from_the_first():
    lab = uploaded(shoppers(), f"target={TARGET}&{QUICK}")
    page = report("Case", lab.build(), lab.panel, "")
    sentences = [
        json.loads(each["content"])["frames"][0]["sentence"]
        for each in lab.panel.shown.values()
        if "content" in each
    ]
    assert all(finding in sentences for finding in lab.results()["findings"].values())
    assert all(f'class="st-key-{chapter}"' in page for chapter in CHAPTERS)
    assert page.count('class="segment-card"') == lab.panel["k"]


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ("stage=rules", "Rules need baskets"),
        ("stage=predict&target=", "no column to predict"),
        ("stage=predict&target=年龄", "holds amounts"),
    ],
)
def test_a_chapter_without_data_says_why(query, reason):
    lab = uploaded(shoppers(), query)
    assert "skipped" in lab.messages
    assert reason in lab.messages
    assert any(reason in finding for finding in lab.results()["findings"].values())


@pytest.mark.parametrize(
    "text", ["a\n1\n2\n4\n", "a,b\n1,2\n3,5\n", "a,b,label\n" + "u,p,x\nv,q,y\nu,q,x\nv,p,y\n" * 5]
)
def test_tiny_tables_are_studied(text):
    lab = uploaded(pd.read_csv(io.StringIO(text)), QUICK)
    assert not lab.messages
    assert "skipped" not in lab.results()["findings"]["segment"]
    assert "segment_outliers" in dict(lab.panel.shown)


def test_suggested_names_and_findings_have_their_columns_in_chinese_too():
    lab = Lab("case?dataset=iris&stage=predict&k=3&n_estimators=10&epochs=10&tab=findings&lang=zh")
    assert "花" in lab.control("name_0").placeholder
    findings = " ".join(each.value for each in lab.app.markdown)
    assert "花瓣" in findings and "petal" not in findings


def test_the_axis_takes_the_logarithm_before_the_scaling_in_chinese_too():
    prepared = json.loads(Lab("case?lang=zh").boards()["overview"]["figures"][1])
    assert prepared["layout"]["xaxis"]["title"]["text"] == "消费额的对数\uff08已标准化\uff09"
