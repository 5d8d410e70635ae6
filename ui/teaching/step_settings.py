"""Sets a lab to a step's state, and finds whether it is still in that state."""

from collections.abc import Mapping

from algorithms.params import Settings
from ui.charts.component import redraw_boards
from ui.controls.links import FROM_LINK, VIEW_SETTINGS, Tokens
from ui.controls.panel import Panel
from ui.teaching.lesson_format import Step

NO_REPLAY = ["off"]
# These choose what is looked at, and change no result.
FREE = VIEW_SETTINGS | {"lesson", "lesson_step", "step", "tab", "as_read", "slope", "intercept"}


class AllBut(tuple[str, ...]):
    """Contains every name but one, so it hides controls that the lab has yet to declare."""

    def __contains__(self, name: object) -> bool:
        return name != self[0]


def set_lab(panel: Panel, step: Step, linked: Mapping[str, Tokens]) -> None:
    """Apply the step's settings, except those that the link states itself."""
    # With `dataset` in it, a link also clears the data settings of the visitor's last page.
    settings = {"dataset": [], **step.settings, **linked}
    if settings.get("step") == NO_REPLAY:
        del settings["step"]
    panel.link.open(settings)
    del panel.link.slot("lesson")[FROM_LINK]
    panel.link.slot("lesson")[()] = linked["lesson"]


def lock(panel: Panel, step: Step) -> None:
    """Leave the step's control as the only setting that can be edited."""

    def allows(changes: Settings) -> bool:
        others = changes.keys() - FREE - {step.control}
        if all(changes[name] == panel.values.get(name) for name in others):
            return True
        panel.link.memory.touched = True
        redraw_boards()  # so that a dragged mark goes back to its place
        return False

    panel.hidden, panel.link.supplied, panel.allows = AllBut([step.control]), step.settings, allows


def differs(panel: Panel, step: Step, name: str) -> bool:
    """Is this setting other than the step alone would make it?"""
    param = panel.params[name]
    if name not in step.settings:
        return panel.context(param) in panel.link.slot(name) and panel[name] != param.default
    try:
        return bool(param.parse(step.settings[name]) != panel[name])
    except ValueError:
        return True


def changed(panel: Panel, step: Step) -> list[str]:
    """The settings, other than the control, that no longer are what the step's text assumes."""
    return [
        name
        for name, param in panel.params.items()
        if name not in FREE | {step.control}
        and differs(panel, step, name)
        and not (step.control in param.resets_with and panel[name] == param.default)
    ]


def shorten_link(panel: Panel, step: Step) -> None:
    """State only what differs from the step, so that a reload shows a teacher's edits to it."""
    in_use = panel.link.in_use
    for name, param in panel.params.items():
        if name == "step" and name in step.settings:
            in_use[name] = in_use[name] or NO_REPLAY
        elif name not in (*VIEW_SETTINGS, "lesson", "lesson_step", "step"):
            in_use[name] = param.tokens(panel[name]) if differs(panel, step, name) else []
