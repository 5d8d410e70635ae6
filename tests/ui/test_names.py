"""Long names stay apart, and a legend says what its classes are."""

import random

import pytest

from ui.charts.text import class_labels, clipped, short_names


@pytest.mark.parametrize("width", [10, 14, 24])
def test_different_names_stay_different(width):
    chance, words = random.Random(0), ["how", "satisfied", "are", "you", "满意程度", "a_b", "12"]
    for _ in range(200):
        names = [
            chance.choice([" ", ""]).join(
                chance.choices(words[:3], k=5) + chance.choices(words, k=2)
            )
        ]
        names += [names[0][:at] + word + names[0][at:] for at in (3, 20, 99) for word in words]
        short = short_names(names, width)
        assert len(set(short)) == len(set(names)) and max(map(len, short)) <= width + 4


def test_a_long_question_keeps_its_last_word():
    assert clipped("How satisfied are you with our prices", 20) == "How satisfied…prices"


def test_classes_that_mean_nothing_alone_follow_their_column():
    assert class_labels("survived", ["no", "yes"]) == ["survived: no", "survived: yes"]
    assert class_labels("digit", list("01234")) == ["digit: 0", *"1234"]
    assert class_labels("city", ["Bern", "Oslo", "Rome"]) == ["Bern", "Oslo", "Rome"]
