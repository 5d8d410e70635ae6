"""Every algorithm of a family on every shape. A cell is a link to its lab with that setting."""

from dataclasses import dataclass, replace
from html import escape
from math import ceil
from urllib.parse import urlencode

import numpy as np
import streamlit as st

from algorithms.text import UserError, _
from datasets import BUILT_IN
from ui.charts.board import closed_up
from ui.compare.families import ALGORITHMS, LAB_OF, algorithms_of
from ui.compare.figures.clustering import two_decimals
from ui.compare.figures.thumbnail import thumbnail
from ui.controls.markdown import plain
from ui.controls.panel import Panel
from ui.data.choose import load_data
from ui.labs.clustering.measures import agreement
from ui.prediction.figures.boundary import boundary, ranges
from ui.runtime.cache import cached

POINTS = 300
MOST_ACROSS = 10  # more pictures than this on a line would be too small to read
STYLE = """<style>
.gallery { display: grid; grid-template-columns: repeat(var(--across), minmax(0, 1fr)); gap: 0.3rem;
  align-items: end; text-align: center; font-size: 0.8rem; line-height: 1.2; }
.gallery > :first-child { grid-column: 1 / -1; margin-top: 0.8rem; font-size: 1rem; text-align: left; }
.gallery [data-name]::before { content: attr(data-name); display: grid; align-content: center;
  min-height: 2.6em; }
.gallery a { color: inherit; text-decoration: none; border: 1px solid #8c939b55; border-radius: 0.4rem;
  overflow: hidden; }
.gallery a:hover, .gallery a:focus { outline: 2px solid #0072B2; }
.gallery img { display: block; width: 100%; }
.st-key-gallery { gap: 0; padding: 2px; }
@media (max-width: 760px) {
  .gallery { grid-template-columns: repeat(4, minmax(0, 1fr)); font-size: 0.72rem; }
}
</style>"""


@dataclass(frozen=True)
class Cell:
    link: str
    image: str
    score: str


def shapes_for(family: str) -> list[str]:
    tasks = ("classes", None) if family == "clustering" else ("classes",)
    return [
        name for name, each in BUILT_IN.items() if each.group == "shapes" and each.task in tasks
    ]


def algorithms_for(family: str) -> list[str]:
    algorithms = algorithms_of(family).items()
    return [name for name, each in algorithms if not each.tasks or "classes" in each.tasks]


@cached
def cell(shape: str, name: str) -> Cell:
    lab, query = LAB_OF[name], {"dataset": shape, "n_samples": POINTS, "algorithm": name}
    scene = lab.fit_link(query)
    data, view = scene.data, scene.view
    link = f"{lab.name}?{urlencode(query | scene.params, doseq=True)}"
    if lab.family == "clustering":
        ends = view.bounds()
        # Both axes get the same scale, so that distances look true.
        ends = ends.mean(axis=1, keepdims=True) + np.ptp(ends, axis=1).max() * np.array([-0.5, 0.5])
        image = thumbnail(view.points, scene.paints[scene.fit.labels], ends)
        return Cell(link, image, two_decimals(agreement(scene.truth, scene.fit.labels, "ari")))
    scene = replace(scene, pixels=67)
    shading = boundary(scene)["layout"]["images"][0]["source"]
    image = thumbnail(view.points, scene.y, ranges(view), shading)
    return Cell(link, image, scene.score_text(scene.score(data.test)))


def cell_html(shape: str, name: str, language: str) -> str:
    named = f'data-name="{escape(str(ALGORITHMS[name].title))}"'
    try:
        found = cell(shape, name)
    except UserError as error:
        return f'<span {named} title="{escape(str(error))}">{escape(_("Cannot be fitted"))}</span>'
    words = _(
        "{algorithm} on {shape}", algorithm=ALGORITHMS[name].title, shape=BUILT_IN[shape].title
    )
    return (
        f'<a href="{escape(found.link + language)}" target="_blank" {named} title="{escape(words)}">'
        f'<img src="{found.image}" alt="{escape(words)}">{found.score}</a>'
    )


def row_title(shape: str) -> str:
    """The shape's name, with a note if its pictures show only two of its dimensions."""
    columns = len(load_data({"dataset": shape, "n_samples": POINTS}).names)
    note = _("(a 2-D view of {count} columns)", count=columns) if columns > 2 else ""
    return f"<span><b>{escape(str(BUILT_IN[shape].title))}</b> {escape(note)}</span>"


def show_gallery(panel: Panel, family: str) -> None:
    """Draw the gallery, each shape as soon as it is fitted."""
    shapes, names = shapes_for(family), algorithms_for(family)
    across = ceil(len(names) / ceil(len(names) / MOST_ACROSS))
    score = _("The number is the ARI with the true labels.")
    if family == "prediction":
        score = _("The number is the test accuracy.")
    about = _(
        "Each algorithm runs on {points} points with its default settings. Click a picture to open it in its lab.",
        points=POINTS,
    )
    about = closed_up(f"{about} {score}")
    st.caption(plain(about))
    language = "".join(f"&lang={each}" for each in panel.link.in_use["lang"])
    st.html(STYLE)
    progress = st.empty()
    with st.container(key="gallery"):
        rows = []
        for done, shape in enumerate(shapes):
            title = str(BUILT_IN[shape].title)
            progress.progress(done / len(shapes), text=plain(_("Fitting {shape}…", shape=title)))
            cells = "".join(cell_html(shape, name, language) for name in names)
            rows.append(
                f'<div class="gallery" style="--across: {across}">{row_title(shape)}{cells}</div>'
            )
            st.html(rows[-1])
    progress.empty()
    panel.shown["gallery"] = {"html": f"{STYLE}<p>{escape(about)}</p>{''.join(rows)}"}
