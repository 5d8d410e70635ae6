"""Memory over a long class: python -m benchmarks.soak [MINUTES]

Each of 60 seats is taken by one visitor after another, for one to three minutes each. A third of
them have settings of their own, and one in ten uploads a file that the server has never seen.
"""

import asyncio
import os
import random
import sys
from contextlib import suppress

import numpy as np
import pandas as pd
import psutil

from benchmarks.browser import Server, serving
from benchmarks.classroom import VISITORS
from benchmarks.visitor import LABS, visiting


def new_file(dice: random.Random) -> bytes:
    rng = np.random.default_rng(dice.getrandbits(32))
    rows = dice.choice([500, 2_000, 10_000, 40_000])
    groups = rng.integers(3, size=rows)
    frame = pd.DataFrame((rng.normal(size=(rows, 8)) + groups[:, None]).round(3)).add_prefix("c")
    return str(frame.assign(y=np.array(list("abc"))[groups]).to_csv(index=False)).encode()


async def seat(url: str, number: int, times: list[float], errors: list[str]) -> None:
    dice = random.Random(number)
    await asyncio.sleep(number / 3)
    while True:
        uploading = dice.random() < 0.1
        link, slider, values, own = dice.choice(LABS[:3] if uploading else LABS)
        if uploading:
            link = f"{link.partition('?')[0]}?dataset=upload&target=y"
        elif dice.random() < 1 / 3:
            link += (
                f"&{own}={dice.randrange(5, 11 if own in ('max_length', 'reduce_to') else 10**6)}"
            )
        async with visiting(url, link, errors) as visitor:
            if uploading:
                await visitor.upload(await asyncio.to_thread(new_file, dice))
            with suppress(TimeoutError):
                async with asyncio.timeout(dice.uniform(60, 180)):
                    await visitor.keep_moving(slider, values, dice, times)


async def soak(server: Server, minutes: int) -> None:
    times: list[float] = []
    errors: list[str] = []
    print("| minute | moves | 95th percentile, ms | errors | median MB |\n" + "| --- " * 5 + "|")
    async with asyncio.TaskGroup() as seats:
        tasks = [seats.create_task(seat(server.url, n, times, errors)) for n in range(VISITORS)]
        for minute in range(2, minutes + 1, 2):
            start, sizes = len(times), []
            for __ in range(120):
                await asyncio.sleep(1)
                sizes.append(psutil.Process(server.pid).memory_info().rss / 1e6)
            slow = 1000 * np.quantile(times[start:], 0.95)
            figures = minute, len(times) - start, slow, len(errors), np.median(sizes)
            print("|", " | ".join(f"{each:,.0f}" for each in figures), "|", flush=True)
        for task in tasks:
            task.cancel()
    print(f"\nThe server's peak: {server.peak:.0f} MB", *set(errors), sep="\n")


if __name__ == "__main__":
    os.environ["MLSCOPE_MEMORY_MB"] = "10000"  # or the limit could hide a leak
    with serving(weighed=True) as running:
        asyncio.run(soak(running, int(sys.argv[1]) if sys.argv[1:] else 20))
