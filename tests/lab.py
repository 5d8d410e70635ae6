"""A page driven without a browser: open a link, move controls, read boards and exports."""

import json
import runpy
from contextlib import chdir
from pathlib import Path

import plotly.graph_objects as go

from ui.data.choose import data_settings
from ui.export import results as export
from ui.page.navigation import labs
from ui.page.visit import Visit

ROOT = Path(__file__).resolve().parents[1]


class Lab(Visit):
    def run(self):
        super().run()
        self.build, self.data_settings = self.panel.export, data_settings(self.panel.values)
        return self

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
    def notes(self):
        return " ".join(caption.value for caption in self.app.caption).replace("\\", "")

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
