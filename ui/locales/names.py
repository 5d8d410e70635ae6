"""The column, class and item names of built-in data, in the visitor's language."""

import re
from collections.abc import Iterator
from functools import cache
from gettext import NullTranslations

from algorithms.text import CatalogueWithNames, catalogue
from datasets import BUILT_IN

WORDS = re.compile(r"(?!pixel_|od280).*[a-z]{2}")  # codes such as x1 and MEDV stay as they are
# The five baskets are shown in a text box, where a visitor's own items can replace them.
TYPED = "five-baskets"
# The case study shows the households together with their baskets.
SHOWN_WITH = {"households": ("baskets",)}


@cache
def names_in(dataset: str) -> tuple[str, ...]:
    """A dataset's columns and categories. Uploads, drawings and generated shapes have none."""
    source = BUILT_IN.get(dataset)
    if not source or source.params or dataset == TYPED:
        return ()
    data = source.load()
    categories = [name for name, kind in data.kinds.items() if kind == "category"]
    values = [value for name in categories for value in data.frame[name].dropna().unique()]
    return tuple(dict.fromkeys(filter(WORDS.match, map(str, [*data.frame, *values]))))


def translate_names_of(dataset: str) -> None:
    """For the rest of this run, have `shown` translate the names of this dataset and no other."""
    current = catalogue.get()
    language = current.language if isinstance(current, CatalogueWithNames) else current
    if language.info() and dataset in BUILT_IN:
        language = with_names(language, dataset)
    catalogue.set(language)


@cache
def with_names(language: NullTranslations, dataset: str) -> NullTranslations:
    names = [name for each in (dataset, *SHOWN_WITH.get(dataset, ())) for name in names_in(each)]
    return CatalogueWithNames(language, names) if names else language


def messages() -> Iterator[str]:
    """Every name that a translation must cover."""
    for dataset in BUILT_IN:
        yield from names_in(dataset)
