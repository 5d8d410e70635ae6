from dataclasses import fields

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score

from algorithms.text import UserError
from datasets import BUILT_IN, Recipe, from_table, prepare, read_table
from tests.datasets.exported import assert_code_matches

PENGUINS = BUILT_IN["penguins"].load()
MIXED = ("sex", "body_mass_g", "island", "bill_length_mm")


def upload(**columns):
    return from_table(read_table(pd.DataFrame(columns).to_csv(index=False).encode(), "a.csv"))


def prepared(dataset, **changes):
    return prepare(dataset, Recipe.of(dataset, **changes))


def test_steps_by_hand():
    dataset = upload(kind=["b", "a", None, "a"], size=[3, None, 0, 15], age=[2, 4, 6, 12])
    data = prepared(dataset, scale="minmax", log=["size"])
    assert data.names == ("size", "age", "kind = a", "kind = b", "kind = ?")
    known = [[0.5, 0, 0, 1, 0], [0.5, 0.2, 1, 0, 0], [0, 0.4, 0, 0, 1], [1, 1, 1, 0, 0]]
    np.testing.assert_allclose(data.X, known)
    np.testing.assert_allclose(data.original(data.X)[:, :2], [[3, 2], [3, 4], [0, 6], [15, 12]])
    assert prepared(dataset, missing="drop").rows.tolist() == [0, 3]
    assert prepared(dataset, reduce_to=2).original(data.X[:, :2]) is None


def test_test_rows_choose_nothing():
    dataset = upload(a=[1, None, 3, 2, 1000, None], target=[0.5, 1.5, 2.5, 3.5, 4.5, 5.5])
    data = prepared(dataset, task="numbers", split="first", test_size=1 / 3)
    np.testing.assert_allclose(data.X.ravel(), np.array([-1, 0, 1, 0, 998, 0]) / np.sqrt(0.5))


def test_new_rows():
    data = prepared(upload(size=[1, 3, 8, 2], kind=["a", "b", "a", "b"]), scale="none")
    new = pd.DataFrame({"kind": ["b", "new"], "size": ["4", None], "other": [0, 0]})
    assert data.transform(new).tolist() == [[4, 0, 1], [2.5, 0, 0]]
    with pytest.raises(UserError, match="need a column “size”"):
        data.transform(new[["kind"]])
    with pytest.raises(UserError, match="not “big”"):
        data.transform(new.assign(size="big"))


def test_new_rows_may_have_lost_their_leading_zeros():
    data = prepared(upload(zone=["01", "20", "07", "007"] * 6), scale="none")
    new = data.transform(pd.DataFrame({"zone": [1, 20, 7, None]}))
    assert new[:2].tolist() == data.X[:2].tolist()
    assert not new[2:].any()  # 7 may have been either code


def test_missing_labels_stay_unless_they_are_predicted():
    dataset = upload(a=[5, 2, 3, 4, 9], label=[1, None, 2, 1, 2])
    data = prepared(dataset)
    assert data.y.tolist() == [0, -1, 1, 0, 1] and data.classes == ("1", "2")
    assert prepared(dataset, task="classes", test_size=0).rows.tolist() == [0, 2, 3, 4]


def test_the_target_is_never_a_feature():
    data = prepared(PENGUINS, task="numbers", target="body_mass_g")
    assert "body_mass_g" not in data.names and len(data.X) == 342


def test_class_splits_are_stratified_and_a_class_of_one_trains():
    dataset = upload(a=np.arange(41) / 2, label=["a"] * 32 + ["b"] * 8 + ["c"])
    data = prepared(dataset, task="classes")
    assert np.bincount(data.y[data.test]).tolist() == [8, 2] and 40 in data.train
    assert "These classes have no test rows: c." in map(str, data.notes)


def test_label_noise_touches_training_labels_only():
    clean, noisy = (prepared(PENGUINS, task="classes", label_noise=share) for share in (0, 0.5))
    changed = np.flatnonzero(clean.y != noisy.y)
    assert len(changed) == 129 and np.isin(changed, clean.train).all()
    np.testing.assert_array_equal(clean.test, noisy.test)


