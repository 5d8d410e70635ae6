"""One script for a whole comparison. Each configuration is its lab's own code, inside a function."""

from collections.abc import Mapping, Sequence

from algorithms.compare.disagreement import NEIGHBOUR_ROWS, neighbour_count
from algorithms.compare.verdict import fold_summary
from algorithms.params import Settings
from algorithms.prediction.family import decide
from algorithms.prediction.metrics import balanced_accuracy
from algorithms.sampling import sample_code
from algorithms.source import embed, function
from datasets import Prepared
from ui.algorithm import Algorithm
from ui.compare.comparison import Comparison
from ui.data.choose import training_rows
from ui.export.results import Export
from ui.prediction.script import metrics_code


def unsupervised_code(comparison: Comparison, exports: dict[str, Export]) -> str:
    data, clustering = comparison.data, comparison.family == "clustering"
    result = "labels" if clustering else "scores"
    code = data.code + "".join(
        function(f"fit_{letter}", "X", export.code().removeprefix(data.code), f"{result}, metrics")
        for letter, export in exports.items()
    )
    code += f"{result}, metrics = {{}}, {{}}\n"
    for each in comparison.entries:
        place = f"{result}[{each.letter!r}]"
        # A supervised reduction's code applies the split itself. The others get training rows.
        knows_split = not clustering and bool(each.algorithm.tasks)
        rows = "X[train]" if data.recipe.task and not knows_split else "X"
        code += f"{place}, metrics[{each.letter!r}] = fit_{each.letter}({rows})\n"
        code += f"{place} = {place}[train]\n" * knows_split
    if clustering:
        return code
    code += "X = X[train]\n" * bool(data.recipe.task)
    count, sampled = neighbour_count(len(data.train)), len(data.train) > NEIGHBOUR_ROWS
    trust = f"trustworthiness(X[checked], found[checked], n_neighbors={count})" if count else None
    return code + (
        "\nfrom sklearn.manifold import trustworthiness\n"
        f"checked = {sample_code(NEIGHBOUR_ROWS) if sampled else 'np.arange(len(X))'}\n"
        "for name, found in scores.items():\n"
        f'    metrics[name]["trustworthiness"] = {trust}\n'
    )


def models_code(data: Prepared, models: Mapping[str, tuple[Algorithm, Settings]]) -> str:
    """Lines that define the data and `models`, a function for each that fits it and predicts."""
    n_classes, functions = len(data.classes), []
    code = data.code + f"n_classes = {n_classes}\n" * bool(n_classes)
    for name, (algorithm, params) in models.items():
        fitting = algorithm.code(*training_rows(data), n_classes, **params)
        called = f"fit_{name.replace('-', '_')}"
        code += function(called, "X, y, train", fitting, "output")
        functions.append(f"{name!r}: {called}")
    return code + f"models = {{{', '.join(functions)}}}\n"


def validation_code(data: Prepared, folds: int, prefixes: Sequence[str]) -> str:
    """Lines that add the folds' scores to `metrics`. A prefix is "cv" or "cv_balanced"."""
    score = "accuracy_score" if data.classes else "r2_score"
    scorers = {"cv": score, "cv_balanced": balanced_accuracy.__name__}
    measures = ", ".join(f'"{prefix}": {scorers[prefix]}' for prefix in prefixes)
    return (
        function("prepare_on", "train", data.plan.code(set(), split=True), "X")
        + embed(decide, fold_summary, *[balanced_accuracy] * ("cv_balanced" in prefixes))
        + f"from sklearn.metrics import {score}\n"
        + "# The same folds of the training rows for every model, with the preparation refitted.\n"
        + data.folds_code(folds)
        + "validated = {name: [] for name in models}\n"
        "for fitting, validating in folds:\n"
        "    X_fold, held = prepare_on(train[fitting]), train[validating]\n"
        "    for name, fit in models.items():\n"
        "        predicted = decide(fit(X_fold, y, train[fitting]))\n"
        "        validated[name].append((y[held], predicted[held]))\n"
        "for name, pairs in validated.items():\n"
        f"    for prefix, score in {{{measures}}}.items():\n"
        "        found = [score(*pair) for pair in pairs]\n"
        "        metrics[name] |= fold_summary([each for each in found if each is not None], prefix)\n"
    )


def prediction_code(comparison: Comparison) -> str:
    data, entries = comparison.data, comparison.contestants
    code = models_code(data, {each.letter: (each.algorithm, each.params) for each in entries})
    code += function("measure", "output", metrics_code(len(data.classes)), "metrics") + (
        "outputs = {name: fit(X, y, train) for name, fit in models.items()}\n"
        "metrics = {name: measure(output) for name, output in outputs.items()}\n"
    )
    if not comparison.verdict:
        return code
    prefixes = ["cv", "cv_balanced"] if entries[0].scene.balanced else ["cv"]
    return code + validation_code(data, comparison.folds, prefixes)
