import pytest

from datasets import BUILT_IN, from_table, read_table
from tests.lab import Lab
from tests.reference import reference
from ui.data.figures import histograms


@pytest.mark.parametrize("name", ["penguins", "digits", "baskets", "ten-points"])
def test_every_tab_draws(name):
    lab = Lab(f"data?dataset={name}")
    assert len(list(lab.tabs())) == 5 and not lab.messages
    assert str(BUILT_IN[name].card.licence) in lab.notes


def test_gaps_and_what_is_left_out():
    lab = Lab("data?dataset=upload&tab=columns").upload(reference("messy/titanic.csv").read_bytes())
    columns = lab.app.dataframe[0].value.set_index("Column")
    assert columns["Gaps"][["age", "cabin", "embarked"]].tolist() == [177, 687, 2]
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
    assert "Gaps filled" in lab.notes and "Sales by shop" in lab.notes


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
