"""What the web server does beside Streamlit's pages. It loads no library, so as to start at once."""

import asyncio
import ctypes
import gc
import gzip
import platform
import threading
import webbrowser
from collections.abc import AsyncIterator, Callable, Collection
from contextlib import asynccontextmanager, suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from weakref import WeakValueDictionary

import plotly
import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect
from streamlit.runtime import get_instance
from streamlit.web.server import server_util

from ui.labs import PAGES

PLOTLY_ADDRESS = f"plotly-{plotly.__version__}.js"
# Given a slider's name, its position and the arrays that the browser has: a board, if quick enough.
Follower = Callable[[str, float, Collection[str]], str | None]
# By a secret that only the visitor's page knows. The visitor's session keeps each one alive.
followers: WeakValueDictionary[str, Follower] = WeakValueDictionary()
# M_ARENA_MAX, M_MMAP_THRESHOLD and M_TRIM_THRESHOLD: one heap, with large arrays kept out of it.
MALLOC_OPTIONS = (-8, 1), (-3, 8_000_000), (-1, 32_000_000)
_loading = threading.Lock()


def routes() -> list[BaseRoute]:
    base = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    return [
        WebSocketRoute(f"{base}/live", follow),
        Route(f"{base}/{PLOTLY_ADDRESS}", plotly_script),
    ]


async def follow(socket: WebSocket) -> None:
    """Answer held sliders. Through Streamlit, every answer would also redraw the whole page."""
    await socket.accept()
    with suppress(WebSocketDisconnect):
        async for asked in socket.iter_json():
            await socket.send_text(await run_in_threadpool(answer, **asked))


def answer(secret: str, name: str, position: float, held: Collection[str]) -> str:
    follower = followers.get(secret)
    return (follower and follower(name, position, held)) or "null"


def plotly_script(request: Request) -> Response:
    headers = {"Content-Encoding": "gzip", "Cache-Control": "max-age=31536000, immutable"}
    return Response(packed_plotly(), media_type="text/javascript", headers=headers)


@cache
def packed_plotly() -> bytes:
    """Streamlit would compress its 5 MB again for every visitor."""
    script = Path(plotly.__file__).parent / "package_data" / "plotly.min.js"
    return gzip.compress(script.read_bytes(), 4)


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    use_one_heap()
    threading.Thread(target=prepare, args=[asyncio.get_running_loop()], daemon=True).start()
    if not st.get_option("server.headless"):
        threading.Thread(target=webbrowser.open, args=[address()], daemon=True).start()
    yield


def use_one_heap() -> None:
    """Every run has a new thread, and glibc would keep half-empty heaps for sixteen of them."""
    if platform.libc_ver()[0] == "glibc":
        for option, value in MALLOC_OPTIONS:
            ctypes.CDLL(None).mallopt(option, value)


def prepare(loop: asyncio.AbstractEventLoop) -> None:
    load_pages()
    from algorithms.memory import reserves

    reserves.append(
        lambda missing: asyncio.run_coroutine_threadsafe(forget_absent(), loop).result()
    )


async def forget_absent() -> None:
    """Streamlit keeps a closed tab's session, and so its table, in case it comes back."""
    runtime = get_instance()
    for each in runtime._session_mgr.list_sessions():
        if not runtime.is_active_session(each.session.id):
            runtime.close_session(each.session.id)


def address() -> str:
    host = st.get_option("browser.serverAddress")
    if host == "localhost":
        host = server_util.get_display_address(st.get_option("server.address") or host)
    return server_util.get_url(host)


def load_pages() -> None:
    """In one thread only: two that import scikit-learn at once can each find it half loaded."""
    with _loading:
        import_pages()


@cache
def import_pages() -> None:
    gc.disable()
    try:
        for page in PAGES:
            import_module(f"pages.{page.name}")
    finally:
        # The libraries' objects never die, and looking through them takes the collector 100 ms.
        gc.freeze()
        gc.enable()
