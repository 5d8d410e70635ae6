"""The names of built-in data are translated on screen, and nowhere else."""

import json
import re
from contextvars import copy_context
from gettext import NullTranslations

import pytest

from algorithms.text import CatalogueWithNames, catalogue, shown
from tests.lab import Lab
from ui.charts.board import Board, Chart
from ui.charts.names import with_names_shown
from ui.charts.text import clipped
from ui.charts.wire import encode
from ui.locales import language
from ui.locales.names import messages
from ui.prediction.tree.figures.words import shortened

NAMES = {"setosa": "山鸢尾", "petal length (cm)": "花瓣长度", "normal": "正常", "a&b": "甲乙"}


class Chinese(NullTranslations):
    def info(self):
        return {"language": "zh"}

    def gettext(self, message):
        return NAMES.get(message, message)


def in_chinese(function, *args):
    context = copy_context()
    context.run(catalogue.set, CatalogueWithNames(Chinese(), NAMES))
    return context.run(function, *args)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("类别为setosa的 petal length (cm) ≤ 2", "类别为山鸢尾的 花瓣长度 ≤ 2"),
        ("abnormal normal_2 normally", "abnormal normal_2 normally"),
        ("<span style='font-weight:normal'>normal", "<span style='font-weight:normal'>正常"),
        ("a&b, a&amp;b", "甲乙, 甲乙"),
    ],
)
def test_only_whole_names_are_translated(text, expected):
    assert in_chinese(shown, text) == expected


@pytest.mark.parametrize("cut", [clipped, shortened])
def test_a_name_is_translated_before_it_is_cut(cut):
    assert in_chinese(cut, "petal length (cm)", 10) == "花瓣长度"


def test_what_a_gesture_reports_is_not_translated():
    trace = {"name": "setosa", "customdata": ["setosa"], "text": ["setosa"]}
    figure = {"data": [trace], "layout": {"annotations": [{"name": "setosa", "text": "setosa"}]}}
    sent = json.loads(json.loads(in_chinese(encode, [Board([Chart(figure)])]))["figures"][0])
    assert sent["data"] == [{"name": "山鸢尾", "customdata": ["setosa"], "text": ["山鸢尾"]}]
    assert sent["layout"]["annotations"] == [{"name": "setosa", "text": "山鸢尾"}]
    assert trace["name"] == "setosa"


def test_a_translated_name_closes_up_to_the_words_beside_it():
    assert "山鸢尾的权重" in in_chinese(with_names_shown, Board(formula="setosa 的权重")).formula


def test_controls_tables_and_axes_have_the_translated_names():
    lab = Lab("models?dataset=diabetes&algorithm=linear&tab=explain&lang=zh")
    assert lab.control("value.bmi").label == "体重指数"
    assert "Progression" not in str(lab.boards())
    rules = Lab("rules?dataset=baskets&tab=rules&lang=zh")
    assert rules.app.dataframe[0].value["antecedent"].iloc[0] == "意面酱"
    (baskets,) = rules.frames("tab_rules")[0]["tables"][1:]
    assert not re.search("[a-z]{3}", str(baskets["rows"]))


def test_a_theory_picture_has_the_names_of_its_own_data():
    lab = Lab("models?dataset=moons&algorithm=logistic&lang=zh").press("theory")
    assert "恶性" in str(lab.boards()["theory_picture"])


def test_columns_classes_and_items_are_listed_but_codes_are_not():
    listed = set(messages())
    assert {"bill_length_mm", "setosa", "overcast", "pasta sauce"} <= listed
    assert not {"x1", "MEDV", "pixel_0_0"} & listed


def test_links_exports_uploads_and_other_visitors_keep_the_names(monkeypatch):
    languages = {"zh": Chinese(), "en": language.translations("en")}
    monkeypatch.setattr(language, "translations", languages.get)
    link = "reduction?dataset=iris"
    lab = Lab(f"{link}&lang=zh")
    assert "山鸢尾" in str(lab.boards()) and "setosa" not in str(lab.boards())
    assert "花瓣长度" in lab.control("features").options
    english = Lab(link)
    assert "setosa" in str(english.boards()) and "山鸢尾" not in str(english.boards())
    assert lab.link == english.link | {"lang": "zh"}
    assert (lab.script(), lab.results()) == (english.script(), english.results())
    lab.set(dataset="upload").upload(b"setosa,b\n1.5,2.5\n2.5,4.5\n8.5,9.5\n9.5,7.5\n")
    assert "setosa" in str(lab.boards()) and "山鸢尾" not in str(lab.boards())
