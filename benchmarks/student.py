"""A visitor who keeps moving one slider, and asks for its boards as ui/web/track.js does."""

import asyncio
import json
import random
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.visitor import PATIENT, Visitor

DRAG_FRAMES, FRAME_SECONDS = 30, 0.05
SPREAD, AHEAD_AT_ONCE = 24, 2


@dataclass
class Waits:
    """In seconds. An answer that never came counts with its wait so far."""

    releases: list[float] = field(default_factory=list)
    frames: list[float] = field(default_factory=list)  # those that the browser had to ask for
    drags: int = 0
    frozen: int = 0  # drags in which the server gave up on a frame


@contextmanager
def timing(times: list[float]) -> Iterator[None]:
    start = time.monotonic()
    try:
        yield
    finally:
        times.append(time.monotonic() - start)


class Student:
    def __init__(self, visitor: Visitor, slider: str, dice: random.Random, waits: Waits) -> None:
        self.visitor, self.slider, self.dice, self.waits = visitor, slider, dice, waits
        self.kept: set[float] = set()  # the positions whose boards the browser has
        self.view = ""

    def stops(self) -> list[float]:
        widget = self.visitor.widgets[self.slider]
        stops = np.arange(widget.min, widget.max + widget.step / 2, widget.step)
        return list(stops.round(12).tolist())

    async def keep_moving(self, every: float, dragging: bool) -> None:
        """Until cancelled, move the slider to a random stop. With `dragging`, sweep it there."""
        address = f"{self.visitor.url.replace('http', 'ws')}/live"
        async with connect(address, proxy=None, **PATIENT) as socket:
            await asyncio.sleep(self.dice.uniform(0, every))
            while True:
                start, goal = time.monotonic(), self.dice.choice(self.stops())
                if dragging:
                    await self.drag(socket, goal)
                with timing(self.waits.releases):
                    await self.visitor.move(self.slider, goal)
                await asyncio.sleep(start + every - time.monotonic())

    async def drag(self, socket: ClientConnection, goal: float) -> None:
        shown = (json.loads(each.json) for each in self.visitor.boards)
        board = next((each for each in shown if self.slider in each.get("sliders", ())), None)
        if not board:
            return  # on this data the slider acts on release
        if board["view"] != self.view:
            self.view, self.kept = board["view"], set()
        home, stops = board["sliders"][self.slider], np.array(self.stops())
        held = re.findall(r'"(\w{16})":', board["content"].rpartition('"arrays":')[2])
        request = {"secret": board["secret"], "name": self.slider, "held": held}
        spread = np.linspace(0, len(stops) - 1, SPREAD + 1).round().astype(int)
        path = [np.abs(stops - place).argmin() for place in np.linspace(home, goal, DRAG_FRAMES)]
        self.waits.drags += 1
        refused = False
        for before, here in zip([path[0], *path], path, strict=False):
            start, position = time.monotonic(), stops[here]
            if position != home and position not in self.kept:
                with timing(self.waits.frames):
                    answered = await self.ask(socket, request, position, ahead=False)
                if not answered:
                    self.waits.frozen += 1
                    return
            neighbours = [] if abs(here - before) > 2 else [here + 1, here - 1]
            wanted = stops.take(
                [*neighbours, *spread[np.abs(spread - here).argsort()]], mode="clip"
            )
            missing = [
                each for each in dict.fromkeys(wanted) if each != home and each not in self.kept
            ]
            for each in missing[:AHEAD_AT_ONCE]:
                refused = refused or not await self.ask(socket, request, each, ahead=True)
            await asyncio.sleep(start + FRAME_SECONDS - time.monotonic())

    async def ask(self, socket: ClientConnection, request: Any, at: float, ahead: bool) -> bool:
        await socket.send(json.dumps(request | {"position": at, "ahead": ahead}))
        if answered := await socket.recv(decode=False) != b"null":
            self.kept.add(at)
        return answered
