"""Each visitor's language: the browser's, unless `lang` says otherwise."""

import gettext
import io
from functools import cache
from pathlib import Path

import streamlit as st
from babel.messages import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

from algorithms.text import catalogue

LANGUAGES = {"en": "English", "zh": "简体中文"}
LOCALES = Path(__file__).parent


def browser_language() -> str:
    language = (st.context.locale or "").split("-")[0].lower()
    return language if language in LANGUAGES else "en"


def speak(language: str | None = None) -> None:
    """Translate this run's text. A fragment's run starts in English, so it calls this too."""
    language = st.session_state["_language"] = language or st.session_state.get("_language", "en")
    catalogue.set(translations(language))


@cache
def translations(language: str) -> gettext.NullTranslations:
    """Compiled on first use, so that no binary copy can fall behind the text file."""
    if language == "en":
        return gettext.NullTranslations()
    compiled = io.BytesIO()
    write_mo(compiled, messages(language))
    return gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))


@cache
def messages(language: str) -> Catalog:
    return read_po(io.BytesIO((LOCALES / f"{language}.po").read_bytes()))
