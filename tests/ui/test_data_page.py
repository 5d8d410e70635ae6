import json
from urllib.parse import urlencode

import numpy as np
import pandas as pd
import pytest

from algorithms.boosting import trees
from datasets import BUILT_IN, from_table, read_table
from datasets.baskets import result as baskets
from datasets.reading import workbooks
from tests.datasets import sized as files
from tests.datasets.test_reading import workbook
from tests.lab import Lab
from tests.reference import reference
from ui.data import upload_store
from ui.data.figures import histograms
from ui.data.import_grid import excerpt, grid_html
from ui.data.import_view import edited
from ui.export.apply import applied, reading_of
from ui.runtime import launcher


@pytest.mark.parametrize("name", ["penguins", "digits", "baskets", "ten-points"])
def test_every_tab_draws(name):
    lab = Lab(f"data?dataset={name}")
    assert len(list(lab.tabs())) == 5 and not lab.messages
    assert str(BUILT_IN[name].card.licence) in lab.notes


def test_missing_values_and_what_is_left_out():
    lab = Lab("data?dataset=upload&tab=columns").upload(reference("messy/titanic.csv").read_bytes())
    columns = lab.app.dataframe[0].value.set_index("Column")
    assert columns["Missing values"][["age", "cabin", "embarked"]].tolist() == [177, 687, 2]
    assert columns["By default"][["name", "ticket"]].str.startswith("Left out").all()
    assert "Not among the features: name" in lab.notes


def test_a_marker_and_a_type_follow_the_visitor_to_a_lab():
    content = b"Sales by shop\n\nregion;sales\n1;1,5\n2;-200\n1;3,5\n2;4,5\n"
    lab = (
        Lab("data?dataset=upload&tab=columns")
        .upload(content)
        .set(marker="-200", as_category=["region"])
    )
    assert "Semicolon" in lab.notes and "row 3" in lab.notes
    assert lab.app.dataframe[0].value["Mean"].tolist() == ["—", "3.167"]
    assert lab.go("clustering").results()["columns"] == ["sales", "region = 1", "region = 2"]
    assert "missing values filled in" in lab.notes and "Sales by shop" not in lab.notes
    assert "Sales by shop" in " ".join(lab.results()["notes"])


def sensors():
    rng = np.random.default_rng(0)
    heat = np.where(np.arange(90) % 9, rng.normal(20, 4, 90).round(1), -200)
    frame = pd.DataFrame(
        {
            "site": rng.integers(1, 4, 90),
            "heat": heat,
            "bill": rng.choice([1.5, 2.25, 7.5, 9.75], 90),
        }
    )
    return (
        frame.assign(state=np.where(frame["bill"] > 5, "late", "paid")).to_csv(index=False).encode()
    )


def press(lab, key):
    lab.control(key).click()
    return lab.run()


def test_close_calls_are_asked_one_by_one_and_the_link_keeps_the_answers():
    lab = Lab("boosting?dataset=upload&n_estimators=2").upload(sensors())
    assert "Does -200 stand" in lab.messages and not lab.boards()
    assert "“site” codes" in press(lab, "answer_missing").messages
    assert "Will you know “bill”" in press(lab, "answer_keep").messages
    results = press(lab, "answer_leave_out").results()
    assert results["data"]["features"] == ["site", "heat"] and "target: state" in lab.notes
    again = Lab(f"boosting?{urlencode(lab.link, doseq=True)}").upload(sensors())
    assert not again.messages and again.results()["metrics"] == results["metrics"]


def test_a_word_among_numbers_is_asked_about():
    rates = [f"{n % 30 / 2}%" if n % 20 else "k.A." for n in range(200)]
    codes = [f"{n % 12:03}" if n % 20 else "none" for n in range(200)]
    frame = pd.DataFrame({"rate": rates, "code": codes, "age": np.sqrt(np.arange(200))})
    lab = Lab("clustering?dataset=upload").upload(frame.to_csv(index=False).encode())
    assert "“k.A.” stand for" in lab.messages and "code" not in lab.messages and not lab.boards()
    read = press(lab, "answer_number").panel["table"].frame["rate"]
    np.testing.assert_array_equal(read, [n % 30 / 2 if n % 20 else np.nan for n in range(200)])
    assert lab.boards()


