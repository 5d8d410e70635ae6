"""A new phone's first chart, and 300 phones that arrive at once: python -m benchmarks.arrival [LINK]

It takes about a minute.
"""

import asyncio
import re
import socket
import sys
import time
from contextlib import AsyncExitStack
from statistics import median, quantiles
from urllib.parse import urlsplit

import psutil

from benchmarks.browser import CHROMIUM, Server, chromium, serving, visit
from benchmarks.devtools import bare_tab
from benchmarks.phone import SCREEN, SLOWDOWN, slow_network
from benchmarks.visitor import visiting

PHONES, WITHIN_SECONDS, CONNECTIONS = 300, 10, 6
# A message that is posted during a frame arrives once that frame is painted.
WATCH = """window.charted = new Promise((done) => new MutationObserver((changes, watch) => {
  if (!document.querySelector('.js-plotly-plot .main-svg')) return;
  watch.disconnect();
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => done(performance.now());
  requestAnimationFrame(() => port2.postMessage(null));
}).observe(document, { childList: true, subtree: true }));"""
SINK = memoryview(bytearray(1 << 20))  # where the simulated phones put what they receive


def first_chart(program: str, url: str, link: str) -> tuple[float, float]:
    """The seconds and megabytes until a new phone shows a chart."""
    with slow_network(url) as network, bare_tab(program) as send:
        send("Emulation.setDeviceMetricsOverride", **SCREEN, deviceScaleFactor=1, mobile=True)
        send("Emulation.setTouchEmulationEnabled", enabled=True)
        send("Emulation.setCPUThrottlingRate", rate=SLOWDOWN)
        send("Page.enable")
        send("Page.addScriptToEvaluateOnNewDocument", source=WATCH)
        send("Page.navigate", url=f"{network.url}/{link}")
        charted = send("Runtime.evaluate", expression="charted", awaitPromise=True)
        return charted["result"]["value"] / 1000, network.down.carried / 1e6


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
            program = CHROMIUM or browser.browser_type.executable_path
        visits = [first_chart(program, server.url, link) for __ in range(3)]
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
