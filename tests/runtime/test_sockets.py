"""Whom the server talks to, and whom it remembers. Every name here is only a header's value."""

import asyncio
import io
import json
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
import segno
from streamlit import config
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from benchmarks.browser import serving
from benchmarks.visitor import visiting
from ui.runtime import launcher, server

COMMAND = "from ui.runtime import launcher; launcher.main()"
REQUEST = {"secret": "none", "name": "k", "position": 3, "held": [], "ahead": False}


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    return tmp_path_factory.mktemp("server") / "errors"


@pytest.fixture(scope="module")
def local(log):
    code = f"import sys; sys.stderr = open({str(log)!r}, 'w', buffering=1); {COMMAND}"
    with serving([sys.executable, "-c", code]) as running:
        yield running.url


@contextmanager
def opened(url, path, host="localhost", origin=None):
    with (
        socket.create_connection(("127.0.0.1", urlsplit(url).port)) as loopback,
        connect(f"ws://{host}/{path}", sock=loopback, origin=origin, open_timeout=60) as line,
    ):
        yield line


def accepts(url, path, host, origin):
    try:
        with opened(url, path, host, origin):
            return True
    except InvalidStatus as refusal:
        assert refusal.response.status_code == 403
        return False


@pytest.mark.parametrize("path", ["live", "_stcore/stream"])
def test_local_mode_accepts_only_local_names(local, path):
    for host in ("localhost:8501", "127.0.0.1:8501", "[::1]:8501"):
        assert accepts(local, path, host, f"http://{host}")
    assert not accepts(local, path, "localhost:8501", "http://other.invalid")
    assert not accepts(local, path, "localhost:8501", "null")
    assert not accepts(local, path, "other.invalid:8501", "http://other.invalid:8501")


@pytest.mark.parametrize(
    ("command", "address", "headless", "base", "expected"),
    [
        (True, "127.0.0.1", True, "", True),
        (False, "127.0.0.1", False, "", True),
        (True, "0.0.0.0", False, "", False),  # --classroom
        (False, "127.0.0.1", True, "", False),  # Community Cloud
        (True, "127.0.0.1", True, "mlscope", False),  # a school server
    ],
)
def test_which_servers_are_local(monkeypatch, command, address, headless, base, expected):
    options = {"server.address": address, "server.headless": headless, "server.baseUrlPath": base}
    monkeypatch.setattr(server.st, "get_option", options.__getitem__)
    monkeypatch.setattr(server.os, "environ", {"MLSCOPE_COMMAND": "1"} if command else {})
    assert server.is_local() == expected


def test_malformed_requests_are_refused_quietly(local, log):
    changes = [{"position": each} for each in ("3", None, float("nan"), float("inf"), 10**400)]
    changes += [{"secret": []}, {"name": {}}, {"held": 3}]
    texts = [json.dumps(REQUEST | each) for each in changes]
    before = log.read_text("utf-8")
    for message in ["", "{", "[]", "{}", "[" * 50_000, b"\x00", *texts]:
        with opened(local, "live") as line, pytest.raises(ConnectionClosed, match="1008"):
            line.send(message)
            line.recv(60)
    assert not accepts(local, "live", "localhost", "http://[")
    with opened(local, "live") as line:
        line.send(json.dumps(REQUEST))
        assert line.recv(60) == "null"
    assert log.read_text("utf-8") == before


def test_a_long_message_is_refused_before_it_is_read(local, log):
    before = log.read_text("utf-8")
    with opened(local, "live") as line, pytest.raises(ConnectionClosed, match="1009"):
        # Only the header of a 15 MB text frame.
        line.socket.sendall(b"\x81\xff" + (15_000_000).to_bytes(8) + bytes(4))
        line.recv(60)
    assert log.read_text("utf-8") == before


def test_a_file_outlasts_more_closed_tabs_than_streamlit_would_keep(local):
    async def lesson():
        async with visiting(local, "data?dataset=upload", []) as phone:
            await phone.upload(b"a,b\n1,2\n3,5\n")
        for _ in range(200):
            with opened(local, "_stcore/stream"):
                pass
        async with visiting(local, "data?dataset=upload", [], phone.session) as again:
            assert again.session == phone.session and not again.errors

    with ThreadPoolExecutor() as other:
        other.submit(asyncio.run, asyncio.wait_for(lesson(), 120)).result()
    assert config.get_option("server.disconnectedSessionTTL") > 15 * 60


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "utf-8"])
def test_the_classroom_code_prints_on_any_console(monkeypatch, encoding):
    console, expected = io.TextIOWrapper(io.BytesIO(), encoding, newline=""), io.StringIO()
    monkeypatch.setattr(sys, "stdout", console)
    monkeypatch.setattr(launcher, "local_addresses", list)
    launcher.announce()
    printed, url = console.buffer.getvalue().decode(encoding), launcher.internals.address()
    segno.make_qr(url).terminal(expected, compact=encoding == "utf-8")
    assert url in printed and printed.endswith(expected.getvalue())
