"""A dataset and a recipe become the arrays that an algorithm takes."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype
from sklearn.pipeline import Pipeline

from algorithms.limits import ANY_MEMORY
from algorithms.sampling import sample_rows
from algorithms.source import embed
from algorithms.text import N_, Phrase, UserError
from algorithms.work import Array, cached_property
from datasets.dataset import Dataset, Recipe, digest
from datasets.preparation import checks
from datasets.preparation.copies import copies_notes, has_copies, number_copies
from datasets.preparation.pipeline import POOLED_LEVELS, Plan, label
from datasets.preparation.splits import (
    flip_labels,
    fold_code,
    fold_rows,
    split_code,
    split_keys,
    split_rows,
)


@dataclass(frozen=True, eq=False, kw_only=True)
class Prepared:
    key: str
    dataset: Dataset
    recipe: Recipe
    X: Array
    names: tuple[str, ...]  # one for each column of X
    rows: Array  # where the rows of X are in dataset.frame
    y: Array | None  # class codes (-1 for no label) or numbers
    classes: tuple[str, ...]
    train: Array
    test: Array
    copies: Array | None  # a number for each row, shared by its copies; None if there are none
    notes: tuple[Phrase, ...]
    routine: tuple[Phrase, ...]  # the notes on ordinary steps, which a page need not show
    plan: Plan
    pipeline: Pipeline | None  # None when there is nothing to do

    @property
    def features(self) -> tuple[str, ...]:
        """The columns of the dataset that went into X."""
        return (*self.plan.numbers, *self.plan.categories)

    def transform(self, frame: pd.DataFrame) -> Array:
        """New rows, prepared like the training rows."""
        if absent := [name for name in self.features if name not in frame]:
            raise UserError(N_("The new rows need a column “{column}”.", column=absent[0]))
        if frame.empty:
            return self.X[:0]
        frame = frame[list(self.features)]
        for name in self.features:
            frame[name] = conform(frame[name], self.dataset.frame[name])
        if not self.plan.impute and frame[self.plan.numbers].isna().any(axis=None):
            known = select(self.dataset, self.recipe).data.iloc[self.train]
            medians = known[self.plan.numbers].median()
            frame = frame.fillna(medians)
        return self.plan.apply(self.pipeline, frame, np.arange(len(frame)))

    def original(self, X: Array) -> Array | None:
        """Rows like those of X in the data's own units, or None if PCA mixed the columns."""
        if self.plan.reduce_to:
            return None
        return self.plan.undo(self.pipeline, np.reshape(X, (-1, len(self.names)))).reshape(
            np.shape(X)
        )

    def folds(self, count: int) -> Iterator[tuple[Array, Array, Array, Array]]:
        """X_train, y_train, X_valid, y_valid of each fold, with the pipeline fitted anew."""
        if self.y is None:
            raise UserError(N_("Cross-validation needs a target. Choose one."))
        data = select(self.dataset, self.recipe).data
        keys = split_keys(data, self.recipe)[0]
        for fit, valid in fold_rows(self.train, self.y, keys, self.copies, self.recipe, count):
            if self.plan.reduce_to:
                checks.check_components(data.iloc[fit], self.plan)
            apply = partial(self.plan.apply, self.plan.fit(data, fit), data)
            yield apply(fit), self.y[fit], apply(valid), self.y[valid]

    def folds_code(self, count: int) -> str:
        """Lines to follow `code`. They define `folds`, as pairs of places in `train`."""
        assert self.y is not None
        return fold_code(self.y, self.copies is not None, self.recipe, count)

    @cached_property
    def code(self) -> str:
        """Stand-alone Python that defines `X`, `y`, and with a task `train` and `test`."""
        recipe, chosen = self.recipe, select(self.dataset, self.recipe)
        imports: set[str] = set()
        lines = embed(sample_rows) * bool(recipe.sample) + chosen.code
        if self.classes:
            lines += f"y, classes = pd.factorize(data[{recipe.target!r}], sort=True)\n"
        elif self.y is not None:
            lines += f"y = data[{recipe.target!r}].to_numpy(float)\n"
        if recipe.task:
            y = encode(chosen.data[recipe.target], chosen.task)[0]
            lines += split_keys(chosen.data, recipe)[1]
            if copied := self.copies is not None and recipe.split in ("random", "first"):
                lines += f"{embed(number_copies)}copies = number_copies(data[{[*self.features]}])\n"
            lines += split_code(y, copied, recipe, imports)
        if recipe.task == "classes" and recipe.label_noise:
            lines += embed(flip_labels)
            lines += f"y = flip_labels(y, train, {recipe.label_noise}, {recipe.split_seed})\n"
        lines += self.plan.code(imports, split=bool(recipe.task))
        header = "import numpy as np\nimport pandas as pd\n" + "".join(sorted(imports))
        return f"{self.dataset.code}\n{header}\n{lines}"