def test_folds_are_those_of_scikit_learn_and_refit_the_pipeline():
    data = prepared(BUILT_IN["boston"].load(), task="numbers")
    folds = list(data.folds(3))
    known = cross_val_score(LinearRegression(), data.X[data.train], data.y[data.train], cv=3)
    ours = [LinearRegression().fit(*fold[:2]).score(*fold[2:]) for fold in folds]
    assert ours == pytest.approx(known)
    for fold in folds:
        np.testing.assert_allclose(fold[0].mean(axis=0), 0, atol=1e-12)


def test_groups_and_times_hold_in_the_split_and_the_folds():
    days = np.random.default_rng(0).permutation(np.arange(120) // 3)
    dates = (pd.Timestamp("2024-01-20") + pd.to_timedelta(days, "D")).strftime("%d/%m/%Y")
    dataset = upload(when=dates, day=days, target=np.linspace(0, 1, 120))
    for split, apart in {
        "group": lambda a, b: not np.isin(a, b).any(),
        "time": lambda a, b: a.max() < b.min(),
    }.items():
        data = prepared(dataset, task="numbers", scale="none", split=split, split_by="when")
        assert apart(days[data.train], days[data.test]) and len(data.test) == 30
        for X_fit, _, X_valid, _ in data.folds(4):
            assert apart(X_fit, X_valid) and not np.isin(X_valid, days[data.test]).any()


def test_every_field_is_in_the_key():
    other = {"features": MIXED, "target": "island", "scale": "none", "missing": "drop"}
    other |= {"log": ["body_mass_g"], "reduce_to": 2, "task": "classes", "test_size": 0.5}
    other |= {
        "split_seed": 1,
        "split": "first",
        "split_by": "year",
        "label_noise": 0.1,
        "sample": 50,
    }
    keys = {prepared(PENGUINS, **{each.name: other[each.name]}).key for each in fields(Recipe)}
    assert len(keys - {prepared(PENGUINS).key}) == len(other)


@pytest.mark.parametrize("seed", range(25))
def test_code_of_a_random_recipe_on_an_awkward_file(seed, tmp_path, monkeypatch):
    rng = np.random.default_rng(seed)

    def pick(*choices):
        return choices[rng.integers(len(choices))]

    def gappy(values):
        return pd.Series(values).mask(rng.random(60) < 0.1)

    frame = pd.DataFrame(
        {
            "人均GDP": gappy(rng.lognormal(size=60)),
            "it's \"big\"\n'''); x = (": gappy(rng.choice([1.5, -2, 7, np.inf, 40, 3], 60)),
            "{kind}\\": gappy(rng.choice(["北京", "a'b", "=1+1"], 60)),
            "price": [f"${value:,.2f}" for value in rng.uniform(1, 5000, 60)],
            "code": gappy(rng.integers(1, 4, 60)),
            "when": rng.choice(pd.date_range("2024-01-01", periods=20), 60),
            "标签": gappy(["单", *rng.choice(["是", "否"], 59)]),
        }
    )
    name = "my 'data'\n\"数据\"\\.csv"
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_bytes(content := frame.to_csv(index=False).encode())
    dataset = from_table(read_table(content, name), types={"code": "category"})
    task = pick(None, "classes", "numbers")
    data = prepared(
        dataset,
        features=pick(dataset.features, dataset.features[:2], dataset.features[2:3]),
        task=task,
        target="price" if task == "numbers" else "标签",
        scale=pick("none", "standard", "minmax"),
        missing=pick("impute", "drop"),
        log=pick((), dataset.features[:2]),
        reduce_to=pick(0, 0, 2),
        test_size=pick(0, 0.3, 0.3),
        split=pick("random", "first", "group", "time"),
        split_by="when",
        label_noise=pick(0, 0.2),
    )
    assert np.isfinite(data.X).all() and data.X.shape == (len(data.rows), len(data.names))
    np.testing.assert_allclose(data.transform(dataset.frame.iloc[data.rows]), data.X, atol=1e-12)
    assert_code_matches(data)


def test_odd_data_with_a_sensible_result():
    assert prepared(upload(a=[3.5], b=[2])).X.tolist() == [[0, 0]]
    flat = upload(a=[7, 7, 7], b=[1, np.inf, 3])
    assert prepared(flat, features=["a", "b"], scale="minmax").X.tolist() == [
        [0, 0],
        [0, 0.5],
        [0, 1],
    ]
    assert prepared(flat, features=["a"], reduce_to=1).X.tolist() == [[0], [0], [0]]
    assert prepared(upload(a=["x", "y", "x"])).X.tolist() == [[1, 0], [0, 1], [1, 0]]
    huge = prepared(upload(a=[1e300, -1e300, 0]), log=["a"])
    assert huge.X.ravel() == pytest.approx([1.5**0.5, -(1.5**0.5), 0])


@pytest.mark.parametrize(
    ("columns", "changes", "cause"),
    [
        ({"a": [7, 7, 7]}, {}, "no features.*“a”: It has only one value"),
        ({"a": [5, 2], "b": [None, None]}, {"features": ["a", "b"]}, "“b” has no values"),
        ({"a": [5, None, 3, None], "b": [None, 2, None, 1]}, {"missing": "drop"}, "No complete"),
        ({"a": [1e300, 2, 3]}, {}, "beyond 1e30"),
        ({"a": ["2024-01-02", "2024-01-03"]}, {"features": ["a"]}, "holds dates"),
        ({"a": [5, 2]}, {"features": ["z"]}, "no column “z”"),
        ({"a": [5, 2]}, {"reduce_to": 2}, "at most 1"),
        ({"a": [5, 2]}, {"task": "classes"}, "Choose a target"),
        ({"a": [5, 2], "b": [1, 1]}, {"task": "classes", "target": "b"}, "has 1"),
        ({"a": [5, 2], "label": ["x", "y"]}, {"task": "numbers"}, "not hold numbers"),
        ({"a": [5, 2], "label": ["x", "y"]}, {"task": "classes"}, "too few rows"),
        ({"a": [5, 2], "y": [1, 2]}, {"task": "numbers", "split": "group"}, "Choose the column"),
        (
            {"a": [5, 2], "y": [1, 2], "t": ["01/02/2024", "02/01/2024"]},
            {"task": "numbers", "split": "time", "split_by": "t"},
            "order of the dates",
        ),
    ],
)
def test_odd_data_with_a_message(columns, changes, cause):
    with pytest.raises(UserError, match=cause):
        prepared(upload(**columns), **changes)


def test_one_hot_columns_count_towards_the_size_limit():
    dataset = upload(**{name: [f"v{i % 50}" for i in range(70_000)] for name in "abc"})
    with pytest.raises(UserError, match="70,000 rows of 150 features") as refusal:
        prepare(dataset, Recipe.of(dataset), memory=10**9)
    assert refusal.value.rows == 10**7 // 150


def test_rare_values_are_pooled_and_a_sample_is_seeded(tmp_path, monkeypatch):
    rng = np.random.default_rng(0)
    towns = pd.Series(rng.zipf(1.3, 3000) % 400).map("t{}".format)
    dataset = upload(
        town=towns.mask(towns == "t3"), size=rng.normal(size=3000), kind=list("abc") * 1000
    )
    monkeypatch.chdir(tmp_path)
    dataset.frame.to_csv("a.csv", index=False)
    data = prepared(dataset, sample=2500)
    X = pd.DataFrame(data.X, columns=data.names)
    used = towns[data.rows].to_numpy()
    assert X.shape == (2500, 1 + 3 + 31) and (X.filter(like="town").sum(axis=1) == 1).all()
    assert (X["town = t1"] == (used == "t1")).all() and (X["town = ?"] == (used == "t3")).all()
    assert X["town = …"].sum() == pd.Series(used).value_counts()[30:].sum()
    assert_code_matches(data)


def test_values_whose_squares_vanish_are_refused():
    dataset = from_table(read_table(b"a,b\n1e-300,1.5\n3e-300,2.5\n9e-300,0.5\n", "tiny.csv"))
    with pytest.raises(UserError, match="“a” has only values below"):
        prepare(dataset, Recipe.of(dataset))
