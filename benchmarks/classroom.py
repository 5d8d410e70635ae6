"""A class of 60 on one server: python -m benchmarks.classroom [WORD IN A TITLE]"""

import asyncio
import random
import sys
from collections import defaultdict
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from itertools import count

import numpy as np

from benchmarks.browser import Server, serving, serving_baseline
from benchmarks.cases.clustering import table
from benchmarks.visitor import LABS, visiting

VISITORS, SECONDS, ROUNDS = 60, 40, 3
# What one more visitor does meanwhile, again and again, with a new seed each time.
HEAVY = {
    "K-Means on 500,000 x 14": "clustering?dataset=upload&k=15",
    "the widest network on digits": "network?dataset=digits&hidden_layer_sizes=128,128&epochs=110",
    "500 deep trees on digits": "boosting?dataset=digits&algorithm=forest&n_estimators=500",
}


async def strain(url: str, link: str, content: bytes, errors: list[str]) -> None:
    for seed in count():
        async with visiting(url, f"{link}&seed={seed}", errors) as visitor:
            if content:
                await visitor.upload(content)


async def lesson(url: str, heavy: str, times: list[float], errors: list[str]) -> None:
    content = table(500_000, 14) if "upload" in heavy else b""
    async with AsyncExitStack() as room:
        work = []
        for number in range(VISITORS):
            link, slider, values, own = LABS[number % len(LABS)]
            link += f"&{own}={5 + number // 15}" * (number % 3 == 0)
            visitor = await room.enter_async_context(visiting(url, link, errors))
            work.append(visitor.keep_moving(slider, values, random.Random(number), times))
        if heavy:
            work.append(strain(url, heavy, content, errors))
        tasks = [asyncio.create_task(each) for each in work]
        failed, __ = await asyncio.wait(tasks, timeout=SECONDS)
        errors += [repr(task.exception()) for task in failed]
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)


@dataclass
class Results:
    rounds: list[list[float]] = field(default_factory=list)  # the seconds that each move took
    errors: list[str] = field(default_factory=list)
    peak: float = 0

    def measure(self, server: Server, heavy: str) -> None:
        self.rounds.append([])
        asyncio.run(lesson(server.url, heavy, self.rounds[-1], self.errors))
        self.peak = max(self.peak, server.peak)

    def __str__(self) -> str:
        times = 1000 * np.concatenate(self.rounds)
        figures = [len(times), *np.quantile(times, [0.5, 0.95])]
        single = " / ".join(f"{1000 * np.quantile(each, 0.95):,.0f}" for each in self.rounds)
        cells = [
            *(f"{each:,.0f}" for each in figures),
            single,
            len(self.errors),
            f"{self.peak:,.0f}",
        ]
        return " | ".join(map(str, cells))


def main(word: str = "") -> None:
    runs = {"MLScope alone": ""} | {f"MLScope, beside {name}": link for name, link in HEAVY.items()}
    results: dict[str, Results] = defaultdict(Results)
    # Taking turns, they share the machine's slow spells.
    for title, heavy in [("the baseline", ""), *[*runs.items()] * ROUNDS]:
        if word in title:
            with (serving_baseline if "baseline" in title else serving)(weighed=True) as server:
                results[title].measure(server, heavy)
    print("| server | moves | median, ms | 95th percentile, ms | in each run | errors | peak, MB |")
    print("| --- " * 7 + "|")
    for title, found in results.items():
        print(f"| {title} | {found} |", *set(found.errors), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
