from ui.compare.families import ALGORITHMS
from ui.export.labels import brief_settings


def test_settings_are_named_as_their_controls_are():
    values = {"max_depth": 0, "criterion": "gini"}
    assert brief_settings(values, ALGORITHMS["tree"].params) == ["Tree depth: ∞", "Impurity: Gini"]
