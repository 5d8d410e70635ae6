"""Runs every algorithm's exported script on the older libraries that students have.

    python -m tests.older [FOLDER] [--only PATTERN]

It makes two environments in FOLDER if they are not there, and compares each script's metrics with
the page's. It takes minutes and installs packages, so the ordinary test run leaves it out.
"""

import argparse
import io
import json
import logging
import os
import re
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from ui.page.navigation import labs

os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("MLSCOPE_MEMORY_MB", "100000")

import numpy as np
import pandas as pd
from pytest import approx

from tests.lab import Lab
from ui.compare.families import ALGORITHMS, FAMILIES, LAB_OF

# Only what these distributions ship. Their wheels need Python 3.11 or 3.12.
ENVIRONMENTS = {
    "anaconda": "scikit-learn==1.5.1 pandas==2.2.2 numpy==1.26.4 scipy==1.13.1 pyarrow==16.1.0",
    "colab": "scikit-learn==1.6.1 pandas==2.2.2 numpy==2.0.2 scipy==1.16.3 pyarrow==18.1.0",
}
# One interpreter runs all the scripts, each with names of its own.
RUNNER = """
import contextlib, io, json, sys, traceback, warnings
warnings.simplefilter("ignore")
found = []
for script in json.load(sys.stdin):
    names = {"__name__": "__main__"}
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            exec(script, names)
        found.append(names["metrics"])
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        line = max([1] + [each.lineno for each in frames if each.filename == "<string>"][-1:])
        found.append(f"{error!r:.200} at: {script.splitlines()[line - 1].strip()}")
json.dump(found, sys.stdout, default=float)
"""
# The relative tolerance of the metrics that rounding can move, by the start of the link.
TOLERANCES = {
    # Where two features split the training rows equally well, versions may pick different ones.
    "boosting?algorithm=gbdt&dataset=diabetes": {"test": 0.02},
    # A full run may end in another local minimum. SHORT_TSNE checks the steps themselves.
    "reduction?algorithm=tsne": {"kl_divergence": 0.1, "trustworthiness": 0.01},
}
SHORT_TSNE = "reduction?dataset=wine&algorithm=tsne&init=random&max_iter=20"
TASK_DATA = {"classes": ("moons", "penguins"), "numbers": ("diabetes",)}
QUICK = "folds=3&n_estimators=20&epochs=5"


