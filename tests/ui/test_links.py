from urllib.parse import urlencode

from tests.lab import Lab


def test_each_control_has_its_value_as_its_default():
    """A browser that draws a control late sees only the default."""
    lab = Lab("boosting?dataset=iris&features=petal_width&n_estimators=7&learning_rate=0.2").run()
    sent = {name: lab.control(name).proto for name in ("dataset", "features", "n_estimators")}
    assert not any(each.set_value for each in sent.values())
    assert sent["dataset"].default == lab.control("dataset").index
    assert list(sent["features"].default) == lab.control("features").indices
    assert list(sent["n_estimators"].default) == [7]


def test_a_link_restores_what_was_set():
    lab = Lab("clustering").set(dataset="wine", algorithm="agnes", linkage="average", k=5)
    lab.set(scale="minmax", view="columns", x="hue")
    again = Lab("clustering?" + urlencode(lab.link, doseq=True))
    assert again.results() == lab.results()
    assert again.boards()["overview"]["figures"][0].count("hue") and not again.messages


def test_defaults_are_written_out():
    assert {"dataset", "algorithm", "k", "n_init", "seed", "scale"} <= set(Lab("clustering").link)


def test_eps_is_honoured_exactly():
    for eps in (0.123456789, 100.0, 1e-9):
        lab = Lab(f"clustering?algorithm=dbscan&eps={eps}").set(min_pts=7)
        assert lab.results()["params"]["eps"] == lab.control("eps").value == eps


def test_eps_suits_the_data_again_when_its_units_change():
    lab = Lab("clustering?algorithm=dbscan&dataset=wine&eps=2")
    assert lab.set(scale="none").control("eps").value > 10
    assert lab.set(scale="standard").control("eps").value == 2


def test_a_bad_value_gets_a_notice_and_the_default():
    lab = Lab("clustering?k=nan&n_init=2.5&dataset=![x](y)&seed=-1")
    assert len(lab.app.warning) == 4 and "![x](y)" in lab.messages
    assert all("![" not in warning.value for warning in lab.app.warning)
    assert lab.results()["params"] == Lab("clustering").results()["params"]
    assert not lab.run().messages


def test_settings_survive_a_change_of_page():
    lab = Lab("clustering").set(dataset="moons", noise=0.2, k=7)
    results = lab.results()
    assert lab.go("home").go("clustering").results() == results


def test_a_link_on_an_upload_asks_for_the_file_then_applies():
    lab = Lab("clustering?dataset=upload&features=b&k=2&scale=none")
    assert "Upload" in lab.messages and "features" in lab.link
    results = lab.upload(b"a,b\n1.5,0.5\n2.5,1.5\n9.5,10.5\n").results()
    assert (results["data"]["features"], results["metrics"]["inertia"]) == (["b"], 0.5)


def test_a_refused_file_keeps_the_previous_data():
    lab = Lab("clustering?dataset=upload&k=2").upload(
        b"a,b\n1.5,0.5\n2.5,1.5\n9.5,10.5\n", "good.csv"
    )
    before = lab.results()
    wide = ",".join(f"c{i}" for i in range(1001)) + "\n" + ",".join(["1"] * 1001)
    lab.upload(wide.encode(), "wide.csv")
    assert "1,000 columns" in lab.messages and lab.results() == before


def test_a_link_that_asks_for_a_file_holds_nothing_of_the_data_before():
    assert not {"scale", "features", "k"} & set(Lab("clustering").set(dataset="upload").link)
