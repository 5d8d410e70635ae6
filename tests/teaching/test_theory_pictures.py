import pytest

from ui.teaching.theory import screens
from ui.teaching.theory_picture import theory_chart


@pytest.mark.parametrize("name", screens())
def test_every_screen_has_a_picture(name):
    assert theory_chart(name, screens()[name]).figure["data"]
