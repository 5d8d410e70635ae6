"""A lesson, and how it is read from TOML. docs/lessons.md describes the format."""

import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any
from urllib.parse import parse_qs, urlencode

from algorithms.text import N_, Phrase, UserError, catalogue, listed, shown
from ui.page.navigation import FILES

LONGEST_TEXT = 260
MOST_BYTES, MOST_STEPS = 1_000_000, 200
ENDS = ("low", "high")
# A link that was copied from the address bar may hold these, which belong to the visitor.
NOT_OF_A_STEP = ("lesson", "lesson_step", "lang", "projector", "embed", "hide", "sliders")
NOT_LABS = ("home", "lessons", "write", "class", "join")


@dataclass(frozen=True)
class Step:
    lab: str
    settings: Mapping[str, list[str]]  # the lab's link as the step opens
    control: str  # the one that the student moves
    target: str  # where to; in a challenge, one solution
    say: str = ""  # what the picture shows. A step with nothing else is a plain view.
    task: str = ""
    explain: str = ""
    ask: str = ""
    choices: Sequence[str] = ()
    why: Sequence[str] = ()  # for each choice, why it is wrong; "" for the right one
    answer: int = 0  # counted from 1
    goal: Mapping[str, Sequence[float]] = field(default_factory=dict)  # metric -> least, most
    solving_ends: Sequence[str] = ()  # the ends of the slider that truly meet the goal
    # Where the numbers in the text come from, before and after the move. check.py reads these.
    before: Mapping[str, Any] = field(default_factory=dict)
    after: Mapping[str, Any] = field(default_factory=dict)

    def texts(self) -> list[str]:
        texts = self.say, self.ask, *self.choices, *self.why, self.task, self.explain
        return [text for text in texts if text]

    def is_target(self, token: str) -> bool:
        try:
            if self.control == "step":  # the player may run past it
                return float(token) >= float(self.target)
            return float(token) == float(self.target)
        except ValueError:
            return token.replace(" ", "") == self.target.replace(" ", "")


@dataclass(frozen=True)
class Lesson:
    name: str
    title: str
    about: str
    steps: Sequence[Step]
    part: str = ""  # the heading that it stands under in the course
    recap: Sequence[str] = ()
    built_in: bool = False

    def texts(self) -> list[str]:
        own = [text for text in (self.title, self.about, self.part, *self.recap) if text]
        return own + [text for step in self.steps for text in step.texts()]

    def translated(self, text: str) -> str:
        """One of its texts in the visitor's language. A teacher's text stays as it was written."""
        return catalogue.get().gettext(text) if self.built_in and text else text

    @property
    def heading(self) -> str:
        return self.translated(self.title)

    def shown(self, text: str) -> str:
        """Like `translated`, with the names of built-in data translated too."""
        return shown(self.translated(text)) if self.built_in else text


def is_text(value: object) -> bool:
    return isinstance(value, str)


def is_list(value: object, fits: Callable[[Any], bool] = is_text) -> bool:
    return isinstance(value, list) and all(map(fits, value))


def is_range(value: Any) -> bool:
    numbers = is_list(value, lambda end: type(end) in (int, float))
    return numbers and len(value) == 2 and value[0] <= value[1]


def is_check(name: str, value: object) -> bool:
    if name == "apart":
        return bool(value) and is_list(value, lambda row: type(row) is int and row > 0)
    return is_list(value) if name == "shows" else is_text(value)


# A kind of value: its test, and its description in a message.
Kind = tuple[Callable[[Any], bool], Phrase]
TEXT: Kind = is_text, N_("text in quotes")
TEXTS: Kind = is_list, N_('a list of texts, such as ["Yes", "No"]')
CHECKS: Kind = (
    lambda value: isinstance(value, dict) and all(is_check(*each) for each in value.items()),
    N_('checks, such as ari = "0.99" or shows = ["3 clusters"]'),
)
LESSON_KEYS: dict[str, Kind] = {
    **dict.fromkeys(("title", "about", "part", "lab", "link"), TEXT),
    "recap": TEXTS,
    "steps": (
        lambda value: is_list(value, lambda step: isinstance(step, dict)),
        N_("tables that each begin with [[steps]]"),
    ),
}
STEP_KEYS: dict[str, Kind] = {
    **dict.fromkeys(("lab", "link", "say", "ask", "move", "task", "explain"), TEXT),
    "choices": TEXTS,
    "why": TEXTS,
    "answer": (lambda value: type(value) is int, N_("a whole number")),
    "goal": (
        lambda value: isinstance(value, dict) and all(map(is_range, value.values())),
        N_("the least and the most for each metric, such as n_clusters = [3, 3]"),
    ),
    "solving_ends": (
        lambda value: is_list(value, ENDS.__contains__),
        N_('a list that holds "low", "high" or both'),
    ),
    "before": CHECKS,
    "after": CHECKS,
}


