"""The technical terms that explain themselves on screen. ui/web/terms.js finds them in the text."""

import json
import tomllib
from collections.abc import Iterator
from functools import cache
from gettext import NullTranslations
from pathlib import Path

from algorithms.text import catalogue


@cache
def tables() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def terms(page: str, language: NullTranslations) -> list[tuple[list[str], str]]:
    """Each term's spellings and meaning. English spellings stay, as translations use some."""
    found = []
    for pages, table in tables().items():
        if {page, "all"} & set(pages.split(", ")):
            for written, meaning in table.items():
                both = f"{written}|{language.gettext(written)}".lower().split("|")
                found.append((sorted({each.strip() for each in both}), language.gettext(meaning)))
    return found


def glossary_script(page: str) -> str:
    """JavaScript that gives the browser a page's terms, in the visitor's language."""
    return script_in(page, catalogue.get())


@cache
def script_in(page: str, language: NullTranslations) -> str:
    # With "<" escaped, no text can end the script.
    data = json.dumps(terms(page, language), ensure_ascii=False).replace("<", "\\u003c")
    return f'window.glossary = {data}; dispatchEvent(new Event("glossary"))'


def messages() -> Iterator[str]:
    """Every string of the glossary that a translation must cover."""
    for table in tables().values():
        for entry in table.items():
            yield from entry
