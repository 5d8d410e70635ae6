"""The data controls, and the usual way from them to arrays: pandas and scikit-learn on every move."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.model_selection import GroupShuffleSplit, train_test_split
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from algorithms.params import Choice
from algorithms.work import Array
from benchmarks.baselines.sidebar import Form
from datasets import BUILT_IN, Dataset
from ui.data.preparation import preparation_params

DRAWN = 5000  # as many rows as MLScope draws, so that both do the same job


@dataclass(frozen=True)
class Data:
    X: Array
    y: Array  # all zeros without a target
    train: Array
    test: Array
    clusters: int | None


def add_source(form: Form, default: str) -> Dataset | None:
    """The built-in data, or None for an upload."""
    titles = {
        "upload": "Your own file…",
        **{name: str(each.title) for name, each in BUILT_IN.items()},
    }
    if (name := form.add(Choice("dataset", "Data", "", default, titles))) == "upload":
        return None
    return BUILT_IN[name].load(**form.add_all(BUILT_IN[name].params))


def uploaded(form: Form) -> Dataset:
    frame = pd.read_csv(form.file())
    numbers = tuple(frame.select_dtypes("number"))
    kinds = {name: "number" if name in numbers else "category" for name in frame}
    return Dataset(
        name="",
        key="",
        frame=frame,
        kinds=kinds,
        features=numbers,
        write_code=str,
        scale="standard",
    )


def add_data(form: Form, default: str, predict: bool = False) -> Data:
    dataset = add_source(form, default) or uploaded(form)
    form.add_all(preparation_params(dataset, form.values, predict))
    frame, target = dataset.frame, form["target"]
    features = [name for name in form["features"] if name != target]
    if needed := features * (form["missing"] == "drop") + [target] * predict:
        frame = frame.dropna(subset=needed)
    table = frame[features]
    for name in form["log"]:
        if table[name].min() < 0:
            raise ValueError(f"{name} has negative values, so it has no log")
        table[name] = np.log1p(table[name])
    if gaps := list(table.columns[table.isna().any()]):
        table = table.fillna(table[gaps].median(numeric_only=True))
    X = pd.get_dummies(table).to_numpy(float)
    if form["scale"] != "none":
        X = (StandardScaler() if form["scale"] == "standard" else MinMaxScaler()).fit_transform(X)
    if count := form.values.get("reduce_to"):
        X = PCA(min(count, X.shape[1])).fit_transform(X)
    form.columns = X.shape[1]

    if form.values.get("task") == "numbers":
        y = frame[target].to_numpy(float)
    else:
        y = pd.factorize(frame[target], sort=True)[0] if target else np.zeros(len(X), dtype=int)
    train, test = split(form, frame, y) if predict else (np.arange(len(X)),) * 2
    if share := form.values.get("label_noise"):
        wrong = np.random.default_rng(0).choice(train, round(share * len(train)), replace=False)
        y[wrong] = (y[wrong] + 1) % (y.max() + 1)
    return Data(X, y, train, test, dataset.clusters)


def split(form: Form, frame: pd.DataFrame, y: Array) -> tuple[Array, Array]:
    rows, how, size, seed = np.arange(len(y)), form["split"], form["test_size"], form["split_seed"]
    if not size:
        return rows, rows
    if how == "group":
        groups = pd.factorize(frame[form["split_by"]])[0]
        return next(GroupShuffleSplit(1, test_size=size, random_state=seed).split(rows, y, groups))
    if how == "time":
        rows = np.argsort(frame[form["split_by"]].to_numpy())
    strata = y if how == "random" and form["task"] == "classes" else None
    return train_test_split(
        rows, test_size=size, random_state=seed, shuffle=how == "random", stratify=strata
    )


def plane(X: Array) -> Array:
    """Two coordinates for each row that is drawn."""
    return PCA(2).fit(X).transform(X[:DRAWN]) if X.shape[1] > 2 else X[:DRAWN, [0, -1]]
