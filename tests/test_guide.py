import re
import shutil
import subprocess
import sys

from tests.lab import ROOT

TRIAL = """
from pathlib import Path
from tests.test_every_algorithm import check_algorithm

added = {"clustering": "meanshift", "network": "centroid", "boosting": "stump"}
added |= {"reduction": "columns", "rules": "eclat", "centroids": "centroid"}
for lab, name in added.items():
    check_algorithm(lab, name, Path.cwd())
"""


def test_following_the_guide_adds_an_algorithm_to_every_lab_and_a_new_lab(tmp_path):
    """Each listing names its file in its first line, and is added to the end of that file."""
    for folder in ("pages", "algorithms", "datasets", "ui", "tests"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / "app.py", tmp_path)
    guide = (ROOT / "docs/extending.md").read_text("utf-8")
    for name, code in re.findall(r"(?s)```python\n# (\S+)\n(.*?)```", guide):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        with (tmp_path / name).open("a", encoding="utf-8") as file:
            file.write(code)
    trial = subprocess.run(
        [sys.executable, "-c", TRIAL], cwd=tmp_path, capture_output=True, text=True
    )
    assert not trial.returncode, trial.stderr[-3000:]
