"""Wraps our own scripts and style sheets, which every run of a page passes to Streamlit."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Verbatim:
    """HTML that `st.html` takes as it is. It would dedent a string, which is slow for a long one."""

    html: str

    def _repr_html_(self) -> str:
        return self.html
