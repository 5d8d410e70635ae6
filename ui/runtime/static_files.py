"""The files that a browser needs, compressed once and served from memory.

Streamlit reads its own from disk for each visitor, and leaves their compression to a proxy.
"""

import gzip
import hashlib
import mimetypes
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import plotly
from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from ui.page.navigation import PAGES
from ui.runtime.server import WEB, base_path
from ui.runtime.streamlit_internals import static_folder

# These are compressed. Windows' registry may give them other types, which browsers refuse.
TEXT_TYPES = {".js": "text/javascript", ".css": "text/css", ".html": "text/html"}
# Streamlit fetches an element's script only on meeting that element. A board needs these.
# With the controls' scripts as early, a phone would spend seconds on the controls before the chart.
ELEMENTS = ["BidiComponent", "Html"]
PLOTLY_ADDRESS = f"plotly-{plotly.__version__}.js"
PLOTLY = Path(plotly.__file__).parent / "package_data" / "plotly.min.js"
# Has Chrome compile a whole script in the background, and not each function when the page first calls it.
COMPILE_AHEAD = b"//# allFunctionsCalledOnLoad\n"
OUR_VERSION = re.compile(r"^/web/[^/]+/")  # it is there only for the browser's cache


@dataclass(frozen=True)
class File:
    body: bytes
    headers: dict[str, str]

    def response(self, takes_gzip: bool) -> Response:
        if takes_gzip or "content-encoding" not in self.headers:
            return Response(self.body, headers=self.headers)
        headers = {name: each for name, each in self.headers.items() if name != "content-encoding"}
        return Response(gzip.decompress(self.body), headers=headers)


def serve_files(app: ASGIApp) -> ASGIApp:
    """Middleware that answers for these files before Streamlit's own middleware and routes run."""
    base, files = base_path(), addresses()

    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        responder = app
        if scope.get("method") == "GET" and scope["path"].startswith(base):
            address = OUR_VERSION.sub("/web/", scope["path"].removeprefix(base))
            if path := files.get(address):
                accepted = Headers(scope=scope).get("accept-encoding", "")
                responder = load(path).response("gzip" in accepted)
        await responder(scope, receive, send)

    return answer


@cache
def addresses() -> dict[str, Path]:
    """Every file that is served, by its address under the base path."""
    folder = static_folder()
    streamlits = (path for path in (folder / "static").rglob("*") if path.is_file())
    return {
        **{f"/{path.relative_to(folder).as_posix()}": path for path in streamlits},
        **{f"/web/{path.name}": path for path in WEB.iterdir() if path.suffix in TEXT_TYPES},
        **{f"/{page.name}": folder / "index.html" for page in PAGES},
        "/": folder / "index.html",
        f"/{PLOTLY_ADDRESS}": PLOTLY,
    }


@cache
def load(path: Path) -> File:
    body, lifetime = path.read_bytes(), "max-age=31536000, immutable"
    if path.suffix == ".html":
        body, lifetime = with_head_start(body.decode()).encode(), "no-cache"
    elif path.suffix == ".js":
        body = COMPILE_AHEAD + body
    headers = {"cache-control": lifetime}
    if kind := TEXT_TYPES.get(path.suffix):
        body, kind = gzip.compress(body, 6), f"{kind}; charset=utf-8"
        headers |= {"content-encoding": "gzip", "vary": "accept-encoding"}
    kind = kind or mimetypes.guess_type(path)[0] or "application/octet-stream"
    return File(body, headers | {"content-type": kind})


def with_head_start(html: str) -> str:
    """Streamlit's page, which fetches what the first chart needs while Streamlit starts.

    A host may serve Streamlit's own page in its place, so nothing may depend on these additions.
    """
    folder = static_folder() / "static" / "js"
    scripts = [f"./static/js/{path.name}" for name in ELEMENTS for path in folder.glob(f"{name}.*")]
    arrive = (WEB / "arrival.js").read_text("utf-8")
    script = f'<script type="module">{arrive}arrive({scripts}, () => {board_script()});</script>'
    html = re.sub(r'<link\s+rel="preload"[^>]*>', "", html)  # of the text font
    return html.replace("<title>Streamlit</title>", f"<title>MLScope</title>{script}")


@cache
def board_script() -> str:
    """JavaScript for the board's module, ready to draw. It comes from this server, never a CDN."""
    content = b"".join(file.read_bytes() for file in sorted(WEB.iterdir()))
    folder = f"web/{hashlib.sha256(content).hexdigest()[:8]}"
    loader = (WEB / "loader.js").read_text("utf-8")
    return f'(window.boardModule ??= ({loader})("{folder}", "{PLOTLY_ADDRESS}"))'
