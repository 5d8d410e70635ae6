"""What a teacher's connection and a student's have in common: a screen, and a control to move."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from algorithms.text import UserError, _
from ui.classes import scheduler
from ui.classes.database import shared_file
from ui.classes.markup import LONGEST_VALUE, Html, control, heading, together
from ui.classes.model import NOT_IN_CLASS, Activity, Classroom, UnknownError
from ui.classes.pictures import Picture, draw, value_after
from ui.classes.room import Room, read
from ui.classes.rules import BAD_REQUEST
from ui.classes.scheduler import Urgency, in_thread
from ui.locales.names import translate_names_of


@dataclass
class Screen:
    """What the browser shows. class.js gets the fields that have changed, and most are HTML."""

    layout: str  # "picture", "values" or "page", which has no card
    place: int
    banner: str = ""
    head: str = ""
    words: str = ""
    control: str = ""
    page: str = ""
    tools: str = ""
    menu: str = ""
    sheet: dict[str, Any] | None = None  # an exercise's cells, keys and score
    frame: int | None = None  # where the player stands, if it is the control
    plays: bool = False  # the player is the control
    waiting: bool = False  # for the picture
    picture: bytes | None = field(default=None, repr=False)


class Member(ABC):
    def __init__(self, room: Room, wake: asyncio.Event, language: str) -> None:
        self.room, self.wake, self.language = room, wake, language
        # The control's value on this screen, by activity and by whether that has been revealed.
        self.moved: dict[tuple[int, bool], Sequence[str]] = {}

    @property
    def classroom(self) -> Classroom:
        if not self.room.classroom:
            raise UnknownError(NOT_IN_CLASS)
        return self.room.classroom

    @abstractmethod
    def screen(self) -> Screen: ...

    @abstractmethod
    async def act(self, do: str, place: int, value: Any) -> dict[str, Any] | None:
        """Carry out a request. What it returns goes to the browser once."""

    @abstractmethod
    def value_of(self, activity: Activity) -> Sequence[str]:
        """The control's tokens on this screen. With none, it is where the step begins."""

    @abstractmethod
    def words(self, activity: Activity) -> Iterator[Html]:
        """What the card says about a step."""

    def is_revealed(self, activity: Activity) -> bool:
        return activity.id in self.classroom.revealed

    def slot(self, activity: Activity) -> tuple[int, bool]:
        """The activity's key in `moved`."""
        return activity.id, self.is_revealed(activity)

    def activity_at(self, place: int) -> Activity:
        if not (activity := self.classroom.plan.find(place)):
            raise UserError(BAD_REQUEST)
        return activity

    def when_ready(self, order: asyncio.Future[Any]) -> Any:
        """The result, or None. The screen is then drawn again as soon as there is one."""
        if order.done():
            return order.result()
        order.remove_done_callback(self.redraw)
        order.add_done_callback(self.redraw)
        return None

    def redraw(self, order: object = None) -> None:
        self.wake.set()

    def order(
        self, activity: Activity, value: Sequence[str] = (), urgency: Urgency | None = None
    ) -> asyncio.Future[Picture]:
        room, plan, language, step = self.room, self.classroom.plan, self.language, activity.step
        if value and step.control == "step":
            value = ["0"]  # the browser has every frame

        async def make() -> Picture:
            try:
                file = await read(shared_file, room.code, activity.file) if activity.file else None
                return await draw(plan, activity, value, language, file)
            except UserError as error:
                return Picture(note=str(error))

        for_all = not value or list(value) == [step.target]
        urgency = urgency or (Urgency.FOR_ALL if for_all else Urgency.FOR_ONE)
        failure = Picture(note=_("The picture could not be drawn."))
        return scheduler.order((activity.key, language, *value), make, failure, urgency)

    async def picture(self, activity: Activity, value: Sequence[str] = ()) -> Picture:
        return await asyncio.shield(self.order(activity, value))

    def prepare(self, activity: Activity | None) -> None:
        """Have an activity's pictures made before they are needed."""
        if activity and not activity.exercise:
            self.order(activity, (), Urgency.SOON)
            if activity.step.ask and activity.step.target:
                self.order(activity, [activity.step.target], Urgency.SOON)

    def pack(self, activity: Activity, picture: Picture, may_move: bool) -> bytes:
        return picture.packed if may_move else picture.packed_still

    def show_step(self, screen: Screen, activity: Activity, may_move: bool) -> None:
        translate_names_of(activity.step.settings.get("dataset", [""])[-1])
        screen.layout, screen.head = "picture", heading(self.classroom.plan, activity)
        screen.words = together(*self.words(activity))
        value = self.value_of(activity)
        picture = self.when_ready(self.order(activity, value))
        screen.picture = picture and self.pack(activity, picture, may_move)
        screen.waiting = not picture
        screen.plays = activity.step.control == "step"
        if value and screen.plays:
            screen.frame = int(float(value[-1]))
        if may_move:
            screen.control = control(self.when_ready(self.order(activity)), value)

    async def read_value(self, activity: Activity, do: str, sent: Any) -> Sequence[str]:
        """The tokens that a move or a gesture gives the control. A gesture may give none."""
        if not activity.step.control:
            return []
        if do == "gesture":
            picture = await self.picture(activity, self.value_of(activity))
            if not (sent := await in_thread(value_after, activity, picture, sent)):
                return []
        first = await self.picture(activity)
        if not first.param:
            raise UserError(first.note or BAD_REQUEST)
        with suppress(ValueError, TypeError):
            text = "".join(sent)
            if (
                isinstance(sent, list)
                and sent
                and text.isprintable()
                and len(text) <= LONGEST_VALUE
            ):
                return first.param.tokens(first.param.parse(sent))
        raise UserError(BAD_REQUEST)

    async def look(self, activity: Activity, value: Sequence[str]) -> Picture:
        """Show the picture for this value on this screen."""
        self.moved[self.slot(activity)] = value
        return await self.picture(activity, value)
