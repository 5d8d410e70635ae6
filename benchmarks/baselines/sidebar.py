"""MLScope's declared settings as plain Streamlit widgets, with the same keys, ranges and defaults."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from io import BytesIO
from typing import Any

import streamlit as st

from algorithms.params import Choice, Choices, Flag, Number, Param, algorithm_choice

Link = dict[str, list[str]]


class Form:
    """The settings that a link stands for. It draws nothing, so a benchmark can list them."""

    def __init__(self, link: Link, content: bytes | None = None) -> None:
        self.link, self.content = link, content
        self.values: dict[str, Any] = {}
        self.params: dict[str, Param] = {}
        self.columns = 0  # of the prepared data

    def __getitem__(self, name: str) -> Any:
        return self.values[name]

    def file(self) -> BytesIO:
        return BytesIO(self.content or b"")

    def adapted(self, param: Param, X: Any) -> Param:
        return (
            replace(param, **param.adapt_to_data(X, self.values)) if param.adapt_to_data else param
        )

    def value_of(self, param: Param) -> Any:
        return param.parse(self.link[param.name]) if param.name in self.link else param.default

    def add(self, param: Param, X: Any = None) -> Any:
        self.params[param.name] = param = self.adapted(param, X)
        self.values[param.name] = self.value_of(param)
        return self[param.name]

    def add_all(self, params: Iterable[Param], X: Any = None, **defaults: Any) -> dict[str, Any]:
        return {
            each.name: self.add(replace(each, default=defaults.get(each.name, each.default)), X)
            for each in params
            if each.when(self.values)
        }

    def add_algorithm(self, algorithms: Mapping[str, Any]) -> Any:
        return algorithms[self.add(algorithm_choice({k: v.title for k, v in algorithms.items()}))]


class Sidebar(Form):
    def __init__(self, page: str) -> None:
        st.set_page_config(layout="wide")
        super().__init__({name: st.query_params.get_all(name) for name in st.query_params})
        if st.session_state.get("_address") != (page, self.link):
            st.session_state.update(_address=(page, self.link), _adapted={}, _starts={}, _drawn={})

    def file(self) -> BytesIO:
        # Kept in the session, as a widget forgets its file when another link is opened.
        if file := st.sidebar.file_uploader("File", key="file"):
            st.session_state["_content"] = file.getvalue()
        if "_content" not in st.session_state:
            st.info("Upload a file.")
            st.stop()
        return BytesIO(st.session_state["_content"])

    def meaning(self, param: Param) -> str:
        return repr([param.name, *(self.values.get(name) for name in param.resets_with)])

    def adapted(self, param: Param, X: Any) -> Param:
        if not (param.adapt_to_data and isinstance(param, Number)):
            return super().adapted(param, X)
        # Adapting a range to the data is MLScope's own work, so no move should pay for it twice.
        known, meaning = st.session_state["_adapted"], self.meaning(param)
        if meaning not in known:
            known[meaning] = super().adapted(param, X)
        return known[meaning]

    def value_of(self, param: Param) -> Any:
        state, name = st.session_state, param.name
        shape = self.meaning(param), repr([param.default, list(getattr(param, "options", ()))])
        starts = state["_starts"].setdefault(name, {})
        if shape not in starts:
            starts[shape] = param.default if starts else super().value_of(param)
        start = starts[shape]
        if state["_drawn"].get(name) != shape or name not in state:
            state["_drawn"][name] = shape
            state[name] = list(start) if isinstance(param, Choices) else start
        side, label = st.sidebar, str(param.label)
        if isinstance(param, Choice):
            labels = {token: str(each) for token, each in param.options.items()}
            widget: Any = side.multiselect if isinstance(param, Choices) else side.selectbox
            return widget(label, list(labels), format_func=labels.get, key=name)
        if not isinstance(param, Number):
            return (side.toggle if isinstance(param, Flag) else side.text_input)(label, key=name)
        if param.log:
            return side.select_slider(label, sorted({*param.stops(), start}), key=name)
        kind: Any = int if param.whole else float
        low, high = min(param.low, start), max(param.high, start, param.low + param.step)
        return side.slider(label, kind(low), kind(high), step=kind(param.step), key=name)
