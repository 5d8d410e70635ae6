import asyncio
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from algorithms.text import _, catalogue
from ui.classes import member, scheduler, steering, teacher
from ui.classes.model import END, TEACHER, Activity, Answer, Classroom, Plan, Student, plan_of
from ui.classes.pictures import Picture
from ui.classes.room import entering
from ui.classes.student import StudentMember
from ui.locales.language import translations
from ui.teaching.lesson_format import Step
from ui.teaching.lessons import lessons

CHALLENGE = 5


def run(coroutine):
    with ThreadPoolExecutor(1) as pool:  # Playwright may have a loop running in this thread
        return pool.submit(asyncio.run, asyncio.wait_for(coroutine, 20)).result()


def test_a_solution_is_not_called_wrong_during_its_fit_and_counts_if_the_phone_leaves(
    app_store, monkeypatch
):
    code, key = app_store.start(plan_of(lessons()["density"]))
    app_store.steer(code, key, lambda each: steering.go(each, CHALLENGE))
    ann = app_store.identify(code, app_store.join(code, "Ann"))

    async def read_value(self, activity, do, sent):
        return sent

    async def lecture():
        fit, wake = asyncio.Future(), asyncio.Event()
        monkeypatch.setattr(member.Member, "order", lambda *arguments: fit)
        monkeypatch.setattr(member.Member, "read_value", read_value)
        with entering(app_store, code, ann, wake) as room:
            await room.catch_up(ann)
            phone, step = StudentMember(room, wake, "en", ann), room.classroom.plan.find(CHALLENGE)

            async def until(field):
                while not getattr(phone.student.answer(step), field):
                    wake.clear()
                    await wake.wait()

            request = asyncio.create_task(phone.act("move", CHALLENGE, ["0.17"]))
            await until("value")
            words = "".join(phone.words(step))
            assert "received" in words and "does not meet" not in words
            request.cancel()
            fit.set_result(Picture(solved=True))
            await until("done")

    run(lecture())
    answer = app_store.read(code)[1][ann].answers[CHALLENGE]
    assert answer.done and not answer.tries


@pytest.mark.parametrize(("teachers", "students"), [(CHALLENGE, CHALLENGE), (END, 1)])
def test_homework_goes_on_from_the_teachers_step(app_store, teachers, students):
    code, key = app_store.start(plan_of(lessons()["density"]))
    ann = app_store.identify(code, app_store.join(code, "Ann"))
    app_store.steer(code, key, lambda each: steering.go(each, teachers))
    app_store.steer(code, key, lambda each: steering.open_until(each, "2999-01-01T23:59:59+00:00"))
    classroom, joined = app_store.read(code)
    assert joined[ann].place_in(classroom) == students


def test_a_challenges_card_says_when_a_move_no_longer_counts():
    classroom = Classroom("BCDFGH", plan_of(lessons()["density"]), 0, revealed=[CHALLENGE])
    solved = {CHALLENGE: Answer(value=["0.17"], done=True)}
    students = {1: Student(1, "Ann", "", 0), 2: Student(2, "Bo", "", 0, solved)}
    room, step = (
        SimpleNamespace(classroom=classroom, students=students),
        classroom.plan.find(CHALLENGE),
    )
    ann, bo = (StudentMember(room, None, "en", each) for each in students)
    assert "can no longer change" in "".join(ann.words(step))
    assert "is kept" not in "".join(bo.words(step))
    bo.moved[bo.slot(step)] = ["0.5"]
    assert "Your solution, 0.17, is kept." in "".join(bo.words(step))


def test_work_that_waited_behind_another_students_is_in_its_own_language():
    async def make():
        return Picture(note=_("Lessons"))

    async def note_in(language):
        catalogue.set(translations(language))
        return (await scheduler.order(object(), make, None, scheduler.Urgency.SOON)).note

    async def both():
        return await asyncio.gather(note_in("en"), note_in("zh"))

    assert run(both()) == ["Lessons", translations("zh").gettext("Lessons")]


def test_a_reveal_that_the_next_one_cuts_short_still_ends_at_its_target(app_store, monkeypatch):
    step = Step("clustering", {}, "k", "5", ask="?", choices=["Yes", "No"])
    first, second = Activity(1, step), Activity(2, step)
    code, key = app_store.start(Plan([first, second]))
    monkeypatch.setattr(member.Member, "order", lambda *arguments: asyncio.Future())

    async def lecture():
        with entering(app_store, code, TEACHER, wake := asyncio.Event()) as room:
            await room.catch_up(TEACHER)
            projector = teacher.TeacherMember(room, wake, "en", key, "/join")
            for each in first, second:
                await projector.act("reveal", each.id, None)
            await room.catch_up(TEACHER)
            return projector.value_of(first), projector.value_of(second)

    assert run(lecture()) == (["5"], ())
