"""Reads and writes classes. Every change is one transaction, which checks who is asking."""

import json
import secrets
import time
from collections.abc import Callable, Collection
from typing import Any

import sqlalchemy as sa

from algorithms.text import N_, UserError
from ui.classes.codes import hash_of, new_code, new_key, read_code, read_name, unused_name
from ui.classes.database import NO_CLASS
from ui.classes.engine import Database
from ui.classes.model import (
    NOT_IN_CLASS,
    TEACHER,
    WELCOME,
    Activity,
    Answer,
    Classroom,
    Plan,
    Student,
    UnknownError,
    expiry,
    read_plan,
)
from ui.classes.rules import BAD_REQUEST, CLOSED
from ui.classes.tables import answers, classes, files, students
from ui.data.upload_store import Upload

MOST_STUDENTS = 1000
MOST_CLASS_BYTES, MOST_BYTES = 20 * 10**6, 500 * 10**6  # of shared files
Rule = Callable[[Classroom, Activity, Answer], Answer]


def row_of(classroom: Classroom) -> dict[str, Any]:
    texts = {"plan": classroom.plan.text(), "revealed": json.dumps(classroom.revealed)}
    return vars(classroom) | texts


def load(connection: sa.Connection, code: str, lock: str = "", key: str | None = None) -> Classroom:
    """The class, under a "shared" or "exclusive" lock. With a `key`, only if that is its teacher's."""
    query = classes.select().where(
        classes.c.code == read_code(code), classes.c.expires > time.time()
    )
    if lock:
        query = query.with_for_update(read=lock == "shared")
    if key is not None:
        query = query.where(classes.c.key_hash == hash_of(key))
    if not (row := connection.execute(query).mappings().first()):
        raise UnknownError(NO_CLASS)
    fields: dict[str, Any] = dict(row)
    fields |= {"plan": read_plan(row["plan"]), "revealed": json.loads(row["revealed"])}
    del fields["key_hash"]
    return Classroom(**fields)


