"""The network lab's algorithms and their settings."""

from dataclasses import replace
from typing import Any

from algorithms.network import mlp, perceptron
from algorithms.params import SEED, Choice, Choices, Flag, Number, Settings, Text
from algorithms.text import N_, Phrase
from ui.algorithm import Algorithm, by_name
from ui.labs.network import script
from ui.prediction.settings import CLASS_WEIGHT, Penalty

WIDE = 16  # more columns than this get other defaults


def widths_text(widths: list[int]) -> str:
    return ",".join(map(str, widths)) or "0"


def penalty(name: str, label: Phrase, about: Phrase) -> Penalty:
    return Penalty(name, label, about, 0.0, 1e-4, 10, 1e-4, log=True, limits=(0, 1e4), folded=True)


def stops_early(settings: Settings) -> bool:
    return bool(settings["early_stopping"])


EPOCHS = Number(
    "epochs",
    N_("Epochs"),
    N_("More passes over the training rows. Drag back to see the model as it was earlier."),
    default=100,
    low=0,
    high=500,
    limits=(0, mlp.MOST_EPOCHS),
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
    N_(
        "What a hidden neuron does to its sum. With a linear activation, the boundary stays straight."
    ),
    "tanh",
    {"sigmoid": N_("Sigmoid"), "tanh": "tanh", "relu": "ReLU", "linear": N_("Linear")},
)
INPUTS = Choices(
    "inputs",
    N_("Extra inputs"),
    N_("Gives the network ready-made curves, so that it needs fewer neurons."),
    (),
    {"squares": N_("Squares"), "product": N_("Product"), "sines": N_("Sines")},
)
MLP = (
    EPOCHS,
    replace(
        LEARNING_RATE,
        adapt_to_data=lambda X, settings: {"default": 0.002 if X.shape[1] > WIDE else 0.01},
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
        adapt_to_data=lambda X, settings: {"default": "32" if X.shape[1] > WIDE else "6,4"},
        resets_with=("wide",),
    ),
    ACTIVATION,
    INPUTS,
    Choice(
        "solver",
        N_("Optimiser"),
        N_(
            "Momentum keeps moving in the recent direction. Adam also adapts the step size for each weight."
        ),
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
    penalty(
        "l1", N_("L1 penalty"), N_("A larger penalty pushes the least useful weights to nearly 0.")
    ),
    penalty(
        "alpha",
        N_("L2 penalty"),
        N_("A larger penalty shrinks all weights, and smooths the boundary."),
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
        N_(
            "More validation rows give a steadier estimate of the loss, and leave fewer rows to learn from."
        ),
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
        N_("Training stops after this many epochs without a better validation loss."),
        default=10,
        low=1,
        high=100,
        folded=True,
        when=stops_early,
    ),
    SEED,
)


PERCEPTRON = (
    replace(EPOCHS, default=20, high=200),
    replace(
        LEARNING_RATE,
        default=1.0,
        low=0.01,
        help=N_("From zero weights, a larger rate only scales them: the line stays the same."),
    ),
    Flag("shuffle", N_("Shuffle"), N_("Visits the rows in a new order in each epoch."), False),
    replace(SEED, folded=False, when=lambda settings: settings["shuffle"]),
    CLASS_WEIGHT,
)
BY_EPOCH: dict[str, Any] = {"path": EPOCHS.name, "unit": N_("Epoch")}

ALGORITHMS = by_name(
    Algorithm(
        "mlp",
        N_("Multilayer perceptron"),
        MLP,
        mlp.fit,
        script.mlp_code,
        tasks=("classes", "numbers"),
        train=mlp.train,
        **BY_EPOCH,
    ),
    Algorithm(
        "perceptron",
        N_("Perceptron"),
        PERCEPTRON,
        perceptron.fit,
        script.perceptron_code,
        tasks=("classes",),
        train=perceptron.train,
        **BY_EPOCH,
    ),
)
