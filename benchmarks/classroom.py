"""Many students on one server: python -m benchmarks.classroom [TITLE] [--students N] [--seconds S]"""

import argparse
import asyncio
import random
import re
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from itertools import count

import numpy as np
import psutil

from benchmarks.browser import Server, serving
from benchmarks.cases import table
from benchmarks.student import Student, Waits, timing
from benchmarks.visitor import visiting

# A link, its slider, and the setting that makes a student's fit their own.
Seat = tuple[str, str, str]
LABS = [
    ("clustering?dataset=five-blobs", "k", "seed"),
    ("boosting?dataset=moons", "n_estimators", "data_seed"),
    ("models?dataset=moons&algorithm=tree&max_depth=3", "max_depth", "data_seed"),
    ("reduction?dataset=wine", "n_components", "reduce_to"),
    ("rules?dataset=baskets", "min_confidence", "max_length"),
    ("network?dataset=moons", "epochs", "seed"),
]
LESSONS = [
    ("clustering?lesson=choosing-k&lesson_step=2", "k", ""),
    ("models?lesson=svm&lesson_step=2", "C", ""),
    ("boosting?lesson=bagging-and-boosting&lesson_step=2", "n_estimators", ""),
    ("reduction?lesson=pca-scores&lesson_step=6", "n_components", ""),
    ("rules?lesson=real-baskets&lesson_step=6", "min_lift", ""),
    ("network?lesson=perceptron&lesson_step=2", "epochs", ""),
]
# What one more visitor does meanwhile, again and again, with a new seed each time.
HEAVY = {
    "500 deep trees": "boosting?dataset=digits&algorithm=forest&n_estimators=500",
    "the widest network": "network?dataset=digits&hidden_layer_sizes=128,128&epochs=110",
    "K-Means on 300,000 x 14": "clustering?dataset=upload&k=15",
}


@dataclass(frozen=True)
class Room:
    seats: Sequence[Seat]
    students: int
    dragging: bool = True  # for 1.5 s in every 5. Otherwise they release a slider every 2 s
    heavy: str = ""
    # Each student leaves after 1 to 3 minutes, and one newcomer in ten uploads a new file.
    turnover: bool = False


ROOMS = {
    **{f"a lesson in {seat[0].partition('?')[0]}": Room([seat], 300) for seat in LESSONS},
    "all labs": Room(LABS, 100),
    "all labs, with uploads": Room(LABS, 100, turnover=True),
    "releases": Room(LABS, 60, dragging=False),
    **{f"releases beside {name}": Room(LABS, 60, False, link) for name, link in HEAVY.items()},
    **{f"only {name}": Room(LABS, 0, False, link) for name, link in HEAVY.items()},
}


def file_for(link: str) -> bytes:
    return table(300_000, 14) if "upload" in link else b""


