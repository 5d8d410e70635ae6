"""The pictures of the home page. Each is a real fit."""

from typing import Any

from ui.charts.board import Chart
from ui.charts.marks import svg_address
from ui.labs.clustering.figures.animation import animation
from ui.page.navigation import labs
from ui.runtime.cache import cached

# The run that the main picture plays, and that its link opens. A poor start makes long trails.
FIRST_STEP: dict[str, Any] = {
    "dataset": "blobs",
    "n_samples": 300,
    "algorithm": "kmeans",
    "init": "placed",
    "start_points": "-4,3.5;-3.5,1;-1,4;-3,-3",
}


@cached
def moving_picture(language: object) -> str:
    return svg_address(animation(labs()["clustering"].fit_link(FIRST_STEP)))


@cached
def card_chart(lab: str, title: str) -> Chart:
    drawn = labs()[lab].preview()
    for name in ("xaxis", "yaxis"):
        drawn["layout"][name] = drawn["layout"].get(name, {}) | {"visible": False}
    drawn["layout"] |= {
        "margin": dict.fromkeys("lrtb", 0),
        "showlegend": False,
        "title": {"text": ""},
        "meta": {"alt": title},
    }
    return Chart(drawn)
