"""The files that visitors have uploaded: held once, and within one budget for all of them."""

import os
import secrets
import threading
import weakref
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import streamlit as st
from cachetools import TTLCache

from algorithms.text import N_, UserError, _
from datasets import EXTENSIONS
from datasets.dataset import digest
from datasets.reading.options import Limits
from ui.controls.panel import Panel
from ui.runtime.memory import LIMIT_BYTES
from ui.runtime.server import is_local
from ui.runtime.streamlit_internals import (
    browser_had_session,
    is_connected,
    is_taken,
    session_id,
    take_file,
)

MOST_HELD = LIMIT_BYTES // 5
MOST_MEGABYTES = Limits.of(LIMIT_BYTES).upload >> 20
# The session's name for the visitor's upload. "_upload" is the file in use, which may be a course's.
OWN_FILE = "_own_file"


@dataclass(eq=False)
class Upload:
    """One visitor's file, or with no `session`, a course's."""

    key: str
    name: str
    content: bytes
    session: str = ""
    unpacked: int = 0  # the bytes of its table, which an open page keeps alive


_held: weakref.WeakSet[Upload] = weakref.WeakSet()
# The sessions whose browser has just begun to send a file.
_sending: TTLCache[str, bool] = TTLCache(10_000, ttl=30)
_guard = threading.Lock()


def held_bytes(uploads: list[Upload]) -> int:
    """Equal files are one object, and so count once."""
    files = {id(each.content): len(each.content) for each in uploads}
    tables = {each.key: each.unpacked for each in sorted(uploads, key=lambda each: each.unpacked)}
    return sum(files.values()) + sum(tables.values())


def bytes_held_by(session: str) -> int:
    with _guard:
        return held_bytes([each for each in _held if each.session == session])


def fits(upload: Upload, others: list[Upload]) -> bool:
    return not others or held_bytes([*others, upload]) <= max(MOST_HELD, held_bytes(others))


def hold(upload: Upload, unpacked: int = 0) -> None:
    """Add a file and its table's bytes to the budget, or refuse it if other visitors' files fill that."""
    with _guard:
        if upload in _held and unpacked <= upload.unpacked:
            return
        twins = [each for each in _held if each.content == upload.content]
        upload.content = twins[0].content if twins else upload.content
        # The files of closed tabs do not count: `make_room` lets them go when memory is short.
        others = [
            each for each in _held if each.session != upload.session and is_connected(each.session)
        ]
        if not fits(replace(upload, unpacked=unpacked), others):
            raise UserError(
                _(
                    "Other visitors' files leave no room for this one: the server holds {most} MB "
                    "in all. Upload it again when someone has left, or save fewer rows.",
                    most=MOST_HELD // 10**6,
                )
            )
        upload.unpacked = unpacked
        _held.add(upload)


def expect_upload(session: str) -> None:
    with _guard:
        _sending[session] = True


def note_lost_file() -> None:
    """In a session that replaces a lost one, empty the uploader and say why."""
    state = st.session_state
    if "_upload_widget" in state:
        return
    lost = browser_had_session()
    # An uploader keeps listing its file until it is given a new key.
    state["_upload_widget"] = f"upload_{secrets.token_hex(4)}" if lost else "upload"
    if lost:
        state["_upload_refused"] = N_(
            "The server no longer has any file that you uploaded. It was restarted, ran short of "
            "memory, or lost touch with this page for too long. Choose the file again."
        )


def command_file() -> Path | None:
    """The file in `mlscope FILE`. Only this computer's own user gets to see it."""
    name = os.environ.get("MLSCOPE_FILE")
    return Path(name) if name and is_local() else None


@cache
def contents(file: Path) -> tuple[str, bytes]:
    content = file.read_bytes()
    return digest(content, file.name), content


def receive(panel: Panel, key: str) -> tuple[Upload | None, str]:
    """Draw an uploader. Returns the latest file that was accepted, and why a later one was not."""
    state = st.session_state
    widget = state.get(f"_{key}_widget", key)
    held = OWN_FILE if key == "upload" else f"_{key}"

    if key == "upload" and "_command_file" not in state and (opened := command_file()):
        state["_command_file"], (name, content) = True, contents(opened)
        state[held] = Upload(name, opened.name, content, session_id())

    def keep() -> None:
        if is_taken(file := state[widget]):
            return
        panel.link.memory.touched = True
        state.pop(f"_{key}_refused", None)
        with _guard:
            replacing = _sending.pop(session_id(), False)
        if file is None:
            # The uploader also empties itself just before a new file, which may yet be refused.
            if not replacing:
                state.pop(held, None)
                if key == "upload":
                    state.pop("_readable", None)  # the file to fall back on
            return
        content = take_file(file)
        upload = Upload(digest(content, file.name), file.name, content, session_id())
        try:
            hold(upload)
            state[held] = upload
        except UserError as error:
            state[f"_{key}_refused"] = str(error)

    st.file_uploader(
        _("File"),
        EXTENSIONS,
        key=widget,
        on_change=keep,
        max_upload_size=MOST_MEGABYTES,
        label_visibility="collapsed",
    )
    return state.get(held), str(state.get(f"_{key}_refused", ""))
