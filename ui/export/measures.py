"""The keys of a results file's `metrics`, in words."""

from collections.abc import Mapping

from algorithms.text import N_, _

MEASURES = {
    "accuracy": N_("Accuracy"),
    "balanced_accuracy": N_("Balanced accuracy"),
    "precision": N_("Precision"),
    "recall": N_("Recall"),
    "f1": "F1",
    "roc_auc": N_("Area under the ROC curve"),
    "rare_recall": N_("Recall of the rare class"),
    "rare_precision": N_("Precision of the rare class"),
    "rare_average_precision": N_("Average precision of the rare class"),
    "r2": N_("R²"),
    "rmse": N_("Root mean squared error"),
    "mae": N_("Mean absolute error"),
    "lift": N_("Lift"),
    "spread": N_("Spread between folds"),
    "n_clusters": N_("Clusters"),
    "n_noise": N_("Noise points"),
    "inertia": N_("Sum of squared errors (SSE)"),
    "silhouette": N_("Silhouette"),
    "calinski_harabasz": N_("Calinski-Harabasz"),
    "davies_bouldin": N_("Davies-Bouldin"),
    "ari": N_("Adjusted Rand index (ARI)"),
    "nmi": N_("Normalised mutual information (NMI)"),
    "segment_sizes": N_("Sizes of the segments"),
    "n_components": N_("Components"),
    "explained_variance": N_("Variance of each component"),
    "explained_variance_ratio": N_("Share of each component"),
    "reconstruction_error": N_("Reconstruction error"),
    "fisher_ratio": N_("Fisher ratio"),
    "kl_divergence": N_("KL divergence"),
    "trustworthiness": N_("Trustworthiness"),
    "n_baskets": N_("Baskets"),
    "n_items": N_("Items"),
    "min_count": N_("Minimum support, in baskets"),
    "n_itemsets": N_("Itemsets"),
    "n_rules": N_("Rules"),
    "n_rules_apart": N_("Rules that set each segment apart"),
}


def measure_name(key: str, models: Mapping[str, object]) -> str:
    """A key may start with the rows that were scored, or with one of `models` and "_cv_"."""
    model, validated, measure = key.partition("_cv_")
    if validated:
        words = {"model": models.get(model, model), "measure": measure_name(measure, {})}
        return _("{measure} ({model}, cross-validated)", **words)
    side, __, measure = key.partition("_")
    sides = {"train": _("training rows"), "test": _("test rows"), "baseline": _("the baseline")}
    if side in sides:
        return _("{measure} ({rows})", measure=measure_name(measure, {}), rows=sides[side])
    return str(MEASURES.get(key) or key.replace("_", " ").capitalize())
