"""A report has no server behind it, so it must not ask for clicks."""

import json
import re
from contextvars import Context

import pytest

from algorithms.text import catalogue
from tests.lab import Lab
from ui.charts.board import Board, Chart
from ui.charts.marks import figure
from ui.charts.wire import encode
from ui.export.hints import without_hints
from ui.export.report import report
from ui.locales.language import translations


@pytest.mark.parametrize(("language", "click"), [("en", "click"), ("zh", "点击")])
@pytest.mark.parametrize("link", ["clustering?tab=starts", "clustering?algorithm=dbscan", "rules?"])
def test_a_report_asks_for_no_clicks(link, language, click):
    def write():
        catalogue.set(translations(language))
        return report("", lab.build(), lab.panel, "")

    lab = Lab(f"{link}&lang={language}")
    assert click in str(lab.boards()).lower()
    sent = json.loads(re.search(r"^(.*)\.forEach\(\(data, i\)", Context().run(write), re.M)[1])
    boards = [json.loads(each["content"]) for each in sent]
    figures = [json.loads(text) for board in boards for text in board["figures"]]
    words = [each["layout"]["title"] for each in figures], [each["frames"] for each in boards]
    assert len(boards) == len(lab.boards()) and click not in str(words).lower()


def test_the_words_beside_a_hint_stay():
    drawn = figure([], "", "click to set k", "click rate is fixed")
    board = Board([Chart(drawn)], sentence="Click rate is 0.5. Click a second point.")
    content = json.loads(Context().run(without_hints, encode([board])))
    assert content["frames"][0]["sentence"] == "Click rate is 0.5."
    title = json.loads(content["figures"][0])["layout"]["title"]
    assert title["subtitle"]["text"] == "Click rate is fixed"
