"""Settings that any predicting algorithm may have."""

from dataclasses import dataclass

from algorithms.curves import round_scale
from algorithms.params import Choice, Number, Settings
from algorithms.text import N_


@dataclass(frozen=True)
class Penalty(Number):
    """A logarithmic slider that begins with 0, which turns it off."""

    def stops(self) -> list[float]:
        return [0.0, *super().stops()]


def has_classes(settings: Settings) -> bool:
    return settings.get("task") != "numbers"


def round_range(low: float, high: float) -> tuple[float, float, float]:
    """The ends and the step of a slider that covers these values in round steps."""
    step = round_scale(float(high - low))[1]
    first, last = (float(f"{count * step:.12g}") for count in (low // step, -(-high // step)))
    return first, last, step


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
    when=has_classes,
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
