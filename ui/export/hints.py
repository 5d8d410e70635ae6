"""Takes hints such as "click to set k" off a board, for a report, where no server answers them.

A hint is any note or sentence of a message that in English begins with "click" or "drag".
"""

import json
import re
from functools import cache
from gettext import NullTranslations

from algorithms.text import catalogue
from ui.charts.marks import subtitle
from ui.locales.language import messages


def sentences(text: str) -> list[str]:
    return re.split(r"(?<=\. )|(?<=。)", text)


def parts(text: str) -> list[str]:
    return [each.strip().lower() for note in text.split(" · ") for each in sentences(note)]


@cache
def hints(language: NullTranslations) -> set[str]:
    """Whole phrases, so that a visitor's column named "click rate" is never taken for one."""
    templates = [each.id for each in messages("zh") if isinstance(each.id, str)]
    return {
        translated
        for template in templates
        for english, translated in zip(
            parts(template), parts(language.gettext(template)), strict=False
        )
        if english.startswith(("click ", "drag "))
    }


def without_hints(encoded: str) -> str:
    content, known = json.loads(encoded), hints(catalogue.get())

    def kept(texts: list[str]) -> list[str]:
        return [text for text in texts if text.strip().lower() not in known]

    for frame in content["frames"]:
        frame["sentence"] = "".join(kept(sentences(frame["sentence"]))).strip()
        for chart in frame["charts"]:
            chart["gestures"] = []
    figures = [json.loads(text) for text in content["figures"]]
    for figure in figures:
        if notes := figure["layout"].get("title", {}).get("subtitle"):
            notes["text"] = subtitle(*kept(notes["text"].split(" · ")))
    return json.dumps(content | {"figures": list(map(json.dumps, figures))})
