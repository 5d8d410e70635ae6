"""A class of 60 on one server, with and without a heavy job: python -m benchmarks.classroom"""

import argparse
import asyncio
import random
import re
import time
from collections import defaultdict
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field
from itertools import count

import numpy as np
import psutil

from benchmarks.browser import Server, serving, serving_baseline
from benchmarks.cases import table
from benchmarks.visitor import LABS, visiting

VISITORS = 60
# What one more visitor does meanwhile, again and again, with a new seed each time.
HEAVY = {
    "K-Means on 300,000 x 14": "clustering?dataset=upload&k=15",
    "the widest network on digits": "network?dataset=digits&hidden_layer_sizes=128,128&epochs=110",
    "500 deep trees on digits": "boosting?dataset=digits&algorithm=forest&n_estimators=500",
}


def file_for(link: str) -> bytes:
    return table(300_000, 14) if "upload" in link else b""


@dataclass
class Results:
    moves: list[float] = field(default_factory=list)  # the seconds that each took
    jobs: list[float] = field(default_factory=list)  # the same for the heavy jobs that finished
    errors: list[str] = field(default_factory=list)
    peak: float = 0

    async def repeat_job(self, url: str, link: str, content: bytes) -> None:
        for seed in count():
            start, errors = time.monotonic(), list[str]()
            async with visiting(url, f"{link}&seed={seed}", errors) as visitor:
                if content:
                    await visitor.upload(content)
            self.errors += errors
            self.jobs += [] if errors else [time.monotonic() - start]

    async def measure(self, server: Server, visitors: int, heavy: str, seconds: float) -> None:
        async with AsyncExitStack() as room:
            work = [self.repeat_job(server.url, heavy, file_for(heavy))] if heavy else []
            # Even a job alone has one idle visitor, whose page waits for the server to load.
            for number in range(max(visitors, 1)):
                link, slider, values, own = LABS[number % len(LABS)]
                link += f"&{own}={5 + number // 15}" * (number % 3 == 0)
                visitor = await room.enter_async_context(visiting(server.url, link, self.errors))
                if visitors:
                    dice = random.Random(number)
                    work.append(visitor.keep_moving(slider, values, dice, self.moves))
            tasks = [asyncio.create_task(each) for each in work]
            failed, __ = await asyncio.wait(tasks, timeout=seconds)
            self.errors += [repr(task.exception()) for task in failed]
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
        self.peak = max(self.peak, server.peak)

    def __str__(self) -> str:
        def ms(times: list[float], quantile: float) -> str:
            return f"{1000 * np.quantile(times, quantile):,.0f}" if times else "–"

        moves = f"{len(self.moves):,} | {ms(self.moves, 0.5)} | {ms(self.moves, 0.95)}"
        jobs = f"{len(self.jobs)} | {ms(self.jobs, 0.5)}"
        return f"{moves} | {jobs} | {len(self.errors)} | {self.peak:,.0f}"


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
    parser.add_argument("--seconds", type=float, default=40, help="the length of each run")
    parser.add_argument("--visitors", type=int, default=VISITORS, help="the class size")
    parser.add_argument("--rounds", type=int, default=3, help="how often each run is repeated")
    parser.add_argument("--abandon", action="store_true", help="time the stopping of heavy jobs")
    options = parser.parse_args()
    if options.abandon:
        with serving() as server:
            for title in filter(re.compile(options.only).search, HEAVY):
                asyncio.run(abandon(server, title, HEAVY[title]))
        return
    runs = [("the class alone", options.visitors, "")]
    for name, link in HEAVY.items():
        runs += [(f"{name}, alone", 0, link), (f"{name}, beside the class", options.visitors, link)]
    results: dict[str, Results] = defaultdict(Results)
    # The runs take turns, so that they share the machine's slow spells.
    for title, visitors, heavy in [("the baseline", options.visitors, ""), *runs * options.rounds]:
        if re.search(options.only, title):
            with (serving_baseline if "baseline" in title else serving)(weighed=True) as server:
                asyncio.run(results[title].measure(server, visitors, heavy, options.seconds))
    print(
        "| run | moves | median, ms | 95th percentile, ms | heavy jobs | median, ms | errors | peak, MB |"
    )
    print("| --- " * 8 + "|")
    for title, found in results.items():
        print(f"| {title} | {found} |", *set(found.errors), sep="\n")


if __name__ == "__main__":
    main()
