"""Uses of Streamlit and its web server beyond their public interface. Check each on an upgrade.

The `mlscope` command imports this before the app is on the path, so it imports nothing of ours.
"""

import asyncio
from collections import deque
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from urllib.parse import unquote
from weakref import WeakKeyDictionary

import streamlit as st
from cachetools import TTLCache
from starlette.datastructures import Headers
from streamlit import config, file_util, logger, net_util
from streamlit.components.v2 import manifest_scanner
from streamlit.delta_generator import DeltaGenerator
from streamlit.elements.widgets import selectbox, slider
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime import get_instance
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.scriptrunner import ScriptRunnerEvent as Event
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.session_manager import SessionClientDisconnectedError
from streamlit.runtime.state import get_session_state
from streamlit.runtime.state.session_state import STREAMLIT_INTERNAL_KEY_PREFIX as INTERNAL_KEY
from streamlit.runtime.uploaded_file_manager import DeletedFile, UploadedFile
from streamlit.web import bootstrap, cli
from streamlit.web.server import server_util
from streamlit.web.server.starlette import starlette_websocket
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

BATCH_SECONDS = 0.05
MOST_UNSENT = 2000  # messages. Streamlit drops a browser that falls further behind


def stop_address_lookups() -> None:
    """Stop Streamlit from contacting other hosts to learn this machine's addresses."""
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]


def quieten() -> None:
    """Without a server, Streamlit warns on every use that there is none."""
    config.set_option("logger.level", "error")
    logger.set_log_level("error")


def skip_component_search() -> None:
    """Each AppTest searches every installed package for components, which takes longer than the page."""
    manifest_scanner.scan_component_manifests = list  # type: ignore[assignment]


def speed_up_runs() -> None:
    skip_state_copies()
    read_options_without_lock()
    send_in_batches()


def skip_state_copies() -> None:
    """Every slider and selectbox copies the whole session state, only to look up its own key."""

    def uncopied() -> SimpleNamespace:
        return SimpleNamespace(filtered_state=get_session_state())

    for module in (selectbox, slider):
        module.get_session_state = uncopied  # type: ignore[attr-defined]


def read_options_without_lock() -> None:
    """Streamlit takes a lock to read an option, several times for each element, so runs queue for it.

    The lock hides a half-read config file. Here, the old options serve until the new ones are whole.
    """
    locked, options = config.get_option, config.get_config_options()

    def renew() -> None:
        nonlocal options
        options = config.get_config_options()

    def get_option(key: str) -> Any:
        return option.value if (option := options.get(key)) else locked(key)

    @cache
    def keys_in(section: str) -> list[str]:
        return [key for key, each in options.items() if each.section == section]

    def get_options_for_section(section: str) -> dict[str, Any]:
        return {options[key].name: options[key].value for key in keys_in(section)}

    config.get_option, config.get_options_for_section = get_option, get_options_for_section
    config.on_config_parsed(renew, force_connect=True)


def send_in_batches() -> None:
    """Send a run's elements together when it ends, and every BATCH_SECONDS until then.

    Streamlit sends one at a time, and looks through all sessions between two of them.
    """
    starlette_websocket.WEBSOCKET_MAX_SEND_QUEUE_SIZE = MOST_UNSENT  # type: ignore[misc]
    unhandled: WeakKeyDictionary[AppSession, deque[Callable[[], None]]] = WeakKeyDictionary()
    handle = AppSession._handle_scriptrunner_event_on_event_loop
    replace_run = AppSession._handle_rerun_script_request

    def on_event(session: AppSession, sender: Any, event: Event, **details: Any) -> None:
        events = unhandled.setdefault(session, deque())
        events.append(partial(handle, session, sender, event, **details))
        if event not in (Event.SCRIPT_STARTED, Event.ENQUEUE_FORWARD_MSG):
            session._call_soon_on_event_loop(partial(handle_all, events))
        elif len(events) == 1:
            later = partial(session._event_loop.call_later, BATCH_SECONDS, handle_all, events)
            session._call_soon_on_event_loop(later)  # type: ignore[arg-type]

    def rerun(session: AppSession, state: Any = None) -> None:
        # The run that is replaced has noted its elements as sent.
        handle_all(unhandled.get(session, deque()))
        replace_run(session, state)

    def handle_all(events: deque[Callable[[], None]]) -> None:
        while events:
            events.popleft()()

    def send(session: AppSession, msg: ForwardMsg) -> None:
        session._browser_queue.enqueue(msg)  # it waits here while the browser is away
        runtime = get_instance()
        if info := runtime._session_mgr.get_active_session_info(session.id):
            try:
                for message in session.flush_browser_queue():
                    runtime._send_message(info, message)
            except SessionClientDisconnectedError:
                runtime.disconnect_session(session.id, client=info.client)

    AppSession._on_scriptrunner_event = on_event  # type: ignore[method-assign,assignment]
    AppSession._handle_rerun_script_request = rerun  # type: ignore[method-assign,assignment]
    AppSession._enqueue_forward_msg = send  # type: ignore[method-assign,assignment]


