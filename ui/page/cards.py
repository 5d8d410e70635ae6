"""Each lab's picture on the home page: a real fit, drawn small."""

from ui.charts.board import Chart
from ui.page.navigation import labs
from ui.runtime.cache import cached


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
