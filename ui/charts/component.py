"""The chart component: shows a board, keeps it live during a drag, or plays a replay."""

import secrets
import time
from collections.abc import Callable, Collection, Hashable, Iterable
from dataclasses import replace
from typing import Any

import streamlit as st

from algorithms.params import Number, Settings
from algorithms.text import UserError, _, catalogue, shown
from datasets.dataset import digest
from ui.charts.board import Board, Gesture
from ui.charts.trim import Trim
from ui.charts.wire import Encoded, encode, in_pieces
from ui.controls.markdown import plain
from ui.controls.panel import Panel
from ui.data.notes import Detail, Summary, import_link
from ui.runtime.cache import boards, cached, key_of
from ui.runtime.components import component
from ui.runtime.progress import TooSlowError, in_this_language, keeping_up
from ui.runtime.sliders import followers
from ui.runtime.static_files import board_script

# Above this many cells a refit cannot keep up with a drag, so only look-ups are tried.
LIVE_CELLS = 250_000
# A look-up may wait this many times longer than a refit, as the path that it fits serves later frames.
LOOKUP_PATIENCE = 5
STEP = Number("step", "", "", default=-1, low=0, high=10**6)
PICTURES = ("overview", "player", "compared")  # the keys of the boards that lead a page


def show(panel: Panel, key: str, board: Board) -> None:
    """A board that changes when a control is released."""
    mount(panel, key, {"content": encode([trim_for(panel, key)(board)])}, lambda: board)


def show_shared(panel: Panel, key: str, draw: Callable[[], Board]) -> None:
    """Like `show`, for a board that depends only on the settings so far. It is drawn once for all visitors."""
    trim = trim_for(panel, key)
    content = boards.once(board_key(panel, key, trim), lambda: encode([trim(draw())]))
    mount(panel, key, {"content": content}, draw)


def board_key(panel: Panel, key: str, trim: Trim, without: Collection[str] = ()) -> Hashable:
    """All that a board depends on. An upload is among the settings, so only those who have it share its boards."""
    stated = {n: v for n, v in panel.values.items() if n not in without and not is_blank(v)}
    return panel.link.page, key, catalogue.get(), trim, key_of(stated)


def is_blank(value: object) -> bool:
    return isinstance(value, str) and not value


def show_live(
    panel: Panel,
    key: str,
    draw: Callable[[Settings], Board],
    cells: int,
    sliders: Iterable[str] | None = None,
    pause: Settings | None = None,
) -> None:
    """A board that follows sliders while they are held: those named, or all drawn so far.

    `draw` makes it from the settings alone, once for all visitors, and has no session to use.
    During a drag the settings also hold `dragging`, which is the slider's name.
    `cells` is the size of the data. While work goes on, `pause` has the settings that would stop it
    at this board. The Pause button applies those of the board on screen.
    """
    settings = dict(panel.values)
    live = {
        name: (param, panel.sliders[name])
        for name in (panel.sliders if sliders is None else sliders)
        if name in panel.sliders
        and isinstance(param := panel.params[name], Number)
        and (cells <= LIVE_CELLS or param.lookup)
    }
    trim = trim_for(panel, key)
    view = board_key(panel, key, trim, without=live), key_of(pause)

    def key_at(moved: Settings) -> Hashable:
        return view, moved.get("dragging"), *(moved.get(name, settings[name]) for name in live)

    def board_at(moved: Settings) -> Encoded:
        found: Encoded = boards.once(
            key_at(moved), lambda: in_pieces([trim(draw({**settings, **moved}))])
        )
        return found

    @in_this_language
    def follow(name: str, position: float, held: Collection[str], seconds: float) -> str | None:
        try:
            param, stops = live[name]
            value = param.parse([str(stops[int(position)] if stops else position)])
        except (LookupError, ValueError):
            return None
        moved = {name: value, "dragging": name}
        try:
            if not (board := boards.known(key_at(moved))) and seconds:
                with keeping_up(seconds * (LOOKUP_PATIENCE if param.lookup else 1)):
                    board = board_at(moved)
        except TooSlowError:
            return None
        except UserError as error:
            committed = trim(draw(settings))
            numbers = [(label, "—") for label, __ in committed.numbers]
            board = in_pieces([Board(committed.charts, numbers, str(error))])
        return board.text(held) if board else None

    positions = {
        name: stops.index(settings[name]) if stops else settings[name]
        for name, (__, stops) in live.items()
    }
    # The browser keeps a slider's boards for as long as this name and the other sliders stay.
    view_name = digest(view, [stops for __, stops in live.values()])
    session = st.session_state.setdefault("_secret", secrets.token_hex())
    secret = f"{session} {view_name} {digest(positions)}"
    data = {"content": board_at({}).text(), "view": view_name, "sliders": positions}
    followers[secret] = follow
    panel.followers.append(follow)
    mount(panel, key, data | {"secret": secret, "pause": pause}, lambda: draw(settings))


