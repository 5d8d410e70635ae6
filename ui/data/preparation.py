"""The settings that turn a table into arrays."""

from collections.abc import Iterator
from dataclasses import replace

from algorithms.params import SEED, Choice, Choices, Number, Param, Settings
from algorithms.text import N_, Phrase, UserError, _, listed
from datasets import Dataset
from datasets.preparation.prepared import labels_rows
from datasets.reading.options import MOST_ROWS

FEWEST_TO_SAMPLE = 2000
SCALES = {"none": N_("None"), "standard": N_("Standardise"), "minmax": N_("Scale to 0–1")}
MISSING = {"impute": N_("Fill them in"), "drop": N_("Drop those rows")}
TASKS = {"classes": N_("Classes"), "numbers": N_("Numbers")}
SPLITS = {
    "random": N_("At random"),
    "first": N_("Train on the first rows"),
    "group": N_("By a group column"),
    "time": N_("In time order"),
}


def preparation_params(
    dataset: Dataset, chosen: Settings, predict: bool, predict_later: bool = False
) -> Iterator[Param]:
    """The preparation settings, one by one. `chosen` must hold the values of the earlier ones.

    With `predict_later`, any target is kept from the features, although there is no split yet.
    """
    for param in each_param(dataset, chosen, predict, predict_later):
        yield replace(param, resets_with=("dataset", "file", *param.resets_with))


def each_param(
    dataset: Dataset, chosen: Settings, predict: bool, predict_later: bool
) -> Iterator[Param]:
    columns = {name: name for name, kind in dataset.kinds.items() if kind != "empty"}
    yield from target_params(dataset, chosen, predict, predict_later)
    target = chosen["target"]
    unseen = (target,) if predict or predict_later or labels_rows(dataset, target) else ()
    offered = {name: name for name in columns if name not in unseen}
    usual = tuple(name for name in dataset.features if name not in unseen)
    features = N_("The columns that the model sees. Categories become one 0/1 column each.")
    yield Choices("features", N_("Features"), features, usual, offered, ignored=unseen)
    scaling = N_("Without scaling, the column with the largest numbers decides every distance.")
    yield Choice("scale", N_("Scaling"), scaling, dataset.scale, SCALES)
    numbers = {name: name for name in chosen["features"] if dataset.kinds[name] == "number"}
    logs = N_("Takes log(1 + x), which shortens a long tail such as that of spending.")
    yield Choices("log", N_("Log of skewed columns"), logs, (), numbers, ignored=unseen)
    filling = N_("A missing number is filled in with the median of the training rows.")
    yield Choice("missing", N_("Missing values"), filling, "impute", MISSING)
    if len(chosen["features"]) > 1:
        reducing = N_("Replaces the features by this many principal components. 0 keeps them all.")
        most = min(len(chosen["features"]), 50)
        yield Number("reduce_to", N_("Reduce with PCA to"), reducing, 0, 0, most, limits=(0, 1000))
    if dataset.uploaded and len(dataset.frame) > FEWEST_TO_SAMPLE:
        sampling = N_("A seeded sample of so many rows is quicker. 0 uses them all.")
        label, rows = N_("Sample of rows"), len(dataset.frame)
        yield Number(
            "sample", label, sampling, 0, 0, rows - rows % 1000, 1000, limits=(0, MOST_ROWS)
        )
    if predict:
        yield from split_params(dataset, chosen, columns)


def target_params(
    dataset: Dataset, chosen: Settings, predict: bool, predict_later: bool
) -> Iterator[Param]:
    usable: dict[str, Phrase | str] = {"": N_("None")}
    usable |= {name: name for name, kind in dataset.kinds.items() if kind in ("number", "category")}
    likely = dataset.target or dataset.likely_target or ""
    if not predict:
        default = likely if predict_later else dataset.target or ""
        about = N_("Known classes to check the result against. The model never sees them.")
        yield Choice("target", N_("True labels"), about, default, usable)
        return
    yield Choice("target", N_("Target"), N_("The column to predict."), likely, usable)
    if not chosen["target"] and (
        constant := [n for n, kind in dataset.kinds.items() if kind == "constant"]
    ):
        raise UserError(
            _(
                "Choose a Target under “Prepare the data”. These columns hold only one value, "
                "so they cannot be predicted: {columns}.",
                columns=listed(constant, 10),
            )
        )
    if not chosen["target"]:
        raise UserError(
            _(
                "This lab needs a column to predict. Choose a Target under “Prepare the data”, or other data."
            )
        )
    tasks = TASKS if dataset.kinds[chosen["target"]] == "number" else {"classes": TASKS["classes"]}
    about = N_("Whether the target's values name classes or measure an amount.")
    task = dataset.task_of(chosen["target"])
    yield Choice("task", N_("The target holds"), about, task, tasks, resets_with=("target",))


def split_params(dataset: Dataset, chosen: Settings, columns: dict[str, str]) -> Iterator[Param]:
    held = N_("More test rows give a steadier score, and leave fewer to learn from.")
    yield Number(
        "test_size",
        N_("Test share"),
        held,
        float(dataset.test_size),
        0,
        0.9,
        0.05,
        limits=(0, 0.99),
    )
    if chosen["task"] == "classes":
        flips = N_("The share of training rows that get a wrong label. Test rows stay true.")
        yield Number("label_noise", N_("Label noise"), flips, 0.0, 0, 0.5, 0.01)
    how = N_(
        "Keep a group's rows together, or test on the latest rows. Folds follow the same rule."
    )
    yield Choice("split", N_("Split"), how, dataset.split, SPLITS)
    if chosen["split"] in ("group", "time"):
        by = N_("The column that holds the group or the time.")
        likely = "date" if chosen["split"] == "time" else "identifier"
        default = next(
            (name for name in columns if dataset.kinds[name] == likely), next(iter(columns))
        )
        yield Choice("split_by", N_("Split by"), by, default, columns, resets_with=("split",))
    yield replace(SEED, name="split_seed", label=N_("Split seed"), default=dataset.split_seed)
