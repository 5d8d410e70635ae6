"""A local server and a real browser, for the benchmarks and the browser tests."""

import os
import shutil
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
from playwright.sync_api import Browser, Page, ViewportSize, sync_playwright

ROOT = Path(__file__).resolve().parents[1]
BASELINES = ROOT / "benchmarks" / "baselines"
WINDOW = ViewportSize(width=1366, height=768)
PROGRAMS = ("chromium-headless-shell", "chromium", "google-chrome")  # the lightest first
CHROMIUM = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, PROGRAMS)), None)
LAUNCH: dict[str, Any] = {
    "executable_path": CHROMIUM,
    "args": ["--disable-background-networking", "--disable-component-update", "--disable-sync"],
}
IDLE = """() => document.querySelector('[data-test-script-state="notRunning"]')
    && [...document.querySelectorAll('.stBidiComponent')].every((each) => each.querySelector('[data-drawn]'))"""


class Memory:
    """The most megabytes that a process and its workers have held, with shared pages counted once."""

    def __init__(self, pid: int, every: float = 1) -> None:
        self.peak = 0.0
        threading.Thread(target=self.watch, args=[psutil.Process(pid), every], daemon=True).start()

    def watch(self, process: psutil.Process, every: float) -> None:
        while process.is_running():
            with suppress(psutil.Error):  # a worker has just been killed
                sizes = (each.memory_full_info() for each in [process, *process.children(True)])
                self.peak = max(
                    self.peak, sum(getattr(each, "pss", each.rss) for each in sizes) / 1e6
                )
            time.sleep(every)


@dataclass(frozen=True)
class Server:
    url: str
    pid: int
    memory: Memory | None = None

    @property
    def peak(self) -> float:
        assert self.memory, "start the server with weighed=True"
        return self.memory.peak


@contextmanager
def serving(
    command: Sequence[object] = (), folder: Path = ROOT, weighed: bool = False
) -> Iterator[Server]:
    """Run a Streamlit command, by default the app's, on a free loopback port."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    words = [str(word) for word in command or streamlit_run(ROOT / "app.py")]
    words += [f"--server.port={port}", "--server.address=127.0.0.1", "--server.headless=true"]
    words += ["--browser.gatherUsageStats=false"]
    # The baselines import the checkout's declarations.
    env = os.environ | {"PYTHONPATH": str(ROOT)} if folder == BASELINES else None
    process = subprocess.Popen(words, cwd=folder, env=env, stdout=subprocess.DEVNULL)
    try:
        while not listening(port):
            if process.poll() is not None:
                raise RuntimeError(f"the server stopped with code {process.returncode}")
            time.sleep(0.05)
        yield Server(
            f"http://127.0.0.1:{port}", process.pid, Memory(process.pid) if weighed else None
        )
    finally:
        kill(process.pid)
        process.wait()


def kill(pid: int) -> None:
    """End a process and all that it started."""
    with suppress(psutil.Error):
        for each in [*(parent := psutil.Process(pid)).children(True), parent]:
            with suppress(psutil.Error):
                each.kill()


def serving_baseline(name: str = "app", weighed: bool = False) -> AbstractContextManager[Server]:
    """From its own folder, a baseline has Streamlit's default settings and not ours."""
    return serving(streamlit_run(BASELINES / f"{name}.py"), BASELINES, weighed)


def streamlit_run(script: Path) -> list[object]:
    return [sys.executable, "-m", "streamlit", "run", script]


def listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(**LAUNCH)


def settle(page: Page) -> None:
    """Wait until the script has finished and every board has been drawn."""
    for _ in range(2):
        page.wait_for_timeout(200)
        page.wait_for_function(IDLE, timeout=120_000)


def visit(page: Page, url: str) -> None:
    page.goto(url)
    page.wait_for_selector(".js-plotly-plot, .stAlert, .stException, .stDataFrame", timeout=120_000)
    settle(page)


def send_file(page: Page, content: bytes) -> None:
    """Upload a CSV, and wait for a result. Any question about it is answered "Keep as read"."""
    file: Any = {"name": "table.csv", "mimeType": "text/csv", "buffer": content}
    page.locator(".stSidebar input[type=file]").set_input_files(file)
    keep, shown = ".st-key-answer_keep button", ".js-plotly-plot, .stDataFrame, .stException"
    while page.wait_for_selector(f".stMain :is({keep}, {shown})", timeout=180_000):
        if not page.locator(keep).count():
            return
        page.locator(keep).first.click()
        settle(page)


def slider_point(page: Page, key: str, share: float) -> tuple[float, float]:
    """Where on the screen a slider's track is, `share` of the way along."""
    thumb = page.locator(f".st-key-{key} [data-testid=stSliderThumbValue]").locator("..")
    track, knob = thumb.locator("..").bounding_box(), thumb.bounding_box()
    assert track and knob
    return track["x"] + share * track["width"], knob["y"] + knob["height"] / 2


def grab(page: Page, key: str) -> None:
    """Press the mouse on a slider's thumb, and keep it down."""
    thumb = page.locator(f".st-key-{key} [data-testid=stSliderThumbValue]").locator("..")
    thumb.hover()
    page.mouse.down()


def chart_point(page: Page, chart: str, x: float, y: float) -> tuple[float, float]:
    """Where on the screen a chart's point (x, y) is. `chart` is a selector."""
    node = page.locator(chart)
    node.scroll_into_view_if_needed()
    across, down = node.evaluate(
        """(node, [x, y]) => {
          const { xaxis, yaxis } = node._fullLayout, { left, top } = node.getBoundingClientRect();
          return [left + xaxis._offset + xaxis.d2p(x), top + yaxis._offset + yaxis.d2p(y)];
        }""",
        [x, y],
    )
    return across, down


def click_chart(page: Page, chart: str, x: float, y: float) -> None:
    at = chart_point(page, chart, x, y)
    page.mouse.move(*at)
    page.wait_for_timeout(120)  # Plotly notices a hover only every 50 ms
    page.mouse.click(*at)
    settle(page)
