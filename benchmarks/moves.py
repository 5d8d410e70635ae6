"""Moves any control of either app with the mouse and keyboard, and times the answer."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlencode, urlsplit

from playwright.sync_api import Browser, Locator, Page

from algorithms.params import Choice, Choices, Flag, Number, Param
from benchmarks.baselines.sidebar import Link
from benchmarks.browser import WINDOW, send_file

LIMIT_MS = 30_000
OVERVIEW = ".st-key-overview"
# Unfolds a control and brings it into sight. Gives its thumb's place, and the length of a step.
REACH = """async (control) => {
  const fold = control.closest('details:not([open])');
  if (fold) {
    fold.querySelector('summary').click();
    await new Promise((done) => setTimeout(done, 600));
  }
  control.scrollIntoView({ block: 'center', behavior: 'instant' });
  const input = control.querySelector('input[type=range]');
  const thumb = control.querySelector('[data-testid=stSliderThumbValue]')?.parentElement;
  if (!thumb) return;
  const { x, y, width, height } = thumb.getBoundingClientRect();
  const step = (thumb.parentElement.getBoundingClientRect().width * input.step) / (input.max - input.min);
  return [x + width / 2, y + height / 2, step];
}"""
FOLLOW_LINK = "(query) => { history.pushState(null, '', query); dispatchEvent(new PopStateEvent('popstate')); }"


@dataclass(frozen=True)
class Timing:
    ms: float
    by: str  # the event that started the clock
    sign_ms: float | None  # when progress or a new picture was first shown
    trouble: str  # an error on the page, or that the time ran out
    drawn: bool  # whether the first view was drawn again


def new_page(browser: Browser) -> Page:
    page = browser.new_page(viewport=WINDOW)
    page.add_init_script(path=Path(__file__).with_name("watch.js"))
    page.set_default_timeout(LIMIT_MS)
    return page


def timed(
    page: Page, event: str, act: Callable[[], object], place: str = OVERVIEW, held: bool = False
) -> Timing:
    """From `event` to the last change in `place`. Without one, to its last draw or the run's end.

    The gesture of a `held` slider need not run the page.
    """
    page.evaluate("(how) => watchMove(...how)", [event, place, held, LIMIT_MS])
    act()
    seen = page.evaluate(
        "(limit) => Promise.race([move, new Promise((_, fail) => setTimeout(fail, limit, 'no event'))])",
        LIMIT_MS + 5000,
    )
    drawn = seen.get("changed") or seen.get("drawn")
    return Timing(
        drawn or seen.get("idle", 0),
        event,
        seen.get("sign"),
        seen.get("trouble") or "",
        bool(drawn),
    )


def control_of(page: Page, name: str) -> Locator:
    return page.locator(f".stElementContainer.st-key-{name}")


def link_of(page: Page) -> Link:
    return parse_qs(urlsplit(page.evaluate("location.href")).query, keep_blank_values=True)


def follow_link(page: Page, link: Link) -> Timing:
    """Open a link as the browser's forward button would, which keeps the page and its upload."""
    return timed(page, "popstate", lambda: page.evaluate(FOLLOW_LINK, "?" + urlencode(link, True)))


def upload(page: Page, content: bytes) -> Timing:
    page.wait_for_selector(".stSidebar input[type=file]", state="attached")
    page.wait_for_selector('[data-test-script-state="notRunning"]')
    return timed(page, "change", lambda: send_file(page, content))


def tab_buttons(page: Page) -> Iterator[Locator]:
    """What opens each tab. Those under "More…" appear once the caller has clicked it."""
    yield from page.locator(".st-key-tab [role=tablist]").first.get_by_role("tab").all()
    yield from page.locator(".st-key-more_tabs button").all()[1:]  # "More…" opens the first


@dataclass(frozen=True)
class Move:
    """One control, from the value that it has to one that it never had."""

    param: Param
    old: Any
    new: Any
    place: str = OVERVIEW  # where the answer is drawn

    def reversed(self) -> "Move":
        return replace(self, old=self.new, new=self.old)

    def ready(self, page: Page) -> tuple[str, Callable[[], object]]:
        """Do all but the last gesture. Gives that gesture, and the event that it begins with."""
        param, control = self.param, control_of(page, self.param.name)
        if isinstance(param, Number):
            page.mouse.move(*self.grab(page)[1])
            return "pointerup", page.mouse.up
        control.evaluate(REACH)
        if isinstance(param, Flag):
            return "pointerup", control.locator("label").first.click
        field = control.locator("input")
        if not isinstance(param, Choice):
            field.fill(self.new)
            return "keydown", lambda: page.keyboard.press("Enter")
        if isinstance(param, Choices) and len(self.new) < len(self.old):
            return "pointerup", control.get_by_role("button", name="Remove").last.click
        label = str(param.options[self.new[-1] if isinstance(param, Choices) else self.new])
        field.click(force=True)
        field.fill(label)

        def pick() -> None:
            page.get_by_role("option", name=label, exact=True).click()
            if isinstance(param, Choices):
                field.blur()

        return "pointerup", pick

    def grab(self, page: Page) -> tuple[tuple[float, float], tuple[float, float]]:
        """Press on the slider's thumb. Gives where that is, and where one step takes it."""
        x, y, step = control_of(page, self.param.name).evaluate(REACH)
        page.mouse.move(x, y)
        page.mouse.down()
        return (x, y), (x + (step if self.new > self.old else -step), y)

    def make(self, page: Page) -> Timing:
        return timed(page, *self.ready(page), self.place)

    def make_unsent(self, page: Page) -> None:
        """Set the control without telling the server, which saves a run."""
        act = self.ready(page)[1]
        page.evaluate("net.swallow = true")
        act()
        page.wait_for_function("!net.swallow")

    def there_and_back(self, page: Page) -> tuple[Timing, Timing]:
        """In MLScope. A slider is timed from its move if the board follows, else from its release."""
        if not isinstance(self.param, Number):
            return self.checked(page, self.make(page)), self.undo(page)
        start, end = self.grab(page)
        there = timed(page, "pointermove", lambda: page.mouse.move(*end), self.place, held=True)
        if there.drawn:
            back = timed(
                page, "pointermove", lambda: page.mouse.move(*start), self.place, held=True
            )
            timed(page, "pointerup", page.mouse.up, self.place, held=True)  # it draws once more
            return there, back
        return self.checked(page, timed(page, "pointerup", page.mouse.up, self.place)), self.undo(
            page
        )

    def undo(self, page: Page) -> Timing:
        return self.reversed().checked(page, self.reversed().make(page))

    def checked(self, page: Page, timing: Timing) -> Timing:
        """MLScope's address tells whether the gesture did what it was meant to."""
        tokens = link_of(page).get(self.param.name)
        if timing.trouble or not tokens or tokens == self.param.tokens(self.new):
            return timing
        return replace(timing, trouble=f"the control went to {tokens}, not to {self.new}")
