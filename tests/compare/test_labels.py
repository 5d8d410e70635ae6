from tests.lab import Lab
from ui.compare.families import ALGORITHMS
from ui.export.labels import brief_settings


def test_settings_are_named_as_their_controls_are():
    values = {"max_depth": 0, "criterion": "gini"}
    assert brief_settings(values, ALGORITHMS["tree"].params) == ["Tree depth: ∞", "Impurity: Gini"]


def test_a_number_of_components_is_not_called_a_share():
    lab = Lab("compare?dataset=iris&a.algorithm=pca&b.algorithm=lda")
    assert lab.frames("compared")[0]["tables"][0]["rows"][0][1] == "Components: 2"
