"""A class of 60 on one server: python -m benchmarks.classroom [WORD IN A TITLE]"""

import asyncio
import random
import sys
from contextlib import AsyncExitStack
from itertools import count

import numpy as np

from benchmarks.browser import Server, serving, serving_baseline
from benchmarks.cases.clustering import table
from benchmarks.clustering import peak_megabytes
from benchmarks.visitor import LABS, visiting

VISITORS, SECONDS = 60, 40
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


def measure(title: str, server: Server, heavy: str = "") -> None:
    times: list[float] = []
    errors: list[str] = []
    asyncio.run(lesson(server.url, heavy, times, errors))
    figures = [len(times), *(1000 * np.quantile(times, [0.5, 0.95])), len(errors)]
    cells = " | ".join(f"{each:,.0f}" for each in [*figures, peak_megabytes(server.pid)])
    print(f"| {title} | {cells} |", flush=True)
    for error in set(errors):
        print(error, file=sys.stderr)


def main(word: str = "") -> None:
    print("| server | moves | median, ms | 95th percentile, ms | errors | peak, MB |")
    print("| --- " * 6 + "|")
    runs = {"the baseline": "", "MLScope alone": ""}
    runs |= {f"MLScope, beside {title}": link for title, link in HEAVY.items()}
    for title, heavy in runs.items():
        if word in title:
            with serving_baseline() if "baseline" in title else serving() as server:
                measure(title, server, heavy)


if __name__ == "__main__":
    main(*sys.argv[1:])
