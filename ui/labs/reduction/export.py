"""A reduction as results, rows and a script."""

from typing import Any

from algorithms.prediction.metrics import baseline_accuracy
from algorithms.reduction.family import Linear
from algorithms.reduction.lda import Discriminant
from algorithms.reduction.pca import Principal
from algorithms.reduction.tsne import Embedding
from algorithms.text import N_
from algorithms.work import Array
from ui.data.choose import data_notes
from ui.export.results import Export, rows_with, split_column
from ui.labs.reduction.conclusion import conclusion_of
from ui.labs.reduction.scene import Scene, accuracy_of, held_out, row_errors
from ui.labs.reduction.script import lda_functions


def notes_of(scene: Scene[Any]) -> list[object]:
    data, notes = scene.data, list[object](scene.fit.notes)
    if len(data.test):
        if scene.settings.get("fit_on") == "all":
            notes.append(
                N_("On all rows together LDA finds no axis, as when class means are equal.")
            )
        notes.append(
            N_(
                "The axes come from the {train:,} training rows, and {test:,} rows are held out.",
                train=len(data.train),
                test=len(data.test),
            )
        )
    elif (scored := held_out(scene)) is not scene:
        notes.append(
            N_(
                "The axes come from all {rows:,} rows. Test accuracy is that of a separate fit to "
                "{train:,} of them, on the other {test:,}.",
                rows=len(data.X),
                train=len(scored.data.train),
                test=len(scored.data.test),
            )
        )
    elif scene.split is not None:
        notes.append(
            N_(
                "LDA cannot be fitted to the training rows alone, so there is no test accuracy. "
                "Lower Test share, or raise Shrinkage."
            )
        )
    if data.recipe.reduce_to:
        notes.append(
            N_(
                "The columns here are already principal components. "
                "To see the originals, set “Reduce with PCA to” to 0 under “Prepare the data”."
            )
        )
    return [*notes, *data_notes(data)]


def metrics_of(scene: Scene[Any]) -> dict[str, Any]:
    fit, count = scene.fit, scene.count
    if isinstance(fit, Embedding):
        return {
            "n_components": count,
            "kl_divergence": fit.snapshots[-1].divergence,
            "trustworthiness": fit.trustworthiness,
        }
    metrics = {"n_components": count, "explained_variance_ratio": fit.shares[:count].tolist()}
    if isinstance(fit, Discriminant):
        scored = held_out(scene)
        train, test = scored.data.train, scored.data.test
        return metrics | {
            "fisher_ratio": fit.values[:count].tolist(),
            "train_accuracy": accuracy_of(scene, scene.data.train),
            "test_accuracy": accuracy_of(scored, test),
            "baseline_accuracy": baseline_accuracy(scored.labels, train, test),
        }
    metrics["explained_variance"] = fit.values[:count].tolist()
    if isinstance(fit, Principal):
        metrics["reconstruction_error"] = float(fit.errors[count])
    return metrics


def new_columns(scene: Scene[Any], X: Array) -> dict[str, Any]:
    """The columns that are added to prepared rows, including those of a second file."""
    fit = scene.fit
    columns = dict(zip(fit.names(scene.count), scene.transform(X).T, strict=True))
    if isinstance(fit, Discriminant):
        columns["predicted"] = [scene.data.classes[each] for each in fit.predict(X, scene.count)]
    return columns


def score_columns(scene: Scene[Any]) -> dict[str, Any]:
    columns = new_columns(scene, scene.data.X)
    if isinstance(scene.fit, Principal):
        columns["reconstruction_error"] = row_errors(scene, scene.count)
    if isinstance(scene.fit, Discriminant):
        scored = held_out(scene)
        columns["split"] = split_column(scored.data)
        if scored is not scene:
            # The test accuracy counts these, as `predicted` comes from a fit that saw every row.
            columns["predicted_by_train_fit"] = new_columns(scored, scored.data.X)["predicted"]
    return columns


def code_of(scene: Scene[Any]) -> str:
    def fitting(each: Scene[Any]) -> str:
        return f"{each.data.code}\n{each.algorithm.code(each.fit, each.count, **each.params)}"

    if (scored := held_out(scene)) is scene:
        return fitting(scene)
    again = fitting(scene).removeprefix(scene.data.dataset.code).replace(lda_functions(), "")
    return (
        f"# First a fit to the training rows, for the test accuracy.\n{fitting(scored)}"
        'tested = {name: metrics[name] for name in ("test_accuracy", "baseline_accuracy")}\n\n'
        f"# Then a fit to all rows, for the axes.\n{again.lstrip()}"
        "metrics |= tested\n"
    )


def export_of(scene: Scene[Any]) -> Export:
    data, fit = scene.data, scene.fit
    extra = {"columns": data.names, "fitted_rows": fit.rows}
    if isinstance(fit, Linear):
        extra |= {"mean": fit.mean, "loadings": fit.axes[: scene.count]}
    if isinstance(fit, Discriminant):
        extra |= {"classes": [data.classes[each] for each in fit.classes], "class_means": fit.means}
    return Export(
        scene.settings["algorithm"],
        {"n_components": scene.settings.get("n_components", scene.count), **scene.params},
        metrics_of(scene),
        lambda: rows_with(data, score_columns(scene)),
        lambda: code_of(scene),
        notes_of(scene),
        extra,
        data,
        lambda new: new_columns(scene, new),
        lambda: conclusion_of(scene),
    )
