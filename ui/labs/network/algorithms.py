"""The multilayer perceptron's settings, and the sizes that it refuses."""

import re
from dataclasses import dataclass, replace

from algorithms.params import SEED, Choice, Choices, Flag, Number, Settings, Text
from algorithms.prediction.imbalance import CLASS_WEIGHT
from algorithms.text import N_, UserError

MOST_LAYERS, MOST_NEURONS, MOST_EPOCHS = 6, 128, 5000
WIDE = 16  # more columns than this get other defaults


@dataclass(frozen=True)
class Penalty(Number):
    """A logarithmic slider that can also be off."""

    def stops(self) -> list[float]:
        return [0.0, *super().stops()]


def widths_of(text: str) -> tuple[int, ...]:
    words = re.findall(r"[^,，;\s()\[\]]+", text)
    if words in (["0"], ["none"]):
        return ()
    if len(words) > MOST_LAYERS or not all(
        re.fullmatch("[0-9]{1,3}", word) and 1 <= int(word) <= MOST_NEURONS for word in words
    ):
        raise UserError(
            N_(
                "Hidden layers cannot be “{text}”. List up to {layers} widths from 1 to {neurons}, "
                "such as 8, 4, or write 0 for none.",
                text=text[:40],
                layers=MOST_LAYERS,
                neurons=MOST_NEURONS,
            )
        )
    return tuple(map(int, words))


def widths_text(widths: list[int]) -> str:
    return ",".join(map(str, widths)) or "0"


def stops_early(settings: Settings) -> bool:
    return bool(settings["early_stopping"])


EPOCHS = Number(
    "epochs",
    N_("Epochs"),
    N_("More passes over the training rows. Drag back to see the model as it was earlier."),
    default=100,
    low=0,
    high=500,
    limits=(0, MOST_EPOCHS),
    lookup=True,
    resets_with=("algorithm",),
)
LEARNING_RATE = Number(
    "learning_rate",
    N_("Learning rate"),
    N_("Larger steps learn faster, until they overshoot and the loss jumps about or overflows."),
    default=0.01,
    low=0.0001,
    high=10,
    step=0.0001,
    log=True,
    limits=(1e-8, 1e6),
    resets_with=("algorithm",),
)
ACTIVATION = Choice(
    "activation",
    N_("Activation"),
    N_("What a hidden neuron does to its sum. Linear layers add up to one straight boundary."),
    "tanh",
    {"sigmoid": N_("Sigmoid"), "tanh": "tanh", "relu": "ReLU", "linear": N_("Linear")},
)
INPUTS = Choices(
    "inputs",
    N_("Extra inputs"),
    N_("Gives the network ready-made curves, so that it needs fewer neurons."),
    (),
    {"squares": N_("Squares"), "product": N_("Product"), "sines": N_("Sines")},
    when=lambda settings: settings.get("planar", False),
)
PARAMS = (
    EPOCHS,
    replace(
        LEARNING_RATE,
        suit=lambda X, settings: {"default": 0.002 if X.shape[1] > WIDE else 0.01},
        resets_with=("algorithm", "wide"),
    ),
    Text(
        "hidden_layer_sizes",
        N_("Hidden layers"),
        N_(
            "The neurons in each layer, such as 8, 4; or 0 for no hidden layer. More can bend the "
            "boundary more. The + and − in the diagram change this too."
        ),
        "6,4",
        suit=lambda X, settings: {"default": "32" if X.shape[1] > WIDE else "6,4"},
        resets_with=("wide",),
    ),
    ACTIVATION,
    INPUTS,
    Choice(
        "solver",
        N_("Optimiser"),
        N_("Momentum keeps rolling in the recent direction; Adam also sizes each weight's step."),
        "adam",
        {"sgd": "SGD", "momentum": N_("Momentum"), "adam": "Adam"},
    ),
    Number(
        "batch_size",
        N_("Batch size"),
        N_("Larger batches make fewer and steadier steps in an epoch."),
        default=32,
        low=1,
        high=5000,
        log=True,
        limits=(1, 10**6),
    ),
    CLASS_WEIGHT,
    *(
        Penalty(name, label, about, 0.0, 1e-4, 10, 1e-4, log=True, limits=(0, 1e4), folded=True)
        for name, label, about in [
            ("l1", N_("L1 penalty"), N_("More pushes the weights that help least to nearly 0.")),
            ("alpha", N_("L2 penalty"), N_("More shrinks all weights, and smooths the boundary.")),
        ]
    ),
    Flag(
        "early_stopping",
        N_("Early stopping"),
        N_("Holds out some training rows, and stops when their loss no longer falls."),
        False,
        folded=True,
    ),
    Number(
        "validation_fraction",
        N_("Validation share"),
        N_("More validation rows judge more steadily, and leave fewer to learn from."),
        default=0.1,
        low=0.05,
        high=0.5,
        step=0.05,
        folded=True,
        when=stops_early,
    ),
    Number(
        "n_iter_no_change",
        N_("Patience"),
        N_("More epochs without a better validation loss are allowed before training stops."),
        default=10,
        low=1,
        high=100,
        folded=True,
        when=stops_early,
    ),
    SEED,
)


def shape_of(columns: int) -> dict[str, bool]:
    """What PARAMS need to know about the data. It goes among the settings, before them."""
    return {"planar": columns == 2, "wide": columns > WIDE}