class Store(Database):
    def start(self, plan: Plan, due: str = "") -> tuple[str, str]:
        """A new class's code, and its teacher's key."""
        key = new_key()
        with self.writing() as connection:
            while connection.scalar(classes.select().where(classes.c.code == (code := new_code()))):
                pass
            row = row_of(Classroom(code, plan, expiry(due), following=not due, due=due))
            connection.execute(classes.insert(), row | {"key_hash": hash_of(key)})
        return code, key

    def join(self, code: str, typed: str) -> str:
        """A new student's key. A name that is taken gets a number."""
        key, name = new_key(), read_name(typed)
        with self.writing() as connection:
            classroom = load(connection, code, "exclusive")
            if classroom.is_closed:
                raise UserError(CLOSED)
            if classroom.locked:
                raise UserError(N_("The teacher has locked this class, so nobody else can join."))
            taken = connection.scalars(sa.select(students.c.name).filter_by(code=code)).all()
            if len(taken) >= MOST_STUDENTS:
                raise UserError(N_("This class is full: it has {most} students.", most=len(taken)))
            row = {
                "code": code,
                "key_hash": hash_of(key),
                "name": unused_name(name, taken),
                "seed": secrets.token_hex(16),
                "place": WELCOME if classroom.due else classroom.place,
            }
            student = connection.execute(
                students.insert().returning(students.c.id), row
            ).scalar_one()
            self.announce(connection, code, student)
        self.tell(code, student)
        return key

    def identify(self, code: str, key: str) -> int:
        """A student's id, or TEACHER. A wrong code and a wrong key get the same answer."""
        own = {"code": read_code(code), "key_hash": hash_of(key)}
        with self.reading() as connection:
            if student := connection.scalar(sa.select(students.c.id).filter_by(**own)):
                return int(student)
            if connection.scalar(sa.select(classes.c.code).filter_by(**own)):
                return TEACHER
        raise UnknownError(NOT_IN_CLASS)

    def read(
        self, code: str, only: Collection[int] | None = None
    ) -> tuple[Classroom, dict[int, Student]]:
        """The class and its students with their answers, or `only` some of them."""
        columns = students.c["id", "name", "seed", "place"]
        query = sa.select(*columns, answers.c.activity, answers.c.work)
        query = query.select_from(students.outerjoin(answers)).where(students.c.code == code)
        if only is not None:
            query = query.where(students.c.id.in_(only))
        found: dict[int, Student] = {}
        with self.reading() as connection:
            rows = connection.execute(query.order_by(students.c.id)).all()
            # Read last, the plan holds every activity that a student has reached.
            classroom = load(connection, code)
        for *fields, activity, work in rows:
            student = found.setdefault(fields[0], Student(*fields))
            if work:
                student.answers[activity] = Answer(**json.loads(work))
        return classroom, found

    def answer(self, code: str, student: int, place: int, rule: Rule) -> None:
        """Change an answer. The shared lock puts this wholly before a reveal, or wholly after it."""
        with self.writing(code, student) as connection:
            classroom = load(connection, code, "shared")
            member = sa.select(students.c.id).filter_by(id=student, code=code)
            if not connection.scalar(member.with_for_update()):
                raise UnknownError(NOT_IN_CLASS)
            if not (activity := classroom.plan.find(place)):
                raise UserError(BAD_REQUEST)
            own = {"student": student, "activity": activity.id}
            work = connection.scalar(sa.select(answers.c.work).filter_by(**own))
            before = Answer(**json.loads(work or "{}"))
            if (after := rule(classroom, activity, before)) != before:
                write = answers.update().filter_by(**own) if work else answers.insert().values(own)
                connection.execute(write.values(work=json.dumps(vars(after))))

    def set_place(self, code: str, student: int, place: int) -> None:
        """Move a student who goes at their own pace."""
        with self.writing(code, student) as connection:
            if place not in load(connection, code).plan.places:
                raise UserError(BAD_REQUEST)
            own = students.update().filter_by(id=student, code=code)
            connection.execute(own.values(place=place))

    def steer(
        self,
        code: str,
        key: str,
        change: Callable[[Classroom], Classroom],
        upload: Upload | None = None,
    ) -> None:
        with self.writing(code) as connection:
            after = change(before := load(connection, code, "exclusive", key))
            connection.execute(classes.update().filter_by(code=code).values(row_of(after)))
            # Homework that is set before the first step or after the last starts from the beginning.
            midway = not after.due or after.plan.find(after.place)
            if before.following and not after.following and midway:
                released = students.update().filter_by(code=code)
                connection.execute(released.values(place=after.place))
            if upload:
                keep_file(connection, code, upload)

    def file(self, code: str, key: str) -> Upload:
        query = sa.select(files.c.name, files.c.content).filter_by(code=code, key=key)
        with self.reading() as connection:
            if not (row := connection.execute(query).first()):
                raise UnknownError(NO_CLASS)
        return Upload(key, row.name, row.content)

    def remove(self, code: str, key: str, student: int) -> None:
        """Remove a student, with their answers."""
        with self.writing(code, student) as connection:
            load(connection, code, "exclusive", key)
            connection.execute(students.delete().filter_by(id=student, code=code))
        self.erase_log()

    def delete(self, code: str, key: str) -> None:
        with self.writing(code) as connection:
            load(connection, code, "exclusive", key)
            connection.execute(classes.delete().filter_by(code=code))
        self.erase_log()

    def delete_expired(self) -> None:
        with self.writing() as connection:
            gone = connection.execute(classes.delete().where(classes.c.expires <= time.time()))
        if gone.rowcount:
            self.erase_log()
            self.tell("", 0)


def keep_file(connection: sa.Connection, code: str, upload: Upload) -> None:
    if connection.scalar(sa.select(files.c.key).filter_by(code=code, key=upload.key)):
        return
    used = sa.select(sa.func.coalesce(sa.func.sum(sa.func.length(files.c.content)), 0))
    size = len(upload.content)
    if connection.execute(used.where(files.c.code == code)).scalar_one() + size > MOST_CLASS_BYTES:
        most = MOST_CLASS_BYTES // 10**6
        raise UserError(N_("A class may hold {most} MB of files. Save fewer rows.", most=most))
    if connection.execute(used).scalar_one() + size > MOST_BYTES:
        raise UserError(N_("The server has no room for this file. Delete an older class first."))
    row = {"code": code, "key": upload.key, "name": upload.name, "content": upload.content}
    connection.execute(files.insert(), row)
