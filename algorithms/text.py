"""Visible text, and the one error type for what a visitor can cause."""

import gettext
import html
import re
from collections.abc import Iterable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice

# Each visitor's script runs in its own thread, so each has its own catalogue.
catalogue = ContextVar("catalogue", default=gettext.NullTranslations())  # noqa: B039


@dataclass(frozen=True)
class Phrase:
    """Text that is translated when shown, so that visitors can share a cached result."""

    template: str
    values: Mapping[str, object] = field(default_factory=dict, hash=False)

    def __str__(self) -> str:
        return _(self.template, **self.values)


def _(template: str, /, **values: object) -> str:
    """Translate now, and fill in the {fields}."""
    return catalogue.get().gettext(template).format(**values)


def N_(template: str, /, **values: object) -> Phrase:  # noqa: N802
    """Translate later: for declarations and for anything that is cached."""
    return Phrase(template, values)


def ngettext(one: str, many: str, n: int, /, **values: object) -> str:
    """Translate now, in the form that suits the count {n}."""
    return catalogue.get().ngettext(one, many, n).format(n=n, **values)


@dataclass(frozen=True)
class Listing:
    """A list in a sentence. Its commas are translated when it is shown, so a `Phrase` can hold it."""

    items: tuple[str, ...]

    def __str__(self) -> str:
        return _(", ").join(self.items)


def listed(items: Iterable[str], most: int | None = None) -> Listing:
    """A list that ends in "…" if it has more than `most` items."""
    rest = iter(items)
    return Listing((*islice(rest, most), *("…" for __ in islice(rest, 1))))


class CatalogueWithNames(gettext.NullTranslations):
    """A language's catalogue that also translates one dataset's names, wherever they stand in a text."""

    def __init__(self, language: gettext.NullTranslations, names: Iterable[str]) -> None:
        super().__init__()
        self.language = language
        self.add_fallback(language)
        # Text for Plotly is already escaped.
        self.names = known = {
            written: language.gettext(name)
            for name in names
            for written in (name, html.escape(name, quote=False))
        }
        longest_first = "|".join(map(re.escape, sorted(known, key=len, reverse=True)))
        # Tags are matched so that the words inside them are passed over.
        pattern = re.compile(rf"<[a-z][^<>]*>|\b(?=[A-Za-z])(?:{longest_first})(?!\w)", re.ASCII)
        self.translate_names = lru_cache(20_000)(
            lambda text: pattern.sub(lambda found: known.get(found[0], found[0]), text)
        )

    def info(self) -> dict[str, str]:
        return self.language.info()


def shown(text: str) -> str:
    """Text with the names of built-in data translated. Like `_`, it is for display and is not cached."""
    language = catalogue.get()
    if not isinstance(language, CatalogueWithNames):
        return text
    translated = language.translate_names(text)
    return text if translated == text else translated  # `text` may be a subclass of str


def shown_name(name: str) -> str:
    """The translation of a name of built-in data. Any other text is returned as it is."""
    language = catalogue.get()
    return language.names.get(name, name) if isinstance(language, CatalogueWithNames) else name


class UserError(Exception):
    """Raised with a message that names the cause and what to change."""
