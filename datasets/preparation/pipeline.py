"""The scikit-learn pipeline that turns chosen columns into a matrix, and its code."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, OneHotEncoder, StandardScaler

from algorithms.reduction.family import signs_of
from algorithms.source import embed
from algorithms.work import Array, slices
from datasets.reading.cleaning import spell

SCALERS = {"standard": StandardScaler, "minmax": MinMaxScaler}
POOLED_LEVELS = 30  # the commonest values that a category with very many keeps
# A pipeline is only ever given copies, so these need not make their own.
IN_PLACE = (SimpleImputer, StandardScaler, MinMaxScaler, PCA)


def signed_log(X: np.ndarray, columns: list[int]) -> np.ndarray:
    """log(1 + x) in some columns, mirrored for negative x."""
    X = np.array(X, dtype=float)
    X[:, columns] = np.sign(X[:, columns]) * np.log1p(np.abs(X[:, columns]))
    return X


def with_steady_signs(pipeline: Pipeline) -> Pipeline:
    """Where PCA's largest loadings tie, scikit-learn leaves the sign to rounding error."""
    pipeline[-1].components_ *= signs_of(pipeline[-1].components_)[:, None]
    return pipeline


@dataclass(frozen=True)
class Call:
    """A library call that is both run and written as code, so that the page and the script agree."""

    function: Any
    arguments: tuple[Any, ...]
    keywords: dict[str, Any]

    def make(self) -> Any:
        in_place = {"copy": False} if self.function in IN_PLACE else {}
        return self.function(*map(made, self.arguments), **self.keywords, **in_place)

    def write(self, imports: set[str], indent: str = "") -> str:
        name = self.function.__name__
        imports.add(f"from {'.'.join(self.function.__module__.split('.')[:2])} import {name}\n")
        parts = [written(each, imports, indent + "    ") for each in self.arguments]
        parts += [f"{keyword}={value!r}" for keyword, value in self.keywords.items()]
        return name + bracket("()", parts, indent)


def call(function: Any, *arguments: Any, **keywords: Any) -> Call:
    return Call(function, arguments, keywords)


