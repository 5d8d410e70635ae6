"""Technical terms explain themselves, and headline numbers give their full digits."""

import json
from gettext import NullTranslations

import pytest
from playwright.sync_api import expect
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris

from tests.ui.following import follow
from ui.charts.board import Board, number, percent
from ui.charts.text import fixed
from ui.charts.wire import encode
from ui.page.navigation import PAGES
from ui.teaching.glossary import tables, terms


def meanings(page, language=None):
    found = terms(page, language or NullTranslations())
    return {each: meaning for spellings, meaning in found for each in spellings}


@pytest.mark.parametrize("page", [each.name for each in PAGES])
def test_a_term_has_one_meaning_on_a_page(page):
    assert len(meanings(page)) == sum(len(each) for each, __ in terms(page, NullTranslations()))


def test_a_terms_meaning_depends_on_the_page():
    named = {name for pages in tables() for name in pages.split(", ")}
    assert named <= {"all", *(each.name for each in PAGES)}
    assert "vote" in meanings("boosting")["margin"] and "band" in meanings("models")["margin"]
    assert "confidence" in meanings("rules") and "confidence" not in meanings("boosting")


def test_a_translation_adds_its_spellings():
    class Chinese(NullTranslations):
        def gettext(self, message):
            return {"SSE | inertia": "误差平方和 | 惯性"}.get(message, message)

    found = meanings("clustering", Chinese())
    assert found["惯性"] == found["误差平方和"] == found["sse"]


def test_a_rounded_headline_carries_its_full_digits():
    values = [number(211.59853), fixed(-0.65552, 2), percent(2 / 3), number(4), percent(0.5), "3"]
    frame = json.loads(encode([Board(numbers=[("", each) for each in values])]))["frames"][0]
    assert [value for __, value in frame["numbers"]] == [
        "211.6",
        "−0.66",
        "66.7%",
        "4",
        "50.0%",
        "3",
    ]
    assert frame["digits"] == ["211.5985", "−0.65552", "66.66667%", "", "", ""]


def test_terms_and_numbers_explain_themselves(tab, server):
    known, tooltip = meanings("clustering"), tab.locator(".term-meaning")
    follow(tab, f"{server}/clustering?dataset=iris&scale=none&k=3")
    tab.hover(".board-sentence .described:text-is('elbow')")
    expect(tooltip).to_have_text(known["elbow"])
    expect(tooltip).to_be_in_viewport(ratio=1)
    tab.hover(".board-numbers div:has-text('SSE') strong")
    expect(tooltip).to_have_text(
        f"{KMeans(3, n_init=20, random_state=0).fit(load_iris().data).inertia_:.7g}"
    )
    tab.focus(".board-numbers .described:text-is('Silhouette')")
    expect(tooltip).to_have_text(known["silhouette"])
    tab.keyboard.press("Escape")
    expect(tooltip).to_be_hidden()
    tab.click(".st-key-theory button")
    tab.locator(".st-key-theory_screen .stMarkdown .described", has_text="centroid").first.click()
    expect(tooltip).to_have_text(known["centroid"])
    tab.locator(".stDialog").get_by_role("button", name="Close").click()
