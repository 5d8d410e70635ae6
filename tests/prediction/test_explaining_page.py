"""The explanations on a page: the first view of an upload, the threshold and a changed row."""

from unittest.mock import patch

import numpy as np
import pytest
from pytest import approx

from tests.lab import Lab
from tests.prediction.test_explaining import passengers
from ui.export.apply import applied
from ui.runtime.cache import boards


def uploaded(link, target="saved"):
    frame = passengers()[["age", "port", "fare", "sex", target]]
    return Lab(f"{link}&dataset=upload&target={target}").upload(frame.to_csv(index=False).encode())


def numbers(lab, key="overview"):
    return {name: value for name, value, *__ in lab.frames(key)[0]["numbers"]}


@pytest.mark.parametrize(
    ("link", "slider"),
    [("models?algorithm=knn", "n_neighbors"), ("network?epochs=10", "epochs")],
)
def test_an_upload_opens_on_what_drives_the_model_and_a_drag_explains_nothing(link, slider):
    lab = uploaded(link)
    assert "“sex”" in lab.frames("drivers")[0]["sentence"]
    assert list(lab.panel.shown)[:2] == ["overview", "drivers"]  # the order in the report
    assert "PC1" not in str(lab.boards()["overview"]["figures"])
    with patch("ui.prediction.explain.scene.predictor_of", side_effect=AssertionError):
        assert "Confusion matrix" in lab.panel.followers[0](slider, 7, (), 60)
    lab.control("switch_view").click()
    assert "drivers" not in lab.run().boards() and lab.link["view"] in ("pca", ["pca"])
    assert "PC1" in str(lab.boards()["overview"]["figures"])


@pytest.mark.parametrize("target", ["saved", "hero"])
def test_a_threshold_from_costs_reaches_scores_rows_script_and_apply(target, tmp_path):
    lab = uploaded(
        "boosting?algorithm=gbdt&n_estimators=10&tab=costs&false_negative_cost=8", target
    )
    usual = lab.results()["predictions"]
    lab.control("use_threshold").click()
    results, export = lab.run().results(), lab.build()
    threshold, positive, rows = results["threshold"], results["positive_class"], export.rows()
    assert threshold == lab.panel["threshold"] < 0.5 and results["predictions"] != usual
    assert ((rows[f"probability_{positive}"] > threshold) == (rows.prediction == positive)).all()
    assert results["predictions"] == list(rows.prediction)
    assert list(applied(passengers(), export)["prediction"]) == results["predictions"]
    accuracy = np.mean((rows.prediction == rows[target])[rows.split == "test"])
    assert results["metrics"]["test_accuracy"] == approx(accuracy)
    assert numbers(lab)["Test accuracy"] == f"{accuracy:.1%}"
    assert f"right for {accuracy:.1%}" in export.conclusion().finding
    passengers().to_csv(tmp_path / "table.csv", index=False, columns=[*rows.columns[:5]])
    assert lab.run_script(tmp_path)["metrics"] == approx(results["metrics"])


def test_a_changed_value_moves_the_prediction_as_apply_would():
    lab = uploaded("models?algorithm=linear&tab=explain&explained_row=10", "luck")
    assert not [name for name in lab.link if name.startswith("value.")]
    lab.set(**{"value.sex": "male", "value.age": 70.0})
    row = passengers().iloc[[9]].assign(sex="male", age=70.0)
    shown = numbers(lab, "tab_explain")["After your changes"].replace("−", "-")
    assert float(shown) == approx(applied(row, lab.build())["prediction"][0], rel=1e-3)
    assert "After your changes" not in numbers(lab.set(explained_row="11"), "tab_explain")
    assert "There is no row 999" in lab.set(explained_row="999").messages


@pytest.mark.parametrize(
    ("link", "slider", "values"),
    [
        ("models?algorithm=tree&dataset=moons&tab=scores", "threshold", (0.2, 0.9, 0.6)),
        ("models?algorithm=tree&dataset=moons&tab=nodes", "node", (1, 4, 2)),
        ("models?algorithm=tree&dataset=moons&tab=split", "cut", (0.1, 0.7, 0.3)),
        ("boosting?dataset=moons&n_estimators=5&tab=learners", "round", (1, 5, 3)),
        ("network?dataset=moons&epochs=1&tab=row", "row", (1, 9, 4)),
    ],
)
def test_a_frame_in_a_tab_does_not_depend_on_where_the_drag_began(link, slider, values):
    def frame(start):
        return Lab(f"{link}&{slider}={start}").panel.followers[-1](slider, values[2], (), 60)

    with (
        patch.object(boards, "once", lambda key, make: make()),
        patch.object(boards, "known", lambda key: None),
    ):
        one, other = map(frame, values[:2])
    assert one and one == other
