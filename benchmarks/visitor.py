"""A visitor who speaks Streamlit's protocol, so that hundreds of them need no browser."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

PATIENT: Any = {"max_size": None, "ping_interval": None, "open_timeout": None, "close_timeout": 1}


class Visitor:
    def __init__(self, url: str, socket: ClientConnection, link: str) -> None:
        self.url, self.socket, self.request = url, socket, BackMsg()
        self.go_to(link)
        self.widgets: dict[str, Any] = {}  # by key
        self.boards: list[Any] = []
        self.cached: dict[
            str, ForwardMsg
        ] = {}  # as in a browser, large elements are sent only once
        self.errors: list[str] = []
        self.session = ""

    def go_to(self, link: str) -> None:
        """The next run opens this link."""
        page = self.request.rerun_script
        page.page_name, _, page.query_string = link.partition("?")

    async def receive(self) -> ForwardMsg:
        return ForwardMsg.FromString(await self.socket.recv(decode=False))

    async def run(self) -> None:
        """Run the page to its end."""
        self.request.rerun_script.cached_message_hashes[:] = list(self.cached)
        await self.socket.send(self.request.SerializeToString())
        used: dict[str, ForwardMsg] = {}
        while True:
            message = await self.receive()
            if message.ref_hash or message.metadata.cacheable:
                name = message.ref_hash or message.hash
                message = used[name] = used.get(name) or self.cached.get(name, message)
            kind = message.WhichOneof("type")
            if kind == "delta":
                self.notice(message.delta.new_element)
            elif kind == "page_not_found":
                self.errors.append(f"no page {message.page_not_found.page_name}")
            elif kind == "new_session":
                self.session, self.boards = message.new_session.initialize.session_id, []
            elif kind == "page_info_changed":
                self.request.rerun_script.query_string = message.page_info_changed.query_string
            elif kind == "script_finished" and not message.script_finished:
                self.cached = used
                return

    def notice(self, element: Any) -> None:
        match element.WhichOneof("type"):
            case "exception":
                self.errors.append(element.exception.message)
            case "alert" if element.alert.format == element.alert.ERROR:
                self.errors.append(element.alert.body)
            case "slider" | "button" as kind:
                widget = getattr(element, kind)
                self.widgets[widget.id.split("-", 2)[2]] = widget
            case "file_uploader":
                self.widgets["file"] = element.file_uploader
            case "bidi_component" if element.bidi_component.component_name == "board":
                self.boards.append(element.bidi_component)

    async def move(self, slider: str, position: float) -> None:
        """Release a slider. On one with uneven stops, the position is a stop's index."""
        states, widget = self.request.rerun_script.widget_states.widgets, self.widgets[slider]
        state = next((each for each in states if each.id == widget.id), None)
        state = state or states.add(id=widget.id)
        if widget.options:
            state.string_array_value.data[:] = [widget.options[int(position)]]
        else:
            state.double_array_value.data[:] = [position]
        await self.run()

    async def press(self, button: str) -> None:
        states = self.request.rerun_script.widget_states.widgets
        states.add(id=self.widgets.pop(button).id, trigger_value=True)
        await self.run()
        del states[-1]

    async def upload(self, content: bytes) -> None:
        asking = BackMsg()
        asking.file_urls_request.file_names.append("table.csv")
        asking.file_urls_request.session_id = self.session
        await self.socket.send(asking.SerializeToString())
        while not (urls := (await self.receive()).file_urls_response.file_urls):
            pass
        await asyncio.to_thread(self.put, urls[0].upload_url, content)
        state = self.request.rerun_script.widget_states.widgets.add(id=self.widgets["file"].id)
        state.file_uploader_state_value.uploaded_file_info.add(
            name="table.csv", size=len(content), file_id=urls[0].file_id, file_urls=urls[0]
        )
        await self.run()
        while "answer_keep" in self.widgets:  # a question about the file
            await self.press("answer_keep")

    def put(self, path: str, content: bytes) -> None:
        with requests.Session() as web:
            web.trust_env = False
            token = web.get(f"{self.url}/_stcore/health").cookies["_streamlit_xsrf"]
            files = {"file": ("table.csv", content)}
            web.put(
                self.url + path, files=files, headers={"X-Xsrftoken": str(token)}
            ).raise_for_status()


@asynccontextmanager
async def visiting(
    url: str, link: str, errors: list[str], session: str = ""
) -> AsyncIterator[Visitor]:
    """With a `session`, the visitor asks to have that one back."""
    stream = f"{url.replace('http', 'ws')}/_stcore/stream"
    names: Any = ["streamlit", "none", session] if session else None
    async with connect(stream, subprotocols=names, proxy=None, **PATIENT) as socket:
        visitor = Visitor(url, socket, link)
        visitor.errors = errors
        await visitor.run()
        yield visitor