def files():
    """One table with missing values, categories, dates and copies, and baskets, in each format."""
    random, count = np.random.default_rng(0), 200
    kind = random.integers(0, 2, count)

    def gappy(values):
        return pd.Series(values).mask(random.random(count) < 0.08)

    table = pd.DataFrame(
        {
            "height": gappy(random.normal(160 + 8 * kind, 6).round(3)),
            "visits": gappy(random.poisson(20 + 3 * kind)).astype("Int64"),
            "price": gappy([f"${each:,.2f}" for each in random.uniform(1, 5000, count)]),
            "town": gappy(random.choice(["北京", " Bern", "Oslo", "?"], count)),
            "plan": gappy(random.choice(["basic", "plus"], count)).astype("category"),
            "size": gappy(random.choice(["S", "M", "L"], count)).astype("string"),
            "member": gappy(random.random(count) < 0.5).astype("boolean"),
            "day": random.choice(pd.date_range("2024-01-01", periods=40), count),
            "amount": random.normal(50 + 20 * kind, 9).round(2),
            "label": gappy(np.where(kind, "yes", "no")),
        }
    )
    copies = table.sample(400, replace=True, random_state=0).reset_index(drop=True)
    items = random.choice(["tea", "milk", "bread", "jam", "eggs", "rice"], (count, 3))
    orders = pd.DataFrame({"order_id": np.arange(3 * count) // 3})
    orders["item"] = pd.Series(items.ravel()).mask(random.random(3 * count) < 0.05)
    lines = pd.DataFrame([dict(enumerate(sorted(set(each)))) for each in items.tolist()])
    made = {"copies.csv": copies.to_csv(index=False).encode()}
    # Above 3,000 rows, some clusterings export other code.
    large = pd.DataFrame(random.normal(size=(3200, 2)) + random.integers(3, size=(3200, 1)) * 5)
    made["large.csv"] = large.add_prefix("c").to_csv(index=False).encode()
    for name, frame in {"table": table, "orders": orders, "lines": lines}.items():
        settings = {"index": False, "header": name != "lines"}
        frame.to_excel(book := io.BytesIO(), **settings)
        made |= {f"{name}.csv": frame.to_csv(**settings).encode(), f"{name}.xlsx": book.getvalue()}
    return made | {"table.parquet": table.to_parquet(), "orders.parquet": orders.to_parquet()}


def cases(uploads):
    """Each link, and the file to upload there, if any."""
    for name, algorithm in ALGORITHMS.items():
        link = f"{LAB_OF[name].name}?algorithm={name}"
        if LAB_OF[name].family == "rules":
            yield f"{link}&dataset=baskets", None
        else:
            tasks = algorithm.tasks or ["classes"]
            yield from ((f"{link}&dataset={d}", None) for task in tasks for d in TASK_DATA[task])
    yield SHORT_TSNE, None
    yield from ((f"compare?family={name}", None) for name in FAMILIES)
    yield from ((f"case?{data}{QUICK}", None) for data in ("", "dataset=penguins&"))
    trees = "compare?a.algorithm=tree&a.max_depth=2&b.algorithm=tree&b.max_depth=1"
    for file in uploads:
        links = ["rules?"]
        if file == "large.csv":
            links = [f"clustering?algorithm={name}" for name in labs()["clustering"].algorithms]
        elif file.startswith(("table", "copies")):
            links += ["clustering?", "reduction?algorithm=lda", "network?algorithm=mlp", trees]
            links += [f"{trees}&target=amount", f"case?{QUICK}"]
            links += [f"{trees}&split={split}&split_by=day" for split in ("time", "group")]
        yield from ((f"{link}&dataset=upload", file) for link in links)


def python_of(folder, packages):
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not python.exists():
        venv.create(folder, with_pip=True)
    subprocess.run([python, "-m", "pip", "install", "-q", "openpyxl", *packages], check=True)
    return python


def flat(value, name=""):
    if not isinstance(value, dict | list):
        return {name: np.nan if value is None else value}
    parts = value.items() if isinstance(value, dict) else enumerate(value)
    return {k: v for key, each in parts for k, v in flat(each, f"{name} {key}").items()}


def tolerance(link, metric):
    loose = next((each for start, each in TOLERANCES.items() if link.startswith(start)), {})
    return next((share for word, share in loose.items() if word in metric), 1e-4)


def fault(found, expected, link):
    """What is wrong with a script's metrics, in words. Empty if they are the page's."""
    if isinstance(found, str):
        return found
    found, expected = flat(found), flat(expected)
    wrong = [
        f"{name.strip()} is {found.get(name, 'absent')}, not {value}"
        for name, value in expected.items()
        if found.get(name) != approx(value, rel=tolerance(link, name), abs=1e-8, nan_ok=True)
    ]
    return "; ".join(wrong[:2])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", nargs="?", type=Path, default=Path.home() / ".cache" / "mlscope")
    parser.add_argument(
        "--only", default="", help="check the links and files that match this pattern"
    )
    chosen, uploads, pages, failures = parser.parse_args(), files(), {}, 0
    logging.disable(logging.WARNING)  # Streamlit's, about running without a server
    for link, file in cases(uploads):
        if re.search(chosen.only, title := f"/{link} {file or ''}".strip()):
            lab = Lab(link).upload(uploads[file], file) if file else Lab(link)
            assert lab.build, f"{title}: {lab.messages}"
            pages[title] = lab.script(), lab.results()["metrics"], link
    scripts = json.dumps([script for script, *_ in pages.values()])
    with tempfile.TemporaryDirectory() as beside:
        for name, content in uploads.items():
            Path(beside, name).write_bytes(content)
        for name, packages in ENVIRONMENTS.items():
            command = [python_of(chosen.folder.absolute() / name, packages.split()), "-Ic", RUNNER]
            printed = subprocess.check_output(command, input=scripts, cwd=beside, text=True)
            faults = {
                title: said
                for title, found in zip(pages, json.loads(printed), strict=True)
                if (said := fault(found, *pages[title][1:]))
            }
            print(f"{name}: {len(pages) - len(faults)} of {len(pages)} scripts match the page.")
            for title, said in faults.items():
                print(f"  {title}\n    {said}")
            failures += len(faults)
    return int(failures > 0 or not pages)


if __name__ == "__main__":
    sys.exit(main())
