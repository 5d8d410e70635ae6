"""The five baselines as one app, at the same addresses as MLScope's labs."""

import streamlit as st

LABS = ("boosting", "clustering", "reduction", "rules", "network")

home = st.Page(lambda: st.title("Labs"), title="Home", default=True)
st.navigation([home, *(st.Page(f"{lab}.py", url_path=lab) for lab in LABS)], position="top").run()
