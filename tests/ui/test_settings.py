"""What a visitor has set stays while it means the same, and a suggestion follows the data."""

import io
from urllib.parse import urlencode

import numpy as np
import pandas as pd
import pytest

from algorithms.clustering.matching import same_groups
from datasets import to_csv
from tests.lab import Lab
from ui.export.report import report

QUICK = "folds=2&n_estimators=20&epochs=5"
LOST = "no longer apply"


def shops(rows=120):
    """Three clear groups, and a column of two codes that is unrelated to them."""
    random = np.random.default_rng(0)
    centres = np.array([[0, 0, 9], [9, 0, 0], [0, 9, 0]])[np.arange(rows) % 3]
    frame = pd.DataFrame(centres + random.normal(size=(rows, 3)), columns=list("abc")).round(2)
    frame["noise"] = random.normal(size=rows).round(2)
    frame.loc[3, "noise"] = 77
    return frame.assign(member=(random.random(rows) < 0.3).astype(int))


def opened(link, frame=None):
    return Lab(link).upload((shops() if frame is None else frame).to_csv(index=False).encode())


def reread(lab, **options):
    """Set reading options on the Data page, and come back."""
    page = lab.panel.link.page
    return lab.go("data").set(**options).go(page)


def reloaded(lab, page):
    return Lab(f"{page}?{urlencode(lab.link, doseq=True)}")


@pytest.mark.parametrize(
    "option",
    [
        {"marker": "77"},
        {"separator": ","},
        {"encoding": "cp1252"},
        {"header": "1"},
        {"decimal": "."},
    ],
)
def test_a_reading_option_keeps_the_other_settings(option):
    chosen = {"features": ["a", "noise"], "scale": "minmax", "k": 5}
    lab = reread(opened("clustering?dataset=upload&as_category=member").set(**chosen), **option)
    chosen["as_category"] = ["member"]
    data = lab.results()["data"] | lab.results()["params"]
    assert {name: data[name] for name in chosen} == chosen and not lab.messages


def test_choices_that_no_longer_fit_are_named_once_and_come_back():
    lab = reread(opened("clustering?dataset=upload").set(features=["a", "b"], k=5), header="0")
    assert "Features = a, b" in lab.messages and lab.panel["k"] == 5
    assert LOST not in lab.run().messages
    assert reread(lab, header="").panel["features"] == ("a", "b")


def test_dropping_a_feature_keeps_the_other_logarithms():
    lab = opened("reduction?dataset=upload").set(log=["a", "b"], features=["a", "c"])
    assert lab.build().data.recipe.log == ("a",)


def test_a_radius_in_other_units_is_reset_with_a_word_but_other_data_needs_none():
    lab = Lab("clustering?dataset=iris&algorithm=dbscan&eps=0.31").set(scale="none")
    assert lab.panel["eps"] != 0.31 and "eps = 0.31" in lab.messages
    assert lab.set(scale="standard").panel["eps"] == 0.31
    assert not lab.set(dataset="wine").messages


def test_another_file_starts_afresh():
    lab = opened("clustering?dataset=upload").set(features=["a", "b"], k=5)
    lab.upload(shops(90).to_csv(index=False).encode(), "other.csv")
    assert lab.panel["k"] == 3 and len(lab.panel["features"]) == 5 and not lab.messages


@pytest.mark.parametrize("reloading", [False, True])
def test_suggestions_follow_a_drawing_until_they_are_set(reloading):
    lab = Lab("clustering?dataset=draw&algorithm=dbscan").set(stroke="1,1;2,1")
    first = lab.results()["params"]
    lab = reloaded(lab, "clustering") if reloading else lab
    lab.set(stroke="1,4;9,4").set(stroke="1,8;9,8")
    fresh = Lab(f"clustering?dataset=draw&algorithm=dbscan&drawing={lab.panel['drawing']}")
    assert first != lab.results()["params"] == fresh.results()["params"]
    eps = lab.panel["eps"]
    assert lab.set(min_pts=12).panel["eps"] == eps
    assert lab.set(eps=0.1, stroke="5,0;5,9").panel["eps"] == 0.1 and lab.panel["min_pts"] == 12


def named_rows(lab, name):
    return set(np.flatnonzero(lab.build().rows()["segment_name"] == name))


