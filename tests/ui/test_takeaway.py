"""Reports, notebooks and second files, from every lab, on an awkward upload."""

import json
import subprocess
import sys

import nbformat
import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score

from algorithms.text import UserError
from benchmarks.browser import settle, visit
from tests.lab import Lab
from ui.export.apply import applied, remarks
from ui.export.notebook import notebook
from ui.labs.clustering.algorithms import ALGORITHMS

QUOTED = "体重 \"kg\" '''</script>"


def awkward_table():
    random = np.random.default_rng(0)
    kind = random.integers(0, 2, 80)
    frame = pd.DataFrame(
        {"身高": random.normal(160 + 15 * kind, 5), QUOTED: random.normal(55 + 15 * kind, 6)}
    ).round(1)
    frame.iloc[::9, 1] = np.nan
    return frame.assign(地区=random.choice(["北京", "上海"], 80), 类别=np.where(kind, "甲", "乙"))


CONTENT = awkward_table().to_csv(index=False, sep=";", decimal=",").encode("gb18030")


def same(found, expected):
    return found.keys() == expected.keys() and all(
        found[name] == approx(expected[name]) for name in expected
    )


@pytest.mark.parametrize("page", ["clustering", "boosting", "reduction", "rules", "network"])
def test_script_and_notebook_in_a_fresh_process(page, tmp_path):
    lab = Lab(f"{page}?dataset=upload").upload(CONTENT, "学生's.csv")
    (tmp_path / "学生's.csv").write_bytes(CONTENT)
    book = nbformat.reads(notebook(lab.script()), 4)
    nbformat.validate(book)
    cells = [cell.source for cell in book.cells if cell.cell_type == "code"]
    # The script first, then each cell on its own in a new namespace, as a kernel runs them.
    runner = """import json, sys
for cells in json.load(sys.stdin):
    space = {"__name__": "__main__"}
    for cell in cells:
        exec(cell, space)
    print(chr(0))"""
    given = json.dumps([[lab.script()], cells])
    printed = subprocess.check_output(
        [sys.executable, "-I", "-c", runner], input=given, cwd=tmp_path, text=True
    )
    for output in printed.split("\0")[:2]:
        assert same(
            json.loads(output[output.rindex("\n{") if "\n{" in output else 0 :]),
            lab.results()["metrics"],
        )


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_the_fitted_rows_get_their_own_clusters_back(algorithm):
    lab = Lab(f"clustering?dataset=penguins&algorithm={algorithm}")
    export = lab.build()
    again = applied(export.data.dataset.frame.iloc[:, ::-1], export)["cluster"]
    # In DBSCAN, a border row between two clusters now joins the nearer one.
    assert adjusted_rand_score(again, lab.results()["labels"]) >= (
        0.99 if algorithm == "dbscan" else 1
    )


@pytest.mark.parametrize("page", ["boosting", "network"])
def test_a_second_file_is_matched_by_name_and_explained(page):
    lab = Lab(f"{page}?dataset=upload").upload(CONTENT)
    export, new = lab.build(), awkward_table().iloc[:20, 2::-1]
    assert applied(new, export)["prediction"].tolist() == lab.results()["predictions"][:20]
    new.loc[3, "地区"] = "广州"
    unseen, gaps = remarks(export.data, new)
    assert "广州" in unseen and "(1)" in unseen and "3" in gaps
    with pytest.raises(UserError, match="lacks: 身高"):
        applied(new.drop(columns="身高"), export)


def test_new_rows_get_scores_from_the_fitted_axes():
    export = Lab("reduction?dataset=six-points&n_components=1").build()
    new = pd.DataFrame([[5.0, 1], [0, -2]], columns=export.data.names)
    assert applied(new, export)["PC1"] == approx(
        PCA(1).fit(export.data.X).transform(new.to_numpy())[:, 0]
    )


def test_the_report_opens_offline_and_a_second_file_downloads(browser, page, server, tmp_path):
    file = {"name": "t.csv", "mimeType": "text/csv", "buffer": CONTENT}
    visit(page, f"{server}/clustering?dataset=upload&view=columns")
    page.set_input_files("input[type=file]", file)
    page.wait_for_selector(".st-key-overview [data-drawn]")
    settle(page)
    frame = Lab("clustering?dataset=upload&view=columns").upload(CONTENT, "t.csv").frames()[0]
    finding = frame["sentence"]
    # A report answers no click, so it leaves out the hint that follows the sentence on the page.
    assert page.inner_text(".st-key-overview .board-sentence") == f"{finding} {frame['hint']}"
    page.locator(".st-key-export button").first.click()
    with page.expect_download() as saved:
        page.click(".st-key-download_report button")
    saved.value.save_as(tmp_path / "report.html")
    page.click(".st-key-apply button")
    page.set_input_files(".st-key-second_file input", file)
    assert page.locator("[data-testid=stPopoverBody]").is_hidden()
    with page.expect_download() as saved:
        page.click(".st-key-download_applied button")
    assert list(pd.read_csv(saved.value.path(), sep=";")) == [*awkward_table(), "cluster"]

    with browser.new_page(offline=True) as offline:
        offline.goto((tmp_path / "report.html").as_uri())
        offline.wait_for_selector(".st-key-overview [data-drawn]")
        assert offline.inner_text(".st-key-overview .board-sentence") == finding
        assert QUOTED in offline.locator(".ytitle").first.text_content()
        method = offline.inner_text(".method")
        assert "Missing values" in method and "Silhouette" in method and QUOTED in method
        assert offline.get_attribute(".method a", "href").startswith(f"{server}/clustering?")

        offline.fill("h1", title := "Q3 <b>groups</b>")
        offline.locator(".summary p").first.fill(summary := "Two groups.\n</p><script>")
        with offline.expect_download() as saved:
            offline.click("#save")
        saved.value.save_as(tmp_path / "edited.html")
        offline.set_viewport_size({"width": 400, "height": 800})
        offline.goto((tmp_path / "edited.html").as_uri())
        offline.wait_for_selector(".st-key-overview [data-drawn]")
        assert offline.inner_text("h1") == offline.title() == title
        assert offline.locator(".summary p").first.inner_text() == summary
        assert offline.locator(".st-key-overview .board").count() == 1

        # Even from a phone, the charts are printed side by side at the width of the page.
        widths = offline.evaluate("""() => {
          dispatchEvent(new Event("beforeprint"));
          const plots = [...document.querySelectorAll(".st-key-overview .board-plot")];
          return plots.map((plot) => plot._fullLayout.width);
        }""")
        assert sum(widths) == approx(930, abs=30)
