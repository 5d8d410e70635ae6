"""The language of a page, as HTML names it."""

from algorithms.text import catalogue


def language_tag() -> str:
    return str(catalogue.get().info().get("language", "en")).replace("_", "-")
