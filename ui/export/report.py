"""One HTML file that opens offline: the boards on screen, drawn by the app's own scripts."""

import base64
import json
from collections.abc import Callable, Iterable, Mapping
from html import escape
from typing import Any

from plotly.offline import get_plotlyjs

from algorithms.text import _, shown
from ui.charts.board import Board, closed_up
from ui.charts.component import PICTURES, player_words
from ui.charts.wire import encode
from ui.controls.panel import Panel
from ui.export.method import method_html, source_name
from ui.export.results import Conclusion, Export
from ui.locales.tag import language_tag
from ui.runtime.server import WEB
from ui.teaching.glossary import glossary_script

Frames = Callable[[], Iterable[Board]]


def report(title: str, export: Export, panel: Panel, link: str) -> str:
    """The summary, the pictures and then the method."""
    boards = {key: data for key, data in panel.shown.items() if key != "canvas"}
    conclusion = export.conclusion() if export.conclusion else Conclusion("", sentence(boards), "")
    # A page may also give ready HTML, whose links are relative.
    pictures = "".join(
        f'<section class="st-key-{escape(key)}">{data.get("html", "")}</section>'
        for key, data in boards.items()
    )
    cut = json.dumps(_("Only the first 30 rows of this table are printed."), ensure_ascii=False)
    body = f"""<base href="{escape(link)}"><style>:root {{ --cut-short: {cut}; }}</style>
<p class="source">{escape(_("Data: {name}", name=source_name(panel)))}</p>
<div class="tools">
<span>{escape(_("You can type over the title and the summary."))}</span>
<button id="save">{escape(_("Save with my changes"))}</button>
<button id="print">{escape(_("Print"))}</button>
</div>
{summary_html(conclusion)}
<h2>{escape(_("Results"))}</h2>{pictures}
<div class="method">{method_html(export, panel, conclusion.method, link)}</div>
<script>{glossary_script(panel.link.page)}</script>"""
    return document(title, body + drawing_scripts(boards.values()))


def sentence(boards: Mapping[str, Mapping[str, Any]]) -> str:
    """The main picture's sentence, or else the first that there is. A replay ends on its result."""
    drawn = (boards[key].get("content") for key in sorted(boards, key=lambda k: k not in PICTURES))
    sentences = (json.loads(content)["frames"][-1]["sentence"] for content in drawn if content)
    return next(filter(None, sentences), "")


def summary_html(conclusion: Conclusion) -> str:
    parts = {
        _("The question"): conclusion.question,
        _("The finding"): conclusion.finding,
        _("How sure it is"): conclusion.certainty,
    }
    paragraphs = "".join(
        f"<h3>{escape(name)}</h3><p>{escape(closed_up(shown(text)))}</p>"
        for name, text in parts.items()
        if text
    )
    return f'<div class="summary"><h2>{escape(_("Summary"))}</h2>{paragraphs}</div>'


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
import {{ openReport }} from "report.js";
openReport({data});
</script>"""
