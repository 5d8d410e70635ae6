"""A page driven without a browser: open a link, move controls, read boards and exports."""

import json
import runpy
from contextlib import chdir
from pathlib import Path
from unittest.mock import patch
from urllib.parse import parse_qs

import plotly.graph_objects as go
from streamlit.testing.v1 import AppTest

from ui.controls.panel import Panel
from ui.data.choose import data_settings
from ui.export import results as export
from ui.page import shell
from ui.page.navigation import labs

ROOT = Path(__file__).resolve().parents[1]
# Each AppTest searches every installed package for components, which takes longer than the page.
patch("streamlit.components.v2.manifest_scanner.scan_component_manifests", list).start()


class Lab:
    def __init__(self, link):
        page, _, query = link.partition("?")
        self.app = AppTest.from_file(ROOT / "app.py", default_timeout=120)
        self.app.switch_page(f"pages/{page}.py")
        self.app.query_params.update(parse_qs(query, keep_blank_values=True))
        self.run()

    def run(self):
        panels = []
        with patch.object(
            shell, "Panel", lambda *a, **k: panels.append(Panel(*a, **k)) or panels[-1]
        ):
            self.app.run()
        assert not self.app.exception, [
            *self.app.exception[0].stack_trace,
            self.app.exception[0].value,
        ]
        self.panel = panels[-1]
        self.build, self.data_settings = self.panel.export, data_settings(self.panel.values)
        return self

    def set(self, **values):
        for name, value in values.items():
            self.control(name).set_value(value)
            self.run()
        return self

    def control(self, name):
        return next(each for each in self.app if getattr(each, "key", None) == name)

    def go(self, page):
        self.app.switch_page(f"pages/{page}.py")
        self.app.query_params.clear()
        return self.run()

    def upload(self, content, name="table.csv"):
        return self.set(upload=(name, content, "text/csv"))

    @property
    def link(self):
        return dict(self.app.query_params)

    @property
    def messages(self):
        alerts = [*self.app.error, *self.app.warning, *self.app.info]
        return " ".join(alert.value for alert in alerts).replace("\\", "")

    @property
    def notes(self):
        return " ".join(caption.value for caption in self.app.caption).replace("\\", "")

    def boards(self):
        """What the browser receives, by the key of each board."""
        return {
            each.proto.id.split("-", 2)[2]: json.loads(json.loads(each.proto.json)["content"])
            for each in self.app.get("bidi_component")
        }

    def frames(self, key="overview"):
        return self.boards()[key]["frames"]

    def tabs(self):
        """Open each tab in turn."""
        for token in list(self.app.session_state["_tabs"].values()):
            self.app.query_params["tab"] = token
            self.run().check_figures()
            yield token

    def check_figures(self):
        """Figures are plain dicts, so have Plotly check a few of each board's against its schema."""
        for content in self.boards().values():
            for text in content["figures"][:6] + content["figures"][6:][-2:]:
                arrays = content["arrays"]
                go.Figure(json.loads(text, object_hook=lambda d, a=arrays: a.get(d.get("$"), d)))

    def scene(self):
        lab, settings = labs()[self.panel.link.page], self.panel.values
        return lab.fit(lab.data(settings), settings)

    def results(self):
        return json.loads(export.results_json(self.build(), self.data_settings))

    def script(self):
        return export.script(self.build())

    def run_script(self, folder):
        """The variables that the exported script ends with."""
        script = self.script()
        assert not any(
            f"{word} {name}" in script
            for word in ("from", "import")
            for name in ("ui", "algorithms", "datasets.")
        )
        (folder / "analysis.py").write_text(script, encoding="utf-8")
        with chdir(folder):
            return runpy.run_path("analysis.py")
