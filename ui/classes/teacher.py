"""The teacher's connection: what they may ask of the server, and what their screen shows."""

import asyncio
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from algorithms.params import Number
from algorithms.text import UserError, _
from ui.charts.board import thin
from ui.classes import markup, projector, steering
from ui.classes.curve import Dot, dot_name, with_dots
from ui.classes.gradebook import gradebook, kind_of
from ui.classes.markup import (
    Html,
    button,
    step_button,
    switch,
    tag,
    together,
    toggle,
)
from ui.classes.member import Member, Screen
from ui.classes.model import END, WELCOME, Activity, Classroom, Student, end_of
from ui.classes.pictures import Picture, pack
from ui.classes.room import Room, write
from ui.classes.roster import roster
from ui.classes.rules import BAD_REQUEST

PLAYED_FRAMES, FRAME_SECONDS, LONGEST_PLAY = 8, 0.35, 4


class TeacherMember(Member):
    def __init__(
        self, room: Room, wake: asyncio.Event, language: str, key: str, address: str
    ) -> None:
        super().__init__(room, wake, language)
        self.key, self.address = key, address  # the address of /join
        # These belong to this screen alone, so a reload hides the names again.
        self.showing = "students" if self.classroom.due and room.students else "step"
        self.names = False
        self.votes_at: int | None = None  # the activity whose votes are shown before the reveal
        self.chosen: tuple[int, str] | None = None  # an activity, and the dot that was clicked
        self.playing: asyncio.Task[None] | None = None
        # By activity, the control's value while a reveal moves it to its target.
        self.played: dict[int, Sequence[str]] = {}

    @property
    def students(self) -> list[Student]:
        return list(self.room.students.values())

    def value_of(self, activity: Activity) -> Sequence[str]:
        if student := self.chosen_in(activity):
            return student.answer(activity).value
        if activity.id in self.played:
            return self.played[activity.id]
        target = activity.step.target
        solution = [target] if target and self.is_revealed(activity) else []
        return self.moved.get(self.slot(activity), solution)

    def chosen_in(self, activity: Activity) -> Student | None:
        """The student whose picture is shown."""
        return next(
            (s for s in self.students if self.chosen == (activity.id, dot_name(s.id))), None
        )

    async def steer(self, change: Callable[[Classroom], Classroom]) -> None:
        await write(self.room.store.steer, self.room.code, self.key, change)

    async def act(self, do: str, place: int, value: Any) -> dict[str, Any] | None:
        store, code = self.room.store, self.room.code
        match do, value:
            case "go", int():
                await self.steer(partial(steering.go, place=int(value)))
                self.showing, self.chosen = "step", None
            case "reveal", _:
                await self.reveal(self.activity_at(place))
            case "follow", bool():
                await self.steer(lambda each: replace(each, following=value))
            case "lock", bool():
                await self.steer(lambda each: replace(each, locked=value))
            case "due", [str(day), str(zone)]:
                await self.steer(partial(steering.open_until, due=end_of(day, zone)))
            case "remove", int() if value in self.room.students:
                await write(store.remove, code, self.key, int(value))
            case "delete", _:
                await write(store.delete, code, self.key)
            case "marks", _:
                content = await asyncio.to_thread(gradebook, self.classroom.plan, self.students)
                return {"download": [f"mlscope_class_{code}.csv", content.decode()]}
            case "show", "step" | "code" | "students":
                self.showing = value
            case "names", bool():
                self.names = value
            case "votes", bool():
                self.votes_at = place if value else None
            case "gesture", ["values", {"item": str(item)}]:
                self.chosen = place, item
            case "unchoose", _:
                self.chosen = None
            case "look" | "move" | "gesture", _:
                activity = self.activity_at(place)
                if tokens := await self.read_value(activity, do, value):
                    self.chosen = None
                    self.stop_playing()
                    await self.look(activity, tokens)
            case _:
                raise UserError(BAD_REQUEST)
        return None

    async def reveal(self, activity: Activity) -> None:
        plays = bool(activity.step.ask and activity.step.target) and not self.is_revealed(activity)
        if plays:
            self.stop_playing()
            self.played[activity.id] = ()
        await self.steer(partial(steering.reveal, place=activity.id))
        self.chosen = None
        if plays:
            self.playing = asyncio.create_task(self.play(activity))

    def stop_playing(self) -> None:
        self.played = {}
        if self.playing:
            self.playing.cancel()

    async def play(self, activity: Activity) -> None:
        """Move the control to its target by degrees, or at once if its pictures are slow."""
        deadline = time.monotonic() + LONGEST_PLAY
        with suppress(UserError):  # the class has been deleted
            for value in values_between(await self.picture(activity), activity.step.target):
                await asyncio.gather(self.picture(activity, value), asyncio.sleep(FRAME_SECONDS))
                if time.monotonic() > deadline:
                    break
                self.played[activity.id] = value
                self.redraw()
        await asyncio.sleep(FRAME_SECONDS)
        self.played = {}
        self.redraw()

    def screen(self) -> Screen:
        classroom = self.classroom
        plan, place = classroom.plan, classroom.place
        activity = plan.find(place)
        banner = projector.banner(classroom, self.address, len(self.students))
        menu = projector.menu(classroom)
        screen = Screen("page", place, banner, tools=self.tools(activity), menu=menu)
        if self.showing == "students":
            screen.page = roster(classroom, self.students, self.names)
        elif self.showing == "code" or place == WELCOME:
            screen.page = projector.welcome(classroom, self.address, len(self.students))
            screen.banner = ""
        elif not activity:
            screen.page = markup.recap(plan)
        elif activity.exercise:
            screen.page = markup.message(*projector.exercise(classroom, activity, self.students))
        else:
            self.show_step(screen, activity, not activity.step.ask or self.is_revealed(activity))
            if self.has_dots(activity):
                screen.layout = "values"
        self.prepare(activity)
        self.prepare(plan.find(plan.beside(place, 1)))
        return screen

    def has_dots(self, activity: Activity) -> bool:
        """A challenge has a chart of the students' values, and so has a handed view once one moves."""
        moved = any(each.answer(activity).value for each in self.students)
        return bool(activity.step.goal) or (activity.handed and not activity.step.ask and moved)

    def pack(self, activity: Activity, picture: Picture, may_move: bool) -> bytes:
        if not self.has_dots(activity) or not picture.param or picture.failed:
            return super().pack(activity, picture, may_move)
        # Until the reveal, the dots' colour does not say which values are solutions.
        chosen, revealed, dots = self.chosen_in(activity), self.is_revealed(activity), []
        for each in self.students:
            if (answer := each.answer(activity)).value:
                name, solved = each.name if self.names else "", revealed and answer.done
                dots.append(Dot(each.id, answer.value, name, solved, each is chosen))
        return pack(with_dots(picture, dots), picture.note)

    def words(self, activity: Activity) -> Iterator[Html]:
        show_votes = self.votes_at == activity.id
        yield from projector.card(self.classroom, activity, self.students, show_votes)
        if student := self.chosen_in(activity):
            named = _("This is the picture of {name}.", name=student.name)
            whose = named if self.names else _("This is one student's picture.")
            yield tag("p", whose, " ", button(_("Close"), "unchoose"), kind="chosen")

    def tools(self, activity: Activity | None) -> Html:
        classroom = self.classroom
        plan, place = classroom.plan, classroom.place
        back, onward = plan.beside(place, -1), plan.beside(place, 1)
        pending = activity and activity.takes_answers and not self.is_revealed(activity)
        steps = (
            tag("option", f"{number}. {kind_of(each)}", value=each.id, selected=each is activity)
            for number, each in enumerate(plan.activities, 1)
        )
        first = tag("option", _("Welcome"), value=WELCOME)
        last = tag("option", _("Recap"), value=END, selected=place == END)
        label = _("Begin") if place == WELCOME else _("Next step")
        parts = [
            step_button("←", "back", back, aria_label=_("Back")),
            tag("select", first, *steps, last, data_do="go", data_name="go", aria_label=_("Step")),
            step_button(f"{label} →", "next", onward, kind=None if pending else "primary"),
        ]
        if activity and pending and self.showing == "step":
            sure = _(
                "After the reveal, nobody can answer this step, even those who have not reached it."
            )
            # An exercise is often left for homework.
            confirm = sure if activity.exercise or not classroom.following else None
            parts.append(button(_("Reveal"), "reveal", kind="primary", data_confirm=confirm))
            if activity.step.ask:
                parts.append(switch(_("Votes"), "votes", self.votes_at == place))
        parts += [tag("span", kind="gap"), switch(_("Follow me"), "follow", classroom.following)]
        parts.append(switch(_("Names"), "names", self.names))
        for name, text in {"students": _("Students"), "code": _("QR code")}.items():
            on = self.showing == name
            parts.append(toggle(text, "show", "step" if on else name, on, data_name=name))
        return together(*parts)


def values_between(first: Picture, target: str) -> list[list[str]]:
    """A few of a slider's or a player's stops on the way from the step's start to its target."""
    if not isinstance(param := first.param, Number) or first.failed:
        return []
    start, end = max(first.settings[param.name], param.low), float(target)
    if param.name == "step":
        param = replace(param, high=min(end, 1000))
    stops = [each for each in param.stops() if min(start, end) < each < max(start, end)]
    stops.sort(reverse=end < start)
    return [param.tokens(stops[index]) for index in thin(len(stops), PLAYED_FRAMES)]