def test_each_kind_of_word_among_numbers_has_its_own_question():
    numbers = np.arange(1, 41) / 4
    frame = pd.DataFrame(
        {"a": [*numbers, "n.d."], "b": [*numbers**2, "<0.5"], "c": range(41, 0, -1)}
    )
    lab = Lab("clustering?dataset=upload").upload(frame.to_csv(index=False).encode())
    assert "n.d." in lab.messages and "0.5" not in lab.messages
    assert "0.5" in press(lab, "answer_number").messages
    read = press(lab, "answer_keep").panel["table"].frame
    assert read["a"].isna().sum() == 1 and read["b"].iloc[-1] == "<0.5"


@pytest.mark.parametrize(
    ("encoding", "town", "sign"),
    [
        ("cp1252", "Derby", "£"),
        ("cp1252", "Jaén", ""),
        ("cp1251", "Москва", ""),
        ("gb18030", "北京市", ""),
    ],
)
def test_a_file_with_few_letters_is_read_rightly_or_asked_about(encoding, town, sign):
    prices = np.random.default_rng(0).integers(100, 900, 300) / 100
    rows = "".join(f"{town if n % 3 else 'Leeds'},{sign}{p:.2f}\n" for n, p in enumerate(prices))
    lab = Lab("clustering?dataset=upload").upload(f"Shop,Unit Price\n{rows}".encode(encoding))
    if "spelled correctly" in lab.messages:
        press(lab, "answer_keep" if encoding == "cp1251" else f"answer_{encoding}")
    frame = lab.panel["table"].frame
    assert frame["Shop"].iloc[1] == town and frame["Unit Price"].tolist() == prices.tolist()


def test_the_import_view_names_a_likely_target():
    table = read_table(b"a,b,town\n1.5,2,Ulm\n3,5.5,Graz\n7,1,Ulm\n", "a.csv")
    html = grid_html(table, table.description, excerpt(table))
    assert html.count("Likely target") == 1 and "town<small>Likely target" in html


def test_a_likely_target_is_offered_and_shapes_no_clustering():
    lab = Lab("clustering?dataset=upload&marker=-200&as_read=codes").upload(sensors())
    labels = lab.results()["labels"]
    assert not lab.panel["target"] and "state" not in lab.panel["features"]
    assert press(lab, "offer_target").panel["target"] == "state"
    assert lab.results()["labels"] == labels


def test_the_import_view_corrects_rows_types_and_roles():
    content = sensors().replace(b"state", b"<b>state") + b"Source: meters\n"
    lab = Lab("data?dataset=upload&marker=-200").upload(content)
    assert "&lt;b&gt;state" in json.loads(lab.app.get("bidi_component")[0].proto.json)["html"]
    events = [{"row": 2}, {"row": 3}, {"row": 3}, {"column": 0, "type": "category"}]
    for event in [*events, {"column": 2, "role": "identifier"}, {"column": 3, "role": "target"}]:
        values = lab.panel.values
        about = values["table"].description.with_roles(values["features"], values["target"])
        lab.panel.set(edited(values, about, event))
        lab.run()
    reading = lab.go("clustering").results()["reading"]
    assert [each["role"] for each in reading["columns"]] == [
        "feature",
        "feature",
        "identifier",
        "target",
    ]
    assert [(run["first"], run["reason"]) for run in reading["skipped"]] == [
        (2, "chosen"),
        (92, "note"),
    ]
    assert reading["columns"][0]["type"] == "category" and len(lab.build().rows()) == 89


def test_one_click_takes_a_sample(monkeypatch):
    monkeypatch.setattr(trees, "MOST_ROWS", 150)
    lab = Lab("boosting?dataset=upload&n_estimators=2&as_read=leak:label").upload(
        files.table(2500, 3)
    )
    assert "at most" in lab.messages
    assert len(press(lab, "take_sample").build().data.X) == 1000 and not lab.messages


def test_a_last_row_that_may_be_a_mean_is_asked_about():
    marks = pd.DataFrame(np.random.default_rng(1).integers(30, 90, (25, 2)), columns=["a", "b"])
    marks.loc[25] = marks.mean().round().astype(int)
    lab = Lab("reduction?dataset=upload").upload(marks.to_csv(index=False).encode())
    assert "Is row 27 a total" in lab.messages
    assert len(press(lab, "answer_skip").build().rows()) == 25


