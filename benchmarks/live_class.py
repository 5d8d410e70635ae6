"""A live class of 300 on one server: python -m benchmarks.live_class [--students N] [--database URL]

Each student holds a page's session and a class's socket, as a phone does. It takes about a minute.
"""

import argparse
import asyncio
import gzip
import json
import os
import random
import sys
import tempfile
from collections.abc import Callable
from contextlib import AsyncExitStack
from time import monotonic
from typing import Any

import numpy as np
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.browser import serving
from benchmarks.visitor import visiting
from ui.classes.model import plan_of
from ui.classes.store import Store
from ui.teaching.lessons import lessons

LESSON, PREDICTION, CHALLENGE = "density", 3, 5
ANSWER_TARGET, STEP_TARGET = 1, 2
SPREAD, READING = 3, 8  # seconds in which everybody answers, and in which they read a challenge


class Person:
    """What a browser would show, and when each change arrived."""

    def __init__(self, socket: ClientConnection) -> None:
        self.socket, self.serial = socket, 0
        self.state: dict[str, Any] = {}
        self.changed = asyncio.Event()
        self.pictures: list[tuple[float, bytes]] = []
        self.words: list[tuple[float, str]] = []
        self.task = asyncio.create_task(self.listen())

    async def listen(self) -> None:
        async for message in self.socket:
            if isinstance(message, bytes):
                self.pictures.append((monotonic(), message))
            else:
                self.state |= (changes := json.loads(message))
                if "words" in changes:
                    self.words.append((monotonic(), changes["words"]))
            self.changed.set()

    async def until(self, holds: Callable[[], object]) -> float:
        async with asyncio.timeout(120):
            while not holds():
                self.changed.clear()
                await self.changed.wait()
        return monotonic()

    async def do(self, action: str, value: object = None) -> None:
        self.serial += 1
        request = {"id": self.serial, "do": action, "place": self.state["place"], "value": value}
        await self.socket.send(json.dumps(request))
        await self.until(lambda: self.state.get("done") == self.serial)

    def tallies(self, label: str) -> list[tuple[float, int]]:
        """Each number that followed this label on the card, and when it arrived."""
        return [(at, int(w.split(label)[1].split()[0])) for at, w in self.words if label in w]

    async def sees(self, place: int, after: float) -> float:
        """When this step's words and picture have both arrived."""
        return await self.until(
            lambda: self.state["place"] == place and self.pictures and self.pictures[-1][0] > after
        )


def delays(sent: list[float], tallies: list[tuple[float, int]]) -> list[float]:
    """The time from the nth answer's sending until the projector counted n."""
    assert tallies[-1][1] == len(sent), "an answer was lost or counted twice"
    return [
        next(at for at, count in tallies if count >= number) - start
        for number, start in enumerate(sorted(sent), 1)
    ]


async def lecture(url: str, code: str, keys: list[str]) -> dict[str, tuple[list[float], int]]:
    dice, people = random.Random(0), []
    async with AsyncExitStack() as stack:
        for key in keys:
            await stack.enter_async_context(visiting(url, "join", []))
            address = f"{url.replace('http', 'ws')}/live/class"
            socket = await stack.enter_async_context(connect(address, proxy=None, max_size=None))
            greeting = {"code": code, "key": key, "language": "en", "address": f"{url}/join"}
            await socket.send(json.dumps(greeting))
            people.append(person := Person(socket))
            await person.until(person.state.__len__)
        teacher, *students = people
        steps: list[float] = []

        async def go(place: int, pause: float) -> None:
            start = monotonic()
            await teacher.do("go", place)
            seen = await asyncio.gather(*(each.sees(place, start) for each in students))
            steps.extend(at - start for at in seen)
            await asyncio.sleep(pause)

        async def answer(student: Person, action: str, value: object) -> float:
            await asyncio.sleep(dice.uniform(0, SPREAD))
            start = monotonic()
            await student.do(action, value)
            return start

        await asyncio.sleep(2)
        for place in range(1, PREDICTION + 1):
            await go(place, 2)
        votes = await asyncio.gather(*(answer(s, "choose", dice.randint(1, 3)) for s in students))
        await asyncio.sleep(1.5)
        await go(PREDICTION + 1, 2)
        await go(CHALLENGE, READING)
        stops = students[0].state["control"].split('data-stops="')[1].split('"')[0].split()
        values = [dice.choice(stops) for __ in students]
        moves = await asyncio.gather(
            *(answer(s, "move", [value]) for s, value in zip(students, values, strict=True))
        )
        await asyncio.sleep(1.5)
    solved = [at for at, s in zip(moves, students, strict=True) if "Solved." in s.state["words"]]
    dots = [(at, gzip.decompress(each).count(b"student ")) for at, each in teacher.pictures]
    answers = {
        "a prediction reaches the projector": delays(votes, teacher.tallies("Answered: ")),
        "a challenge's value reaches the projector": delays(moves, dots),
        "a solution is counted on the projector": delays(solved, teacher.tallies("Solved: ")),
    }
    results = {name: (seconds, ANSWER_TARGET) for name, seconds in answers.items()}
    return {"a step and its picture reach a phone": (steps, STEP_TARGET)} | results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--database", help="by default, SQLite in a temporary folder")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        address = options.database or f"sqlite:///{folder}/classes.sqlite"
        os.environ["MLSCOPE_DATABASE_URL"], store = address, Store(address)
        code, key = store.start(plan_of(lessons()[LESSON]))
        keys = [store.join(code, f"Student {number}") for number in range(options.students)]
        try:
            with serving() as server:
                results = asyncio.run(lecture(server.url, code, [key, *keys]))
        finally:
            store.delete(code, key)
            store.close()
    missed = False
    print(f"| {options.students} students | p50 | p95 | target |\n| --- | --- | --- | --- |")
    for name, (seconds, target) in results.items():
        middle, slow = np.percentile(seconds or [np.nan], [50, 95])
        missed |= slow > target
        print(f"| {name} | {middle:.2f} s | {slow:.2f} s | {target} s |")
    sys.exit(int(missed))


if __name__ == "__main__":
    main()
