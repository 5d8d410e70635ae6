"""Settings that any predicting algorithm may have."""

from algorithms.params import Choice, Number
from algorithms.text import N_

CLASS_WEIGHT = Choice(
    "class_weight",
    N_("Class weights, class_weight"),
    N_(
        "Balanced gives every class the same total weight in training. The model then tends to "
        "find more of a rare class, and to raise more false alarms."
    ),
    "none",
    {"none": N_("None"), "balanced": N_("Balanced")},
    folded=True,
    when=lambda settings: settings.get("task") != "numbers",
)
THRESHOLD = Number(
    "threshold",
    N_("Decision threshold"),
    N_("A higher threshold calls fewer rows positive: recall falls, and precision tends to rise."),
    default=0.5,
    low=0,
    high=1,
    step=0.005,
    lookup=True,
    resets_with=("dataset", "file", "target", "algorithm"),
)
