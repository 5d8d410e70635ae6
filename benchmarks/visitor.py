"""A visitor who speaks Streamlit's protocol, so that sixty of them need no browser."""

import asyncio
import random
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

PAUSE = 2  # seconds from one move to the next
# A link, the slider and its values, and the setting that makes a visitor's fit their own.
LABS: list[tuple[str, str, Sequence[float], str]] = [
    ("clustering?dataset=five-blobs", "k", range(2, 11), "seed"),
    ("boosting?dataset=moons", "n_estimators", range(1, 201), "data_seed"),
    ("reduction?dataset=wine", "n_components", range(1, 6), "reduce_to"),
    ("rules?dataset=baskets", "min_confidence", [n / 100 for n in range(30, 80)], "max_length"),
    ("network?dataset=moons", "epochs", range(1, 101), "seed"),
]


class Visitor:
    def __init__(self, url: str, socket: ClientConnection, link: str) -> None:
        self.url, self.socket, self.request = url, socket, BackMsg()
        self.go_to(link)
        self.widgets: dict[str, str] = {}  # their ids, by key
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
        await self.socket.send(self.request.SerializeToString())
        while True:
            message = await self.receive()
            kind, element = message.WhichOneof("type"), message.delta.new_element
            if element.HasField("exception") or element.alert.format == element.alert.ERROR:
                self.errors.append(element.exception.message or element.alert.body)
            elif kind == "page_not_found":
                self.errors.append(f"no page {message.page_not_found.page_name}")
            elif widget := element.slider.id or element.button.id:
                self.widgets[widget.split("-", 2)[2]] = widget
            elif element.HasField("file_uploader"):
                self.widgets["file"] = element.file_uploader.id
            elif kind == "new_session":
                self.session = message.new_session.initialize.session_id
            elif kind == "page_info_changed":
                self.request.rerun_script.query_string = message.page_info_changed.query_string
            elif kind == "script_finished" and not message.script_finished:
                return

    async def move(self, slider: str, value: float) -> None:
        states = self.request.rerun_script.widget_states.widgets
        state = next((each for each in states if each.id == self.widgets[slider]), None)
        (state or states.add(id=self.widgets[slider])).double_array_value.data[:] = [value]
        await self.run()

    async def upload(self, content: bytes) -> None:
        asking = BackMsg()
        asking.file_urls_request.file_names.append("table.csv")
        asking.file_urls_request.session_id = self.session
        await self.socket.send(asking.SerializeToString())
        while not (urls := (await self.receive()).file_urls_response.file_urls):
            pass
        await asyncio.to_thread(self.put, urls[0].upload_url, content)
        state = self.request.rerun_script.widget_states.widgets.add(id=self.widgets["file"])
        state.file_uploader_state_value.uploaded_file_info.add(
            name="table.csv", size=len(content), file_id=urls[0].file_id, file_urls=urls[0]
        )
        await self.run()
        while keep := self.widgets.pop("answer_keep", None):  # a question about the file
            self.request.rerun_script.widget_states.widgets.add(id=keep, trigger_value=True)
            await self.run()
            del self.request.rerun_script.widget_states.widgets[-1]

    def put(self, path: str, content: bytes) -> None:
        with requests.Session() as web:
            web.trust_env = False
            token = web.get(f"{self.url}/_stcore/health").cookies["_streamlit_xsrf"]
            files = {"file": ("table.csv", content)}
            web.put(
                self.url + path, files=files, headers={"X-Xsrftoken": str(token)}
            ).raise_for_status()

    async def keep_moving(
        self, slider: str, values: Sequence[float], dice: random.Random, times: list[float]
    ) -> None:
        """Until cancelled. A move that is then unanswered counts with its wait so far."""
        await asyncio.sleep(dice.uniform(0, PAUSE))
        while True:
            start = time.monotonic()
            try:
                await self.move(slider, dice.choice(values))
            finally:
                times.append(time.monotonic() - start)
            await asyncio.sleep(max(PAUSE - times[-1], 0))


@asynccontextmanager
async def visiting(
    url: str, link: str, errors: list[str], session: str = ""
) -> AsyncIterator[Visitor]:
    """With a `session`, the visitor asks to have that one back."""
    stream = f"{url.replace('http', 'ws')}/_stcore/stream"
    names: Any = ["streamlit", "none", session] if session else None
    patient: Any = {"max_size": None, "ping_interval": None, "open_timeout": None}
    async with connect(
        stream, subprotocols=names, proxy=None, close_timeout=1, **patient
    ) as socket:
        visitor = Visitor(url, socket, link)
        visitor.errors = errors
        await visitor.run()
        yield visitor
