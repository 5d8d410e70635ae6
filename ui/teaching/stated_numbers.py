"""The numbers that a lesson's text states, and which of them nothing checks."""

import re
from collections.abc import Sequence

from ui.teaching.lesson_format import Step

# A digit that ends a name, as in PC1, is no number. Chinese has no spaces around its numbers.
NUMBER = re.compile(r"(?<![^\W\u2e80-\u9fff]|\.)−?\d+(?:,\d{3})*(?:\.\d+)?%?")


def value_of(written: str) -> tuple[float, float]:
    """A number as the text writes it, and half of its last digit."""
    digits = written.replace("−", "-").replace(",", "").removesuffix("%")
    unit = 0.01 if written.endswith("%") else 1
    return float(digits) * unit, 0.5 * unit * 10 ** -len(digits.partition(".")[2])


def unchecked_in(step: Step, text: str) -> set[str]:
    """The numbers in the text that are neither checked, nor a setting, nor part of the goal."""
    given = [step.target, *(token for tokens in step.settings.values() for token in tokens)]
    known = {float(each) for each in re.findall(r"(?<![\w.])-?\d+(?:\.\d+)?", " ".join(given))}
    known |= {end for ends in step.goal.values() for end in ends}
    checked = set()
    for checks in step.before, step.after:
        for expected in checks.values():
            parts = expected if isinstance(expected, list) else [expected]
            checked |= set(NUMBER.findall(" ".join(map(str, parts))))
    stated = set(NUMBER.findall(text)) - checked
    return {each for each in stated if round(value_of(each)[0], 12) not in known}


def unchecked_in_step(step: Step) -> list[str]:
    return sorted(unchecked_in(step, " ".join(step.texts())))


def unchecked_in_recap(steps: Sequence[Step], recap: Sequence[str]) -> list[str]:
    """A recap may repeat a number that any step accounts for."""
    text = " ".join(recap)
    return sorted(set(NUMBER.findall(text)).intersection(*(unchecked_in(s, text) for s in steps)))
