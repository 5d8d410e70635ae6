"""The baselines as one app, at the same addresses as MLScope's labs."""

import streamlit as st

LABS = ("models", "boosting", "clustering", "reduction", "rules", "network")


def home() -> None:
    st.title("Labs")


labs = [st.Page(f"{lab}.py", url_path=lab) for lab in LABS]
st.navigation([st.Page(home, default=True), *labs], position="top").run()
