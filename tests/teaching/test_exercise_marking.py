"""Marking, on answers that are generated right and wrong, and the page on which they are typed."""

import json
import random
import re
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.browser import settle
from tests.lab import Lab
from ui.teaching.exercise_answers import Amount, Itemsets, Members, Pick, Point, Rule
from ui.teaching.exercise_screen import read_work, sheet_html
from ui.teaching.exercises import exercises, sheet_of
from ui.teaching.marking import mark_sheet, verdict_on

NAMES = pytest.mark.parametrize("name", exercises())
THIRDS, ROOT = Amount("", 0, 2 / 3), Amount("", 0, -(0.2**0.5))
CENTRE, RULE = Point("", 0, [5.75, 2]), Rule("{B, C} → {E}", 0)


@pytest.mark.parametrize(
    ("answer", "verdict", "texts"),
    [
        (THIRDS, "right", "2/3|4 / 6|0.67|0,667|.67|67%|66,7 %|０．６７|0。67|2/3 = 0.67|⅔|1/1,5"),
        (THIRDS, "close", "0.7|0.66|0.670|1"),
        (THIRDS, "wrong", "0|0.6|-0.67|3/2|67|2/3 = 0.5"),
        (THIRDS, "unreadable", "two|2/0|2/|1/2/3|nan|inf|1e9|0.6.7|0 67|=|%|<b>|" + "6" * 400),
        (ROOT, "right", "−0.45|-1/√5|- 0,447|-1/sqrt(5)"),
        (Amount("", 0, 0.125), "right", "0.12|0.13|1/8|12.5%"),
        (Amount("", 0, 69.0625**0.5), "right", "√69.06|8.3"),
        (Amount("", 0, 105.3), "right", "105"),
        (Amount("", 0, 12), "right", "12|12.0|12,|+12|24/2"),
        (Amount("", 0, 12), "wrong", "11|12.1|12.04|1.2"),
        (Amount("", 0, 0), "right", "0|-0|0.00|0/8"),
        (CENTRE, "right", "(5.75, 2)|5.75,2|(5,75; 2)|5,75 2|5,75, 2|（5.75，2）|23 / 4, 2"),
        (CENTRE, "wrong", "(2, 5.75)|5.75 3"),
        (CENTRE, "unreadable", "5.75|5,75,2|1 2 3|()"),
        (Members("1, 4, 5", 0), "right", "1,4,5|5 4 1|{1; 4; 5}|145|1、4、5"),
        (Members("1, 4, 5", 0), "wrong", "1,4|1,4,5,6|1,4,4,5"),
        (Itemsets("AB + AD", 0), "right", "ab ad|DA, BA|{A, B} {A, D}"),
        (Itemsets("AB + AD", 0), "wrong", "ABD|AA BD|-"),
        (Itemsets("—", 0), "right", "-|—|none|无|{}"),
        (RULE, "right", "BC->E|cb => e|B, C > E|{B, C} → {E}"),
        (RULE, "wrong", "E -> BC|B -> CE"),
        (RULE, "unreadable", "BCE|B->C->E"),
    ],
)
def test_ways_of_writing_an_answer(answer, verdict, texts):
    found = {text: verdict_on(answer, text) for text in texts.split("|")}
    assert found == dict.fromkeys(found, verdict)


def written(value, rng):
    fraction = Fraction(value).limit_denominator(10**5)
    ways = [f"{value:.3f}", f"{value:.4f}", f"{value:#.3g}", str(fraction)]
    ways += [f"{value:.2f}"] * (abs(value) >= 0.1)
    return rng.choice(ways).replace(".", rng.choice(".,")).replace("-", rng.choice("-−"))


def right(answer, rng):
    match answer:
        case Amount():
            return written(round(answer.value, 9), rng)
        case Point():
            return "; ".join(written(each, rng) for each in answer.values)
        case Pick():
            return next(token for token, text in answer.options.items() if text == answer.text)
        case Rule() | Itemsets():
            return answer.text.lower().replace("→", "->")
    members = re.findall(r"\w", answer.text)
    return rng.choice([",", " ", ""]).join(rng.sample(members, len(members)))


def wrong(answer, rng):
    match answer:
        case Amount():
            error = max(0.02, 0.05 * abs(answer.value), 2 * answer.slack) * rng.choice([1, -1, 10])
            return f"{answer.value + error:.3f}"
        case Point():
            return f"{answer.values[0]}; {answer.values[1] + 0.25}"
        case Pick():
            return rng.choice([key for key, text in answer.options.items() if text != answer.text])
    return answer.text.replace("—", "") + "Z"


@NAMES
def test_generated_answers_are_right_but_for_the_one_that_is_spoilt(name):
    rng = random.Random(0)
    for variant in range(4):
        sheet = sheet_of(name, variant)
        answers = sheet.answers()
        assert {
            each.verdict for each in mark_sheet(sheet_of(name, variant), {"other": "1"}).values()
        } == {None}
        for cell in rng.sample(list(answers), 5):
            typed = {each: right(answer, rng) for each, answer in answers.items()}
            assert {each.verdict for each in mark_sheet(sheet, typed).values()} == {"right"}
            marks = mark_sheet(sheet, typed | {cell: wrong(answers[cell], rng)})
            assert [each for each in answers if marks[each].verdict != "right"] == [cell]
            assert marks[cell].step == answers[cell].step
        assert all(verdict_on(each, wrong(each, rng)) != "right" for each in answers.values())


