"""Where the data comes from: a built-in set, a file or a drawing."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from algorithms.params import Choice, Settings
from algorithms.text import N_
from datasets import BUILT_IN, Dataset, decode_drawing, from_drawing
from ui.controls.panel import Panel
from ui.data.course_files import PREFIX, data_files
from ui.data.draw import add_canvas
from ui.data.questions import ask, reading_questions
from ui.data.shapes import add_shapes
from ui.data.upload import add_upload, choose_file, uploaded_dataset
from ui.data.upload_store import command_file
from ui.runtime.cache import cached

OWN = {"upload": N_("Your own file…"), "draw": N_("Draw your own…")}


def is_file(name: str) -> bool:
    """Is this choice of data a file that has to be read?"""
    return name == "upload" or name.startswith(PREFIX)


def add_dataset_choice(panel: Panel, default: str) -> str:
    titles = {name: source.title for name, source in BUILT_IN.items()}
    about = N_("Your choice follows you to every lab. The Data page describes each set.")
    default = "upload" if command_file() else default
    files = {name: file.name for name, file in data_files().items()}
    name = str(panel.add(Choice("dataset", N_("Data"), about, default, {**OWN, **files, **titles})))
    choose_file(panel)
    return name


def add_source(panel: Panel, default: str, easel: DeltaGenerator | None = None) -> Dataset:
    """Draw the choice of data and whatever that choice needs: sliders, a file or a canvas."""
    name = add_dataset_choice(panel, default)
    add_shapes(panel)
    if is_file(name):
        add_upload(panel)
        if not panel.saved:  # whoever saved the reading has answered them
            questions = reading_questions(panel, load_source(panel.values))
            ask(panel, questions, wait=panel.link.page != "data")
    elif name == "draw":
        add_canvas(panel, easel)
    elif sliders := [param for param in BUILT_IN[name].params if not param.folded]:
        for column, param in zip(st.columns(len(sliders)), sliders, strict=True):
            with column:
                panel.add(param)
    return load_source(panel.values)


def load_source(settings: Settings) -> Dataset:
    if is_file(settings["dataset"]):
        return uploaded_dataset(settings["table"])
    if settings["dataset"] == "draw":
        return from_drawing(decode_drawing(settings["drawing"]))
    params = BUILT_IN[settings["dataset"]].params
    values = {param.name: settings.get(param.name, param.default) for param in params}
    return built_in(settings["dataset"], values)


@cached
def built_in(name: str, values: Settings) -> Dataset:
    return BUILT_IN[name].load(**values)
