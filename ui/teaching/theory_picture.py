"""The picture of a theory screen: the lab's main chart for the preset that works."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qs

from algorithms.params import Param
from datasets import BUILT_IN
from ui.charts.board import Chart
from ui.data.choose import load_dataset
from ui.data.preparation import preparation_params
from ui.locales.names import translate_names_of
from ui.page.navigation import labs
from ui.teaching.theory import Theory


def theory_chart(name: str, theory: Theory) -> Chart:
    lab, tokens = labs()[theory.lab], parse_qs(theory.works.query)
    if BUILT_IN[tokens["dataset"][0]].kind != BUILT_IN[lab.dataset].kind:
        # Only a page can turn one kind of data into another, such as a table into baskets.
        tokens = {"dataset": [lab.dataset]}
    settings: dict[str, Any] = {"dataset": tokens["dataset"][0], "algorithm": name}
    translate_names_of(settings["dataset"])

    def read(params: Iterable[Param], points: Any = None) -> None:
        for param in params:
            if param.when(settings):
                if param.adapt_to_data:
                    param = replace(param, **param.adapt_to_data(points, settings))
                given = tokens.get(param.name)
                settings[param.name] = param.parse(given) if given else param.default

    source = BUILT_IN[settings["dataset"]]
    read(source.params)
    if source.kind == "table":
        read(preparation_params(load_dataset(settings), settings, bool(lab.algorithms[name].tasks)))
    data = lab.data(settings)
    read(lab.params(name, data), lab.points(data))
    read(lab.view_params(name, data))
    charts = lab.display_of(name).overview(lab.fit(data, settings)).charts
    return Chart(max(charts, key=lambda chart: chart.width).figure if charts else lab.preview())
