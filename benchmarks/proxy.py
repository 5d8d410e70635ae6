"""A loopback proxy that can slow, stall or cut a browser's connections, as a bad network does."""

import math
import socket
import threading
import time
from contextlib import suppress
from queue import SimpleQueue
from socketserver import BaseRequestHandler, ThreadingTCPServer
from urllib.parse import urlsplit

PIECE = 8192  # bytes that one connection sends before the next has its turn


class Line:
    """One direction of the network, which all connections share."""

    def __init__(self, delay: float, bytes_a_second: float) -> None:
        self.delay, self.rate = delay, bytes_a_second
        self.flowing, self.guard = threading.Event(), threading.Lock()
        self.free_at, self.carried = 0.0, 0

    def carry(self, source: socket.socket, sink: socket.socket) -> None:
        pieces: SimpleQueue[tuple[float, bytes]] = SimpleQueue()
        delivery = threading.Thread(target=self.deliver, args=[pieces, sink], daemon=True)
        delivery.start()
        with suppress(OSError):
            while data := source.recv(PIECE):
                with self.guard:
                    sent = self.free_at = (
                        max(self.free_at, time.monotonic()) + len(data) / self.rate
                    )
                    self.carried += len(data)
                pieces.put((sent + self.delay, data))
                sleep_until(sent - PIECE / self.rate / 2)  # early, so that the line is never idle
        pieces.put((0, b""))
        delivery.join()

    def deliver(self, pieces: SimpleQueue[tuple[float, bytes]], sink: socket.socket) -> None:
        with suppress(OSError):
            for due, data in iter(pieces.get, (0, b"")):
                sleep_until(due)
                self.flowing.wait()
                sink.sendall(data)
        hang_up(sink)


class Proxy(ThreadingTCPServer):
    """Use it in a `with` block. Visit `url`, and it passes everything on to `target`.

    Chromium's own throttling would add no latency to WebSockets.
    """

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, target: str, round_trip: float = 0, megabits: float = math.inf) -> None:
        super().__init__(("127.0.0.1", 0), Relay)
        self.url, self.target = f"http://127.0.0.1:{self.server_address[1]}", target
        self.up, self.down = (Line(round_trip / 2, megabits * 1e6 / 8) for __ in range(2))
        self.sending, self.receiving = self.up.flowing, self.down.flowing
        self.ends: list[socket.socket] = []
        self.restore()
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def stall(self) -> None:
        self.sending.clear()
        self.receiving.clear()

    def cut(self) -> None:
        self.online = False
        while self.ends:
            hang_up(self.ends.pop())

    def restore(self) -> None:
        self.online = True
        self.sending.set()
        self.receiving.set()

    def server_close(self) -> None:
        self.shutdown()
        self.cut()
        self.restore()
        super().server_close()


class Relay(BaseRequestHandler):
    server: Proxy

    def handle(self) -> None:
        proxy, browser = self.server, self.request
        address = "127.0.0.1", urlsplit(proxy.target).port or 80
        with suppress(OSError), socket.create_connection(address) as app:
            proxy.ends += [browser, app]
            if proxy.online:
                for end in browser, app:
                    end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                time.sleep(2 * proxy.up.delay)  # TCP's handshake
                threading.Thread(target=proxy.down.carry, args=[app, browser], daemon=True).start()
                proxy.up.carry(browser, app)


def sleep_until(moment: float) -> None:
    time.sleep(max(moment - time.monotonic(), 0))


def hang_up(end: socket.socket) -> None:
    with suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)
