"""The README's moving picture: python -m benchmarks.screenshot

Each frame is taken once the page has caught up, so the film does not show the machine's speed.
"""

from collections.abc import Iterator, Sequence
from io import BytesIO
from itertools import pairwise

import numpy as np
from PIL import Image, ImageDraw
from playwright.sync_api import Page

from benchmarks.browser import ROOT, WINDOW, chromium, grab, serving, settle, slider_point, visit

# A link, its slider, and the shares of the slider's track between which the pointer moves.
SCENES = [
    ("clustering?dataset=blobs&k=2", "k", [0.07, 0.43, 0.21]),
    ("models?dataset=moons&algorithm=tree&max_depth=1", "max_depth", [0.1, 0.3, 0.6]),
]
ARROW = np.array([(0, 0), (0, 26), (6, 20), (11, 30), (15, 28), (11, 19), (19, 19)])
WIDTH, MOVES, MOVE_MS, PAUSE_MS = 900, 8, 140, 650


def frame(page: Page, pointer: tuple[float, float]) -> Image.Image:
    """A screenshot, with the pointer that the browser leaves out."""
    settle(page)
    picture = Image.open(BytesIO(page.screenshot())).convert("RGB")
    ImageDraw.Draw(picture).polygon((ARROW + pointer).ravel().tolist(), "black", "white", 2)
    return picture.resize((WIDTH, WIDTH * picture.height // picture.width))


def drag(page: Page, key: str, stops: list[float]) -> Iterator[tuple[Image.Image, int]]:
    """The frames of one drag, each with its milliseconds."""
    page.wait_for_selector(".js-plotly-plot")
    grab(page, key)
    yield frame(page, slider_point(page, key, stops[0])), PAUSE_MS
    for start, end in pairwise(stops):
        for share in np.linspace(start, end, MOVES + 1)[1:]:
            pointer = slider_point(page, key, share)
            page.mouse.move(*pointer)
            yield frame(page, pointer), PAUSE_MS if share == end else MOVE_MS
    page.mouse.up()


def save(pictures: Sequence[Image.Image], times: Sequence[int]) -> None:
    """Write the GIF. With one palette for all frames, it stores only the pixels that change."""
    pixels = np.vstack([np.asarray(picture) for picture in pictures])
    strip = Image.fromarray(pixels).quantize(255, Image.Quantize.FASTOCTREE)
    height = pictures[0].height
    first, *rest = (strip.crop((0, y, WIDTH, y + height)) for y in range(0, strip.height, height))
    path = ROOT / "docs" / "images" / "mlscope.gif"
    first.save(path, save_all=True, append_images=rest, duration=times, loop=0)


if __name__ == "__main__":
    film: list[tuple[Image.Image, int]] = []
    with serving() as server, chromium() as browser:
        for link, key, stops in SCENES:
            page = browser.new_page(viewport=WINDOW)
            visit(page, f"{server.url}/{link}")
            film += drag(page, key, stops)
            page.close()
    pictures, times = zip(*film, strict=True)
    save(pictures, times)
