"""The clustering lab's declaration."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from typing import Any, cast

from algorithms.clustering.tree import TreeFit, round_height
from algorithms.params import Param, Settings
from datasets import Prepared
from ui.algorithm import Display
from ui.charts.board import Board, Figure
from ui.charts.component import LIVE_CELLS
from ui.charts.marks import colours, dots, figure
from ui.charts.paths import is_dragged
from ui.charts.view import flat_view, view_of, view_params
from ui.controls.panel import Panel
from ui.export.results import Export
from ui.lab import Lab
from ui.labs.clustering.algorithms import ALGORITHMS, MOST_CLUSTERS, arguments, spaced_rows
from ui.labs.clustering.exercises import EXERCISES
from ui.labs.clustering.export import notes_of, with_elbow
from ui.labs.clustering.figures.displays import DISPLAYS, overview
from ui.labs.clustering.figures.silhouette import POINT
from ui.labs.clustering.names import following_rows, name_params
from ui.labs.clustering.scene import Scene, paints_for
from ui.labs.clustering.segments import plain_names
from ui.labs.clustering.tabs import LateCards, tabs_of


def overview_in_view(scene: Scene[Any]) -> Board:
    """The overview in the chosen view, which unlike the tabs may be 3-D."""
    return overview(replace(scene, view=view_of(scene.data, scene.settings)))


class ClusteringLab(Lab[Prepared, Scene[Any]]):
    name = family = "clustering"
    dataset = "blobs"
    algorithms = ALGORITHMS
    display = Display(overview_in_view, tabs_of)
    displays = {
        name: Display(overview_in_view, tabs_of, each.replay) for name, each in DISPLAYS.items()
    }
    exercises = EXERCISES

    def params(self, name: str, data: Prepared) -> Sequence[Param]:
        suited: dict[str, dict[str, Any]] = {
            "k": {"default": data.dataset.clusters or min(3, len(data.X))},
            "start_rows": {"adapt_to_data": partial(spaced_rows, data.rows)},
        }
        if name == "kmeans" and data.X.size <= LIVE_CELLS:
            # A drag waits for each k's fit once, and from then on looks it up.
            suited["k"]["lookup"] = True
        return [replace(each, **suited.get(each.name, {})) for each in self.algorithms[name].params]

    def view_params(self, name: str, data: Prepared) -> Sequence[Param]:
        return view_params(data)

    def inputs(self, data: Prepared) -> tuple[Any, ...]:
        return (data.X,)

    def arguments(self, data: Prepared, params: Settings) -> Settings:
        return arguments(data, params)

    def scene(self, data: Prepared, settings: Settings, result: Any) -> Scene[Any]:
        # A drag makes other clusters, to which the typed names do not belong.
        named = range(0 if is_dragged(settings) else result.count)
        names = [settings.get(f"name_{each}", "").strip()[:40] for each in named]
        if data.dataset.per:
            usual = plain_names(data, result.labels)
            names = [typed or plain for typed, plain in zip_longest(names, usual, fillvalue="")]
        view, paints = flat_view(data, settings), paints_for(data.X, result)
        return Scene(data, view, settings, self.chosen(data, settings), result, paints, names)

    def notes(self, scene: Scene[Any]) -> Sequence[object]:
        return notes_of(scene)

    def export(self, scene: Scene[Any]) -> Export:
        return with_elbow(scene)

    def preview(self) -> Figure:
        scene = self.fit_link({"dataset": "five-blobs", "n_samples": 280, "algorithm": "kmeans"})
        return figure([dots(scene.data.X, colours(scene.fit.labels) | {"size": 6})], "")

    def read_settings(self, panel: Panel, data: Prepared) -> None:
        fit = self.fit(data, panel.values).fit
        for param in following_rows(panel, name_params(fit.count), data, fit.labels):
            panel.read(param)
        panel.read(POINT)
        if isinstance(fit, TreeFit):
            self.carry_cut(panel, data, fit)

    def show_notes(self, panel: Panel, scene: Scene[Any]) -> None:
        super().show_notes(panel, scene)
        if scene.data.dataset.uploaded:
            panel.shown["cards"] = cast(Any, LateCards(scene))

    def carry_cut(self, panel: Panel, data: Prepared, fit: TreeFit) -> None:
        """Set the hidden one of `k` and `height` to the current cut, so that switching keeps it."""
        same_cut = {"k": min(fit.count, MOST_CLUSTERS), "height": round_height(fit.tree, fit.count)}
        for param in self.params(panel["algorithm"], data):
            if param.name in same_cut and not param.when(panel.values):
                slot = panel.link.slot(param.name)
                slot.clear()
                slot[panel.context(param)] = param.tokens(same_cut[param.name])


LAB = ClusteringLab()
