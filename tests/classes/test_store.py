"""Each test that takes `store` runs on SQLite and on PostgreSQL."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from algorithms.text import UserError
from ui.classes import rules, steering, tables
from ui.classes.model import TEACHER, Activity, AwayError, UnknownError, plan_of
from ui.classes.room import entering
from ui.classes.store import MOST_CLASS_BYTES, Store
from ui.data.upload_store import Upload
from ui.teaching.lessons import lessons

PLAN = plan_of(lessons()["choosing-k"], ["kmeans"])  # its challenge has an infinite goal
PREDICTION = 2
UPLOAD = Upload("key", "shops.csv", b"a,b\n1,\x00\xff\n")


def joined(store, code, name="Ann"):
    return store.identify(code, store.join(code, name))


def choose(store, code, student, choice):
    store.answer(code, student, PREDICTION, partial(rules.choose, choice=choice))


def choices(store, code):
    found = store.read(code)[1].values()
    return {each.id: each.answers[PREDICTION].choice for each in found if each.answers}


def everything(store):
    with store.reading() as connection:
        return [
            row for t in tables.metadata.sorted_tables for row in connection.execute(t.select())
        ]


def test_the_migrations_make_the_tables_and_a_class_outlives_its_server(store, address):
    with store.reading() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": "mlscope_version"})
        assert not compare_metadata(context, tables.metadata)
    code, key = store.start(PLAN)
    choose(store, code, ann := joined(store, code), 2)
    again = Store(address)
    assert again.read(code)[0].plan.text() == PLAN.text()
    assert choices(again, code) == {ann: 2} and again.identify(code, key) == TEACHER
    again.close()


def test_only_the_teachers_key_steers_and_no_key_is_stored(store):
    (code, key), (other, other_key) = store.start(PLAN), store.start(PLAN)
    ann = store.identify(code, anns := store.join(code, "Ann"))
    before = everything(store)
    for wrong in anns, other_key, "":
        for attempt in (
            partial(store.steer, code, wrong, partial(steering.go, place=1)),
            partial(store.remove, code, wrong, ann),
            partial(store.delete, code, wrong),
            partial(store.identify, other, anns),
            partial(choose, store, other, ann, 1),
        ):
            with pytest.raises(UnknownError):
                attempt()
    store.remove(other, other_key, ann)
    assert everything(store) == before
    assert key not in str(before) and anns not in str(before)


def test_joining(store):
    code, key = store.start(PLAN)
    with ThreadPoolExecutor(4) as pool:
        keys = list(pool.map(partial(store.join, code), ["Ann", " Ann\x00", "Ann\u202e", "Ann"]))
    students = store.read(code)[1]
    assert sorted(each.name for each in students.values()) == [
        "Ann",
        "Ann (2)",
        "Ann (3)",
        "Ann (4)",
    ]
    for typed, name in [("\x00", "Bo"), (code, " "), (code, "x" * 41)]:
        with pytest.raises(UserError):
            store.join(typed, name)
    store.remove(code, key, last := max(students))
    assert joined(store, code, "Bo") > last
    store.steer(code, key, lambda each: replace(each, locked=True))
    with pytest.raises(UserError, match="locked"):
        store.join(code, "Cy")
    known = []
    for each in keys:
        with suppress(UnknownError):
            known.append(store.identify(code, each))
    assert set(known) == students.keys() - {last}


def test_answers_that_race_a_reveal_are_stored_exactly_if_they_were_accepted(store):
    code, key = store.start(PLAN)
    students, accepted = [joined(store, code, str(number)) for number in range(20)], {}

    def answer(student):
        if student == students[10]:
            store.steer(code, key, partial(steering.reveal, place=PREDICTION))
            return choices(store, code)
        with suppress(UserError):
            choose(store, code, student, choice := 1 + student % 2)
            accepted[student] = choice
        return None

    choose(store, code, students[0], 2 - students[0] % 2)
    with ThreadPoolExecutor(4) as pool:
        (at_reveal,) = filter(None, pool.map(answer, students))
    assert at_reveal == accepted == choices(store, code)
    choose(store, code, students[0], accepted[students[0]])  # sent again after a lost connection
    with pytest.raises(UserError, match="revealed"):
        choose(store, code, students[0], 3 - accepted[students[0]])
    assert choices(store, code) == accepted


def test_released_and_late_students_begin_at_the_teachers_step(store):
    code, key = store.start(PLAN)
    ann = joined(store, code)
    store.steer(code, key, partial(steering.go, place=3))
    store.steer(code, key, lambda each: replace(each, following=False))
    bo = joined(store, code, "Bo")
    store.set_place(code, cy := joined(store, code, "Cy"), 5)
    classroom, students = store.read(code)
    assert {n: each.place_in(classroom) for n, each in students.items()} == {ann: 3, bo: 3, cy: 5}


@pytest.mark.parametrize("expires", [False, True])
def test_a_deleted_or_expired_class_leaves_nothing(store, tmp_path, expires):
    store.join(store.start(PLAN)[0], "Bo")
    before, (code, key) = everything(store), store.start(PLAN)
    choose(store, code, joined(store, code, "Annabel"), 1)
    hand_out = partial(steering.hand_out, activity=Activity(0, handed=True, file=UPLOAD.key))
    store.steer(code, key, hand_out, UPLOAD)
    assert store.file(code, UPLOAD.key).content == UPLOAD.content
    with pytest.raises(UserError, match="20 MB"):
        store.steer(code, key, hand_out, Upload("large", "large.csv", bytes(MOST_CLASS_BYTES)))
    assert store.read(code)[0].plan.places == [0, 8, 1, 2, 3, 4, 5, 6, 7, -1]
    if expires:
        store.steer(code, key, lambda each: replace(each, expires=time.time() - 1))
        store.delete_expired()
    else:
        store.delete(code, key)
    assert everything(store) == before
    assert not any(b"Annabel" in file.read_bytes() for file in tmp_path.iterdir())


def test_a_waiting_phone_is_woken_by_a_teacher_on_any_server(store, address):
    teachers = Store(address) if store.is_shared else store
    code, key = teachers.start(PLAN)
    ann = joined(teachers, code)

    async def wait():
        with entering(store, code, ann, wake := asyncio.Event()) as room:
            await room.catch_up(ann)
            for place in 1, 2, 3:
                if place == 3 and store.is_shared:  # as when the database restarts
                    with teachers.reading() as connection:
                        connection.exec_driver_sql(
                            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE pid <> "
                            "pg_backend_pid() AND application_name = current_setting('application_name')"
                        )
                teachers.steer(code, key, partial(steering.go, place=place))
                while room.classroom.place != place:
                    wake.clear()
                    await wake.wait()
            return room.students[ann].place_in(room.classroom)

    with ThreadPoolExecutor() as other:  # Playwright may keep an event loop running in this thread
        assert other.submit(asyncio.run, asyncio.wait_for(wait(), 30)).result() == 3
    teachers.close()


def test_a_database_that_is_away_wrong_or_newer_gets_a_message(store, address, tmp_path):
    for away in f"postgresql://ann:secret@/x?host={tmp_path}", f"sqlite:///{tmp_path}/none/x":
        with pytest.raises(AwayError, match="labs still work"):
            Store(away)
    with pytest.raises(UserError, match="must begin"):
        Store("classes.db")
    with store.writing() as connection:
        connection.execute(sa.text("UPDATE mlscope_version SET version_num = 'later'"))
    with pytest.raises(UserError, match="newer"):
        Store(address)