def test_rules_may_come_in_any_order_but_not_twice():
    sheet, rng = sheet_of("apriori", 3), random.Random(0)
    rows = sheet.questions[4].grids[0].rows

    def verdicts(order):
        typed = {
            f"4.0.{down}.{across}": right(cell, rng)
            for down, row in enumerate(order, 1)
            for across, cell in enumerate(rows[row])
        }
        marks = mark_sheet(sheet, typed)
        return [marks[cell].verdict for cell in typed]

    assert set(verdicts([4, 2, 0, 1, 3])) == set(verdicts([3])) == {"right"}
    assert sorted(verdicts([2, 2])[::3]) == ["right", "wrong"]


def assert_right(sheet, cells):
    """`cells` has the numbers for runs of cells, by a pattern for their names."""
    for pattern, values in cells.items():
        answers = [each for cell, each in sheet.answers().items() if re.fullmatch(pattern, cell)]
        for answer, value in zip(answers, np.ravel(values), strict=True):
            assert verdict_on(answer, f"{value:.3f}") == "right", (answer, value)


def given(sheet):
    return np.array(
        [[text.replace("−", "-") for text in row[1:]] for row in sheet.data.rows], float
    )


@pytest.mark.parametrize("variant", range(12))
def test_a_student_who_carries_three_decimals_is_right(variant):
    sheet, weights = sheet_of("samme", variant), np.full(8, 0.125)
    for index, question in enumerate(sheet.questions):
        missed = [column - 1 for __, column in question.grids[1].marked]
        error = weights[missed].sum()
        alpha = np.log((1 - error) / error).round(3)
        weights[missed] *= np.exp(alpha)
        weights = (weights.round(3) / weights.round(3).sum()).round(3)
        assert_right(
            sheet, {f"{index}.0.1.[234]": [error, alpha, alpha / 2], f"{index}.1.*": weights}
        )

    X = given(sheet := sheet_of("pca", variant)).T
    axis = np.linalg.eigh(np.cov(X.T))[1][:, -1].round(3)
    axis *= np.sign(axis[np.abs(axis).argmax()])
    scores = ((X - X.mean(axis=0)) @ axis).round(3)
    rebuilt = (np.outer(scores, axis) + X.mean(axis=0)).round(3)
    lost = ((X - rebuilt) ** 2).sum() / 5
    assert_right(sheet, {"2.1.*": axis, "3.*": scores, "4.0.*": rebuilt, "4.1.*": lost})

    sheet = sheet_of("naive-bayes", variant)
    factors = [row[1:] for each in sheet.questions[:2] for row in each.grids[0].rows]
    products = np.prod([[round(cell.value, 3) for cell in row] for row in factors], axis=0).round(3)
    assert_right(sheet, {"2.0.*": [products, products / products.sum()]})


@NAMES
def test_the_blank_sheet_does_not_depend_on_its_answers(name):
    def scrambled(line):
        return [cell if isinstance(cell, str) else replace(cell, text="?", step=0) for cell in line]

    sheet = sheet_of(name, 3)
    questions = [
        replace(
            question,
            arithmetic="",
            grids=[
                replace(g, header=scrambled(g.header), rows=list(map(scrambled, g.rows)), marked=())
                for g in question.grids
            ],
        )
        for question in sheet.questions
    ]
    assert sheet_html(replace(sheet, questions=questions)) == sheet_html(sheet)


def test_the_page_follows_its_link_and_sends_no_key():
    lab = Lab("exercises?exercise=tree&variant=1234")
    sent = json.loads(lab.app.get("bidi_component")[0].proto.json)
    assert sent["id"] == "tree 1234" and not any(sent["keys"]) and not sent["cells"]
    assert lab.set(variant=7, exercise="pca").link.items() >= {
        ("exercise", "pca"),
        ("variant", "7"),
    }
    assert "variant = -1 cannot be used" in Lab("exercises?variant=-1").messages


def test_damaged_work_is_ignored():
    assert read_work({"cells": {"a": 1, "b": "2"}, "keys": [0]}) == ({"b": "2"}, [0])
    assert read_work({"cells": [], "keys": 1}) == read_work(None) == ({}, [])


def test_a_wrong_cell_opens_its_step_and_the_work_is_still_there(page, server):
    page.goto(f"{server}/exercises?exercise=kmeans&variant=3")
    good, bad = (page.locator(f'[name="1.0.{line}.2"]') for line in (1, 2))
    good.fill("7; 6")
    bad.fill("(5,75; 3)")
    bad.press("Enter")
    mistakes = page.locator(".exercise ul li")
    expect(mistakes).to_have_text("Cluster 1, New centroid: This is not right. See this step")
    mistakes.get_by_role("button").click()
    page.wait_for_url(re.compile(r"/clustering\?.*data_seed=3"))
    settle(page)
    expect(page.locator(".player-place")).to_have_text("2 / 5")
    for arrive in (page.go_back, page.reload):
        arrive()
        expect(good.locator("..")).to_have_attribute("data-verdict", "right", timeout=60_000)
        expect(bad).to_have_value("(5,75; 3)")
    assert "5.75, 2.25" not in page.content()
    page.get_by_role("button", name="Answer key").nth(1).click()
    expect(page.locator(".exercise .key").nth(1)).to_contain_text("(5.75, 2.25)")
