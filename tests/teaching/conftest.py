import shutil

import pytest

from tests.teaching.student import COURSE


@pytest.fixture
def course(tmp_path, monkeypatch):
    """A copy of the small course, which is being served and may be edited."""
    folder = shutil.copytree(COURSE, tmp_path / "course")
    monkeypatch.setenv("MLSCOPE_COURSE", str(folder))
    return folder