def trim_for(panel: Panel, key: str) -> Trim:
    """What a lesson leaves out of this board. A tab keeps all of its numbers."""
    trim = panel.screen.trim()
    return trim if key in PICTURES else replace(trim, all_numbers=True)


def replay_switch(panel: Panel) -> None:
    """Draw the switch between the result and its replay. A link with `step` opens the replay."""
    on = panel["step"] >= 0
    st.session_state["replay"] = on

    def switch() -> None:
        if on:
            panel.link.slot("step").clear()
            panel.link.memory.touched = True
        else:
            panel.set({"step": 0})

    st.toggle(_("Step by step"), key="replay", on_change=switch)


def play(panel: Panel, identity: object, frames: Callable[[], Iterable[Board]]) -> None:
    """The player. `identity` holds all that the frames depend on; they are built once for it.

    The first frame's actions answer the visitor's gestures on every frame.
    """
    trim = trim_for(panel, "player")
    name = key_of((panel.link.page, identity, catalogue.get(), repr(trim)))
    content, content_id, count = encoded_replay(name, lambda: map(trim, frames()))
    panel.values["step"] = min(max(panel["step"], 0), count - 1)
    panel.link.in_use["step"] = [str(panel["step"])]
    data = {"id": content_id, "step": panel["step"], "words": player_words()}
    # After a pause, the browser only reports its step. It still has the frames.
    held = st.session_state.pop("_held_replay", None) == content_id
    mount(
        panel,
        "player",
        {"replay": data, "content": None if held else content},
        lambda: next(iter(frames())),
    )
    panel.shown["player"]["content"] = content


def player_words() -> dict[str, str]:
    words = {"play": _("Play"), "pause": _("Pause"), "back": _("Step back"), "speed": _("Speed")}
    return words | {"forward": _("Step forward"), "step": _("Step"), "code": _("Code")}


@cached
def encoded_replay(name: Hashable, _frames: Callable[[], Iterable[Board]]) -> tuple[str, str, int]:
    frames = list(_frames())
    content = encode(frames)
    return content, digest(content.encode()), len(frames)


def show_notes(notes: Iterable[object]) -> None:
    """Draw the notes under a board. The container is there even when empty, so nothing below moves."""
    with st.container(key="notes"):
        notes = list(notes)
        listed = [note for note in notes if not isinstance(note, Summary | Detail)]
        if lines := [plain(shown(str(note))) for note in listed]:
            st.caption("\n".join(f"- {line}" for line in lines) if len(lines) > 1 else lines[0])
        if summary := next((note for note in notes if isinstance(note, Summary)), None):
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                st.caption(plain(summary), width="content")
                import_link()


def mount(panel: Panel, key: str, data: dict[str, Any], board: Callable[[], Board]) -> None:
    def on_step() -> None:
        report = st.session_state[key]["step"]
        st.session_state["_held_replay"] = report["id"]
        if panel.link.slot("step"):
            panel.set({"step": report["step"]})

    def on_pause() -> None:
        panel.set(st.session_state[key]["pause"])

    def on_gesture() -> None:
        event = dict(st.session_state[key]["gesture"])
        index, kind = event.pop("chart"), event.pop("kind")
        charts = board().charts
        if index < len(charts) and (action := getattr(charts[index], f"on_{kind}")):
            panel.set(action(Gesture(**event)))

    panel.shown[key] = {name: data[name] for name in ("content", "replay") if name in data}
    if panel.screen.tab_is_picture and key in PICTURES:
        return
    data = data | {"main": key in PICTURES or panel.screen.tab_is_picture}
    # While the scripts load, boards can reach them out of order, so each board has a timestamp.
    # An unchanged board keeps its old one, or Streamlit would send it again.
    made, outline = st.session_state.setdefault("_made", {}), hash(tuple(map(str, data.values())))
    if made.get(key, (None,))[0] != outline:
        made[key] = outline, time.time()
    data = data | {"made": made[key][1]}
    loader = f"export default async (host) => (await {board_script()}).render(host);"
    component("board", script=loader)(
        key=key,
        data=data,
        on_gesture_change=on_gesture,
        on_step_change=on_step,
        on_pause_change=on_pause,
    )


def redraw_boards() -> None:
    """Have the browser draw the next run's boards, even those that have not changed."""
    st.session_state.pop("_made", None)
    st.session_state.pop("_held_replay", None)
