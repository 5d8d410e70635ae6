"""The teacher's screen, which is made for a projector, and what the teacher may ask of the server."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any

from algorithms.params import Number
from algorithms.text import UserError, _, ngettext
from ui.charts.board import thin
from ui.classes import markup, steering
from ui.classes.curve import Dot, dot_name, with_dots
from ui.classes.entry import disk_warning
from ui.classes.gradebook import gradebook, kind_of
from ui.classes.markup import (
    Html,
    bar,
    button,
    paragraph,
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
from ui.page.share import LOCAL_ONLY, is_local_link, qr_image

PLAYED_FRAMES, FRAME_SECONDS, LONGEST_PLAY = 8, 0.35, 4


class TeacherMember(Member):
    def __init__(
        self, room: Room, wake: asyncio.Event, language: str, key: str, address: str
    ) -> None:
        super().__init__(room, wake, language)
        self.key, self.address = key, address  # the address of /join
        self.qr_code = Html(qr_image(f"{address}?code={room.code}"))
        # These belong to this screen alone, so a reload hides the names again.
        self.showing = "students" if self.classroom.due and room.students else "step"
        self.names = False
        self.votes_at: int | None = None  # the activity whose votes are shown before the reveal
        self.chosen: tuple[int, str] | None = None  # an activity, and the dot that was clicked
        self.playing: asyncio.Task[None] | None = None
        self.played: dict[
            int, Sequence[str]
        ] = {}  # by activity, the value on its way to the target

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
                await self.steer(partial(steering.open_until, due=due_of(day, zone)))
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
        screen = Screen("page", place, self.banner(), tools=self.tools(activity), menu=self.menu())
        if self.showing == "students":
            screen.page = roster(classroom, self.students, self.names)
        elif self.showing == "code" or place == WELCOME:
            screen.page, screen.banner = self.welcome(), ""
        elif not activity:
            screen.page = markup.recap(plan)
        elif activity.exercise:
            screen.page = markup.message(*self.exercise(activity))
        else:
            self.show_step(screen, activity, not activity.step.ask or self.is_revealed(activity))
            if self.has_dots(activity):
                screen.layout = "values"
        self.prepare(activity)
        self.prepare(plan.find(plan.beside(place, 1)))
        return screen

    def attendance(self) -> str:
        count = ngettext("{n} student", "{n} students", len(self.room.students))
        return f"{count} · {_('Locked')}" if self.classroom.locked else count

    def code(self) -> Html:
        halves = self.room.code[:3], self.room.code[3:]
        return tag("b", *(tag("span", half) for half in halves), kind="code")

    def banner(self) -> Html:
        where = tag("b", self.address.partition("//")[2])
        joining = tag("span", _("Join at"), " ", where, " ", _("with the code"), " ", self.code())
        return together(joining, tag("span", self.attendance(), kind="attendance"))

    def welcome(self) -> Html:
        reminder = _("To come back from another browser, copy the teacher's key under “More”.")
        words = tag(
            "div",
            tag("h2", markup.title_of(self.classroom.plan)),
            tag("p", _("Join at"), " ", tag("b", self.address.partition("//")[2])),
            tag("p", _("with the code")),
            self.code(),
            tag("p", self.attendance(), kind="attendance"),
            tag("small", markup.due_note(self.classroom)),
            tag("small", reminder),
            is_local_link(self.address) and tag("small", str(LOCAL_ONLY).replace("`", "")),
        )
        return tag("div", words, self.qr_code, kind="welcome")

    def exercise(self, activity: Activity) -> Iterator[Html]:
        answers, total = [each.answer(activity) for each in self.students], len(self.students)
        yield tag("h2", kind_of(activity))
        yield tag("p", _("Each student has their own numbers. These have every cell right:"))
        # A student who has typed nothing has no counts.
        questions = zip(*(each.right for each in answers if each.right), strict=False)
        for number, counts in enumerate(questions, 1):
            finished = sum(right == cells for right, cells in counts)
            yield bar(_("Question {number}", number=number), finished, total)
        yield bar(_("The whole exercise"), sum(each.done for each in answers), total, "right")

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
        step, revealed = activity.step, self.is_revealed(activity)
        text = partial(markup.text_of, self.classroom.plan, activity)
        answers, total = [each.answer(activity) for each in self.students], len(self.students)
        if step.say and not (step.task and revealed):
            yield tag("p", text(step.say))
        if step.ask:
            votes = Counter(each.choice for each in answers if each.choice)
            if not (revealed and step.explain):
                yield tag("p", text(step.ask), kind="ask")
            hidden = not revealed and self.votes_at != activity.id
            for number, choice in enumerate(step.choices, 1):
                sign, kind = ("✓ ", "right") if revealed and number == step.answer else ("", "")
                yield bar(sign + text(choice), votes[number], votes.total(), kind, hidden)
            tally = _("Answered: {count} of {total}", count=votes.total(), total=total)
            yield tag("p", tally, kind="tally")
        elif step.goal:
            yield paragraph(_("Challenge."), text(step.task))
            solved = sum(each.done for each in answers)
            yield tag("p", _("Solved: {count} of {total}", count=solved, total=total), kind="tally")
        if revealed and step.explain:
            yield tag("p", text(step.explain))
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
            confirm = None if classroom.following else sure
            parts.append(button(_("Reveal"), "reveal", kind="primary", data_confirm=confirm))
            if activity.step.ask:
                parts.append(switch(_("Votes"), "votes", self.votes_at == place))
        parts += [tag("span", kind="gap"), switch(_("Follow me"), "follow", classroom.following)]
        parts.append(switch(_("Names"), "names", self.names))
        for name, text in {"students": _("Students"), "code": _("QR code")}.items():
            on = self.showing == name
            parts.append(toggle(text, "show", "step" if on else name, on, data_name=name))
        return together(*parts)

    def menu(self) -> Html:
        classroom = self.classroom
        last_day = tag("input", type="date", value=classroom.due[:10], aria_label=_("Last day"))
        sure = _("Delete this class, with every name, answer and file? This cannot be undone.")
        homework = button(_("Set as homework until"), "due", data_confirm=disk_warning() or None)
        secret = _("Whoever has it can see the marks and delete the class. Never show it.")
        expiry = _("It deletes itself on {date}.", date=date.fromtimestamp(classroom.expires))
        items = tag(
            "div",
            switch(_("Lock the class"), "lock", classroom.locked),
            button(_("Download the marks (CSV)"), "marks"),
            button(_("Copy the teacher's key"), "copy"),
            tag("small", secret),
            tag("p", homework, last_day),
            button(_("Start or open another class"), "leave", False),
            button(_("Delete the class"), "delete", data_confirm=sure, kind="wrong"),
            tag("small", expiry),
        )
        return tag("details", tag("summary", _("More")), items)


def due_of(day: str, zone: str) -> str:
    try:
        return end_of(date.fromisoformat(day), zone)
    except ValueError:
        raise UserError(_("Choose a date within the next year.")) from None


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
