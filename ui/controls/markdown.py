"""Escapes text for Streamlit, which reads most of it as Markdown. Use it on any text of a visitor's."""

import re
import string

ESCAPES = {ord(mark): f"\\{mark}" for mark in string.punctuation}
# Words, and punctuation in places where it means nothing to Markdown.
HARMLESS = re.compile(
    r"(?!\d+[.)])[^\W_](?:[^!-/:-@\[-`{-~]|[,;()'%/?+^]|[.:](?= |$)|(?<=\d)\.(?=\d)| = "
    r"|(?<=[^\W_])[-_](?=[^\W_]))*"
)


def plain(text: object) -> str:
    return " ".join(str(text).split()).translate(ESCAPES)


def plain_label(text: object) -> str:
    """A screen reader speaks a control's label as it is written, so it is escaped only if it must be."""
    words = " ".join(str(text).split())
    return words if HARMLESS.fullmatch(words) else plain(words)
