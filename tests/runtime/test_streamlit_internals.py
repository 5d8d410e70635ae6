"""What we rely on in Streamlit beyond its public interface.

Origins, hosts and message sizes are in test_sockets.py, and lost sessions in test_one_state.py.
"""

import inspect

from starlette.datastructures import Headers
from streamlit import net_util
from streamlit.testing.v1 import AppTest
from streamlit.web import bootstrap  # noqa: TID251

from ui.runtime import streamlit_internals as internals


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
