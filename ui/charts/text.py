"""Formatting of names, lists, notes and numbers that all the labs share."""

import re
from collections.abc import Iterable, Sequence
from os.path import commonprefix
from unicodedata import east_asian_width

from algorithms.text import _, listed, shown, shown_name
from ui.charts.board import number, rounded


def shown_length(text: str) -> int:
    """How many letters wide a text is on the screen. A Chinese character counts as two."""
    return sum(1 + (east_asian_width(each) in "WF") for each in shown(text))


def clipped(text: str, width: int) -> str:
    """Text cut to a width. The last word stays if it fits, as long names often differ only there."""
    if len(text) > width:
        text = shown_name(text)  # once it is cut, a name can no longer be translated
    if len(text) <= width:
        return text
    last = re.split("[ _]", text)[-1]
    end = last[-(width // 2) :] if width >= 12 and last != text else ""
    return f"{text[: width - 1 - len(end)]}…{end}"


def short_names(names: Iterable[str], width: int) -> list[str]:
    """Names cut to a width so that different ones stay different. Those alike lose their shared start."""
    names, alike, short = list(map(shown, names)), dict[str, list[str]](), dict[str, str]()
    for name in dict.fromkeys(names):
        alike.setdefault(clipped(name, width), []).append(name)
    taken = set()
    for cut, group in alike.items():
        shared = commonprefix(group)  # noqa: RUF071
        start = len(re.sub(r"[^\W_]{1,5}$", "", shared))  # back to the word's start
        for name in group:
            text = cut if len(group) == 1 else "…" + clipped(name[start:], width - 1)
            short[name] = f"{text} #{len(short) + 1}" if text in taken else text
            taken.add(text)
    return [short[name] for name in names]


def class_labels(column: str | None, classes: Sequence[str]) -> list[str]:
    """The classes in a legend. "no" or "2" means nothing alone, so it follows its column's name."""
    labels = short_names(classes, 16)
    if not column or (len(labels) > 2 and max(map(len, labels)) > 3):
        return labels
    named = len(labels) if len(labels) <= 4 else 1  # a long legend says it once
    column = clipped(column, 16)
    first = [_("{column}: {value}", column=column, value=each) for each in labels[:named]]
    return first + labels[named:]


def first_few(items: Iterable[str], most: int, between: str) -> str:
    """Terms of a formula, or other parts, that end in "…" if there are more than `most`."""
    return between.join(listed(items, most).items)


def dotted(*notes: object) -> str:
    return " · ".join(str(note) for note in notes if note)


def drawn_note(drawn: int, total: int) -> str:
    return (
        _("{drawn:,} of {total:,} points drawn", drawn=drawn, total=total) if drawn < total else ""
    )


def fixed(score: float | None, decimals: int = 4) -> str:
    if score is None:
        return "—"
    return rounded(f"{score:z.{decimals}f}".replace("-", "−"), score)


def bracketed(written: str) -> str:
    return f"({written})" if written.startswith("−") else written


def term(value: float) -> str:
    """A number inside a formula, where a negative one needs brackets."""
    return bracketed(number(value))
