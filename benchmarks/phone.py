"""A slow phone on a slow network. Chromium's own throttling does not delay a WebSocket."""

import socket
import threading
import time
from contextlib import suppress
from queue import SimpleQueue
from urllib.parse import urlsplit

from playwright.sync_api import Browser, Page

from benchmarks.moves import new_page
from benchmarks.proxy import Proxy, Relay, hang_up

ROUND_TRIP, BYTES_A_SECOND, SLOWER = 0.08, 5e6 / 8, 4


def new_phone(browser: Browser) -> Page:
    return new_page(browser, {"width": 390, "height": 844}, scale=2)


def slow_down(page: Page) -> None:
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": SLOWER})


class SlowRelay(Relay):
    def handle(self) -> None:
        address = "127.0.0.1", urlsplit(self.server.target).port or 80
        with suppress(OSError), socket.create_connection(address) as app:
            self.server.ends += [self.request, app]
            threading.Thread(target=copy_late, args=[app, self.request], daemon=True).start()
            copy_late(self.request, app)


def copy_late(source: socket.socket, sink: socket.socket) -> None:
    on_the_way: SimpleQueue[tuple[float, bytes]] = SimpleQueue()

    def receive() -> None:
        sent = 0.0
        with suppress(OSError):
            while data := source.recv(1 << 13):
                sent = max(sent, time.monotonic()) + len(data) / BYTES_A_SECOND
                on_the_way.put((sent + ROUND_TRIP / 2, data))
        on_the_way.put((0, b""))

    threading.Thread(target=receive, daemon=True).start()
    with suppress(OSError):
        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for due, data in iter(on_the_way.get, (0, b"")):
            time.sleep(max(due - time.monotonic(), 0))
            sink.sendall(data)
    hang_up(sink)


def slow_network(target: str) -> Proxy:
    proxy = Proxy(target)
    proxy.RequestHandlerClass = SlowRelay
    return proxy
