"""Settings that any predicting algorithm may have."""

from algorithms.params import Choice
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
