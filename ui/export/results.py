"""What a visitor takes away from any lab: results, rows, and a script for the same numbers."""

import ast
import json
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from importlib.metadata import version
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd

from algorithms.params import Param, Settings
from algorithms.source import packages_of
from algorithms.work import Array
from datasets import Prepared

FORMAT = 1


@dataclass(frozen=True)
class Conclusion:
    """What a report says first, in plain sentences for a reader who knows no machine learning."""

    question: str
    finding: str
    certainty: str  # how sure the finding is, and why
    method: str = ""  # what the algorithm did; the report itself describes the data


@dataclass(frozen=True)
class Export:
    algorithm: str
    params: Settings
    metrics: Mapping[str, Any]
    rows: Callable[[], pd.DataFrame]
    code: Callable[[], str]  # defines `metrics`; its import lines may stand anywhere
    notes: Sequence[object] = ()
    extra: Mapping[str, Any] = field(default_factory=dict)  # more keys for the results file
    data: Prepared | None = None  # with `apply`, which takes new prepared rows to new columns
    apply: Callable[[Array], Mapping[str, Any]] | None = None
    conclusion: Callable[[], Conclusion] | None = None
    declared: Mapping[str, Param] = field(default_factory=dict)  # for params with no control


def results_json(export: Export, data_settings: Settings) -> str:
    head = {"format": FORMAT, "algorithm": export.algorithm, "params": export.params}
    body: dict[str, Any] = {"metrics": export.metrics, "data": data_settings, "notes": export.notes}
    if export.data and (reading := export.data.dataset.description):
        body["reading"] = asdict(
            reading.with_roles(export.data.features, export.data.recipe.target)
        )
    text = json.dumps(head | body | dict(export.extra), default=plain_value)
    # JSON has no NaN or Infinity, so they become null.
    return json.dumps(
        json.loads(text, parse_constant=lambda word: None), ensure_ascii=False, indent=1
    )


def plain_value(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else str(value)


def script(export: Export) -> str:
    """The lab's code as one file: imports gathered at the top, and the metrics printed."""
    code = export.code() + "\nimport json\nprint(json.dumps(metrics, indent=2, default=float))\n"
    lines: list[str | None] = list(code.split("\n"))
    modules, names, defined = set(), dict[str, set[str]](), dict[str, str]()
    for node in ast.parse(code).body:
        if isinstance(node, ast.Import):
            modules.add(ast.unparse(node))
        elif isinstance(node, ast.ImportFrom):
            names.setdefault(node.module or "", set()).update(map(ast.unparse, node.names))
        elif not isinstance(node, ast.FunctionDef) or node.decorator_list:
            continue
        elif defined.get(node.name) != (definition := ast.dump(node)):  # keep only the first copy
            defined[node.name] = definition
            continue
        for place in range(node.lineno - 1, node.end_lineno or 0):
            lines[place] = None
    imports = sorted(modules)
    imports += [f"from {name} import {', '.join(sorted(names[name]))}" for name in sorted(names)]
    body = "\n".join(line for line in lines if line is not None).strip("\n")
    body = re.sub(r"\n{4,}", "\n\n\n", body)
    return "\n\n".join([heading(export.algorithm, code), "\n".join(imports), body]) + "\n"


def heading(algorithm: str, code: str) -> str:
    """A script's docstring: what to install, and the versions that gave the page's numbers."""
    packages = packages_of(code)
    versions = [f"Python {sys.version_info.major}.{sys.version_info.minor}"]
    versions += [f"{name} {version(name)}" for name in packages]
    used = f"The page's numbers came from {', '.join(versions)}."
    return (
        f'"""{algorithm}, as set in MLScope. It runs on its own.\n\n'
        f"Install what it needs with:\n\n    pip install {' '.join(packages)}\n\n"
        f'{fill(used, 88, break_on_hyphens=False)}\n"""'
    )


def rows_with(data: Prepared, columns: Mapping[str, Any]) -> pd.DataFrame:
    """Every input row as it was written, then `columns`. A row that was dropped gets blanks."""
    return with_columns(data.dataset.as_written(), columns, data.rows)


def with_columns(
    frame: pd.DataFrame, columns: Mapping[str, Any], rows: Array | None = None
) -> pd.DataFrame:
    frame = frame.reset_index(drop=True)
    for name, values in columns.items():
        while name in frame:
            name += "_new"
        # Beside a dropped row's blank, plain integers would turn into floats.
        kind = {"f": None, "i": "Int64"}.get(np.asarray(values).dtype.kind, object)
        frame[name] = pd.Series(np.asarray(values), index=rows, dtype=kind)
    return frame


def split_column(data: Prepared) -> Array:
    """Each prepared row's side: "train" or "test"."""
    return np.where(np.isin(np.arange(len(data.X)), data.test), "test", "train")