def nowhere() -> DeltaGenerator:
    """A container whose elements are not sent to the browser."""
    return DeltaGenerator(root_container=None, parent=st.sidebar)


def static_folder() -> Path:
    """Where the scripts, style sheets and fonts of Streamlit's own pages are."""
    return Path(file_util.get_static_dir())


def allow_hosts(names: Sequence[str]) -> None:
    config.set_option("server.allowedHosts", list(names))


def is_connection_allowed(headers: Headers) -> bool:
    """The checks of Origin and Host that Streamlit makes on its own socket."""
    try:
        return starlette_websocket._is_origin_allowed(headers.get("Origin"), headers.get("Host"))
    except ValueError:
        return False


def limit_messages(path: str, most_bytes: int) -> None:
    """Close a socket at `path` as soon as it announces a longer message.

    Uvicorn has one limit for all sockets, and reads a whole message before the app can refuse it.
    """
    receive = WebSocketsSansIOProtocol.data_received

    def data_received(self: WebSocketsSansIOProtocol, data: bytes) -> None:
        if not self.handshake_initiated:
            target = data.decode("latin-1").partition(" ")[2].partition(" ")[0]
            if unquote(target.partition("?")[0]) == path:
                self.conn.max_message_size = most_bytes
        receive(self, data)

    WebSocketsSansIOProtocol.data_received = data_received  # type: ignore[method-assign]


def browser_had_session() -> bool:
    """Whether this connection asked to resume a session, by sending its id as a third subprotocol."""
    return st.context.headers.get("Sec-WebSocket-Protocol", "").count(",") >= 2


def limit_disconnected_sessions(most_bytes: int, size_of: Callable[[str], int]) -> None:
    """Limit disconnected sessions by size, where Streamlit keeps any 128. Call this in the event loop."""
    store: Any = get_instance()._session_mgr._session_storage  # type: ignore[attr-defined]
    sessions: TTLCache[str, Any] = TTLCache(
        most_bytes,
        store._cache.ttl,
        getsizeof=lambda each: min(size_of(each.session.id), most_bytes),
    )
    sessions.update(store._cache)
    store._cache = sessions


def disconnected_sessions() -> list[str]:
    """Their ids, the longest absent first. Call this in the event loop."""
    runtime = get_instance()
    ids = (each.session.id for each in runtime._session_mgr.list_sessions())
    return [each for each in ids if not runtime.is_active_session(each)]


def forget_last_run(session: str, items: Sequence[str]) -> None:
    """Drop these items of a session's state, its widgets' callbacks, and the functions that make its
    downloads. The widgets keep their values. Call this in the event loop.
    """
    runtime = get_instance()
    info = runtime._session_mgr.get_session_info(session)
    assert info
    state = info.session.session_state
    for item in items:
        with suppress(KeyError):
            del state[item]
    drop_callbacks(state, ())
    runtime.media_file_mgr.clear_session_refs(session)