def test_names_stay_with_their_rows_when_the_target_is_chosen_or_the_numbers_change():
    frame = shops().drop(columns="noise")
    lab = opened(f"case?dataset=upload&stage=segment&scale=none&{QUICK}", frame)
    rows = named_rows(lab.set(name_0="First", name_2="Last"), "Last")
    assert len(rows) == 40
    assert named_rows(lab.set(target="member"), "Last") == rows and not lab.messages
    numbers = set()
    for seed in range(1, 5):
        names = lab.set(seed=seed).results()["segment_names"]
        numbers.add(names.index("Last"))
        assert named_rows(lab, "Last") == rows and not lab.messages
    assert len(numbers) > 1


def test_a_name_whose_segment_is_gone_is_reported_and_comes_back():
    lab = opened("case?dataset=upload&stage=segment&features=a&features=b&features=c")
    lab.set(name_2="Last").set(k=1)
    assert "Name of segment 2 = Last" in lab.messages and not named_rows(lab, "Last")
    assert len(named_rows(lab.set(k=3), "Last")) == 40


def test_a_new_marker_hides_the_test_score_again():
    lab = opened(f"case?dataset=upload&stage=predict&target=member&reveal=true&{QUICK}")
    assert lab.panel["reveal"] and not reread(lab, marker="77").panel["reveal"]


@pytest.mark.parametrize("seed", range(5))
def test_matching_clusters_agrees_with_sets(seed):
    random = np.random.default_rng(seed)
    old = random.integers(-1, 5, 200)
    moved = random.random(200) < 0.06 * seed
    new = np.where(moved, random.integers(-1, 6, 200), random.permutation(6)[old])
    pairs = {
        (i, j): (set(np.flatnonzero(old == i)), set(np.flatnonzero(new == j)))
        for i in range(5)
        for j in range(6)
    }
    alike = [pair for pair, (a, b) in pairs.items() if len(a & b) >= 0.75 * len(a | b)]
    assert same_groups(old, new) == dict(alike)


@pytest.mark.parametrize(
    "link",
    [
        "clustering?target=member",
        "reduction?target=member&algorithm=lda",
        "boosting?target=a&n_estimators=3",
        "network?target=member&epochs=2",
        "compare?target=member",
        f"case?target=member&{QUICK}",
        "case?target=a",
    ],
)
def test_the_target_is_never_listed_among_the_features(link):
    lab = opened(f"{link}&dataset=upload")
    others = [name for name in shops() if name != lab.panel["target"]]
    assert lab.results()["data"]["features"] == lab.link["features"] == others
    page = report("", lab.build(), lab.panel, "")
    assert f"<dt>Features</dt><dd>{', '.join(others)}</dd>" in page


def test_an_older_link_that_lists_the_target_still_opens():
    lab = Lab(
        "boosting?dataset=boston&target=RM&features=RM&features=TAX&log=RM&log=TAX&n_estimators=3"
    )
    assert lab.panel["features"] == lab.panel["log"] == ("TAX",) and not lab.messages


def test_an_amount_is_no_true_label_and_stays_a_feature():
    lab = opened("clustering?dataset=upload&target=a")
    assert "a" in lab.results()["columns"] and "a" in lab.link["features"]


def rows_file(lab):
    return pd.read_csv(io.BytesIO(to_csv(lab.build().rows())), dtype=str)


@pytest.mark.parametrize("fit_on", ["all", "train"])
def test_the_rows_of_lda_give_its_test_accuracy(fit_on):
    lab = Lab(f"reduction?dataset=breast-cancer&algorithm=lda&fit_on={fit_on}")
    tested = rows_file(lab).query("split == 'test'")
    predicted = tested["predicted_by_train_fit" if fit_on == "all" else "predicted"]
    right = predicted == tested[lab.panel["target"]]
    assert len(tested) == 143
    assert right.mean() == pytest.approx(lab.results()["metrics"]["test_accuracy"])


def test_segments_stay_whole_numbers_beside_dropped_rows():
    frame = shops()
    frame.loc[::10, "a"] = np.nan
    segments = rows_file(opened("case?dataset=upload&missing=drop&k=3", frame))["segment"]
    assert set(segments.dropna()) == {"0", "1", "2"} and segments.isna().sum() == 12
