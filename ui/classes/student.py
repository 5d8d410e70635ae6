"""A student's screen, and what they may ask of the server. It holds nothing of another student's."""

import asyncio
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from algorithms.params import Number
from algorithms.text import UserError, _, listed
from ui.classes import markup, rules
from ui.classes.gradebook import kind_of
from ui.classes.markup import Html, button, message, paragraph, step_button, tag, together, toggle
from ui.classes.member import Member, Screen
from ui.classes.model import NOT_IN_CLASS, WELCOME, Activity, Answer, Student, UnknownError
from ui.classes.papers import Paper, order_paper
from ui.classes.room import Room, write
from ui.classes.scheduler import Urgency
from ui.classes.store import Rule
from ui.teaching.verdict import remarks

# For a class this large, a quick challenge's pictures are all made while the students read it.
LARGE_CLASS, QUICK_SECONDS, MOST_STOPS = 20, 1, 250


class StudentMember(Member):
    def __init__(self, room: Room, wake: asyncio.Event, language: str, student: int) -> None:
        super().__init__(room, wake, language)
        self.id = student

    @property
    def student(self) -> Student:
        if self.id not in self.room.students:
            raise UnknownError(NOT_IN_CLASS)
        return self.room.students[self.id]

    def value_of(self, activity: Activity) -> Sequence[str]:
        step, answer = activity.step, self.student.answer(activity)
        if not rules.may_move(self.classroom, activity, answer):
            return ()
        played = [step.target] if step.ask and step.target and self.is_revealed(activity) else []
        return self.moved.get(self.slot(activity)) or played or answer.value

    def paper(
        self, activity: Activity, urgency: Urgency = Urgency.FOR_ONE
    ) -> asyncio.Future[Paper]:
        variant = self.student.variant(activity.exercise)
        return order_paper(activity.exercise, variant, self.language, urgency)

    async def act(self, do: str, place: int, value: Any) -> None:
        match do, value:
            case "go", int():
                await write(self.room.store.set_place, self.room.code, self.id, int(value))
            case "choose", int():
                await self.answer(place, partial(rules.choose, choice=int(value)))
            case "fill", [str(cell), str(text)] if self.activity_at(place).exercise:
                if not (sheet := (await asyncio.shield(self.paper(self.activity_at(place)))).sheet):
                    raise UserError(rules.BAD_REQUEST)
                await self.answer(place, partial(rules.fill, sheet=sheet, cell=cell, text=text))
            case "look" | "move" | "gesture", _:
                await self.move(self.activity_at(place), do, value)
            case _:
                raise UserError(rules.BAD_REQUEST)

    async def answer(self, place: int, rule: Rule) -> None:
        await write(self.room.store.answer, self.room.code, self.id, place, rule)

    async def move(self, activity: Activity, do: str, sent: Any) -> None:
        if not rules.may_move(self.classroom, activity, self.student.answer(activity)):
            return
        if not (value := await self.read_value(activity, do, sent)):
            return
        # A held slider shows a prediction's outcome too, so there it counts as a move.
        if do != "look" or (activity.step.ask and not self.student.answer(activity).value):
            # A stored value must get its mark even if the phone leaves during the fit.
            await asyncio.shield(self.submit(activity, value))
        else:
            await self.look(activity, value)

    async def submit(self, activity: Activity, value: Sequence[str]) -> None:
        """A value is stored before it is judged, so that it reaches the projector at once."""
        await self.answer(activity.id, partial(rules.move, value=value))
        if (await self.look(activity, value)).solved:
            await self.answer(activity.id, partial(rules.solve, value=value))

    def screen(self) -> Screen:
        classroom, student = self.classroom, self.student
        plan, place = classroom.plan, student.place_in(classroom)
        activity = plan.find(place)
        screen = Screen("page", place, tools=self.tools(place, activity), menu=self.menu())
        if not activity:
            screen.page = self.welcome() if place == WELCOME else markup.recap(plan)
        elif activity.exercise:
            self.show_exercise(screen, activity)
        else:
            may_move = rules.may_move(classroom, activity, student.answer(activity))
            self.show_step(screen, activity, may_move)
            self.prepare_challenge(activity)
        if upcoming := plan.find(plan.beside(place, 1)):
            self.prepare(upcoming)
            if upcoming.exercise:
                self.paper(upcoming, Urgency.SOON)
        return screen

    def welcome(self) -> Html:
        return message(
            tag("p", markup.title_of(self.classroom.plan)),
            tag("h2", _("You are in, {name}.", name=self.student.name)),
            tag("p", _("This page will follow your teacher.")),
        )

    def show_exercise(self, screen: Screen, activity: Activity) -> None:
        classroom = self.classroom
        note = _(
            "These numbers are your own. A cell is saved and marked when you leave it. "
            "You may try again, and your teacher sees how often."
        )
        if self.is_revealed(activity):
            note = _("The keys have been revealed, so your answers can no longer change.")
        small = tag("small", note, " ", markup.due_note(classroom))
        screen.banner = together(tag("strong", kind_of(activity)), small)
        if paper := self.when_ready(self.paper(activity)):
            final, answer = rules.is_final(classroom, activity), self.student.answer(activity)
            screen.page = paper.html
            screen.sheet = paper.marks(answer, self.is_revealed(activity), final)
        else:
            screen.page = tag("p", _("Working…"))

    def prepare_challenge(self, activity: Activity) -> None:
        room, mark = self.room, (activity.id, self.language)
        if not activity.step.goal or len(room.students) < LARGE_CLASS or mark in room.prepared:
            return
        first = self.when_ready(self.order(activity))
        if first and isinstance(first.param, Number) and first.seconds < QUICK_SECONDS:
            room.prepared.add(mark)
            for stop in first.param.stops()[:MOST_STOPS]:
                self.order(activity, first.param.tokens(stop), Urgency.SOON)

    def words(self, activity: Activity) -> Iterator[Html]:
        classroom, step, revealed = self.classroom, activity.step, self.is_revealed(activity)
        answer = self.student.answer(activity)
        shown = partial(markup.text_of, classroom.plan, activity)
        if step.say and not (step.task and (answer.done or revealed)):
            yield tag("p", shown(step.say))
        found = rules.verdict_for(classroom, activity, answer)
        yield from map(paragraph, remarks(step, found, answer.choice, shown))
        if found == "unanswered":
            yield from self.choices(activity, answer)
        elif found == "untried":
            yield button(_("Do it for me"), "move", [step.target])
        elif found == "unsolved" and revealed:
            yield button(_("Show a solution"), "look", [step.target])
            yield tag("small", rules.REVEALED)
        elif found == "solved" and list(self.value_of(activity)) != list(answer.value):
            kept = _("Your solution, {value}, is kept.", value=listed(answer.value))
            yield tag("small", kept)
        elif found == "unsolved" and answer.value:
            judged = self.when_ready(self.order(activity, answer.value))
            if judged and not judged.solved:
                yield tag("small", _("Your value was received. It does not meet the goal yet."))
            else:
                yield tag("small", _("Your answer was received."))
        if classroom.due:
            yield tag("small", markup.due_note(classroom))

    def choices(self, activity: Activity, answer: Answer) -> Iterator[Html]:
        final = not rules.may_choose(self.classroom, activity, answer)
        labels = (markup.text_of(self.classroom.plan, activity, c) for c in activity.step.choices)
        buttons = (
            toggle(label, "choose", number, number == answer.choice, disabled=final)
            for number, label in enumerate(labels, 1)
        )
        yield tag("div", *buttons, kind="choices")
        if answer.choice:
            more = "" if final else _("You can change it until the reveal.")
            yield tag("small", "✓ ", _("Your answer was received."), " ", more, kind="received")

    def tools(self, place: int, activity: Activity | None) -> Html:
        classroom, parts = self.classroom, []
        if not classroom.following:
            back, onward = (classroom.plan.beside(place, offset) for offset in (-1, 1))
            parts.append(step_button(f"← {_('Back')}", "back", None if back == WELCOME else back))
            parts.append(step_button(f"{_('Next step')} →", "next", onward))
        if activity and activity.handed:
            link = f"join?code={classroom.code}&open={activity.id}"
            parts.append(tag("a", _("Open in the lab"), href=link, target="_blank"))
        return together(*parts)

    def menu(self) -> Html:
        leaving = _(
            "Leave this class? Without your own link, you cannot come back to your answers."
        )
        items = tag(
            "div",
            tag("small", markup.due_note(self.classroom)),
            button(_("Copy my own link"), "copy"),
            tag("small", _("It opens your work on another device. Keep it to yourself.")),
            button(_("Leave the class"), "leave", True, data_confirm=leaving),
        )
        return tag("details", tag("summary", self.student.name), items)
