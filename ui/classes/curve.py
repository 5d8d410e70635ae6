"""Everyone's value of a control, as dots on the lab's own diagnostic curve."""

import json
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from algorithms.params import Choice, Number, Param
from algorithms.text import _
from ui.charts.board import Board, Chart, Figure
from ui.charts.marks import ACCENT, INK, PAPER, axis, colour, figure, here_dot, named_axis, safe
from ui.charts.text import clipped
from ui.charts.wire import encode
from ui.classes.pictures import Boards, Picture

BINS, SHORTEST_STACK = 40, 22
HERE = here_dot(0, 0)["marker"]


@dataclass(frozen=True)
class Dot:
    student: int
    value: Sequence[str]
    name: str = ""
    solved: bool = False
    chosen: bool = False


def dot_name(student: int) -> str:
    """What a click on the student's dot reports."""
    return f"student {student}"


def axis_of(drawn: Figure, value: float, colours: Sequence[str]) -> str | None:
    """The axis on which a figure marks the control's current value, with a line of these colours."""
    for shape in drawn["layout"].get("shapes", ()):
        for letter, other in ("xy", "yx"):
            across = shape.get(f"{other}ref") == "paper" and shape["type"] == "line"
            if across and shape["line"].get("color") in colours and shape[f"{letter}0"] == value:
                return letter
    return None


def has_dot_at(drawn: Figure, value: float) -> bool:
    """Arrays are named after their content, so a dot's place is known by its array's name."""
    wanted = json.loads(encode([Board([Chart({"data": [here_dot(value, value)]})])]))["arrays"]
    places = (each["x"] for each in drawn["data"] if each.get("marker") == HERE)
    return any(isinstance(x, dict) and x.get("$") in wanted for x in places)


def label_of(param: Param, value: Sequence[str]) -> str:
    options = param.options if isinstance(param, Choice) else {}
    return ", ".join(str(options.get(token, token)) for token in value)


def add_dots(
    drawn: Figure, letter: str, param: Param, dots: Sequence[Dot], at: Sequence[float]
) -> None:
    """Stack the dots from the edge of the figure, on an axis of their own."""
    other, layout = "y" if letter == "x" else "x", drawn["layout"]
    own = layout.setdefault(f"{letter}axis", {})
    scaled = [math.log10(max(each, 1e-12)) if own.get("type") == "log" else each for each in at]
    ends = [*scaled, *own.get("range", ())] or [0]
    if "range" in own and (min(ends) < min(own["range"]) or max(ends) > max(own["range"])):
        del own["range"]
    width, stacks, heights = (max(ends) - min(ends)) / BINS or 1, Counter[int](), []
    for each in scaled:
        heights.append(stacks[place := round(each / width)])
        stacks[place] += 1
    top = max(SHORTEST_STACK, 1.2 * max(heights, default=0))
    layout[f"{other}axis9"] = {
        "overlaying": other,
        "range": [-top / 30, top],
        "visible": False,
        "fixedrange": True,
    }
    for shape in layout.get("shapes", ()) if letter == "y" else ():
        if "label" in shape:  # the dots begin where it would stand
            shape["label"] |= {"textposition": "end", "xanchor": "right"}
    marker = {
        "color": [colour(2 if dot.solved else 1) for dot in dots],
        "size": [20 if dot.chosen else 13 for dot in dots],
        "opacity": 1,
        "line": {"color": PAPER, "width": 1},
    }
    labels = (" · ".join(filter(None, [dot.name, label_of(param, dot.value)])) for dot in dots)
    drawn["data"].append(
        {"type": "scatter", "mode": "markers", "marker": marker, "showlegend": False}
        | {letter: list(at), other: heights, f"{other}axis": f"{other}9", "name": "students"}
        | {"customdata": [dot_name(dot.student) for dot in dots], "cliponaxis": False}
        | {"hovertext": list(map(safe, labels)), "hoverinfo": "text"}
    )


def own_figure(param: Param, dots: Sequence[Dot]) -> Figure:
    """For a control that none of the lab's charts has on an axis."""
    if isinstance(param, Number):
        at = [float(dot.value[-1]) for dot in dots]
        scale = (
            {"type": "log", "nticks": 5, "tickformat": "~g"} if param.log else {"type": "linear"}
        )
        along = axis(param.label or param.name, **scale)
        ends = [math.log10(end) if param.log else end for end in (param.low, param.high)]
        margin = (ends[1] - ends[0]) / 20
        along["range"], letter = [ends[0] - margin, ends[1] + margin], "x"
    else:
        labels = [label_of(param, dot.value) for dot in dots]
        names = list(dict.fromkeys(labels))
        at, letter = [names.index(each) for each in labels], "y"
        shortened = (clipped(each, 24) for each in names)
        along = named_axis(shortened, range=[-0.5, max(len(names), 1) - 0.5], automargin=True)
    axes = {"xaxis": {"visible": False}, "yaxis": {"visible": False}, f"{letter}axis": along}
    # Plotly draws an axis that lies over another only if that one has a trace.
    drawn = figure([{"x": [], "y": []}], _("The students' values"), **axes)
    add_dots(drawn, letter, param, dots, at)
    return drawn


def with_dots(picture: Picture, dots: Sequence[Dot]) -> Boards:
    """The picture's first board, cut down to its main chart and the chart with the dots."""
    param, board = picture.param, picture.boards[0]
    assert param
    content = json.loads(board["content"])
    frame = content["frames"][board["replay"]["step"] if board["replay"] else 0]
    charts = sorted(frame["charts"], key=lambda chart: not chart["main"])
    figures = [json.loads(content["figures"][chart["figure"]]) for chart in charts]
    value, found = picture.settings[param.name], None
    # A plain line may also mark zero, or another setting that has the same value.
    numbers = [each for each in picture.settings.values() if type(each) in (int, float)]
    colours = [ACCENT, INK] if value and numbers.count(value) == 1 else [ACCENT]
    for drawn in figures if isinstance(param, Number) else ():
        if letter := axis_of(drawn, value, colours) or ("x" if has_dot_at(drawn, value) else None):
            add_dots(found := drawn, letter, param, dots, [float(dot.value[-1]) for dot in dots])
            break
    shown = [*[each for each in figures if each is not found][:1], found or own_figure(param, dots)]
    shown[-1]["layout"]["title"].setdefault("subtitle", {})["text"] = _(
        "Each dot is a student. Click one to see their picture."
    )
    frame.update(columns=0, height=0, tables=[], formula="", sentence="", hint="")
    frame["charts"] = [
        {"figure": index, "width": 1, "hint": "", "main": True, "gestures": []}
        for index in range(len(shown))
    ]
    frame["charts"][-1]["gestures"] = ["click"]
    content |= {"frames": [frame], "figures": list(map(json.dumps, shown))}
    return [{"key": "values", "content": json.dumps(content), "replay": None, "main": False}]