@dataclass(frozen=True, eq=False)
class Selection:
    """The rows and columns that a recipe keeps."""

    data: pd.DataFrame
    rows: Array
    numbers: list[str]
    categories: list[str]
    task: str | None  # what y holds
    notes: list[Phrase]
    code: str


def select(dataset: Dataset, recipe: Recipe) -> Selection:
    data, target, code, notes = dataset.frame, recipe.target, "data = frame", []
    task = recipe.task or ("classes" if labels_rows(dataset, target) else None)
    features = [name for name in recipe.features if not (task and name == target)]
    if len(features) < len(recipe.features):
        notes.append(N_("“{column}” is the target, so it is not a feature.", column=target))
    if not features:
        raise UserError(no_features(dataset, target))
    numbers = [
        name
        for name in features
        if dataset.kinds[name] != "category" and is_numeric_dtype(data[name])
    ]
    categories = [name for name in features if name not in numbers]
    used = [
        name for name in (*features, *([target] if task else [])) if data[name].dtype.kind == "f"
    ]
    if count := sum(int(np.isinf(data[name].to_numpy()).sum()) for name in used):
        data = data.replace([np.inf, -np.inf], np.nan)
        code += ".replace([np.inf, -np.inf], np.nan)"
        notes.append(N_("Infinite values ({count:,}) are treated as missing.", count=count))
    needed = features if recipe.missing == "drop" else []
    needed = [*needed, target] if recipe.task and target else needed
    rows = np.arange(len(data))
    if needed := [name for name in needed if data[name].hasnans]:
        rows = np.flatnonzero(data[needed].notna().all(axis=1))
        notes.append(
            N_(
                "Rows with a missing value in {columns} were left out ({count:,}).",
                columns=", ".join(needed),
                count=len(data) - len(rows),
            )
        )
        data, code = data.iloc[rows], f"{code}.dropna(subset={needed})"
    if not len(rows):
        raise UserError(
            N_("No complete row is left. Fill in the missing values, or choose other columns.")
        )
    if 0 < recipe.sample < len(rows):
        notes.append(
            N_(
                "Only a seeded sample of {rows:,} of the {total:,} rows is used.",
                rows=recipe.sample,
                total=len(rows),
            )
        )
        drawn = sample_rows(len(rows), recipe.sample)
        code += f".iloc[sample_rows({len(rows)}, {recipe.sample})]"
        data, rows = data.iloc[drawn], rows[drawn]
    return Selection(data, rows, numbers, categories, task, notes, code + "\n")


def no_features(dataset: Dataset, target: str | None) -> Phrase:
    reasons = {name: why for name, why in dataset.left_out.items() if name != target}
    if not reasons or set(dataset.features) - {target}:
        return N_("There are no features. Choose at least one column, or other data.")
    told: Phrase | str = "…" * (len(reasons) > 4)
    for name, why in reversed(list(reasons.items())[:4]):
        told = N_("“{column}”: {why} {more}", column=name, why=why, more=told)
    return N_(
        "There are no features, because every column was left out. {reasons}Change a column's "
        "type or role on the Data page.",
        reasons=told,
    )


def labels_rows(dataset: Dataset, target: str | None) -> bool:
    """Can the target serve as the true labels of an unsupervised result?"""
    class_like = dataset.task_of(target) == "classes"
    return class_like and 0 < dataset.frame[target].nunique() <= checks.MOST_LEVELS


def encode(column: pd.Series, task: str | None) -> tuple[Array, tuple[str, ...]]:
    if task == "numbers":
        return column.to_numpy(float, copy=True), ()
    codes, values = pd.factorize(column, sort=True)
    return codes, tuple(map(label, values))


def conform(new: pd.Series, known: pd.Series) -> pd.Series:
    """A column of new rows in the type that the dataset's column has."""
    if not is_numeric_dtype(known):
        return spelled_like(new.map(label, na_action="ignore"), known).astype(known.dtype)
    numbers = pd.to_numeric(new, errors="coerce").astype(float)
    if len(wrong := new[numbers.isna() & new.notna()]):
        raise UserError(
            N_("“{column}” needs numbers, not “{value}”.", column=new.name, value=wrong.iloc[0])
        )
    return numbers.replace([np.inf, -np.inf], np.nan)