def made(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return type(value)(map(made, value))
    return value.make() if isinstance(value, Call) else value


def written(value: Any, imports: set[str], indent: str) -> str:
    if isinstance(value, list | tuple):
        parts = [written(each, imports, indent + "    ") for each in value]
        return bracket("[]" if isinstance(value, list) else "()", parts, indent)
    if isinstance(value, Call):
        return value.write(imports, indent)
    return value.__name__ if callable(value) else repr(value)


def bracket(pair: str, parts: list[str], indent: str = "") -> str:
    """Parts between brackets: on one line if they fit, or else one on each."""
    if len(line := ", ".join(parts)) + len(indent) > 76:
        line = "\n" + "".join(f"{indent}    {part},\n" for part in parts) + indent
    return pair[0] + line + pair[1]


@dataclass(frozen=True)
class Plan:
    """The steps in use. X holds the numbers first, then the one-hot columns, left at 0 and 1."""

    numbers: list[str]
    categories: list[str]
    log: list[int]  # positions in `numbers`
    impute: bool
    scale: str
    reduce_to: int
    pooled: tuple[str, ...] = ()  # the last categories, whose rare values share one column

    def steps(self) -> list[Call]:
        steps = []
        if self.log:
            steps.append(call(FunctionTransformer, signed_log, kw_args={"columns": self.log}))
        if self.impute:
            steps.append(call(SimpleImputer, strategy="median", keep_empty_features=True))
        if self.scale != "none" and self.numbers:
            steps.append(call(SCALERS[self.scale]))
        if self.categories:
            numbers = call(make_pipeline, *steps) if steps else "passthrough"
            one_hot = call(OneHotEncoder, handle_unknown="ignore", sparse_output=False)
            whole = [name for name in self.categories if name not in self.pooled]
            parts = [("numbers", numbers, self.numbers), ("categories", one_hot, whole)]
            if self.pooled:
                pooling = call(
                    OneHotEncoder,
                    handle_unknown="infrequent_if_exist",
                    max_categories=POOLED_LEVELS + 1,
                    sparse_output=False,
                )
                parts.append(("pooled", pooling, list(self.pooled)))
            steps = [call(ColumnTransformer, parts)]
        if self.reduce_to:
            steps.append(call(PCA, self.reduce_to, svd_solver="full"))
        return steps

    def inputs(self, frame: pd.DataFrame, rows: Array) -> pd.DataFrame | Array:
        """A copy of these rows. Without categories, a bare array is several times quicker."""
        if self.categories:
            return frame[self.numbers + self.categories].take(rows).copy()
        inputs = np.empty((len(rows), len(self.numbers)))
        for index, name in enumerate(self.numbers):
            inputs[:, index] = frame[name].to_numpy()[rows]
        return inputs

    def fit(self, frame: pd.DataFrame, rows: Array) -> Pipeline | None:
        if not (steps := self.steps()):
            return None
        with np.errstate(invalid="ignore", divide="ignore"):  # PCA's shares of no variance
            pipeline = call(make_pipeline, *steps).make().fit(self.inputs(frame, rows))
        return with_steady_signs(pipeline) if self.reduce_to else pipeline

    def apply(self, pipeline: Pipeline | None, frame: pd.DataFrame, rows: Array) -> Array:
        width = len(self.coded_names(pipeline))
        X = np.empty((len(rows), self.reduce_to or width))
        # Each call costs time for each category, so wide data goes in larger slices.
        for part in slices(len(rows), min(width, 500)):
            inputs = self.inputs(frame, rows[part])
            X[part] = inputs if pipeline is None else pipeline.transform(inputs)
        return X

    def names(self, pipeline: Pipeline | None) -> tuple[str, ...]:
        if self.reduce_to:
            return tuple(f"PC{index + 1}" for index in range(self.reduce_to))
        return self.coded_names(pipeline)

    def coded_names(self, pipeline: Pipeline | None) -> tuple[str, ...]:
        if pipeline is None or not self.categories:
            return tuple(self.numbers)
        flags = []
        for __, encoder, names in pipeline[0].transformers_[1 : 2 + bool(self.pooled)]:
            for index, name in enumerate(names):
                rare = encoder.infrequent_categories_[index] if name in self.pooled else None
                values = pd.Index(encoder.categories_[index])
                common = values if rare is None else values[~values.isin(rare)]
                flags += [f"{name} = {label(value)}" for value in common]
                flags += [f"{name} = …"] * (rare is not None)
        return (*self.numbers, *flags)

    def undo(self, pipeline: Pipeline | None, X: Array) -> Array:
        """Rows of X with scaling and logarithms taken back."""
        X, count = np.array(X, dtype=float), len(self.numbers)
        if pipeline is not None and self.scale != "none" and count and len(X):
            steps = pipeline[0]["numbers"] if self.categories else pipeline
            X[:, :count] = steps[-1].inverse_transform(X[:, :count])
        X[:, self.log] = np.sign(X[:, self.log]) * np.expm1(np.abs(X[:, self.log]))
        return X

    def code(self, imports: set[str], split: bool) -> str:
        """Lines that make X from the frame `data`, fitting on the rows `train` if split."""
        inputs = f"data[{self.numbers + self.categories}]"
        if not (steps := self.steps()):
            return f"X = {inputs}.to_numpy(float, copy=True)\n"
        inputs += "" if self.categories else ".to_numpy(float).copy()"
        rows = "" if not split else ".iloc[train]" if self.categories else "[train]"
        fitted = f"pipeline.fit(features{rows})"
        fitted = f"with_steady_signs({fitted})" if self.reduce_to else fitted
        return (
            (embed(signed_log) if self.log else "")
            + (embed(with_steady_signs) if self.reduce_to else "")
            + f"features = {inputs}\n"
            + f"pipeline = {call(make_pipeline, *steps).write(imports)}\n"
            + f"X = {fitted}.transform(features)\n"
        )


def label(value: object) -> str:
    """A class or category as text. A missing value is "?"."""
    return "?" if pd.isna(value) else spell(value)
