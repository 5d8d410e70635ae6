import base64
import json

import numpy as np
import pytest

from tests.lab import Lab
from ui.charts.board import MAX_FRAMES
from ui.labs.clustering.figures.displays import DISPLAYS

REPLAYED = [name for name, display in DISPLAYS.items() if display.replay]


def frames(query):
    return Lab(f"clustering?dataset=eight-points&step=0&{query}").frames("player")


@pytest.mark.parametrize("data", ["eight-points", "iris", "moons&n_samples=1000"])
@pytest.mark.parametrize("algorithm", REPLAYED)
def test_the_last_step_is_the_result(algorithm, data):
    lab = Lab(f"clustering?algorithm={algorithm}&dataset={data}&step=9999")
    lab.check_figures()
    content = lab.boards()["player"]
    assert len(content["frames"]) <= MAX_FRAMES and len(json.dumps(content)) < 3e6
    assert all(frame["sentence"] and frame["formula"] for frame in content["frames"])
    assert all(
        5 <= len(f["code"]) <= 10 and 0 <= f["line"] < len(f["code"]) for f in content["frames"]
    )
    assert any(frame["tables"] for frame in content["frames"]) or data != "eight-points"
    last = json.loads(content["figures"][content["frames"][-1]["charts"][0]["figure"]])
    points = next(trace for trace in last["data"] if "customdata" in trace)
    shown = np.frombuffer(
        base64.b64decode(content["arrays"][points["marker"]["color"]["$"]]["bdata"]), np.uint8
    )
    paints = lab.scene().paints
    assert (shown == paints[lab.results()["labels"]] + 1).all()
    assert lab.link["step"] in (str(len(content["frames"]) - 1), [str(len(content["frames"]) - 1)])


def test_kmeans_by_hand():
    steps = frames("init=rows&start_rows=1,4,7")
    assert [step["formula"].split(" = ")[-1] for step in steps[2::2]] == ["37", "23.25", "14.3333"]
    assert steps[1]["tables"][0]["rows"][1] == ["2", "(2, 5)", "5.00", "4.24", "3.16", "2"]
    assert "c2 = [(2, 5) + (1, 2)] / 2 = (1.5, 3.5)" in steps[2]["formula"]


@pytest.mark.parametrize("linkage", ["single", "complete", "average", "ward"])
def test_agnes_merges_the_smallest_entry_of_a_shrinking_matrix(linkage):
    for count, step in zip(
        range(8, 1, -1), frames(f"algorithm=agnes&k=1&linkage={linkage}")[1:-1], strict=True
    ):
        (table,) = step["tables"]
        ((row, column),) = table["marked"]
        smallest = min(float(cell) for line in table["rows"] for cell in line[1:] if cell)
        assert len(table["rows"]) == count - 1 and float(table["rows"][row][column]) == smallest
        assert float(step["formula"].split(" = ")[-1]) == pytest.approx(smallest, rel=5e-3)


def test_diana_by_hand():
    steps = frames("algorithm=diana&k=2")
    assert (
        "Point 7 is farthest" in steps[0]["sentence"]
        and "Point 2 moves next" in steps[1]["sentence"]
    )
    assert "split is done" in steps[2]["sentence"] and len(steps) == 4


def test_noise_turns_into_border():
    steps = frames("algorithm=dbscan&eps=3.2&min_pts=3")
    assert "Point 1 has too few neighbours. It is noise for now" in steps[1]["sentence"]
    assert any("become border points: 1, 4." in step["sentence"] for step in steps)


@pytest.mark.parametrize(
    ("pair", "words"),
    [
        ("8,1", "q is directly reachable from p"),
        ("1,4", "neither is core"),
        ("1,3", "not density-connected"),
    ],
)
def test_reachability(pair, words):
    lab = Lab(
        f"clustering?dataset=eight-points&algorithm=dbscan&eps=3.2&min_pts=3&tab=reach&pair={pair}"
    )
    assert words in lab.frames("tab_reach")[0]["sentence"]


def test_the_probe_gives_the_distances_of_the_course():
    (table,) = Lab("clustering?dataset=five-blobs&tab=probe&probe=0,2").frames("tab_probe")[0][
        "tables"
    ]
    distances = sorted(float(row[1]) for row in table["rows"])
    assert distances == pytest.approx([0.3300, 1.4944, 2.8109, 2.8863, 2.9042], abs=5e-5)


def test_choosing_k_names_the_disagreement():
    sentence = Lab("clustering?dataset=iris&tab=choosing").frames("tab_choosing")[0]["sentence"]
    assert "disagree" in sentence and "k = 2 (Silhouette" in sentence and "k = 3 (Elbow" in sentence


def test_names_reach_the_exports_and_stay_with_their_clustering(tmp_path):
    lab = Lab("clustering?dataset=eight-points&init=rows&tab=names").set(name_1='East "end"')
    assert (
        lab.build().rows()["cluster_name"][2] == lab.results()["cluster_names"][1] == 'East "end"'
    )
    assert lab.run_script(tmp_path)["cluster_names"][1] == 'East "end"'
    assert "cluster_names" not in lab.set(k=2).results()
    assert "cluster_names" in lab.set(k=3).results()


def test_a_lasso_lists_its_rows():
    lab = Lab("clustering?dataset=eight-points&tab=rows&lasso=0,0;3,0;3,6;0,6")
    assert lab.app.dataframe[0].value["Row"].tolist() == [2, 7]


def test_a_spectral_embedding_is_written_without_rounding_dust():
    frame = Lab("clustering?dataset=eight-points&algorithm=spectral&step=2").frames("player")[2]
    assert not any("e−" in place for __, place in frame["tables"][0]["rows"])


def test_a_dendrogram_names_its_many_leaves_unless_a_table_takes_the_room():
    board = Lab("clustering?dataset=blobs&n_samples=45&algorithm=agnes&step=0").boards()["player"]
    seen = {
        (bool(frame["tables"]), "ticktext" in board["figures"][frame["charts"][1]["figure"]])
        for frame in board["frames"]
    }
    assert seen == {(False, True), (True, False)}


def test_the_embedding_of_two_pieces_shows_the_eigenvector_that_parts_a_third_cluster():
    board = Lab("clustering?dataset=eight-points&algorithm=spectral&step=3").boards()["player"]
    assert "Eigenvector 3" in board["figures"][board["frames"][3]["charts"][1]["figure"]]
