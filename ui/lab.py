"""What a lab declares. Its page, Compare, the case study, previews and exercises all use this."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar, Generic, TypeVar

from algorithms.params import Param, Settings, algorithm_choice
from ui.algorithm import Algorithm, Display, Scene
from ui.charts.board import Figure
from ui.charts.component import show_notes
from ui.controls.links import DATA_SETTINGS
from ui.controls.panel import Panel, pick
from ui.data.choose import add_data, load_data
from ui.export.results import Export
from ui.runtime.workers import compute
from ui.teaching.exercises import Exercise

Data = TypeVar("Data")


class Lab(ABC, Generic[Data, Scene]):
    """A lab loads data, fits an algorithm to it, and makes a scene: all that its figures need.

    The defaults suit a lab on tables, whose data is a `Prepared`.
    """

    name: ClassVar[str]  # its page
    family: ClassVar[str]  # Compare sets the results of one family side by side
    dataset: ClassVar[str]  # the default dataset
    algorithms: ClassVar[Mapping[str, Algorithm]]  # the first that suits the data is the default
    display: ClassVar[Display[Any]]  # for an algorithm that is not in `displays`
    displays: ClassVar[Mapping[str, Display[Any]]] = {}
    exercises: ClassVar[Mapping[str, Exercise]] = {}  # by algorithm
    data_settings: ClassVar[frozenset[str]] = DATA_SETTINGS
    applies: ClassVar[bool] = True  # its result can be applied to a second file

    # From settings to a scene. A drag calls these outside the page's run, so they use no `st`.

    def data(self, settings: Settings) -> Any:
        return load_data(settings)

    def points(self, data: Any) -> Any:
        """The array passed to `adapt_to_data`. Its `size` decides which sliders are live."""
        return data.X

    def follows(self, slider: str) -> bool:
        """Whether the overview can follow this slider while it is held."""
        return True

    def offered(self, data: Data) -> Mapping[str, Algorithm]:
        return self.algorithms

    def grows_trees(self, name: str) -> bool:
        """Whether this algorithm does. An empty name stands for the default."""
        return False

    def params(self, name: str, data: Data) -> Sequence[Param]:
        return self.algorithms[name].params

    def view_params(self, name: str, data: Data) -> Sequence[Param]:
        """The settings in the View menu."""
        return ()

    def chosen(self, data: Data, settings: Settings) -> dict[str, Any]:
        """The hyperparameters that are among the settings."""
        return pick(settings, [each.name for each in self.params(settings["algorithm"], data)])

    def with_defaults(self, data: Data, settings: Settings) -> dict[str, Any]:
        """The settings, and the hyperparameters that the page would add for a link with only those."""
        known = dict(settings)
        for param in self.params(settings["algorithm"], data):
            if param.name not in known and param.when(known):
                fields = (
                    param.adapt_to_data(self.points(data), known) if param.adapt_to_data else {}
                )
                known[param.name] = replace(param, **fields).default
        return known

    @abstractmethod
    def inputs(self, data: Data) -> tuple[Any, ...]:
        """What an algorithm's `fit` takes before its hyperparameters."""

    def arguments(self, data: Data, params: Settings) -> Settings:
        """The hyperparameters as an algorithm's `fit` takes them."""
        return params

    @abstractmethod
    def scene(self, data: Data, settings: Settings, result: Any) -> Scene:
        """`result` is what the algorithm's `fit` returned."""

    def fit(self, data: Data, settings: Settings) -> Scene:
        fit = self.algorithms[settings["algorithm"]].fit
        params = self.arguments(data, self.chosen(data, settings))
        return self.scene(data, settings, compute(fit, *self.inputs(data), **params))

    def fit_link(self, settings: Settings) -> Scene:
        """The scene of a link. The settings need only `dataset`, `algorithm` and any `task`."""
        data = self.data(settings)
        return self.fit(data, self.with_defaults(data, settings))

    def training(self, data: Data, settings: Settings) -> Iterator[tuple[Scene, Settings]] | None:
        """For a fit that trains in view: each scene, with the settings that would stop at it."""
        return None

    # From a scene to what is shown and exported.

    def display_of(self, name: str) -> Display[Scene]:
        return self.displays.get(name, self.display)

    def heading(self, name: str) -> object:
        return self.algorithms[name].heading or self.algorithms[name].title

    @abstractmethod
    def notes(self, scene: Scene) -> Sequence[object]:
        """The notes shown under the result, such as what was done to the data."""

    @abstractmethod
    def export(self, scene: Scene) -> Export: ...

    @abstractmethod
    def preview(self) -> Figure:
        """Its picture on the home page."""

    # Its parts of the page, in the order in which the page calls them.

    def add_data(self, panel: Panel, dataset: str, predict: bool) -> Any:
        trees = panel.link.page == self.name and self.grows_trees(panel.link.algorithm())
        return add_data(panel, dataset, predict, trees)

    def add_sidebar(self, panel: Panel) -> Data:
        predict = all(each.tasks for each in self.algorithms.values())
        data: Data = self.add_data(panel, self.dataset, predict)
        titles = {name: each.title for name, each in self.offered(data).items()}
        panel.add_all(self.params(panel.add(algorithm_choice(titles)), data), self.points(data))
        return data

    def read_settings(self, panel: Panel, data: Data) -> None:
        """Read the settings that have no control in the sidebar, such as a clicked row."""

    def add_result_controls(self, panel: Panel, scene: Scene, done: bool) -> None:
        """Draw the controls that depend on the result. While it trains in view, it is not `done`."""

    def show_notes(self, panel: Panel, scene: Scene) -> None:
        show_notes(self.notes(scene))
