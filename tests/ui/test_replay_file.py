"""A replay as one offline file: its player, its formulas, its code, and the pictures that it saves."""

import io
import random
from math import sqrt

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from benchmarks.browser import visit
from ui.charts.board import Board, Chart
from ui.charts.marks import dots, figure
from ui.export.report import replay_page

CODE = ("for step in range(3):", "    move(<b>)", "    stop()")
POINTS = np.random.default_rng(0).normal(size=(400, 2))
# What a reader sees, with the grouping that the layout implies written out as brackets.
READ = """async (lines) => {
  const { typeset } = await import("formula.js");
  const read = (node) => {
    const parts = [...node.childNodes].map(read);
    const forms = {
      mfrac: `((${parts[0]})/(${parts[1]}))`, msqrt: `sqrt(${parts[0]})`,
      msup: `(${parts[0]})**(${parts[1]})`, msub: `${parts[0]}_${parts[1]}`, mspace: " ",
    };
    return node.data ?? forms[node.localName] ?? parts.join("");
  };
  return lines.map((line) => read(typeset(line)[0]));
}"""


@pytest.fixture(scope="module")
def offline(browser, tmp_path_factory):
    def frames():
        for step, colour in enumerate(["#ff0000", "#00ff00", "#0000ff"]):
            chart = Chart(figure([dots(POINTS, {"color": colour, "size": 12})], "Points"))
            yield Board([chart], sentence=f"Step {step}", formula="a = 1 / 2", code=CODE, line=step)

    file = tmp_path_factory.mktemp("replay") / "replay.html"
    file.write_text(replay_page("A replay", frames), "utf-8")
    with browser.new_page(offline=True) as page:
        page.goto(file.as_uri())
        page.wait_for_selector("[data-drawn] mfrac")
        yield page


def test_the_code_follows_the_player(offline):
    expect(offline.locator(".board-code")).to_be_hidden()
    offline.click(".player-code")
    offline.keyboard.press("PageDown")
    expect(offline.locator(".board-code mark")).to_have_text(CODE[1])
    expect(offline.locator(".board-sentence")).to_have_text("Step 1")


def expression(chance, depth):
    if not depth or chance.random() < 0.2:
        return str(chance.randint(1, 99) / 10)
    forms = [
        "{} + {}",
        "{} × {}",
        "{}·{}",
        "{} / {}",
        "{} / {}",
        "{}/{}",
        "({} + {})",
        "[{} + {}]²",
        "√({})",
        "({})^(1 / 3)",
    ]
    return chance.choice(forms).format(expression(chance, depth - 1), expression(chance, depth - 1))


def value_of(text):
    python = {"×": "*", "·": "*", "[": "(", "]": ")", "²": "**2", "√": "sqrt", "^": "**"}
    return eval(text.removeprefix("x = ").translate(str.maketrans(python)), {"sqrt": sqrt})


def test_typesetting_keeps_the_value_of_any_arithmetic(offline):
    chance = random.Random(0)
    lines = [f"x = {expression(chance, 4)}" for _ in range(500)]
    read = offline.evaluate(READ, lines)
    assert sum(")/(" in each for each in read) > 150
    for line, seen in zip(lines, read, strict=True):
        assert value_of(seen) == pytest.approx(value_of(line)), line


def test_names_and_doubtful_slashes_stay_as_written(offline):
    kept = [
        "A = rolls / buns",
        "{a / b}: x = 1",
        "x = ln p / 2",
        "x = 1 / 2 n",
        "x = (a / b",
        "y = <img src=x> a_b",
    ]
    assert offline.evaluate(READ, kept) == kept
    assert offline.evaluate(READ, ["P = D(c)² / Σ D(x)²", "s = mₖ / |y − h|"]) == [
        "P = ((D((c))**(2))/(Σ D((x))**(2)))",
        "s = ((m_k)/(|y − h|))",
    ]


def test_a_chart_saves_as_vectors(offline):
    offline.hover(".js-plotly-plot")
    with offline.expect_download() as saved:
        offline.click("[data-title=SVG]")
    assert saved.value.path().read_text("utf-8").count('class="point"') == len(POINTS)


def test_the_gif_has_every_step(offline):
    offline.evaluate(
        "document.body.insertAdjacentHTML('beforeend', '<p class=st-key-save_gif><button>GIF')"
    )
    with offline.expect_download() as saved:
        offline.click(".st-key-save_gif button")
    with Image.open(saved.value.path()) as film:
        assert film.n_frames == 3
        for step in range(3):
            film.seek(step)
            assert np.asarray(film.convert("RGB")).mean(axis=(0, 1)).argmax() == step


def test_pillow_reads_back_every_pixel_of_a_noisy_gif(offline):
    pixels = np.random.default_rng(0).integers(0, 6, (150, 200, 4)) * 51
    written = offline.evaluate(
        """async (pixels) => {
          const gif = new (await import("gif.js")).Gif(200, 150);
          gif.add(JSON.parse(pixels), 1);
          return new Uint8Array(await gif.file.arrayBuffer()).join();
        }""",
        str(pixels.ravel().tolist()),
    )
    image = Image.open(io.BytesIO(bytes(map(int, written.split(",")))))
    assert np.array_equal(image.convert("RGB"), pixels[..., :3])


def test_the_export_menu_gives_both_files(page, server):
    visit(page, f"{server}/clustering?dataset=eight-points&algorithm=kmeans&step=1")
    steps = int(page.get_attribute(".player input", "max")) + 1
    page.locator(".st-key-export button").first.click()
    with page.expect_download() as saved:
        page.click(".st-key-download_replay button")
    assert saved.value.path().read_text("utf-8").count("sentence\\") == steps
    with page.expect_download() as saved:
        page.click(".st-key-save_gif button")
    with Image.open(saved.value.path()) as film:
        assert film.n_frames == steps
