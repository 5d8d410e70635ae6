"""A browser with no Playwright attached, whose listeners add half to a slow phone's first visit."""

import json
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from tempfile import TemporaryDirectory
from typing import Any

from websockets.sync.client import connect

from benchmarks.browser import LAUNCH, kill

FLAGS = "--headless --no-sandbox --disable-dev-shm-usage --enable-unsafe-swiftshader"
LIMIT_SECONDS = 60


@contextmanager
def started(program: str) -> Iterator[str]:
    """Start Chromium with a new profile. Gives the loopback address of its DevTools."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        own = ["--remote-debugging-port=0", f"--user-data-dir={profile}", "about:blank"]
        command = [program, *FLAGS.split(), *LAUNCH["args"], *own]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            try:
                yield next(line for line in process.stderr or () if "ws://" in line).split()[-1]
            finally:
                kill(process.pid)  # the program may be a script that started the browser


@contextmanager
def bare_tab(program: str) -> Iterator[Callable[..., Any]]:
    """Gives a function that sends a DevTools command to a new tab, and returns its result."""
    with started(program) as address, connect(address, proxy=None) as socket:
        numbers, session = count(), dict[str, str]()

        def send(method: str, **params: object) -> Any:
            request = {"id": next(numbers), "method": method, "params": params}
            socket.send(json.dumps(request | session))
            while (answer := json.loads(socket.recv(LIMIT_SECONDS))).get("id") != request["id"]:
                pass
            return answer["result"]

        tab = send("Target.createTarget", url="about:blank")
        session |= send("Target.attachToTarget", flatten=True, **tab)
        yield send
