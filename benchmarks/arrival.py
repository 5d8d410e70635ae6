"""A new phone's first chart, and 300 phones that arrive at once: python -m benchmarks.arrival [LINK]

It takes about a minute.
"""

import asyncio
import json
import re
import socket
import sys
import time
from contextlib import AsyncExitStack
from itertools import count
from statistics import median, quantiles
from urllib.parse import urlsplit

import psutil
from playwright.sync_api import Browser

from benchmarks.browser import Server, chromium, serving, visit
from benchmarks.proxy import Proxy
from benchmarks.visitor import visiting

ROUND_TRIP, MEGABITS, SLOWDOWN = 0.08, 5, 4
PHONES, WITHIN_SECONDS, CONNECTIONS = 300, 10, 6
WATCH = """const watch = setInterval(() => {
  if (!document.querySelector('.js-plotly-plot .main-svg .trace')) return;
  clearInterval(watch);
  requestAnimationFrame(() => (document.title = Math.round(performance.now())));
}, 20);"""
SINK = memoryview(bytearray(1 << 20))  # where the simulated phones put what they receive


def first_chart(browser: Browser, url: str, link: str) -> tuple[float, float]:
    """The seconds and megabytes until a new phone shows a chart.

    The tab is none of Playwright's, whose debugger makes Chromium parse plotly.js a second time.
    """
    devtools = browser.new_browser_cdp_session()
    profile = devtools.send("Target.createBrowserContext")
    tab = devtools.send("Target.createTarget", {"url": "about:blank", **profile})
    session = devtools.send("Target.attachToTarget", tab)
    ids = count(1)

    def tell(method: str, **params: object) -> None:
        message = json.dumps({"id": next(ids), "method": method, "params": params})
        devtools.send("Target.sendMessageToTarget", {"message": message, **session})

    tell("Page.enable")
    tell("Page.addScriptToEvaluateOnNewDocument", source=WATCH)
    tell(
        "Emulation.setDeviceMetricsOverride",
        width=390,
        height=844,
        deviceScaleFactor=1,
        mobile=True,
    )
    tell("Emulation.setTouchEmulationEnabled", enabled=True)
    tell("Emulation.setCPUThrottlingRate", rate=SLOWDOWN)
    with Proxy(url, ROUND_TRIP, MEGABITS) as network:
        tell("Page.navigate", url=f"{network.url}/{link}")
        title, give_up = "", time.monotonic() + 40
        while not title.isdigit():
            assert time.monotonic() < give_up, "the link shows no chart"
            megabytes = network.down.carried / 1e6
            time.sleep(0.1)
            title = devtools.send("Target.getTargetInfo", tab)["targetInfo"]["title"]
        devtools.send("Target.disposeBrowserContext", profile)
    return int(title) / 1000, megabytes


async def download(url: str, paths: list[str]) -> None:
    """Take paths off the list and fetch them, on one connection. An HTTP library would cost more
    processor time than the server does.
    """
    loop, address = asyncio.get_running_loop(), urlsplit(url)
    with socket.socket() as line:
        line.setblocking(False)
        await loop.sock_connect(line, (address.hostname, address.port))
        while paths:
            request = f"GET {paths.pop(0)} HTTP/1.1\r\nHost: {address.netloc}\r\n"
            await loop.sock_sendall(line, f"{request}Accept-Encoding: gzip\r\n\r\n".encode())
            head, __, body = (await loop.sock_recv(line, 8192)).partition(b"\r\n\r\n")
            missing = int(re.findall(rb"content-length: (\d+)", head)[0]) - len(body)
            while missing:
                received = await loop.sock_recv_into(line, SINK)
                assert received, "the server hung up"
                missing -= received


async def crowd(server: Server, paths: list[str], link: str | None) -> tuple[float, float]:
    """The p95 of the seconds to have the files and then the link's page, and the server's
    processor time for each arrival.
    """
    errors: list[str] = []
    process, start = psutil.Process(server.pid), time.monotonic()
    before = sum(process.cpu_times()[:2])
    async with AsyncExitStack() as staying:

        async def arrive(due: float) -> float:
            await asyncio.sleep(due - time.monotonic())
            wanted = list(paths)
            await asyncio.gather(*(download(server.url, wanted) for __ in range(CONNECTIONS)))
            if link is not None:
                await staying.enter_async_context(visiting(server.url, link, errors))
            return time.monotonic() - due

        dues = (start + WITHIN_SECONDS * each / PHONES for each in range(PHONES))
        waits = await asyncio.gather(*map(arrive, dues))
        used = sum(process.cpu_times()[:2]) - before
    assert not errors, errors
    return quantiles(waits, n=20)[-1], used / PHONES


def main(link: str = "clustering") -> None:
    with serving() as server:
        with chromium() as browser:
            with browser.new_page() as teacher:  # who comes first, and so has the model fitted
                visit(teacher, f"{server.url}/{link}")
                names = teacher.evaluate(
                    "performance.getEntriesByType('resource').map((e) => e.name)"
                )
            visits = [first_chart(browser, server.url, link) for __ in range(3)]
        seconds, megabytes = zip(*visits, strict=True)
        paths = [f"/{link}", *(name.removeprefix(server.url) for name in names)]
        __, for_files = asyncio.run(crowd(server, paths, None))
        wait, for_all = asyncio.run(crowd(server, paths, link))
    figures = [
        ("MB to a new phone's first chart", median(megabytes), 2.5),
        ("seconds to that chart", median(seconds), 8),
        (f"seconds for {PHONES} to have {len(paths)} files and the page, p95", wait, 3),
    ]
    print(f"| /{link} | measured | target |\n| --- | --- | --- |")
    for name, figure, target in figures:
        print(f"| {name} | {figure:.2f} | {target} |")
    print(
        f"\nAn arrival costs the server {for_all * 1000:.0f} ms, and its files alone {for_files * 1000:.0f} ms."
    )
    print("The phone's visits took", *(f"{each:.1f}" for each in seconds), "seconds.")
    sys.exit(any(figure > target for __, figure, target in figures))


if __name__ == "__main__":
    main(*sys.argv[1:])
