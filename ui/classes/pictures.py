"""A step's picture. The server runs the real lab's page once, and every phone gets its boards."""

import asyncio
import gzip
import json
import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from time import monotonic
from typing import Any
from urllib.parse import urlencode

from algorithms.params import Choice, Param, Settings
from algorithms.text import UserError, _
from algorithms.work import cached_property
from ui.charts.board import Gesture
from ui.classes.model import Activity, Plan
from ui.classes.scheduler import in_thread
from ui.controls.panel import Panel
from ui.data.upload_store import OWN_FILE, Upload
from ui.page.navigation import labs
from ui.runtime.streamlit_internals import run_unseen
from ui.teaching.lesson_bar import GIVEN
from ui.teaching.step_settings import changed
from ui.teaching.verdict import Attempt, verdict

log = logging.getLogger(__name__)
LONGEST_SECONDS = 300
Boards = Sequence[Mapping[str, Any]]


def pack(boards: Boards, note: str = "") -> bytes:
    return gzip.compress(json.dumps({"boards": boards, "note": note}).encode(), 3, mtime=0)


@dataclass(frozen=True, eq=False)
class Picture:
    boards: Boards = ()  # each with its `key`, and the data that board.js takes
    note: str = ""  # an error or a question of the page's
    param: Param | None = None  # the step's control, as adapted to the data
    has_widget: bool = False  # otherwise the control is the player, a gesture or a button
    settings: Settings = field(default_factory=dict)
    solved: bool = False
    seconds: float = 0  # that it took to make

    @property
    def failed(self) -> bool:
        return not self.boards

    @property
    def size(self) -> int:
        return 10_000 + 2 * sum(len(each["content"]) for each in self.boards)

    @cached_property
    def packed(self) -> bytes:
        return pack(self.boards, self.note)

    @cached_property
    def packed_still(self) -> bytes:
        """With only the current frame of a replay, whose later frames would answer the question."""
        return pack(list(map(still, self.boards)), self.note)


def still(board: Mapping[str, Any]) -> Mapping[str, Any]:
    if not board["replay"]:
        return board
    content = json.loads(board["content"])
    frame = content["frames"][board["replay"]["step"]]
    figures = [content["figures"][chart["figure"]] for chart in frame["charts"]]
    frame["charts"] = [chart | {"figure": index} for index, chart in enumerate(frame["charts"])]
    text = "".join(figures)
    arrays = {name: array for name, array in content["arrays"].items() if name in text}
    content = {"frames": [frame], "figures": figures, "arrays": arrays}
    return {**board, "content": json.dumps(content), "replay": None}


def without_hints(content: str) -> str:
    """Most hints invite a gesture that changes a setting other than the class's one control."""
    board = json.loads(content)
    for frame in board["frames"]:
        for part in (frame, *frame["charts"]):
            part["hint"] = ""
    return json.dumps(board)


async def draw(
    plan: Plan, activity: Activity, value: Sequence[str], language: str, upload: Upload | None
) -> Picture:
    step, start = activity.step, monotonic()
    # With `_command_file`, the file in `mlscope FILE` does not replace the class's.
    state: dict[str, Any] = {OWN_FILE: upload, "_command_file": True}
    if activity.handed:
        query = {**step.settings, "projector": ["true"]}
    else:
        query = {"lesson": [GIVEN], "lesson_step": ["1"]}
        state[GIVEN] = replace(plan.lesson, name=GIVEN, steps=[step])
    query |= {"lang": [language]} | ({step.control: list(value)} if value else {})
    async with asyncio.timeout(LONGEST_SECONDS):
        elements, panel = await run_unseen(step.lab, urlencode(query, doseq=True), state, "_panel")
    picture = await in_thread(picture_of, activity, elements, panel)
    return replace(picture, seconds=monotonic() - start)


def board_of(component: Any, activity: Activity, panel: Panel) -> dict[str, Any]:
    key, data = component.id.split("-", 2)[2], json.loads(component.json)
    content = without_hints(data["content"]) if activity.handed else data["content"]
    # A step's text may name the tab, and a class has no row of tabs to show its title.
    tabs = panel.params.get("tab") if key.startswith("tab_") else None
    title = str(tabs.options[panel["tab"]]) if isinstance(tabs, Choice) else ""
    board = {"key": key, "content": content, "title": title}
    return board | {name: data.get(name) for name in ("replay", "main")}


def picture_of(activity: Activity, elements: Sequence[Any], panel: Panel) -> Picture:
    step, boards, errors = activity.step, [], []
    for element in elements:
        if element.bidi_component.component_name == "board":
            if (board := board_of(element.bidi_component, activity, panel))["key"] != "canvas":
                boards.append(board)
        elif element.alert.format == element.alert.ERROR:
            errors.append(element.alert.body.replace("\\", ""))
        elif element.HasField("exception"):
            log.error("A class's page failed: %s", element.exception.message)
    solved = False
    if step.goal and panel.export and not errors:
        try:
            attempt = Attempt(changed=bool(changed(panel, step)), metrics=panel.export().metrics)
            solved = verdict(step, attempt) == "solved"
        except UserError as error:
            errors.append(str(error))
    note = " ".join(errors) or ("" if boards else _("This view has no picture."))
    param, has_widget = panel.params.get(step.control), step.control in panel.controls
    return Picture(boards, note, param, has_widget, dict(panel.values), solved)


def value_after(activity: Activity, picture: Picture, sent: Any) -> list[str]:
    """The control's tokens after a gesture on a lab's main picture, or none if it sets another.

    The browser sends the board's key and the event.
    """
    lab, settings, control = labs().get(activity.step.lab), picture.settings, activity.step.control
    if not lab or not picture.param or picture.failed:
        return []
    try:
        key, event = sent
        if key not in ("overview", "player"):
            return []
        display, scene = (
            lab.display_of(settings["algorithm"]),
            lab.fit(lab.data(settings), settings),
        )
        board = next(iter(display.replay(scene))) if key == "player" else display.overview(scene)
        event = dict(event)
        chart = board.charts[event.pop("chart")]
        actions = {"click": chart.on_click, "move": chart.on_move, "path": chart.on_path}
        action = actions[event.pop("kind")]
        return picture.param.tokens(action(Gesture(**event))[control])
    except (LookupError, TypeError, ValueError, ArithmeticError):
        return []  # the event is the browser's, and may hold anything
