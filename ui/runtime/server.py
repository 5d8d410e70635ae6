"""What the web server does beside Streamlit's pages. It imports no maths, so that it starts quickly."""

import asyncio
import ctypes
import gc
import gzip
import os
import platform
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType

import plotly
import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.status import WS_1008_POLICY_VIOLATION
from starlette.websockets import WebSocket, WebSocketDisconnect

from ui.classes.database import keep_deleting_expired
from ui.page.navigation import PAGES
from ui.runtime import streamlit_internals as internals
from ui.runtime.sliders import follow

WEB = Path(__file__).parents[1] / "web"
WEB_TYPES = {".js": "text/javascript", ".css": "text/css"}
CACHE_FOREVER = {"Cache-Control": "max-age=31536000, immutable"}
LOOPBACK = ("localhost", "127.0.0.1", "::1")
MOST_REQUEST_BYTES = 64_000  # on the sockets of sliders and classes
SESSION_BYTES = 400_000  # about what a session holds without a file
PLOTLY_ADDRESS = f"plotly-{plotly.__version__}.js"
# M_ARENA_MAX, M_MMAP_THRESHOLD and M_TRIM_THRESHOLD: one heap, with large arrays kept out of it.
MALLOC_OPTIONS = (-8, 1), (-3, 8_000_000), (-1, 32_000_000)
_loading = threading.Lock()


def routes() -> list[BaseRoute]:
    base = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    for path in ("live", "live/class"):
        internals.limit_messages(f"{base}/{path}", MOST_REQUEST_BYTES)
    return [
        WebSocketRoute(f"{base}/live", follow),
        WebSocketRoute(f"{base}/live/class", attend_class),
        Route(f"{base}/{PLOTLY_ADDRESS}", plotly_script),
        Route(f"{base}/web/{{version}}/{{name}}", web_file),
    ]


async def attend_class(socket: WebSocket) -> None:
    with suppress(WebSocketDisconnect):
        if internals.is_connection_allowed(socket.headers):
            await socket.accept()
            await (await run_in_threadpool(class_connection)).attend(socket)
        else:
            await socket.close(WS_1008_POLICY_VIOLATION)


@cache
def class_connection() -> ModuleType:
    load_pages()
    return import_module("ui.classes.connection")


def web_file(request: Request) -> Response:
    """One of our scripts or style sheets. The version is there only for the browser's cache."""
    for file in WEB.iterdir():
        if file.name == request.path_params["name"] and file.suffix in WEB_TYPES:
            return FileResponse(file, media_type=WEB_TYPES[file.suffix], headers=CACHE_FOREVER)
    return Response(status_code=404)


def plotly_script(request: Request) -> Response:
    headers = {"Content-Encoding": "gzip", **CACHE_FOREVER}
    return Response(packed_plotly(), media_type="text/javascript", headers=headers)


@cache
def packed_plotly() -> bytes:
    """plotly.js, compressed once. Streamlit would compress its 5 MB again for every visitor."""
    script = Path(plotly.__file__).parent / "package_data" / "plotly.min.js"
    return gzip.compress(script.read_bytes(), 4)


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    use_one_heap()
    internals.stop_address_lookups()
    internals.speed_up_runs()
    if is_local() and not st.get_option("server.allowedHosts"):
        # Otherwise a web site could point its own name at this computer, and so pass as the app.
        internals.allow_hosts([*LOOPBACK, st.get_option("browser.serverAddress")])
    threading.Thread(target=prepare, args=[asyncio.get_running_loop()], daemon=True).start()
    if not st.get_option("server.headless"):
        threading.Thread(target=webbrowser.open, args=[internals.address()], daemon=True).start()
    deleting = asyncio.create_task(keep_deleting_expired())
    yield
    deleting.cancel()


def may_be_on_cloud() -> bool:
    """Community Cloud uses a headless `streamlit run`."""
    return bool(st.get_option("server.headless")) and "MLSCOPE_COMMAND" not in os.environ


def is_local() -> bool:
    """Whether the app is for this computer only. A hosted copy may be on loopback too, behind a proxy.

    A school server has a base path.
    """
    hosted = may_be_on_cloud() or st.get_option("server.baseUrlPath")
    return st.get_option("server.address") in LOOPBACK and not hosted


def use_one_heap() -> None:
    """Make glibc use one heap. Every run has a new thread, and each would leave a half-empty one."""
    if platform.libc_ver()[0] == "glibc":
        for option, value in MALLOC_OPTIONS:
            ctypes.CDLL(None).mallopt(option, value)


def prepare(loop: asyncio.AbstractEventLoop) -> None:
    load_pages()
    from ui.data.upload_store import MOST_HELD, bytes_held_by, expect_upload
    from ui.runtime.memory import releasers
    from ui.runtime.workers import warm_up

    def size_of(session: str) -> int:
        return SESSION_BYTES + bytes_held_by(session)

    async def forget_absent() -> bool:
        """Close the disconnected sessions without a file, or else the oldest. Returns whether any are left."""
        absent = internals.disconnected_sessions()
        closing = [each for each in absent if not bytes_held_by(each)] or absent[:1]
        for session in closing:
            internals.close_session(session)
        return len(closing) < len(absent)

    internals.on_upload_start(expect_upload)
    loop.call_soon_threadsafe(internals.limit_disconnected_sessions, MOST_HELD, size_of)
    releasers.append(
        lambda missing: asyncio.run_coroutine_threadsafe(forget_absent(), loop).result()
    )
    warm_up()


def load_pages() -> None:
    """Import the pages under a lock: two threads that import scikit-learn at once can find it half loaded."""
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
