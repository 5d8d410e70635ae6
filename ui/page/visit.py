"""A visit to a page without a browser or a server, for `mlscope check` and the tests."""

import json
from typing import Any, Self
from urllib.parse import parse_qs

from streamlit.testing.v1 import AppTest

from ui.controls.panel import Panel
from ui.data.choose import data_settings
from ui.export.results import results_json
from ui.page.navigation import FOLDER
from ui.runtime.streamlit_internals import skip_component_search


class PageError(Exception):
    """The page ended with a traceback."""


class Visit:
    panel: Panel  # of the latest run

    def __init__(self, link: str) -> None:
        skip_component_search()
        page, __, query = link.partition("?")
        self.app = AppTest.from_file(FOLDER.parent / "app.py", default_timeout=120)
        self.app.switch_page(f"pages/{page}.py")
        self.app.query_params.update(parse_qs(query, keep_blank_values=True))
        self.run()

    def run(self) -> Self:
        for error in self.app.run().exception:
            raise PageError("\n".join([*error.stack_trace, error.value]))
        self.panel = self.app.session_state["_panel"]
        return self

    def control(self, name: str) -> Any:
        return next(each for each in self.app if getattr(each, "key", None) == name)

    def set(self, **values: Any) -> Self:
        for name, value in values.items():
            self.control(name).set_value(value)
            self.run()
        return self

    def press(self, key: str) -> Self:
        self.app.button(key).click()
        return self.run()

    @property
    def messages(self) -> str:
        alerts = [*self.app.error, *self.app.warning, *self.app.info]
        return " ".join(alert.value for alert in alerts).replace("\\", "")

    def boards(self) -> dict[str, Any]:
        """What the browser receives, by the key of each board."""
        mounted: Any = self.app.get("bidi_component")
        return {
            each.proto.id.split("-", 2)[2]: json.loads(json.loads(each.proto.json)["content"])
            for each in mounted
            if each.proto.component_name == "board"
        }

    def results(self) -> Any:
        """The results file, or None if the page has no result."""
        export, settings = self.panel.export, data_settings(self.panel.values)
        return export and json.loads(results_json(export(), settings))