def key_faults(table: Mapping[str, Any], kinds: Mapping[str, Kind]) -> Iterator[Phrase]:
    for key, value in table.items():
        if key in kinds:
            if not kinds[key][0](value):
                yield N_("“{key}” must be {kind}.", key=key, kind=kinds[key][1])
        elif like := get_close_matches(key[:40], kinds, 1):
            yield N_("There is no key “{key}”. Did you mean “{like}”?", key=key, like=like[0])
        else:
            known = ", ".join(kinds)
            yield N_("There is no key “{key}”. The keys are: {keys}.", key=key[:40], keys=known)


def in_step(number: int, fault: object) -> Phrase:
    return N_("Step {number}: {fault}", number=number, fault=fault)


def read_content(file: bytes) -> dict[str, Any]:
    """A lesson file's keys and values. Each has the right form, but some may be missing."""
    if len(file) > MOST_BYTES:
        raise UserError(N_("A lesson file may have at most {most} MB.", most=MOST_BYTES // 10**6))
    try:
        content = tomllib.loads(file.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise UserError(N_("The file is not UTF-8 text. Save it with that encoding.")) from None
    except (ValueError, RecursionError) as error:
        raise UserError(N_("The file is not valid TOML: {error}.", error=str(error))) from None
    for fault in key_faults(content, LESSON_KEYS):
        raise UserError(fault)
    if len(content.get("steps", ())) > MOST_STEPS:
        raise UserError(N_("A lesson may have at most {most} steps.", most=MOST_STEPS))
    for number, step in enumerate(content.get("steps", ()), 1):
        for fault in key_faults(step, STEP_KEYS):
            raise UserError(in_step(number, fault))
    return content


def kind_faults(step: Mapping[str, Any]) -> Iterator[Phrase]:
    """What keeps a step from being a plain view, a prediction or a challenge."""
    if step["lab"] not in (labs := [name for name in FILES if name not in NOT_LABS]):
        yield N_("“lab” must be one of: {labs}.", labs=listed(labs))
    predicts = any(key in step for key in ("ask", "choices", "answer", "why"))
    if not predicts and "goal" not in step:
        if step.keys() & {"task", "explain", "after"}:
            yield N_("A step with a task needs a question (“ask”) or a “goal”.")
        return
    if predicts and "goal" in step:
        yield N_("A step has a question (“ask”) or a “goal”, but not both.")
    for key in (*(("ask", "choices") if predicts else ("goal",)), "move", "task", "explain"):
        if not step.get(key):
            yield N_("“{key}” is missing.", key=key)
    if step.get("move") and "=" not in step["move"]:
        yield N_("“move” needs a control and the value to reach, such as k=4.")
    if choices := step.get("choices"):
        if not 1 <= step.get("answer", 0) <= len(choices):
            yield N_("“answer” must be a number from 1 to {count}.", count=len(choices))
        if step.get("why") and len(step["why"]) != len(choices):
            yield N_("“why” needs one text for each choice, and an empty one for the right choice.")


def settings_of(*links: str) -> dict[str, list[str]]:
    """The settings of these links, of which the later win."""
    found: dict[str, list[str]] = {}
    for link in links:
        found |= parse_qs(link, keep_blank_values=True)
    return {name: tokens for name, tokens in found.items() if name not in NOT_OF_A_STEP}


def query_of(settings: Mapping[str, Sequence[str]]) -> str:
    return urlencode(settings, doseq=True, safe=",:")


def step_of(written: Mapping[str, Any], lesson_link: str = "") -> Step:
    """The step for a table of a lesson file that names its lab. It may be unfinished."""
    step = dict(written)
    settings = settings_of(lesson_link, step.pop("link", ""))
    control, __, target = step.pop("move", "").partition("=")
    return Step(step.pop("lab"), settings, control, target, **step)


def lesson_of(name: str, content: Mapping[str, Any], built_in: bool = False) -> Lesson:
    """The lesson that `read_content` found. Raises UserError at its first fault."""
    for key in ("title", "steps"):
        if not content.get(key):
            raise UserError(N_("“{key}” is missing.", key=key))
    steps = []
    for number, written in enumerate(content["steps"], 1):
        step = {"lab": content.get("lab", ""), **written}
        for fault in kind_faults(step):
            raise UserError(in_step(number, fault))
        steps.append(step_of(step, content.get("link", "")))
    about, part, recap = content.get("about", ""), content.get("part", ""), content.get("recap", ())
    return Lesson(name, content["title"], about, steps, part, recap, built_in)
