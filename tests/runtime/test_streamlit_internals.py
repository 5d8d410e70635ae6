"""What we rely on in Streamlit beyond its public interface.

Origins, hosts and message sizes are in test_sockets.py, and lost sessions in test_one_state.py.
"""

import gc
import inspect
import re
import weakref
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

from starlette.datastructures import Headers
from streamlit import config, net_util
from streamlit.elements.widgets import selectbox, slider
from streamlit.runtime.app_session import AppSession  # noqa: TID251
from streamlit.testing.v1 import AppTest
from streamlit.web import bootstrap  # noqa: TID251
from streamlit.web.server.starlette.starlette_websocket import StarletteSessionClient  # noqa: TID251

from tests.lab import Lab
from ui.runtime import streamlit_internals as internals
from ui.runtime.housekeeping import LAST_RUN


def test_no_address_is_looked_up(monkeypatch):
    for name in ("get_external_ip", "get_internal_ip"):
        monkeypatch.setattr(net_util, name, getattr(net_util, name))
    internals.stop_address_lookups()
    assert net_util.get_external_ip() is net_util.get_internal_ip() is None
    own, foreign = (
        {"Host": "localhost", "Origin": f"http://{o}"} for o in ("localhost", "x.invalid")
    )
    assert internals.is_connection_allowed(Headers(own))
    assert not internals.is_connection_allowed(Headers(foreign))


def test_the_greeting_can_be_replaced(monkeypatch):
    assert inspect.getsource(bootstrap).count("_print_url(") > 1  # it is defined, and called
    monkeypatch.setattr(bootstrap, "_print_url", bootstrap._print_url)
    greeted = []
    internals.replace_greeting(lambda: greeted.append(internals.address()))
    bootstrap._print_url(False)
    assert greeted[0].startswith("http://")


def test_widgets_find_their_own_state_without_a_copy(monkeypatch):
    def page():
        import streamlit as st

        st.session_state.setdefault("range", (2, 5))
        st.session_state.setdefault("empty", None)
        st.text([st.slider(key, 0, 9, key=key) for key in ("range", "new")])
        st.text([st.selectbox(key, ["a", "b"], key=key) for key in ("empty", "first")])

    for module in (selectbox, slider):
        uses = re.findall(r"get_session_state\(\)(\S*)", inspect.getsource(module))
        assert uses == [".filtered_state"]
        monkeypatch.setattr(module, "get_session_state", module.get_session_state)
    internals.skip_state_copies()
    app = AppTest.from_function(page).run()
    assert [each.value for each in app.text] == ["[(2, 5), 0]", "[None, 'a']"]


def test_options_are_read_without_the_lock_and_follow_changes(monkeypatch):
    theme, name = config.get_options_for_section("theme"), "theme.baseFontSize"
    for each in ("get_option", "get_options_for_section", "_config_options"):
        monkeypatch.setattr(config, each, getattr(config, each))
    monkeypatch.setattr(config, "_on_config_parsed", type(config._on_config_parsed)())
    internals.read_options_without_lock()
    with ThreadPoolExecutor() as pool, config._config_lock:
        assert pool.submit(config.get_options_for_section, "theme").result(5) == theme
        assert pool.submit(config.get_option, name).result(5) == theme["baseFontSize"]
    config.get_config_options(force_reparse=True, options_from_flags={name: 21})
    assert config.get_option(name) == 21
    config.set_option(name, 22)
    assert config.get_option(name) == 22


def test_a_control_in_no_container_has_its_value_and_is_not_sent():
    def page():
        import streamlit as st

        from ui.runtime.streamlit_internals import nowhere

        outside = st.container()
        with nowhere(), st.expander("Folded"), st.columns(2)[1]:
            value = st.slider("Unseen", 0, 9, 4)
            outside.text(value)

    app = AppTest.from_function(page).run()
    assert not app.exception and not app.slider and app.text[0].value == "4"


def test_a_runs_events_still_go_where_the_batches_take_them():
    """Every test with a server uses the batches. This names what changed if they fail."""
    source = inspect.getsource(AppSession._on_scriptrunner_event)
    handler = inspect.signature(AppSession._handle_scriptrunner_event_on_event_loop)
    assert "_handle_scriptrunner_event_on_event_loop" in source
    assert handler.parameters == inspect.signature(AppSession._on_scriptrunner_event).parameters
    assert inspect.getsource(AppSession).count("_browser_queue.enqueue(") == 1
    assert "WEBSOCKET_MAX_SEND_QUEUE_SIZE" in inspect.getsource(StarletteSessionClient)


def test_a_session_holds_only_its_last_run_and_can_forget_that_too(monkeypatch):
    lab = Lab("clustering?dataset=moons")
    panels = [weakref.ref(lab.panel), weakref.ref(lab.set(k=4).panel)]
    panels += [weakref.ref(lab.go(page).panel) for page in ("models", "clustering")]
    gc.collect()
    assert [bool(each()) for each in panels] == [False, False, False, True]

    state = lab.app._session_state._state
    called = [
        name for name, each in state._new_widget_state.widget_metadata.items() if each.callbacks
    ]
    assert sum("-overview" in name for name in called) == 2  # the board, and its clicks

    runtime = Mock()
    runtime._session_mgr.get_session_info().session.session_state = state
    monkeypatch.setattr(internals, "get_instance", lambda: runtime)
    internals.forget_last_run("", LAST_RUN)
    lab.panel = lab.build = None
    gc.collect()
    assert not panels[-1]() and lab.run().panel["k"] == 4


def test_a_taken_file_leaves_streamlit():
    def page():
        import streamlit as st

        from ui.runtime import streamlit_internals as internals

        if file := st.file_uploader("File"):
            st.text(internals.take_file(file).decode())
            st.text(f"{len(file.getvalue())} {bool(internals.session_id())}")
            st.text(internals.component_registry() is internals.component_registry())

    app = AppTest.from_function(page).run()
    app.file_uploader[0].set_value(("a.csv", b"a,b", "text/csv")).run()
    assert [each.value for each in app.text] == ["a,b", "0 True", "True"]
