"""The HTML that the teacher's and the students' screens share. All text is escaped here."""

import json
from collections.abc import Iterable, Sequence
from html import escape

from algorithms.params import Choice, Choices, Flag, Number
from algorithms.text import _, shown
from ui.classes.model import Activity, Classroom, Plan
from ui.classes.pictures import Picture

LONGEST_VALUE = 400


class Html(str):
    """Text that is HTML already."""


def tag(name: str, /, *children: object, **attributes: object) -> Html:
    """`kind` is the class. An underscore in a name is a hyphen, and None or False is left out."""
    written = "".join(
        f' {"class" if key == "kind" else key.replace("_", "-")}="{escape(str(value))}"'
        for key, value in attributes.items()
        if value is not None and value is not False
    )
    return Html(f"<{name}{written}>{together(children)}{f'</{name}>' * (name != 'input')}")


def together(parts: Iterable[object]) -> Html:
    """An empty part is left out."""
    return Html(
        "".join(each if isinstance(each, Html) else escape(str(each)) for each in parts if each)
    )


def button(label: object, do: str, value: object = None, /, **attributes: object) -> Html:
    return tag("button", label, data_do=do, data_value=json.dumps(value), **attributes)


def switch(label: str, do: str, on: bool) -> Html:
    return button(label, do, not on, role="switch", aria_checked=str(on).lower(), data_name=do)


def paragraph(lead: str, text: str = "", kind: str = "") -> Html:
    return tag("p", tag("strong", lead, kind=kind), " ", text)


def bar(label: str, count: int, total: int, kind: str = "", hidden: bool = False) -> Html:
    share = "" if hidden else f"--share: {count / max(total, 1):.0%}"
    number = not hidden and tag("b", str(count))
    return tag("div", tag("span", label), number, kind=f"bar {kind}", style=share)


def title_of(plan: Plan) -> str:
    return plan.lesson.translated(plan.title) or _("Live class")


def heading(plan: Plan, activity: Activity | None) -> Html:
    title = tag("strong", title_of(plan))
    if not activity:
        return tag("span", title)
    number, count = plan.places.index(activity.id), len(plan.activities)
    return tag("span", title, " · ", _("Step {number} of {count}", number=number, count=count))


def text_of(plan: Plan, activity: Activity, text: str) -> str:
    return text if activity.handed else plan.lesson.shown(text)


def due_note(classroom: Classroom) -> str:
    if classroom.is_closed:
        return _("This class closed at the end of {date}.", date=classroom.due[:10])
    return classroom.due and _("Open until the end of {date}.", date=classroom.due[:10])


def recap(plan: Plan) -> Html:
    sentences = (tag("li", plan.lesson.translated(each)) for each in plan.recap)
    return together(
        [
            tag("h2", _("Recap") if plan.recap else _("That was the last step.")),
            tag("ul", *sentences),
        ]
    )


def control(picture: Picture | None, value: Sequence[str]) -> Html:
    """The widget for a step's control. `picture` is the step's first, and `value` may be empty."""
    if not picture or not (param := picture.param) or not picture.has_widget:
        return Html()
    value, label = value or param.tokens(picture.settings[param.name]), str(param.label)
    common = {"data_do": "move", "data_name": "control"}
    if isinstance(param, Number):
        stops, now = param.stops(), float(value[-1])
        slider = tag(
            "input",
            type="range",
            min=0,
            max=len(stops) - 1,
            value=stops.index(param.nearest(now)),
            aria_valuetext=f"{now:.12g}",
            data_stops=" ".join(f"{stop:.12g}" for stop in stops),
            **common,
        )
        return tag("label", tag("span", label, tag("output", f"{now:.12g}")), slider)
    if isinstance(param, Choices):
        boxes = (
            tag(
                "label",
                tag("input", type="checkbox", value=token, checked=token in value, data_do="move"),
                shown(str(text)),
            )
            for token, text in param.options.items()
        )
        return tag("fieldset", tag("legend", label), *boxes)
    if isinstance(param, Choice | Flag):
        options = (
            param.options if isinstance(param, Choice) else {"true": _("On"), "false": _("Off")}
        )
        choices = (
            tag("option", shown(str(text)), value=token, selected=token in value)
            for token, text in options.items()
        )
        return tag("label", tag("span", label), tag("select", *choices, **common))
    field = tag("input", value=value[-1], maxlength=LONGEST_VALUE, enterkeyhint="done", **common)
    return tag("label", tag("span", label), field)
