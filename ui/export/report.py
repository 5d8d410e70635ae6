"""One HTML file that opens offline: the boards on screen, drawn by the app's own scripts."""

import base64
import json
from collections.abc import Callable, Iterable, Mapping
from html import escape
from typing import Any

from plotly.offline import get_plotlyjs

from algorithms.text import _
from ui.charts.board import Board, number
from ui.charts.component import player_words
from ui.charts.wire import encode
from ui.controls.panel import Panel
from ui.data.choose import data_settings
from ui.export.results import Export, plain_value
from ui.locales.tag import language_tag
from ui.runtime.server import WEB
from ui.teaching.glossary import glossary_script

Frames = Callable[[], Iterable[Board]]


def report(title: str, export: Export, panel: Panel, link: str) -> str:
    boards = {key: data for key, data in panel.shown.items() if key != "canvas"}
    settings = {**data_settings(panel.values), "algorithm": export.algorithm, **export.params}
    notes = "".join(f"<li>{escape(str(note))}</li>" for note in export.notes)
    sections = {
        _("Results"): listing(export.metrics),
        _("Notes on the data"): notes and f"<ul>{notes}</ul>",
        _("Settings"): listing(settings),
        _("Open this view in MLScope"): f'<a href="{escape(link)}">{escape(link)}</a>',
    }
    # A page may also give ready HTML, whose links are relative.
    body = f'<base href="{escape(link)}">' + "".join(
        f'<section class="st-key-{escape(key)}">{data.get("html", "")}</section>'
        for key, data in boards.items()
    )
    body += "".join(
        f"<h2>{escape(name)}</h2>{content}" for name, content in sections.items() if content
    )
    body += f"<script>{glossary_script(panel.link.page)}</script>"
    return document(title, body + drawing_scripts(boards.values()))


def replay_page(title: str, frames: Frames) -> str:
    """The player alone, filling the window."""
    player = {"id": "replay", "step": 0, "words": player_words()}
    board = {"content": encode(frames()), "replay": player, "main": True}
    return document(title, '<section class="alone"></section>' + drawing_scripts([board]))


def document(title: str, body: str) -> str:
    """A page that may load nothing from anywhere."""
    style = "".join((WEB / name).read_text("utf-8") for name in ("board.css", "report.css"))
    policy = "default-src 'unsafe-inline' 'unsafe-eval' data: blob:"
    return (
        f'<!doctype html><html lang="{language_tag()}"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width">'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        f"<title>{escape(title)} · MLScope</title><style>{style}</style><h1>{escape(title)}</h1>{body}"
    )


def listing(values: Mapping[str, object]) -> str:
    def written(value: object) -> str:
        if isinstance(value, list | tuple):
            return ", ".join(map(written, value)) or "—"
        if isinstance(value, Mapping):
            return "; ".join(f"{name}: {written(each)}" for name, each in value.items())
        return number(value, 7) if value is None or isinstance(value, float) else str(value)

    plain = json.loads(json.dumps(values, default=plain_value))
    rows = (
        f"<dt>{escape(name)}</dt><dd>{escape(written(value))}</dd>"
        for name, value in plain.items()
        if value != ""
    )
    return f"<dl>{''.join(rows)}</dl>"


def drawing_scripts(boards: Iterable[Mapping[str, Any]]) -> str:
    modules = {
        file.name: "data:text/javascript;base64,"
        + base64.b64encode(file.read_bytes().replace(b'from "./', b'from "')).decode()
        for file in WEB.glob("*.js")
    }
    drawn = [data if "content" in data else None for data in boards]
    # With "<" escaped, no text in the data can end the script.
    data = json.dumps(drawn).replace("<", "\\u003c")
    return f"""<script>{get_plotlyjs()}</script>
<script type="importmap">{json.dumps({"imports": modules})}</script>
<script type="module">
import {{ Board }} from "board.js";
const places = document.querySelectorAll("section");
{data}.forEach((data, i) => data && new Board(places[i], false).receive(data, () => {{}}));
</script>"""
