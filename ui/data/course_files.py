"""A teacher's folder, and the data files in it that every visitor may open."""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import parse_qs

from algorithms.text import N_, Phrase, UserError
from datasets import EXTENSIONS
from datasets.dataset import digest
from ui.data.upload_store import MOST_MEGABYTES, Upload
from ui.runtime.cache import cached

PREFIX = "course:"
READING_SUFFIX = ".reading"
DEPLOYED = Path(__file__).resolve().parents[2] / "course"


def course_folder() -> Path | None:
    if named := os.environ.get("MLSCOPE_COURSE"):
        return Path(named).expanduser().resolve()
    return DEPLOYED if DEPLOYED.is_dir() else None


def files_in(folder: Path, extensions: Collection[str]) -> list[Path]:
    """The folder's own files of these kinds, without hidden ones or symbolic links that lead out."""
    with suppress(OSError):
        return [
            file
            for file in sorted(folder.iterdir())
            if file.suffix[1:].lower() in extensions
            # Office marks an open workbook with a file whose name begins with ~$.
            and not file.name.startswith((".", "~$"))
            and file.is_file()
            and (not file.is_symlink() or file.resolve().is_relative_to(folder))
        ]
    return []


def version_of(file: Path) -> tuple[int, int]:
    """A value that changes when the file is edited."""
    status = file.stat()
    return status.st_mtime_ns, status.st_size


def data_files() -> dict[str, Path]:
    """By their name in a link. A link's text is only looked up here, and never becomes a path."""
    folder = course_folder()
    files = files_in(folder, EXTENSIONS) if folder else []
    return dict(sorted({PREFIX + file.stem: file for file in reversed(files)}.items()))


def folder_faults(folder: Path) -> Iterator[tuple[str, Phrase]]:
    """The names of what cannot be served, each with the reason."""
    if not folder.is_dir() or not os.access(folder, os.R_OK):
        yield folder.name, N_("There is no course folder of this name that can be read.")
    first: dict[str, Path] = {}
    for file in files_in(folder, EXTENSIONS):
        if first.setdefault(file.stem, file) != file:
            yield file.name, N_("{file} has the same name in links.", file=first[file.stem].name)


def course_file(name: str) -> Upload:
    """A data file as it is now. All visitors share it."""
    try:
        file = data_files()[name]
        return load(file, version_of(file))
    except (KeyError, OSError):
        raise UserError(N_("The course's file “{name}” cannot be read.", name=name)) from None


@cached
def load(file: Path, version: tuple[int, int]) -> Upload:
    if file.stat().st_size > MOST_MEGABYTES << 20:
        raise UserError(N_("{file} is larger than {most} MB.", file=file.name, most=MOST_MEGABYTES))
    content = file.read_bytes()
    return Upload(digest(content, file.name), file.name, content)


def saved_reading(name: str) -> dict[str, list[str]]:
    """The settings in shops.reading, which say how shops.csv is read. Other data has none."""
    folder = course_folder() if name.startswith(PREFIX) else None
    for file in files_in(folder, [READING_SUFFIX[1:]]) if folder else ():
        if PREFIX + file.stem == name:
            with suppress(OSError):
                lines = file.read_text("utf-8-sig", errors="replace").splitlines()
                return parse_qs("&".join(lines), keep_blank_values=True)
    return {}
