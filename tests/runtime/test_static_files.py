"""The files that a browser gets, against those on the disk."""

import gzip
import re

import pytest

from ui.runtime import static_files
from ui.runtime.server import WEB
from ui.runtime.static_files import PLOTLY_ADDRESS
from ui.runtime.streamlit_internals import static_folder


@pytest.fixture
def get(monkeypatch):
    """Returns the headers and the body, or None if the request is left to Streamlit."""

    async def streamlit(scope, receive, send):
        pass

    def get(path, encodings=b"gzip, br", method="GET"):
        sent, headers = [], [(b"accept-encoding", encodings)]

        async def send(message):
            sent.append(message)

        with pytest.raises(StopIteration):  # it waits for nothing
            app(
                {"method": method, "path": path, "type": "http", "headers": headers}, None, send
            ).send(None)
        return (dict(sent[0]["headers"]), sent[1]["body"]) if sent else None

    monkeypatch.setattr(static_files, "base_path", lambda: "/ml")
    app = static_files.serve_files(streamlit)
    return get


def test_files_arrive_whole_and_compressed_for_those_who_can_read_that(get):
    (script,) = static_folder().glob("static/js/Slider.*")
    for address, file in {
        f"static/js/{script.name}": script,
        "web/1-2/board.js": WEB / "board.js",
    }.items():
        (packed, small), (plain, whole) = get(f"/ml/{address}"), get(f"/ml/{address}", b"identity")
        assert gzip.decompress(small) == whole == static_files.COMPILE_AHEAD + file.read_bytes()
        assert packed[b"content-encoding"] == b"gzip" and b"content-encoding" not in plain
        assert packed[b"content-type"].startswith(b"text/javascript")
        assert b"immutable" in packed[b"cache-control"]
    assert get(f"/ml/{PLOTLY_ADDRESS}", b"")[1].endswith(static_files.PLOTLY.read_bytes())


def test_all_else_is_left_to_streamlit(get):
    others = "/clustering", "/ml", "/mlx/", "/ml/_stcore/health", "/ml/web/1/../../../app.py"
    assert not any(map(get, others)) and not get("/ml/", method="POST")


def test_the_page_asks_early_for_scripts_that_exist(get):
    headers, page = get("/ml/clustering", b"")
    assert headers[b"cache-control"] == b"no-cache" and get("/ml/", b"")[1] == page
    text = page.decode()
    scripts = re.findall(r"'\./(static/js/[^']+)'", text)
    assert [each.split("/")[2].split(".")[0] for each in scripts] == static_files.ELEMENTS
    assert all(get(f"/ml/{each}") for each in scripts)
    assert text.index(PLOTLY_ADDRESS) < text.index('src="./static/js/index.')
    assert "SourceSans" not in text
