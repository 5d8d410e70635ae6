import io

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from datasets import to_csv
from tests.lab import Lab
from tests.reference import reference
from ui.labs.clustering.algorithms import ALGORITHMS
from ui.labs.clustering.figures.quality import contrast_figure


def check_script(lab, folder):
    results, script = lab.results(), lab.run_script(folder)
    assert list(script["labels"]) == results["labels"]
    assert script["metrics"] == approx(results["metrics"])


@pytest.mark.parametrize("data", ["penguins", "blobs&n_samples=200", "eight-points"])
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_the_script_gives_the_same_numbers(algorithm, data, tmp_path):
    lab = Lab(f"clustering?algorithm={algorithm}&dataset={data}")
    lab.check_figures()
    check_script(lab, tmp_path)


@pytest.mark.parametrize(
    "query",
    [
        "dataset=iris&metric=cosine",
        "dataset=iris&init=canopy",
        "dataset=iris&init=farthest&reduce_to=2",
        "dataset=iris&algorithm=dbscan&metric=cosine",
        "dataset=iris&algorithm=agnes&cut=height&linkage=average&metric=manhattan",
        "dataset=moons&n_samples=6000&algorithm=dbscan",
        "dataset=moons&n_samples=3100&algorithm=agnes&linkage=complete",
        "dataset=moons&n_samples=3100&algorithm=agnes",
        "dataset=noisy-labels&n_samples=10100&algorithm=dbscan&features=x1&features=x2&features=x3&features=x4",
    ],
)
def test_the_script_for_other_settings(query, tmp_path):
    lab = Lab(f"clustering?{query}")
    assert not lab.messages
    check_script(lab, tmp_path)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_tab_draws(algorithm):
    lab = Lab(f"clustering?algorithm={algorithm}&dataset=blobs&n_samples=60")
    for token in lab.tabs():
        assert lab.link.get("tab", "clusters") in (token, [token]) and not lab.messages


def test_sampling_is_stated_on_the_chart_and_in_the_export():
    lab = Lab("clustering?dataset=moons&n_samples=6000&algorithm=agnes&linkage=average")
    picture = lab.boards()["overview"]["figures"][0]
    assert "sample of 3,000" in picture and "5,000 of 6,000 points drawn" in picture
    results = lab.results()
    assert (results["fitted_rows"], len(results["labels"])) == (3000, 6000)
    assert "3,000 of the 6,000" in results["notes"][0]


def test_an_upload_comes_back_with_its_clusters(tmp_path):
    content = reference("messy/wholesale_customers.csv").read_bytes()
    lab = Lab("clustering?dataset=upload&k=4&as_read=codes").upload(content)
    (tmp_path / "table.csv").write_bytes(content)
    check_script(lab, tmp_path)
    rows = pd.read_csv(io.BytesIO(to_csv(lab.build().rows())))
    assert rows.iloc[:, :-1].equals(pd.read_csv(io.BytesIO(content)))
    assert rows["cluster"].tolist() == lab.results()["labels"]
    assert lab.results()["data"]["scale"] == "standard"
    profile = lab.frames("tab_clusters")[0]["tables"][0]
    milk = [row[profile["header"].index("Milk")] for row in profile["rows"]]
    assert milk == [f"{mean:,.0f}" for mean in rows.groupby("cluster")["Milk"].mean()]


def test_dropped_rows_keep_their_place_in_the_export():
    lab = Lab("clustering?dataset=penguins&missing=drop")
    rows = lab.build().rows()
    assert len(rows) == 344
    assert np.flatnonzero(rows["cluster"].notna()).tolist() == lab.results()["rows"]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize(
    "content",
    [
        b"a,b\n1.5,2\n",
        b"a,b\n1.5,2\n3.5,1\n",
        b"a,b\n1.5,7\n2.5,7\n9.5,7\n8.5,7\n",
        b"a,b\n" + b"1.5,2\n" * 20 + b"2.5,3\n",
        b"name,note\nAnn,likes tea\nBo,likes rain\nCy,likes maps\n",
    ],
)
def test_awkward_tables_get_a_result_or_a_message(algorithm, content):
    lab = Lab(f"clustering?dataset=upload&algorithm={algorithm}").upload(content)
    assert lab.messages or lab.results()["labels"]


def test_a_name_reaches_the_charts_and_the_exports_and_goes_with_its_clustering():
    lab = Lab("clustering?dataset=iris&tab=names").set(name_1="small flowers")
    assert "small flowers" in lab.boards()["overview"]["figures"][0]
    assert lab.frames("tab_names")[0]["tables"][0]["rows"][1][:2] == ["small flowers", "50"]
    assert lab.build().rows()["cluster_name"][:50].eq("small flowers").all()
    assert "cluster_names" not in lab.set(k=1).results()


def test_every_tab_draws_when_all_is_noise():
    lab = Lab("clustering?dataset=eight-points&algorithm=dbscan&eps=0.5")
    assert set(lab.results()["labels"]) == {-1}
    assert "names" in list(lab.tabs()) and not lab.messages


def test_a_clusters_contrast_is_rounded_once_and_has_no_negative_zero():
    lab = Lab("clustering?dataset=wine&k=8")
    scene = lab.scene()
    exact = pd.DataFrame(scene.data.X).groupby(scene.fit.labels).mean().T.to_numpy()
    cells = contrast_figure(scene, list(range(8)))["data"][0]["z"]
    assert [f"{each:+.1f}" for each in cells.flat] == [f"{each:+z.1f}" for each in exact.flat]


@pytest.mark.parametrize(("query", "marked"), [("k=3", False), ("algorithm=dbscan", True)])
def test_outliers_have_a_column_of_marks_only_if_there_are_any(query, marked):
    lab = Lab(f"clustering?dataset=moons&tab=outliers&{query}")
    assert ("Mark" in lab.app.dataframe[0].value) == marked


def test_k_medoids_finds_the_elbow_of_clear_blobs():
    lab = Lab("clustering?dataset=four-blobs&n_samples=200&algorithm=kmedoids")
    assert "The elbow is at k = 4." in lab.frames()[0]["sentence"]


def test_only_built_in_data_opens_in_three_dimensions():
    lab = Lab("clustering?dataset=swiss-roll&n_samples=100")
    assert lab.panel["view"] == "3d"
    rows = "".join(f"{i % 7}.5,{i % 5}.25,{i % 11}.1\n" for i in range(30))
    assert lab.set(dataset="upload").upload(f"a,b,c\n{rows}".encode()).panel["view"] == "pca"
