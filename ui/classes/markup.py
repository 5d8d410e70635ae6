"""The HTML that the teacher's and the students' screens share. All text is escaped here."""

import json
from collections.abc import Sequence
from functools import partial
from html import escape

from algorithms.params import Choice, Choices, Flag, Number
from algorithms.text import _, shown
from ui.classes.model import Activity, Classroom, Plan
from ui.classes.pictures import Picture
from ui.teaching.lab_view import options_of
from ui.teaching.verdict import Remark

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
    end = "" if name == "input" else f"</{name}>"
    return Html(f"<{name}{written}>{together(*children)}{end}")


def together(*parts: object) -> Html:
    """An empty part is left out."""
    return Html(
        "".join(each if isinstance(each, Html) else escape(str(each)) for each in parts if each)
    )


def button(label: object, do: str, value: object = None, /, **attributes: object) -> Html:
    """A press sends the request `do` with this value."""
    return tag("button", label, data_do=do, data_value=json.dumps(value), **attributes)


def step_button(label: str, name: str, place: int | None, **attributes: object) -> Html:
    return button(label, "go", place, disabled=place is None, data_name=name, **attributes)


def toggle(label: str, do: str, value: object, pressed: bool, **attributes: object) -> Html:
    return button(label, do, value, aria_pressed=str(pressed).lower(), **attributes)


def switch(label: str, do: str, on: bool) -> Html:
    return button(label, do, not on, role="switch", aria_checked=str(on).lower(), data_name=do)


def paragraph(remark: Remark) -> Html:
    return tag("p", tag("strong", remark.lead, kind=remark.tone), " ", remark.text)


def message(*parts: object) -> Html:
    """A page with only a few lines, in its middle."""
    return tag("div", *parts, kind="message")


def title_of(plan: Plan) -> str:
    return plan.lesson.heading or _("Live class")


def heading(plan: Plan, activity: Activity) -> Html:
    title = tag("strong", title_of(plan))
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
    title = _("Recap") if plan.recap else _("That was the last step.")
    return message(tag("h2", title), tag("ul", *sentences))


def control(picture: Picture | None, value: Sequence[str]) -> Html:
    """The widget for a step's control. `picture` is the step's first, and `value` may be empty."""
    if not picture or not (param := picture.param) or not picture.has_widget:
        return Html()
    value, label = value or param.tokens(picture.settings[param.name]), str(param.label)
    field = partial(tag, data_do="move", data_name="control")
    if isinstance(param, Number):
        stops, now = param.stops(), f"{float(value[-1]):.12g}"
        position = {
            "min": 0,
            "max": len(stops) - 1,
            "value": stops.index(param.nearest(float(now))),
        }
        listed = " ".join(f"{stop:.12g}" for stop in stops)
        slider = field("input", type="range", **position, aria_valuetext=now, data_stops=listed)
        return tag("label", tag("span", label, tag("output", now)), slider)
    if isinstance(param, Choices):
        box = partial(tag, "input", type="checkbox", data_do="move")
        boxes = (
            tag("label", box(value=token, checked=token in value), shown(str(text)))
            for token, text in param.options.items()
        )
        return tag("fieldset", tag("legend", label), *boxes)
    if isinstance(param, Choice | Flag):
        choices = (
            tag("option", shown(text), value=token, selected=token in value)
            for token, text in options_of(param).items()
        )
        return tag("label", tag("span", label), field("select", *choices))
    typed = field("input", value=value[-1], maxlength=LONGEST_VALUE, enterkeyhint="done")
    return tag("label", tag("span", label), typed)
