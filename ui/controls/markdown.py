"""Streamlit reads most text as Markdown. Anything that may hold a visitor's text passes here."""

import re


def plain(text: object) -> str:
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(str(text).split()))
