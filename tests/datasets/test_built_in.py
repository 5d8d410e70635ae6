import numpy as np
import pandas as pd
import pytest
from mlxtend.data import boston_housing_data
from sklearn.cluster import DBSCAN, KMeans
from sklearn.datasets import load_digits, make_blobs, make_classification, make_swiss_roll
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import adjusted_rand_score, calinski_harabasz_score, roc_auc_score
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import train_test_split

from datasets import BUILT_IN, GROUPS, Recipe, prepare
from tests.datasets.exported import assert_code_matches, run
from tests.reference import reference

GENERATED = [name for name, source in BUILT_IN.items() if source.params]


def prepared(name, **changes):
    dataset = BUILT_IN[name].load()
    return prepare(dataset, Recipe.of(dataset, **changes))


@pytest.mark.parametrize("name", BUILT_IN)
def test_code_gives_the_same_data(name):
    source = BUILT_IN[name]
    dataset = source.load()
    assert source.group in GROUPS and dataset.task == source.task
    pd.testing.assert_frame_equal(run(dataset.code)["frame"], dataset.frame, check_exact=True)
    if source.kind == "table":
        for task in {None, source.task}:
            result = prepare(dataset, Recipe.of(dataset, task=task))
            assert result.X.flags.c_contiguous and np.isfinite(result.X).all()
            assert_code_matches(result)


@pytest.mark.parametrize("name", GENERATED)
def test_every_setting_changes_the_data_and_its_key(name):
    source = BUILT_IN[name]
    usual = source.load()
    assert usual.key == source.load().key and usual.frame.equals(source.load().frame)
    for param in source.params:
        assert param.default in param.stops()
        for value in {param.low, param.high, (param.limits or [param.low])[0]} - {param.default}:
            other = source.load(**{param.name: value})
            assert other.key != usual.key and not other.frame.equals(usual.frame)
            assert np.isfinite(other.frame.select_dtypes("number").to_numpy()).all()


def test_course_blobs():
    centres = [[-1, -1], [0, 0], [1, 1], [2, 2]]
    X, _ = make_blobs(1000, centers=centres, cluster_std=[0.4, 0.2, 0.2, 0.2], random_state=9)
    np.testing.assert_array_equal(prepared("four-blobs").X, X)
    labels = KMeans(4, n_init=10, random_state=0).fit_predict(X)
    assert calinski_harabasz_score(X, labels) == pytest.approx(5924.0506, abs=1e-4)
    model = KMeans(5, n_init=10, random_state=0).fit(prepared("five-blobs").X)
    assert model.inertia_ == pytest.approx(211.5985, abs=1e-4)


def test_rings_and_blob():
    data = prepared("rings-and-blob")
    assert np.bincount(data.y).tolist() == [500, 500, 500]
    labels = DBSCAN(0.15, min_samples=5).fit_predict(data.X)
    assert labels.max() == 2
    assert adjusted_rand_score(data.y, labels) == pytest.approx(0.99, abs=0.01)
    labels = KMeans(3, n_init=10, random_state=0).fit_predict(data.X)
    assert adjusted_rand_score(data.y, labels) == pytest.approx(0.48, abs=0.02)


def test_swiss_roll():
    X, _ = make_swiss_roll(15_000, noise=0.05, random_state=0)
    X[:, 1] /= 2
    data = prepared("swiss-roll")
    np.testing.assert_array_equal(data.X, X)
    assert data.y is None


def test_worked_examples():
    X = prepared("eight-points").X
    assert KMeans(3, init=X[[0, 3, 6]]).fit(X).inertia_ == pytest.approx(14.3333, abs=1e-4)
    scores = prepared("six-points", reduce_to=1).X.ravel()
    assert scores == pytest.approx([-0.5092, -2.4015, -3.7752, 1.2008, 2.0557, 3.4294], abs=1e-4)
    ten = prepared("ten-points", task="classes")
    assert "".join("-+"[code] for code in ten.y) == "+++---+++-" and not len(ten.test)
    first_iris = np.abs(prepared("iris", reduce_to=2).X[0])
    assert first_iris == pytest.approx([2.2647, 0.4800], abs=1e-4)


def test_noisy_labels_trains_on_the_first_300_rows():
    X, y = make_classification(
        2300, 10, n_informative=3, n_redundant=0, flip_y=0.3, class_sep=1.5, random_state=1
    )
    data = prepared("noisy-labels", task="classes")
    np.testing.assert_array_equal(data.X[data.train], X[:300])
    np.testing.assert_array_equal(data.y[data.test], y[300:])


def test_noisy_binary_is_the_reference():
    known = pd.read_csv(reference("adaboost/binary.csv"))
    data = prepared("noisy-binary", task="classes")
    np.testing.assert_array_equal(np.column_stack([data.X, data.y]), known.iloc[:, :6])
    np.testing.assert_array_equal(data.train, np.flatnonzero(known["split"] == "train"))


def test_boston():
    dataset = BUILT_IN["boston"].load()
    assert "B" not in dataset.features and "B" in dataset.left_out
    data = prepared("boston", task="numbers", features=dataset.frame.columns[:13], scale="none")
    ours = data.X[data.train], data.X[data.test], data.y[data.train], data.y[data.test]
    theirs = train_test_split(*boston_housing_data(), test_size=0.2, random_state=28)
    for mine, known in zip(ours, theirs, strict=True):
        np.testing.assert_array_equal(mine, known)


def test_digits_keep_every_pixel_unscaled():
    np.testing.assert_array_equal(prepared("digits").X, load_digits().data)


def test_sets_for_lda():
    bands = prepared("parallel-bands")
    assert roc_auc_score(bands.y, PCA(1).fit_transform(bands.X)) == pytest.approx(0.5, abs=0.08)
    assert LinearDiscriminantAnalysis().fit(bands.X, bands.y).score(bands.X, bands.y) > 0.99
    same = prepared("same-centre")
    inner, outer = same.X[same.y == 0], same.X[same.y == 1]
    assert inner.mean(axis=0) == pytest.approx(outer.mean(axis=0))
    assert outer.std() > 3 * inner.std()


def test_stretched_blobs_defeat_k_means_as_their_card_says():
    data = prepared("stretched-blobs")
    mixture = GaussianMixture(3, random_state=0)
    assert adjusted_rand_score(data.y, mixture.fit_predict(data.X)) > 0.95
    assert adjusted_rand_score(data.y, KMeans(3, random_state=0).fit_predict(data.X)) < 0.7


def test_extracts():
    penguins = BUILT_IN["penguins"].load().frame
    assert penguins["species"].value_counts().tolist() == [152, 124, 68]
    assert penguins["sex"].isna().sum() == 11
    households = BUILT_IN["households"].load()
    frame = households.frame
    assert len(frame) == 2469 and (frame["redeemed"] == "yes").sum() == 410
    for name in households.features:  # none gives the target away
        assert 0.1 < roc_auc_score(frame["redeemed"], frame[name].fillna(0)) < 0.9
    baskets = BUILT_IN["baskets"].load().frame
    assert baskets["basket"].nunique() == 10_000 and not baskets.duplicated().any()
    assert baskets.groupby("basket")["household"].nunique().max() == 1
    assert baskets["household"].isin(frame["household"]).all()


@pytest.mark.parametrize("name", ["households", "baskets"])
def test_the_grocery_data_credits_its_upstream_and_says_that_it_may_be_simulated(name):
    card = BUILT_IN[name].card
    assert "R package completejourney" in str(card.source) and "simulated" in str(card.source)
    assert "CC0" in str(card.licence) and "MIT" in str(card.licence)
