"""A run of K-Means as an SVG image that plays by itself, for the home page."""

from collections.abc import Sequence
from html import escape

import numpy as np

from algorithms.clustering.kmeans import KMeansFit
from ui.charts.marks import GREY
from ui.labs.clustering.figures.kmeans import regions
from ui.labs.clustering.figures.kmeans_replay import step_title, steps
from ui.labs.clustering.scene import Scene

WIDTH, HEIGHT, CAPTION = 640, 340, 34
STEP_SECONDS, RESTING_STEPS = 1.1, 2


class Styles:
    """CSS classes that take a property through one value for each step."""

    def __init__(self, count: int) -> None:
        self.count, self.rules = count + RESTING_STEPS, list[str]()

    def playing(self, name: str, values: Sequence[object], change: float = 0.6) -> str:
        """A class that animates through the values, and has the last one when not playing."""
        frames = "".join(
            f"{100 * (step + change * bool(step)) / self.count:.2f}%,"
            f"{100 * (step + 1) / self.count:.2f}%{{{name}:{value}}}"
            for step, value in enumerate(values)
        )
        own = f"a{len(self.rules)}"
        self.rules.append(
            f"@keyframes {own}{{{frames}}}.{own}{{{name}:{values[-1]};"
            f"animation:{own} {self.count * STEP_SECONDS:.1f}s ease-in-out infinite}}"
        )
        return f'class="{own}"'

    def sheet(self) -> str:
        still = "@media (prefers-reduced-motion:reduce){*{animation:none!important}}"
        return f"<style>{''.join(self.rules)}{still}</style>"


def animation(scene: Scene[KMeansFit]) -> str:
    view, run = scene.view, steps(scene.data.X, scene.fit.start, scene.params["max_iter"], False)
    styles, ends, times = Styles(len(run)), view.bounds(), range(len(run))
    scale = float(min([WIDTH, HEIGHT] / np.ptp(ends, axis=1)))
    x, y = [WIDTH / 2, HEIGHT / 2] - ends.mean(axis=1) * [scale, -scale]
    parts = []
    # The regions are those by which the points were last assigned.
    for start in times[1::2]:
        shown = styles.playing("opacity", [int(0 <= now - start < 2) for now in times])
        paths = (
            f'<path d="{each["path"]}" fill="{each["fillcolor"]}"/>'
            for each in regions(scene, run[start].centres)
        )
        parts.append(f"<g {shown}>{''.join(paths)}</g>")
    # Points that change cluster together share one path.
    histories, groups = np.unique([step.labels for step in run], axis=1, return_inverse=True)
    for group, history in enumerate(histories.T):
        dots = "".join(f"M{a:.2f} {b:.2f}h0" for a, b in view.points[groups == group])
        paint = styles.playing("stroke", [scene.colour(each, 0.9) for each in history])
        parts.append(f'<path {paint} d="{dots}" stroke-width="{7 / scale:.3f}"/>')
    for cluster, places in enumerate(np.stack([view.project(step.centres) for step in run], 1)):
        travelled = np.linalg.norm(np.diff(places, axis=0, prepend=places[:1]), axis=1).cumsum()
        drawn = styles.playing("stroke-dasharray", [f"{each:.3f} 1000" for each in travelled])
        corners = " ".join(f"{a:.3f},{b:.3f}" for a, b in places)
        moved = styles.playing("transform", [f"translate({a:.3f}px,{b:.3f}px)" for a, b in places])
        parts.append(
            f'<polyline {drawn} points="{corners}" fill="none" stroke="#555b62" stroke-width="{2.5 / scale:.3f}"/>'
            f'<circle {moved} r="{10 / scale:.3f}" fill="{scene.colour(cluster)}" stroke="#222" '
            f'stroke-width="{3 / scale:.3f}"/>'
        )
    captions = "".join(
        f"<text {styles.playing('opacity', [int(step.kind == kind) for step in run], 0.1)} "
        f'x="{WIDTH / 2}" y="{HEIGHT + CAPTION - 9}">{escape(step_title(kind))}</text>'
        for kind in ("start", "assign", "move")
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT + CAPTION}" '
        f'stroke-linecap="round" stroke-linejoin="round">{styles.sheet()}'
        f'<svg height="{HEIGHT}"><g transform="translate({x:.2f} {y:.2f}) scale({scale:.3f} {-scale:.3f})">'
        f"{''.join(parts)}</g></svg>"
        f'<g fill="{GREY}" font-family="sans-serif" font-size="18" font-weight="600" text-anchor="middle">'
        f"{captions}</g></svg>"
    )
