import csv
import io
from dataclasses import replace
from datetime import date, timedelta
from html import unescape

import pytest

from algorithms.text import UserError
from datasets import BUILT_IN
from datasets.builtin.practice import EXERCISE
from ui.classes import projector, rules
from ui.classes.gradebook import gradebook
from ui.classes.limits import Limit, network_of
from ui.classes.model import Answer, Classroom, Student, end_of, plan_of
from ui.classes.papers import paper_of
from ui.classes.roster import roster
from ui.teaching.exercise_answers import Amount, Pick
from ui.teaching.exercises import exercises
from ui.teaching.lessons import lessons

PLAN = plan_of(lessons()["density"], ["kmeans"])
PREDICTION, CHALLENGE, SHEET = (PLAN.find(place) for place in (3, 5, 6))
LECTURE = Classroom("BCDFGH", PLAN, 0)
OWN_PACE = replace(LECTURE, following=False)
CLOSED = replace(OWN_PACE, due="2020-01-01T23:59:59+08:00")


def test_a_prediction_can_change_only_while_its_outcome_is_unknown():
    first = rules.choose(LECTURE, PREDICTION, Answer(), 1)
    assert rules.choose(LECTURE, PREDICTION, first, 2).choice == 2
    moved = rules.move(OWN_PACE, PREDICTION, first, ["0.05"])
    assert rules.verdict_for(OWN_PACE, PREDICTION, moved) == "wrong"
    for classroom, answer in [(OWN_PACE, first), (LECTURE, moved), (CLOSED, Answer())]:
        with pytest.raises(UserError):
            rules.choose(classroom, PREDICTION, answer, 2)
    for classroom, answer in [(LECTURE, first), (OWN_PACE, Answer())]:
        with pytest.raises(UserError):
            rules.move(classroom, PREDICTION, answer, ["0.05"])


def test_the_projector_keeps_the_question_and_holds_back_the_votes_until_the_reveal():
    step, students = PREDICTION.step, [Student(1, "Ann", "", 0, {PREDICTION.id: Answer(choice=2)})]
    before, after = (
        unescape("".join(projector.card(classroom, PREDICTION, students, show_votes=False)))
        for classroom in (LECTURE, replace(LECTURE, revealed=[PREDICTION.id]))
    )
    assert step.ask in before and step.explain not in before and "<b>" not in before
    assert step.ask in after and step.explain in after and after.count("<b>1</b>") == 1


def test_the_projector_says_when_homework_ends():
    homework = replace(OWN_PACE, due="2999-01-01T23:59:59+08:00")
    assert "until the end of 2999-01-01" in projector.banner(homework, "http://school/join", 2)


def test_setting_homework_names_the_steps_that_are_closed():
    assert "no more answers" not in projector.menu(LECTURE)
    assert "no more answers: 3, 6." in projector.menu(replace(LECTURE, revealed=[3, 6]))


def test_a_challenge_counts_each_value_once_and_none_after_the_end():
    answer = Answer()
    for value in "0.1", "0.1", "0.17":
        answer = rules.move(LECTURE, CHALLENGE, answer, [value])
    assert not rules.solve(LECTURE, CHALLENGE, answer, ["0.18"]).done
    solved = rules.solve(LECTURE, CHALLENGE, answer, ["0.17"])
    assert solved == Answer(value=["0.17"], done=True, tries=1)
    assert rules.move(LECTURE, CHALLENGE, solved, ["0.5"]) == solved
    for late in CLOSED, replace(LECTURE, revealed=[CHALLENGE.id]):
        tried = rules.move(late, CHALLENGE, Answer(), ["0.17"])
        assert rules.solve(late, CHALLENGE, tried, ["0.17"]) == Answer()