def spelled_like(new: pd.Series, known: pd.Series) -> pd.Series:
    """Codes with the leading zeros that the known ones have, since spreadsheets drop them."""
    codes = [each for each in known.unique() if isinstance(each, str) and each.isdecimal()]
    counts = Counter(code.lstrip("0") for code in codes)
    whole = {code.lstrip("0") or "0": code for code in codes if counts[code.lstrip("0")] == 1}
    return new.map(whole).where(new.isin(list(whole)), new) if whole else new


def copies_in(dataset: Dataset, chosen: Selection) -> Array | None:
    """Only an upload is searched: built-in data keeps the splits that textbooks use."""
    if not dataset.uploaded:
        return None
    table = chosen.data[chosen.numbers + chosen.categories]
    if (choice := (chosen.code, *table)) not in dataset.copied:
        dataset.copied[choice] = has_copies(table)
    return number_copies(table) if dataset.copied[choice] else None


def class_notes(y: Array, classes: tuple[str, ...], train: Array, test: Array) -> list[Phrase]:
    seen = np.bincount(y[train], minlength=len(classes)) > 0
    if seen.sum() < 2:
        raise UserError(N_("The training rows hold only one class. Change the split."))
    notes = []
    if unseen := ", ".join(np.compress(~seen, classes)):
        notes.append(N_("These classes have no training rows: {classes}.", classes=unseen))
    tested = np.bincount(y[test], minlength=len(classes)) > 0
    if len(test) and (untested := ", ".join(np.compress(~tested, classes))):
        notes.append(N_("These classes have no test rows: {classes}.", classes=untested))
    return notes


def prepare(dataset: Dataset, recipe: Recipe, memory: float = ANY_MEMORY) -> Prepared:
    checks.check_choices(dataset, recipe)
    chosen = select(dataset, recipe)
    data, numbers, notes = chosen.data, chosen.numbers, chosen.notes
    checks.check_width(data, numbers, chosen.categories, memory)
    if recipe.task:
        checks.check_target(data[recipe.target], recipe.task)
    y, classes = encode(data[recipe.target], chosen.task) if chosen.task else (None, ())
    copies = copies_in(dataset, chosen) if recipe.task else None
    train, test = split_rows(len(data), y, split_keys(data, recipe)[0], copies, recipe)
    if copies is not None:
        notes += copies_notes(copies, train, test, recipe.split)
    if y is not None and recipe.task == "classes":
        notes += class_notes(y, classes, train, test)
        if recipe.label_noise:
            y = flip_labels(y, train, recipe.label_noise, recipe.split_seed)

    routine = []
    if missing := sum(int(np.isnan(data[name].to_numpy(float)).sum()) for name in numbers):
        routine.append(
            N_(
                "Missing values ({count:,}) were filled in with their column's median.",
                count=missing,
            )
        )
    if chosen.categories:
        named = ", ".join(chosen.categories[:10]) + ", …" * (len(chosen.categories) > 10)
        routine.append(
            N_(
                "These categories were one-hot encoded, with a 0/1 column for each value: {columns}.",
                columns=named,
            )
        )
    log = [index for index, name in enumerate(numbers) if name in recipe.log]
    pooled = [n for n in chosen.categories if data[n].nunique(dropna=False) > checks.MOST_LEVELS]
    if pooled:
        notes.append(
            N_(
                "These categories keep their {count} commonest values, and pool the rest as “…”: {columns}.",
                count=POOLED_LEVELS,
                columns=", ".join(pooled),
            )
        )
    categories = sorted(chosen.categories, key=lambda name: name in pooled)
    plan = Plan(
        numbers, categories, log, missing > 0, recipe.scale, recipe.reduce_to, tuple(pooled)
    )
    checks.check_values(data, plan, train)
    pipeline = plan.fit(data, train)
    return Prepared(
        key=digest(dataset.key, recipe),
        dataset=dataset,
        recipe=recipe,
        X=plan.apply(pipeline, data, np.arange(len(data))),
        names=plan.names(pipeline),
        rows=chosen.rows,
        y=y,
        classes=classes,
        train=train,
        test=test,
        copies=copies,
        notes=(*notes, *routine),
        routine=tuple(routine),
        plan=plan,
        pipeline=pipeline,
    )