@dataclass
class Run:
    servers: Sequence[Server]  # each student stays with one, as behind nginx
    room: Room
    waits: dict[str, Waits] = field(default_factory=dict)  # by kind of data
    jobs: list[float] = field(default_factory=list)  # the seconds of each heavy job that finished
    errors: list[str] = field(default_factory=list)
    begun: asyncio.Event = field(default_factory=asyncio.Event)

    async def sit(self, number: int, seated: asyncio.Event) -> None:
        dice, room = random.Random(number), self.room
        url = self.servers[number * len(self.servers) // room.students].url
        for visit in count():
            link, slider, own = room.seats[(number + visit) % len(room.seats)]
            uploading = visit and own != "max_length" and dice.random() < 0.1
            if uploading:
                link = re.sub(r"dataset=[^&]*", "dataset=upload&target=y", link)
            elif own and dice.random() < 1 / 3:
                link += f"&{own}={dice.randrange(5, 10**6 if 'seed' in own else 11)}"
            async with visiting(url, link, self.errors) as visitor:
                if uploading:
                    rows, seed = dice.choice([500, 2_000, 10_000, 40_000]), dice.getrandbits(32)
                    await visitor.upload(await asyncio.to_thread(table, rows, 8, seed))
                if "lesson_choice_1" in visitor.widgets:
                    await visitor.press("lesson_choice_1")
                seated.set()
                await self.begun.wait()
                if slider not in visitor.widgets:  # the page was refused, so they try another
                    self.errors.append(f"no {slider} on {link}")
                    await asyncio.sleep(5)
                    continue
                waits = self.waits.setdefault("uploads" if uploading else "built-in", Waits())
                student = Student(visitor, slider, dice, waits)
                with suppress(TimeoutError):
                    async with asyncio.timeout(dice.uniform(60, 180) if room.turnover else None):
                        await student.keep_moving(5 if room.dragging else 2, room.dragging)

    async def repeat_job(self, content: bytes) -> None:
        for seed in count():
            errors, seconds = list[str](), list[float]()
            with timing(seconds):
                link = f"{self.room.heavy}&seed={seed}"
                async with visiting(self.servers[0].url, link, errors) as visitor:
                    if content:
                        await visitor.upload(content)
            self.errors += errors
            self.jobs += [] if errors else seconds

    async def measure(self, seconds: float) -> list[str]:
        """Rows of the table. The clock starts when every student has the page."""
        for server in self.servers:
            async with visiting(server.url, "lessons", self.errors):
                await watch_workers(server)
        content = file_for(self.room.heavy)
        processes = [psutil.Process(each.pid) for each in self.servers]
        async with asyncio.TaskGroup() as group:
            tasks = []
            for number in range(self.room.students):
                tasks.append(group.create_task(self.sit(number, seated := asyncio.Event())))
                await seated.wait()
            tasks += [group.create_task(self.repeat_job(content))] if self.room.heavy else []
            self.begun.set()
            for each in processes:
                each.cpu_percent()
            await asyncio.sleep(seconds)
            cores = sum(each.cpu_percent() for each in processes) / 100
            for task in tasks:
                task.cancel()
        peak = sum(each.peak for each in self.servers)
        totals = f"{ms(self.jobs, 0.5)} | {cores:.2f} | {peak:,.0f} | {len(self.errors)}"
        return [
            f"{self.room.students} | {data} | {ms(waits.releases, 0.5)} | {ms(waits.releases, 0.95)} "
            f"| {ms(waits.frames, 0.95)} | {waits.frozen} of {waits.drags:,} | {totals}"
            for data, waits in (self.waits or {"–": Waits()}).items()
        ]


def ms(times: list[float], quantile: float) -> str:
    return f"{1000 * np.quantile(times, quantile):,.0f}" if times else "–"


async def watch_workers(server: Server, until: float = np.inf) -> tuple[float, bool]:
    """Wait until the workers have used `until` more seconds of processor, or none for a second.

    Returns how long they were seen to go on working, and whether they still are.
    """
    start = last = time.monotonic()
    before: dict[int, float] = {}
    while until > 0 and time.monotonic() - last < 1:
        for worker in psutil.Process(server.pid).children(recursive=True):
            with suppress(psutil.Error):
                now = sum(worker.cpu_times()[:2])
                if (used := now - before.get(worker.pid, now)) > 0:
                    until, last = until - used, time.monotonic()
                before[worker.pid] = now
        await asyncio.sleep(0.02)
    return last - start, until <= 0


async def abandon(server: Server, title: str, link: str) -> None:
    """Open another page in the middle of a heavy job, and time how long its worker goes on."""
    content = file_for(link)
    async with visiting(server.url, link if content else "lessons", []) as visitor:
        await watch_workers(server)
        visitor.go_to(link)
        job = asyncio.create_task(visitor.upload(content) if content else visitor.run())
        while not job.done() and not (await watch_workers(server, 0.5))[1]:
            pass
        if not job.cancel():
            print(f"{title}: it finished before it could be abandoned")
            return
        visitor.go_to("lessons")
        await visitor.socket.send(visitor.request.SerializeToString())
        print(f"{title}: stopped after {(await watch_workers(server))[0]:.2f} s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="a regular expression for the titles")
    parser.add_argument("--seconds", type=float, default=30, help="the length of each run")
    parser.add_argument("--students", type=int, help="another class size")
    parser.add_argument("--copies", type=int, default=1, help="servers that share the class")
    parser.add_argument("--abandon", action="store_true", help="time the stopping of heavy jobs")
    options = parser.parse_args()
    if options.abandon:
        with serving() as server:
            for title in filter(re.compile(options.only).search, HEAVY):
                asyncio.run(abandon(server, title, HEAVY[title]))
        return
    print(
        "| class | students | data | release, median ms | release, p95 | drag frame, p95 | frozen drags "
        "| heavy job, ms | server's cores | peak, MB | errors |\n" + "| --- " * 11 + "|"
    )
    for title in filter(re.compile(options.only).search, ROOMS):
        with ExitStack() as running:
            servers = [running.enter_context(serving(weighed=True)) for _ in range(options.copies)]
            room = ROOMS[title]
            run = Run(servers, replace(room, students=options.students or room.students))
            rows = asyncio.run(run.measure(options.seconds))
        print(*(f"| {title} | {row} |" for row in rows), *set(run.errors), sep="\n", flush=True)


if __name__ == "__main__":
    main()
