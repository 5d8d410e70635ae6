import pytest

from ui.teaching.theory import theories
from ui.teaching.theory_picture import theory_chart


@pytest.mark.parametrize("name", theories())
def test_every_screen_has_a_picture(name):
    assert theory_chart(name, theories()[name]).figure["data"]