def forget_earlier_runs() -> None:
    """Call this at the end of a run. Streamlit would keep the callbacks of widgets that are gone, and the
    values that this run has replaced, and with them the results of the runs that made them.
    """
    run = get_script_run_ctx()
    assert run
    state = run.session_state._state
    drawn = run.shared.widget_ids_this_run.snapshot()
    # A component's events come through a second widget, which is not listed as drawn.
    drop_callbacks(state, {*drawn, *(f"{INTERNAL_KEY}_{each}__events" for each in drawn)})
    for item in list(state._new_session_state):
        if item.startswith("_"):  # a widget's old value tells whether it has changed
            state._old_state.pop(item, None)


def drop_callbacks(state: Any, but: Collection[str]) -> None:
    widgets = state._new_widget_state.widget_metadata
    for name, each in list(widgets.items()):
        if name not in but and (each.callback or each.callbacks):
            widgets[name] = replace(each, callback=None, callbacks=None, callback_args=None)


def on_upload_start(notify: Callable[[str], None]) -> None:
    """Give `notify` the session's id whenever a browser asks where to send a file."""
    files: Any = get_instance().uploaded_file_mgr
    give_urls = files.get_upload_urls

    def get_upload_urls(session_id: str, file_names: Sequence[str]) -> Any:
        if file_names:
            notify(session_id)
        return give_urls(session_id, file_names)

    files.get_upload_urls = get_upload_urls


def run_command(arguments: Sequence[str], name: str) -> None:
    """Streamlit's own command line, under another name."""
    cli.main(list(arguments), prog_name=name)


def replace_greeting(greet: Callable[[], None]) -> None:
    """Streamlit prints its address as soon as the port is certain. Call `greet` then instead."""
    bootstrap._print_url = lambda is_running_hello: greet()


def address() -> str:
    """The address at which a browser finds the app."""
    host = st.get_option("browser.serverAddress")
    if host == "localhost":
        host = server_util.get_display_address(st.get_option("server.address") or host)
    return server_util.get_url(host)


def session_id() -> str:
    run = get_script_run_ctx()
    assert run
    return run.session_id


def is_connected(session: str) -> bool:
    return get_instance().is_active_session(session)


def close_session(session: str) -> None:
    get_instance().close_session(session)


class UnseenBrowser:
    """Collects the elements of a page's last run, in the page's order."""

    client_context = None

    def __init__(self) -> None:
        self.elements: dict[tuple[int, ...], Any] = {}
        self.finished = asyncio.Event()

    def write_forward_msg(self, msg: ForwardMsg) -> None:
        kind = msg.WhichOneof("type")
        if kind == "new_session":
            self.elements.clear()
        elif kind == "delta":
            self.elements[tuple(msg.metadata.delta_path)] = msg.delta.new_element
        elif kind == "script_finished" and msg.script_finished != msg.FINISHED_EARLY_FOR_RERUN:
            self.finished.set()


async def run_unseen(
    page: str, query: str, state: Mapping[str, Any], wanted: str
) -> tuple[list[Any], Any]:
    """Run a page in a session of its own that begins with `state`. Returns its elements and one item
    of its state. AppTest cannot do this inside a server, since it replaces the runtime.
    """
    runtime, browser, request = get_instance(), UnseenBrowser(), BackMsg()
    request.rerun_script.page_name, request.rerun_script.query_string = page, query
    session = runtime.connect_session(browser, {})
    try:
        info = runtime._session_mgr.get_session_info(session)
        assert info
        # Setting an item the usual way would log a warning, as this is not a page's thread.
        info.session.session_state._new_session_state.update(state)
        runtime.handle_backmsg(session, request)
        await browser.finished.wait()
        elements = [element for __, element in sorted(browser.elements.items())]
        return elements, info.session.session_state[wanted]
    finally:
        runtime.close_session(session)


def take_file(file: UploadedFile) -> bytes:
    """An upload's content. Streamlit would keep it until the session ends, and copy it in each run."""
    content, run = file.getvalue(), get_script_run_ctx()
    assert run
    run.uploaded_file_mgr.remove_file(run.session_id, file.file_id)  # type: ignore[attr-defined]
    file.truncate(0)
    return content


def is_taken(file: object) -> bool:
    """Whether an uploader's value is a file that `take_file` has removed."""
    return isinstance(file, DeletedFile)


def component_registry() -> object:
    """Where components are registered. Each AppTest has its own."""
    return get_instance().bidi_component_registry
