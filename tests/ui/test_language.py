import re
from string import Formatter
from urllib.parse import urlencode

import pytest

from benchmarks.browser import WINDOW, grab, settle, slider_point, visit
from tests.lab import Lab
from ui.locales.update import source_messages, stored
from ui.page.navigation import PAGES

CHINESE = re.compile("[一-鿿]")


def fields(template):
    return {(name, spec) for _text, name, spec, _how in Formatter().parse(template) if name}


def last(forms):
    return forms if isinstance(forms, str) else forms[-1]


def test_every_message_is_translated_with_the_same_fields():
    known = {
        message.id: last(message.string)
        for message in stored("zh")
        if message.id and not message.fuzzy
    }
    messages = source_messages()
    assert not [each for each in messages if not known.get(each)], (
        "run python -m ui.locales.update, then translate"
    )
    assert not [each for each in messages if fields(last(each)) != fields(known[each])]


def test_standard_terms():
    text = "".join(last(message.string) for message in stored("zh"))
    assert all(term in text for term in ("弱学习器", "轮廓系数", "核心点", "支持度"))


@pytest.mark.parametrize("page", [each.name for each in PAGES if each.promise])
def test_switching_keeps_every_setting_and_number(page):
    lab = Lab(f"{page}?dataset=iris")
    english, link = lab.results(), lab.link
    chinese = lab.set(lang="zh").results()
    assert CHINESE.search(lab.frames()[0]["sentence"])
    assert chinese | {"notes": []} == english | {"notes": []}
    assert {name: value for name, value in lab.link.items() if name != "lang"} == link
    assert Lab(f"{page}?{urlencode(lab.link, doseq=True)}").results() == chinese


def test_errors_are_translated():
    assert CHINESE.search(Lab("clustering?dataset=eight-points&k=9&lang=zh").messages)


def test_the_browser_chooses_and_two_visitors_differ(browser, page, server):
    link, sentence = (
        f"{server}/clustering?dataset=iris&algorithm=agnes&k=1",
        ".st-key-overview .board-sentence",
    )
    with browser.new_page(viewport=WINDOW, locale="zh-CN") as other:
        visit(other, link)
        visit(page, link)
        assert not CHINESE.search(page.inner_text(".stApp").replace("简体中文", ""))
        grab(other, "k")
        other.mouse.move(*slider_point(other, "k", 0.5))
        other.wait_for_selector(".board-numbers > div:first-child strong:text-is('8')")
        assert CHINESE.search(other.inner_text(sentence))
        other.mouse.up()
        settle(other)
        other.click(".st-key-lang input")
        other.get_by_role("option", name="English").click()
        other.get_by_text("leaves 8 clusters").wait_for()
        assert other.input_value(".st-key-dataset input") == "Iris"
        visit(other, other.url)
        assert "leaves 8 clusters" in other.inner_text(sentence)
