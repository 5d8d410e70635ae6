"""Ready-made experiments. Each is only a link."""

from urllib.parse import parse_qsl

import streamlit as st

from algorithms.text import N_, _
from ui.page.navigation import FILES

PRESETS = {
    "spirals": (N_("Solve the two spirals"), "dataset=spirals&hidden_layer_sizes=8,8,8&epochs=300"),
    "separable": (
        N_("A perceptron finds a line"),
        "dataset=parallel-bands&n_samples=100&algorithm=perceptron&step=0",
    ),
    "xor": (N_("A perceptron fails on XOR"), "dataset=xor-points&algorithm=perceptron"),
    "by-hand": (
        N_("Backpropagation by hand, on XOR"),
        "dataset=xor-points&hidden_layer_sizes=2&solver=sgd&learning_rate=0.5&seed=3&epochs=0"
        "&follow=row&row=4&step=0",
    ),
    "inputs": (
        N_("Extra inputs instead of hidden layers"),
        "dataset=circles&hidden_layer_sizes=0&inputs=squares",
    ),
    "vanishing": (
        N_("Vanishing gradients"),
        "dataset=moons&hidden_layer_sizes=4,4,4,4,4,4&activation=sigmoid&solver=sgd"
        "&learning_rate=0.1&tab=gradients",
    ),
    "dead": (
        N_("Dead ReLUs"),
        "dataset=circles&hidden_layer_sizes=8,8&activation=relu&learning_rate=0.3&tab=gradients",
    ),
    "overflow": (
        N_("A learning rate that is too high"),
        "dataset=curve&hidden_layer_sizes=0&solver=sgd&learning_rate=3",
    ),
    "digits": (N_("Handwritten digits"), "dataset=digits&tab=digits"),
}


def presets_menu() -> None:
    with st.popover(_("Presets"), key="presets", width="stretch"):
        for title, query in PRESETS.values():
            st.page_link(FILES["network"], label=str(title), query_params=dict(parse_qsl(query)))
