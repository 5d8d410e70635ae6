"""Timers. In the browser, the same code watches MLScope and the baseline."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import cycle
from typing import Any

from playwright.sync_api import Page

from benchmarks.browser import grab, settle, slider_point

# Plotly makes a new _fullLayout whenever it draws. A change counts once its frame is painted.
WATCH = """(start) => {
  const view = () => document.querySelector('.stMain :is(.stBidiComponent:has(.js-plotly-plot), .st-key-overview)');
  const charts = () => [...(view()?.querySelectorAll('.js-plotly-plot') ?? [])];
  const count = charts().length;
  const watch = (window.watch = { paints: [], blank: 0 });
  let before = charts().map((chart) => chart._fullLayout);
  addEventListener(start, (event) => (watch.start = event.timeStamp), { once: true, capture: true });
  (function look() {
    if (window.watch !== watch) return;
    const now = charts().map((chart) => chart.querySelector('.main-svg') && chart._fullLayout);
    if (now.filter(Boolean).length < count) watch.blank++;
    now.forEach((layout, chart) => {
      if (layout && layout !== before[chart]) setTimeout(() => watch.paints.push([chart, performance.now()]));
    });
    before = before.map((layout, chart) => now[chart] ?? layout);
    requestAnimationFrame(look);
  })();
}"""
PLAY = """async () => {
  const scrub = document.querySelector('.player input'), start = performance.now();
  document.querySelector('.player-toggle').click();
  do await new Promise(requestAnimationFrame);
  while (scrub.value !== scrub.max);
  return (1000 * scrub.max) / (performance.now() - start);
}"""


@dataclass(frozen=True)
class Case:
    """One slider, in MLScope and in the lab's baseline, which takes the same link."""

    title: str
    link: str  # such as "clustering?algorithm=dbscan"
    slider: str
    span: tuple[float, float] = (0.1, 0.9)  # the part of the track that a drag sweeps
    upload: Callable[[], bytes] | None = None  # a CSV, for a link with dataset=upload
    live: bool = True  # False where the slider waits for its release
    moves: int = 5


def repaint_ms(page: Page, case: Case, by: str) -> float:
    """The median time from moving the slider one step until its charts are repainted.

    Each move goes to a value not seen before. It is made `by` "key", by "release" of the mouse,
    or by "drag", where the mouse stays down. The clock starts at that very event.
    """
    slider = page.locator(f".st-key-{case.slider} input[type=range]")
    slider.focus()
    times = []
    for _ in range(case.moves):
        if by == "key":
            page.evaluate(WATCH, "keydown")
            page.keyboard.press("ArrowRight")
        else:
            share = slider.evaluate("(s) => (+s.value + 1.3 * s.step - s.min) / (s.max - s.min)")
            target = slider_point(page, case.slider, share)
            grab(page, case.slider)
            page.wait_for_timeout(400)
            page.evaluate(WATCH, "pointermove" if by == "drag" else "pointerup")
            page.mouse.move(*target)
        if by == "release":
            page.mouse.up()
        page.wait_for_function("watch.paints.length", timeout=240_000, polling=250)
        settle(page)
        watch = page.evaluate("watch")
        first_paints = dict(reversed(watch["paints"]))
        times.append(max(first_paints.values()) - watch["start"])
        if by == "drag":
            page.mouse.up()
            settle(page)
        page.wait_for_timeout(300)
    return float(statistics.median(times))


def drag_rate(page: Page, case: Case, seconds: float = 4) -> tuple[float, int]:
    """Repaints a second while the slider is swept to and fro, and how many frames were blank."""
    slider = page.locator(f".st-key-{case.slider} input[type=range]")
    steps = slider.evaluate("(s) => Math.round((s.max - s.min) / s.step)")
    first, last = (round(share * steps) for share in case.span)
    (left, y), (right, _) = (slider_point(page, case.slider, share) for share in (0, 1))
    # Every move lands on another stop, or a slider with few stops would set the pace.
    stride = max((last - first) // 24, 1)
    stops = cycle([*range(first, last, stride), *range(last, first, -stride)])
    grab(page, case.slider)
    page.evaluate(WATCH, "pointermove")
    start = time.monotonic()
    while (elapsed := time.monotonic() - start) < seconds:
        page.mouse.move(left + (right - left) * next(stops) / steps, y)
        time.sleep(max(start + elapsed + 1 / 60 - time.monotonic(), 0))
    watch = page.evaluate("watch")
    page.mouse.up()
    settle(page)
    charts = [chart for chart, _time in watch["paints"]]
    return max(map(charts.count, charts), default=0) / elapsed, watch["blank"]


def median_seconds(work: Callable[[], Any], repeats: int = 1) -> tuple[float, Any]:
    """How long some work takes outside the browser, and its result."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return statistics.median(times), result


def play_rate(page: Page) -> float:
    """Frames a second that the player draws at its highest speed."""
    page.select_option(".player select", "60")
    return float(page.evaluate(PLAY))
