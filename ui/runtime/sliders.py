"""The socket that answers held sliders. Through Streamlit, every answer would redraw the whole page."""

import json
import math
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from weakref import WeakValueDictionary

from starlette.concurrency import run_in_threadpool
from starlette.status import WS_1008_POLICY_VIOLATION
from starlette.websockets import WebSocket, WebSocketDisconnect

from ui.runtime import turns
from ui.runtime.streamlit_internals import is_connection_allowed

# How long a board may take: one that the slider is at, and one that it may reach next.
DRAG_SECONDS, AHEAD_SECONDS = 0.35, 0.03
BUSY_SHARE = 0.6  # of a core. Above it, no board is drawn ahead
# Takes a slider's name, its position, the arrays that the browser has, and the seconds allowed.
# Returns the board, or None if it takes longer. With no time, it only looks in the cache.
Follower = Callable[[str, float, Collection[str], float], str | None]
# Keyed by a secret that only the visitor's page knows. The visitor's session keeps each one alive.
followers: WeakValueDictionary[str, Follower] = WeakValueDictionary()


@dataclass(frozen=True)
class Request:
    secret: str
    name: str
    position: float
    held: Collection[str]
    ahead: bool


class Load:
    """The share of a core that the server has used lately."""

    since, used, share = time.monotonic(), time.process_time(), 0.0

    def is_high(self) -> bool:
        if (passed := time.monotonic() - self.since) > 0.5:
            self.share = (time.process_time() - self.used) / passed
            self.since, self.used = time.monotonic(), time.process_time()
        return self.share > BUSY_SHARE


load = Load()


async def follow(socket: WebSocket) -> None:
    with suppress(WebSocketDisconnect):
        if is_connection_allowed(socket.headers):
            await socket.accept()
            while request := parse((message := await socket.receive()).get("text")):
                await socket.send_text(await answer(request) or "null")
            if message["type"] == "websocket.disconnect":
                return
        await socket.close(WS_1008_POLICY_VIOLATION)


def parse(text: str | None) -> Request | None:
    """None if the message is malformed."""
    with suppress(ValueError, OverflowError, RecursionError):
        match json.loads(text or ""):
            case {
                "secret": str(secret),
                "name": str(name),
                "position": int(position) | float(position),
                "held": list(held),
                "ahead": bool(ahead),
            } if math.isfinite(position):
                return Request(secret, name, position, set(map(str, held)), ahead)
    return None


async def answer(request: Request) -> str | None:
    if not (follower := followers.get(request.secret)):
        return None
    asked = request.name, request.position, request.held
    if (board := follower(*asked, 0)) or (request.ahead and load.is_high()):
        return board

    def draw() -> str | None:
        with turns.drags.turn(), turns.server.turn():
            return follower(*asked, AHEAD_SECONDS if request.ahead else DRAG_SECONDS)

    return await run_in_threadpool(draw)
