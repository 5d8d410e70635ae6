"""What the web server does beside Streamlit's pages. It imports no maths, so that it starts quickly."""

import asyncio
import gc
import os
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType

import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.routing import BaseRoute, WebSocketRoute
from starlette.status import WS_1008_POLICY_VIOLATION
from starlette.websockets import WebSocket, WebSocketDisconnect

from ui.classes.database import keep_deleting_expired
from ui.page.navigation import PAGES
from ui.runtime import streamlit_internals as internals
from ui.runtime.heap import use_one_heap
from ui.runtime.sliders import follow

WEB = Path(__file__).parents[1] / "web"
LOOPBACK = ("localhost", "127.0.0.1", "::1")
MOST_REQUEST_BYTES = 64_000  # on the sockets of sliders and classes
OPEN_FILES = 10_000  # a visitor holds three sockets, and six more while arriving
_loading = threading.Lock()


def base_path() -> str:
    """Such as "/mlscope", or empty."""
    return f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")


def routes() -> list[BaseRoute]:
    base = base_path()
    for path in ("live", "live/class"):
        internals.limit_messages(f"{base}/{path}", MOST_REQUEST_BYTES)
    return [
        WebSocketRoute(f"{base}/live", follow),
        WebSocketRoute(f"{base}/live/class", attend_class),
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


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    use_one_heap()
    tune_interpreter()
    allow_many_connections()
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


def tune_interpreter() -> None:
    # A run makes thousands of short-lived objects, and by default a collection follows each 700.
    gc.set_threshold(20_000)
    # After each system call, a run waits this long for any thread that is calculating.
    sys.setswitchinterval(0.001)


def allow_many_connections() -> None:
    """Linux starts a program with room for 1,024 open files and sockets, and macOS for 256."""
    if sys.platform != "win32":
        import resource

        now, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = OPEN_FILES if most == resource.RLIM_INFINITY else min(OPEN_FILES, most)
        if 0 <= now < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))


def prepare(loop: asyncio.AbstractEventLoop) -> None:
    load_pages()
    from ui.data.upload_store import expect_upload
    from ui.runtime import housekeeping, workers

    internals.on_upload_start(expect_upload)
    asyncio.run_coroutine_threadsafe(housekeeping.keep_house(), loop)
    workers.warm_up()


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