@pytest.mark.parametrize("name", exercises())
def test_a_students_variant_is_out_of_any_links_reach_and_is_marked(name):
    variant = Student(1, "Ann", "seed", 0).variant(name)
    assert Student(2, "Bo", "seed", 3).variant(name) == variant
    assert Student(1, "Ann", "other", 0).variant(name) != variant
    for param in EXERCISE, *BUILT_IN[exercises()[name][1].settings["dataset"]].params:
        with pytest.raises(ValueError):
            param.parse([str(variant)])
    paper, answer = paper_of(name, variant), Answer()
    assert not any(paper.marks(answer, False, False)["keys"]) and str(variant) not in paper.html
    for cell, key in paper.sheet.answers().items():
        tokens = {text: token for token, text in key.options.items()} if type(key) is Pick else {}
        text = tokens.get(key.text, key.text)
        answer = rules.fill(OWN_PACE, SHEET, answer, paper.sheet, cell, text)
    assert answer.done and rules.points(SHEET, answer) == 1
    with pytest.raises(UserError, match="closed"):
        rules.fill(CLOSED, SHEET, answer, paper.sheet, cell, "99")


def test_a_cell_that_was_guessed_is_right_but_not_at_the_first_try():
    sheet, answer = paper_of("kmeans", 1).sheet, Answer()
    numbers = [each for each in sheet.answers().items() if type(each[1]) is Amount]
    (guessed, first), (mistyped, second) = numbers[:2]
    entries = [(guessed, text) for text in ("998", "999", "", first.text)]
    for cell, text in [*entries, (mistyped, "?"), (mistyped, second.text)]:
        answer = rules.fill(OWN_PACE, SHEET, answer, sheet, cell, text)
    count = len(sheet.answers())
    assert answer.tries == 2 and rules.points(SHEET, answer) == 2 / count
    assert rules.first_try_points(answer) == 1 / count


def test_the_gradebook_and_the_table_of_who_is_stuck():
    cells = {name: ["1", "right"] for name in "abc"}
    stuck = Answer(cells=cells, right=[[3, 3], [0, 1]], tries=4, missed=["a", "d"])
    title = f"6. {exercises()['kmeans'][1].title}"
    work = {3: Answer(choice=2), 5: Answer(value=["0.1"], tries=1), 6: stuck}
    students = [Student(1, "=1+2", "", 0), Student(2, '<b>李, "A"', "", 6, work)]
    rows = csv.reader(io.StringIO(gradebook(PLAN, students).decode("utf-8-sig")))
    assert list(zip(*rows, strict=True)) == [
        ("Student", "'=1+2", '<b>李, "A"'),
        ("3. Prediction", "", "1"),
        ("5. Challenge", "", "0"),
        ("5. Challenge: wrong tries", "0", "1"),
        (title, "", "0.75"),
        (f"{title}: right at the first try", "", "0.5"),
        (f"{title}: wrong tries", "0", "4"),
        ("Total", "0.0", "1.75"),
        ("Out of", "3", "3"),
        ("Wrong tries", "0", "5"),
    ]
    assert gradebook(PLAN, []).count(b"\n") == 1
    named = roster(OWN_PACE, students, names=True)
    assert "<b>" not in named and named.index("李") < named.index("=1+2")
    assert "75%, at question 2" in named and "Stuck: 1" in named
    assert "李" not in roster(OWN_PACE, students, names=False)


def test_homework_ends_at_the_teachers_midnight():
    day = date.today() + timedelta(3)
    assert end_of(day, "Asia/Shanghai") == f"{day}T23:59:59+08:00"
    assert end_of(day, "../nowhere") == f"{day}T23:59:59+00:00"
    with pytest.raises(UserError):
        end_of(day + timedelta(400), None)


def test_one_tab_cannot_use_up_its_schools_limit():
    limit = Limit(2, 5)

    def passes(tab, address="school"):
        try:
            limit.spend((tab, address))
        except UserError:
            return False
        return True

    assert [passes(tab) for tab in "aaaaaabcde"] == [1, 1, 0, 0, 0, 0, 1, 1, 1, 0]
    assert passes("f", "home")
    assert network_of("2001:db8::1") == network_of("2001:db8::2") != network_of("2001:db8:1::1")
