"""Does what a visitor does in either app, and times the answer with watch.js."""

import math
import time
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Browser, Page, ViewportSize

from benchmarks.browser import WINDOW, send_file, settle

LIMIT_MS = 60_000
OVERVIEW, TAB = ":is(.st-key-overview, .st-key-compared)", ".st-key-tab"
FOLLOW_LINK = "(query) => { history.pushState(null, '', query); dispatchEvent(new PopStateEvent('popstate')); }"
SWALLOWED = """async () => {
  for (let waited = 0; net.swallow && waited < 250; waited += 10) await new Promise((done) => setTimeout(done, 10));
  net.swallow = false;
}"""
THUMB = 14  # pixels from a thumb's centre to where a press is on the rail
PASSES, MOVES = 3, 60  # in each second of a sweep
# Unfolds a slider and brings it into sight. Gives its rail's place, and its stops' count and index.
REACH = """async (control) => {
  const fold = control.closest('details:not([open])');
  if (fold) {
    fold.querySelector('summary').click();
    await new Promise((done) => setTimeout(done, 600));
  }
  control.scrollIntoView({ block: 'center', behavior: 'instant' });
  const { min, max, step, value } = control.querySelector('input[type=range]');
  const thumb = control.querySelector('[data-testid=stSliderThumbValue]').parentElement;
  const rail = thumb.parentElement.getBoundingClientRect(), { y, height } = thumb.getBoundingClientRect();
  return [rail.x, rail.width, y + height / 2, ...[max, value].map((at) => Math.round((at - min) / step))];
}"""
Times = dict[str, float]  # milliseconds until the last of the "pictures" and "boards", and "idle"


def new_page(browser: Browser, viewport: ViewportSize = WINDOW, scale: float = 1) -> Page:
    page = browser.new_page(viewport=viewport, device_scale_factor=scale)
    page.add_init_script(path=Path(__file__).with_name("watch.js"))
    page.set_default_timeout(2 * LIMIT_MS)
    return page


def timed(
    page: Page, event: str, act: Callable[[], object], place: str = OVERVIEW, held: str = ""
) -> Times:
    """From `event` to the changes in `place`. `held` selects the slider that stays pressed."""
    page.evaluate("(how) => watchMove(...how)", [event, place, held, LIMIT_MS])
    act()
    waiting = "(ms) => Promise.race([move, new Promise((_, no) => setTimeout(no, ms, 'no event'))])"
    return dict(page.evaluate(waiting, LIMIT_MS + 5000))


def until_shown(times: Times) -> float:
    """The time to the last new picture. If none changed, to the last board or the end of the run."""
    return times.get("pictures") or times.get("boards") or times.get("idle", 0)


def follow_link(page: Page, link: str, place: str = OVERVIEW) -> Times:
    """Open a link as the browser's forward button would, which keeps the page and its upload."""
    return timed(page, "popstate", lambda: page.evaluate(FOLLOW_LINK, link), place)


def open_link(page: Page, url: str, upload: bytes | None = None) -> float:
    """Load a page. Returns the milliseconds to its first chart, from the upload if it has one."""
    start = time.perf_counter()
    page.goto(url, wait_until="commit")
    if upload:
        page.wait_for_selector(".stSidebar input[type=file]", state="attached")
        settle(page)
        start = time.perf_counter()
        send_file(page, upload)
    page.wait_for_selector(".stMain :is(.js-plotly-plot .main-svg, .stException)")
    taken = 1000 * (time.perf_counter() - start)
    settle(page)
    if failed := page.locator(".stException").all_inner_texts():
        raise RuntimeError(f"{url}: {failed[0]}")
    return taken


def selector_of(name: str) -> str:
    return f".st-key-{name.replace('.', '-')}"


class Mouse:
    """Playwright's own mouse runs two scripts in the page for each move of a drag, and waits for them."""

    def __init__(self, page: Page) -> None:
        self.session = page.context.new_cdp_session(page)
        self.state = {"x": 0.0, "y": 0.0, "buttons": 0}

    def send(self, kind: str, **changes: float) -> None:
        self.state |= changes
        button = "left" if self.state["buttons"] or kind == "mouseReleased" else "none"
        self.session.send("Input.dispatchMouseEvent", self.state | {"type": kind, "button": button})

    def move(self, x: float, y: float) -> None:
        self.send("mouseMoved", x=x, y=y)

    def down(self) -> None:
        self.send("mousePressed", buttons=1, clickCount=1)

    def up(self) -> None:
        self.send("mouseReleased", buttons=0)


class Slider:
    """A slider on a page. Its stops are counted from 0 to `last`, and it stands at `home`."""

    def __init__(self, page: Page, name: str) -> None:
        self.page, self.selector, self.mouse = page, selector_of(name), Mouse(page)
        control = page.locator(f".stElementContainer{self.selector}")
        self.left, self.width, self.y, self.last, self.home = control.evaluate(REACH)
        self.place = TAB if page.locator(f"{TAB} {self.selector}").count() else OVERVIEW

    def beside(self) -> list[int]:
        """The nearest stop that a click reaches clear of the thumb, and the next two."""
        way = 1 if self.home < 0.7 * self.last else -1
        first = self.home + way * math.ceil(THUMB / self.width * self.last)
        return [stop for stop in range(first, first + 3 * way, way) if 0 <= stop <= self.last]

    def point_at(self, stop: float) -> None:
        self.mouse.move(self.left + self.width * min(max(stop / self.last, 0.002), 0.998), self.y)

    def held(self, event: str, act: Callable[[], object]) -> Times:
        return timed(self.page, event, act, self.place, f"{self.selector} input")

    def release(self) -> Times:
        return timed(self.page, "pointerup", self.mouse.up, self.place)

    def sweep(self, seconds: float) -> dict[str, float]:
        """Move the held slider from end to end. Returns the pictures, boards and blanks a second."""
        self.page.evaluate("(place) => watchSweep(place)", self.place)
        start = time.monotonic()
        while (elapsed := time.monotonic() - start) < seconds:
            self.point_at(self.last * abs(1 - (1 + PASSES * elapsed) % 2))
            time.sleep(max(start + elapsed + 1 / MOVES - time.monotonic(), 0))
        counts = self.page.evaluate("() => { const counts = sweep; sweep = null; return counts; }")
        return {name: count / (time.monotonic() - start) for name, count in counts.items()}

    def put_back(self) -> None:
        """Let go of the held slider where it began, without the run that this would cause."""
        self.point_at(self.home)
        self.page.evaluate("net.swallow = true")
        self.mouse.up()
        self.page.evaluate(SWALLOWED)