def test_headings_of_sections_are_asked_about_and_compare_has_one_line_on_the_file():
    lines, rng = ["shop,a,b"], np.random.default_rng(1)
    for region in "ABC":
        lines += [
            f"Region {region}",
            *(f"{region}{n},{rng.random()},{rng.random()}" for n in range(9)),
        ]
    content = "\n".join([*lines, "", "Source: a survey"]).encode()
    lab = Lab("clustering?dataset=upload").upload(content)
    assert "Are rows 2, 12, 22 headings" in lab.messages
    assert len(press(lab, "answer_skip").build().data.X) == 27
    lab = Lab("compare?dataset=upload&as_read=headings").upload(content)
    assert "Rows: 30" in lab.notes and "a survey" not in lab.notes


def test_the_rules_lab_loads_a_workbook_once(monkeypatch):
    loads, load = [], workbooks.load_workbook
    monkeypatch.setattr(workbooks, "load_workbook", lambda file: loads.append(1) or load(file))
    rows = [[100 + n // 3, ["tea", "jam", "egg", "oil", "rye"][n % 5]] for n in range(60)]
    lab = Lab("rules?dataset=upload").upload(workbook(Data=[["order", "item"], *rows]), "a.xlsx")
    assert len(lab.panel["reading"].baskets) == 20 and len(loads) == 1


def test_one_click_samples_a_long_list_of_baskets(monkeypatch):
    monkeypatch.setattr(baskets, "MOST_ENTRIES", 1000)
    lab = Lab("rules?dataset=upload").upload(files.baskets(3001, 41))
    assert len(press(lab, "take_sample").panel["reading"].baskets) == 100


def test_the_command_opens_a_file_on_this_computer_only(tmp_path, monkeypatch):
    (tmp_path / "shops.csv").write_bytes(b"a,b\n1.5,2\n3,5\n")
    monkeypatch.setenv("MLSCOPE_FILE", str(tmp_path / "shops.csv"))
    monkeypatch.setattr(upload_store, "is_local", lambda: True)
    assert Lab("data").panel["table"].name == "shops.csv"
    monkeypatch.setattr(upload_store, "is_local", lambda: False)
    assert "table" not in Lab("data?dataset=upload").panel.values
    with pytest.raises(SystemExit, match="this computer only"):
        launcher.file_options(tmp_path / "shops.csv", ["--classroom"])


def test_a_lab_says_what_the_data_lacks():
    assert "needs a table" in Lab("clustering?dataset=baskets").messages


def test_the_large_canvas_paints_for_the_labs():
    lab = Lab("data?dataset=draw").set(stroke="2,3").set(stroke="8,7")
    assert not lab.app.sidebar.get("bidi_component") and "canvas" in lab.boards()
    assert lab.go("clustering").build().data.dataset.frame["x"].tolist() == [2, 8]


@pytest.mark.parametrize("ages", [range(18, 84), range(1, 6), range(-50, 50)])
def test_evenly_spread_whole_numbers_give_even_bars(ages):
    content = "age\n" + "".join(f"{age}\n{age}\n" for age in sorted(ages, key=lambda age: age % 7))
    dataset = from_table(read_table(content.encode(), "ages.csv"), {"age": "number"})
    heights = histograms(dataset, ["age"]).charts[0].figure["data"][0]["y"]
    assert len(set(heights)) == 1 and sum(heights) == 2 * len(ages)


@pytest.mark.parametrize(
    "page",
    [
        "boosting?n_estimators=9",
        "clustering?k=3",
        "reduction?n_components=2",
        "models?algorithm=knn",
        "network?epochs=2",
    ],
)
def test_rows_of_the_first_file_get_the_answers_of_its_export(page):
    first, second = (reference(f"cases/tariff_{n}.csv").read_bytes() for n in ("train", "apply"))
    export = Lab(f"{page}&dataset=upload").upload(first).build()
    table = read_table(second, "b.csv", like=reading_of(export.data.dataset))
    rows = export.rows().set_index("customer_id").loc[table.frame["customer_id"]]
    name, values = next(iter(applied(table.frame, export).items()))
    known = rows[name].notna().to_numpy()
    assert known.sum() > 400 and rows[name][known].tolist() == pytest.approx(list(values[known]))
