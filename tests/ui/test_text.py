"""What every lab's boards write in the same way."""

import re
from contextvars import copy_context

import numpy as np
from sklearn.datasets import load_digits

from algorithms.text import N_, catalogue, listed
from tests.lab import Lab
from ui.charts.board import Board
from ui.charts.marks import figure
from ui.charts.text import clipped, first_few, fixed, term
from ui.locales.language import translations


def test_whatever_is_cut_short_says_so():
    assert [clipped(name, 6) for name in ("setosa", "virginica")] == ["setosa", "virgi…"]
    assert [first_few(items, 2, " + ") for items in ("ab", "abc")] == ["a + b", "a + b + …"]


def test_a_list_takes_its_commas_from_the_language_in_which_it_is_shown():
    def in_chinese():
        catalogue.set(translations("zh"))
        return str(phrase)

    phrase = N_("{all} {few}", all=listed("ab"), few=listed("abc", 2))
    assert (str(phrase), copy_context().run(in_chinese)) == ("a, b a, b, …", "a、b a、b、…")


def test_signs():
    assert [term(value) for value in (-1.5, -0.0, 2)] == ["(−1.5)", "0", "2"]
    assert [fixed(value, 2) for value in (-0.001, -0.5, None)] == ["0.00", "−0.50", "—"]


def test_chinese_sentences_have_no_space_between_them():
    assert Board(sentence="（略过 2 轮。） 一。 k = 2。").sentence == "（略过 2 轮。）一。k = 2。"
    assert Board(sentence="随机森林 胜出，PCA 和 LDA").sentence == "随机森林胜出，PCA 和 LDA"
    assert Board(sentence="One. Two.").sentence == "One. Two."


def test_a_subtitle_joins_its_notes_and_starts_with_a_capital():
    title = figure([], "Title", "", "click to set k", None, "PCA view")["layout"]["title"]
    assert title["subtitle"]["text"] == "Click to set k · PCA view"


def test_worked_examples_on_digits_pass_over_the_blank_corner():
    def worked(query, step, name):
        formula = Lab(f"reduction?dataset=digits&step=0&{query}").frames("player")[step]["formula"]
        i, j, value = re.search(name + r"\[(\d+), (\d+)\].* = (.*)", formula).groups()
        return int(i) - 1, int(j) - 1, float(value.replace("−", "-").replace(",", ""))

    X, y = load_digits(return_X_y=True)
    i, j, covariance = worked("algorithm=pca", 2, "C")
    assert covariance and np.isclose(covariance, np.cov(X.T)[i, j], rtol=1e-3)
    i, __, within = worked("algorithm=lda", 1, "Sᴡ")
    scatter = sum(X[y == digit, i].var() * (y == digit).sum() for digit in range(10))
    assert within and np.isclose(within, scatter, rtol=1e-3)
