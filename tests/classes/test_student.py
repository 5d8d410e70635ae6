import asyncio
from concurrent.futures import ThreadPoolExecutor

from ui.classes import member, steering
from ui.classes.model import plan_of
from ui.classes.pictures import Picture
from ui.classes.room import entering
from ui.classes.student import StudentMember
from ui.teaching.lessons import lessons

CHALLENGE = 5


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
            words = "".join(phone.words(step, phone.student.answer(step)))
            assert "received" in words and "does not meet" not in words
            request.cancel()
            fit.set_result(Picture(solved=True))
            await until("done")

    with ThreadPoolExecutor(1) as pool:  # Playwright may have a loop running in this thread
        pool.submit(asyncio.run, asyncio.wait_for(lecture(), 20)).result()
    answer = app_store.read(code)[1][ann].answers[CHALLENGE]
    assert answer.done and not answer.tries
