"""The lessons on offer: those in a teacher's folder, and then the built-in ones."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path

from algorithms.text import N_, UserError
from ui.data.course_files import course_folder, files_in, folder_faults, version_of
from ui.teaching.lesson_format import MOST_BYTES, Lesson, lesson_of, read_content

BUILT_IN_COURSE = Path(__file__).resolve().parents[1] / "lessons" / "course"
NUMBERED = re.compile(r"(?:([0-9]+)[-_ ](?=.))?(.*)", re.DOTALL)


@dataclass
class Course:
    lessons: dict[str, Lesson] = field(default_factory=dict)  # by name, in order
    files: dict[str, str] = field(default_factory=dict)  # each lesson's file
    faults: dict[str, object] = field(default_factory=dict)  # by the file that was skipped


def place_and_name(file: Path) -> tuple[float, str]:
    """07-k-means.toml is the seventh lesson, and is named k-means. Files with no number come last."""
    number, name = NUMBERED.findall(file.stem)[0]
    return float(number or "inf"), name


@lru_cache(1000)
def read_lesson(file: Path, version: object) -> Lesson:
    with file.open("rb") as opened:
        content = read_content(opened.read(MOST_BYTES + 1))
    return lesson_of(place_and_name(file)[1], content, file.parent == BUILT_IN_COURSE)


def read_course(folder: Path) -> Course:
    """The folder as it is now. A faulty file is skipped."""
    course = Course(faults=dict(folder_faults(folder)))
    for file in sorted(files_in(folder, ["toml"]), key=place_and_name):
        try:
            lesson = read_lesson(file, version_of(file))
        except OSError as error:
            course.faults[file.name] = N_("It cannot be read: {error}.", error=error.strerror)
        except UserError as error:
            course.faults[file.name] = error.args[0]
        else:
            if (first := course.files.setdefault(lesson.name, file.name)) == file.name:
                course.lessons[lesson.name] = lesson
            else:
                course.faults[file.name] = N_("{file} has the same name in links.", file=first)
    return course


@cache
def built_in_course() -> Course:
    return read_course(BUILT_IN_COURSE)


def own_course() -> Course:
    folder = course_folder()
    return read_course(folder) if folder else Course()


def lessons() -> dict[str, Lesson]:
    """By name, in course order. A teacher's lesson replaces a built-in one of the same name."""
    own = own_course().lessons
    return own | {name: each for name, each in built_in_course().lessons.items() if name not in own}


def messages() -> Iterator[str]:
    """Every string of the built-in lessons that a translation must cover."""
    for lesson in built_in_course().lessons.values():
        yield from lesson.texts()
