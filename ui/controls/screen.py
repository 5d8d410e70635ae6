"""The ways to show a page. Each has its own style sheet, and shows only some parts of the lab."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from streamlit.delta_generator import DeltaGenerator

from ui.charts.trim import Trim


@dataclass(frozen=True)
class Screen:
    # The whole lab adapts to a phone by its style sheet alone. A frame is in a slide or another page.
    name: Literal["whole", "projector", "frame", "lesson"] = "whole"
    dock: DeltaGenerator | None = None  # beside the picture, for the controls that matter
    tools: DeltaGenerator | None = None  # where a lesson puts the toolbar buttons that it keeps
    tab_is_picture: bool = False  # the open tab takes the main picture's place
    offers_tab: Callable[[str], bool] = lambda title: True
    trim: Callable[[], Trim] = Trim  # called once the page has its result
