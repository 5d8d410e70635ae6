"""A loopback proxy that can stall or cut a browser's connections, as a bad network does."""

import socket
import threading
from contextlib import suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from urllib.parse import urlsplit


class Proxy(ThreadingTCPServer):
    """Use it in a `with` block. Visit `url`, and it passes everything on to `target`."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, target: str) -> None:
        super().__init__(("127.0.0.1", 0), Relay)
        self.url, self.target = f"http://127.0.0.1:{self.server_address[1]}", target
        self.sending, self.receiving = threading.Event(), threading.Event()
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
                answers = app, browser, proxy.receiving
                threading.Thread(target=copy, args=answers, daemon=True).start()
                copy(browser, app, proxy.sending)


def copy(source: socket.socket, sink: socket.socket, flowing: threading.Event) -> None:
    with suppress(OSError):
        while data := source.recv(1 << 16):
            flowing.wait()
            sink.sendall(data)
    hang_up(sink)


def hang_up(end: socket.socket) -> None:
    with suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)
