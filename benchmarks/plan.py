"""Which moves to time, and on what data. The controls come from the declarations."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np
import pandas as pd

from algorithms.params import Choice, Choices, Flag, Number, Param
from algorithms.text import UserError
from benchmarks.baselines.rules import lists_of
from benchmarks.baselines.sidebar import Form, Link
from benchmarks.moves import Move
from benchmarks.rules import shop_file
from datasets import BUILT_IN
from ui.controls.links import DATA_SETTINGS
from ui.page.navigation import labs

LABS = ("models", "boosting", "clustering", "reduction", "rules", "network")
SIZES = ("default", "ten times", "upload")
DATA = DATA_SETTINGS | {"exclude"}
FEW_OPTIONS = 6  # a longer list names columns or datasets, and brings out no other control


@dataclass(frozen=True)
class Setting:
    """A lab on some data."""

    lab: str
    link: Link
    content: bytes | None = None

    def form(self, **changes: list[str]) -> Form:
        form = Form(self.link | changes, self.content)
        import_module(f"benchmarks.baselines.{self.lab}").controls(form)
        return form


@cache
def mixed_table(rows: int = 3000) -> bytes:
    """Numbers on unlike scales, a category, gaps, a class and an amount."""
    random = np.random.default_rng(11)
    hidden = random.normal(size=(rows, 4)) + 2 * random.normal(size=(4, 4))[random.choice(4, rows)]
    numbers = hidden @ random.normal(size=(4, 6)) + random.normal(size=(rows, 6))
    frame = pd.DataFrame((numbers - numbers.min()) * np.logspace(0, 3, 6)).round(2).add_prefix("c")
    # A split needs columns without gaps.
    frame = frame.mask(random.random(frame.shape) < [0, 0, 0.03, 0.03, 0.03, 0.03])
    amount = hidden[:, 0] * hidden[:, 1] + random.normal(size=rows)
    frame["region"] = random.choice(["north", "south", "east"], rows)
    frame["grade"], frame["amount"] = pd.qcut(amount, 3, ["low", "middle", "high"]), amount.round(2)
    return str(frame.to_csv(index=False)).encode()


def algorithms_of(lab: str) -> dict[str, Any]:
    return dict(labs()[lab].algorithms)


def setting_for(lab: str, algorithm: str, size: str) -> Setting:
    link = {"algorithm": [algorithm]}
    classes = algorithms_of(lab)[algorithm].tasks != ("numbers",)
    upload = link | {"dataset": ["upload"]}
    if size == "upload":
        if lab == "rules":
            return Setting(lab, upload, shop_file(8000, 400))
        features = [*(f"c{column}" for column in range(6)), "region"]
        columns = {"features": features, "target": ["grade" if classes else "amount"]}
        return Setting(lab, upload | columns, mixed_table())
    name = Setting(lab, {}).form()["dataset"] if classes else "curve"
    link["dataset"], source = [name], BUILT_IN[name]
    if size == "default":
        return Setting(lab, link)
    if counts := [each.default for each in source.params if each.name == "n_samples"]:
        return Setting(lab, link | {"n_samples": [str(10 * counts[0])]})
    # Real data has one size, so ten copies of it are uploaded.
    if lab == "rules":
        return Setting(lab, upload, "\n".join(map(",".join, lists_of(name) * 10)).encode())
    data = source.load()
    frame, features = pd.concat([data.frame] * 10), list(data.features)
    frame[features] += np.random.default_rng(0).normal(0, 0.05, frame[features].shape).round(2)
    columns = {"features": features, "target": [str(data.target)], "scale": [data.scale]}
    return Setting(lab, upload | columns, frame.to_csv(index=False).encode())


def others(param: Param, form: Form) -> list[Any]:
    """The values that one gesture can reach, the nearest first."""
    value = form[param.name]
    if isinstance(param, Number):
        if value > param.high:  # a link has lengthened the slider
            return [value - param.step]
        above = [stop for stop in param.stops() if stop > value]
        return above[:1] or [stop for stop in param.stops() if stop < value][-1:]
    if isinstance(param, Choices):
        return [value[:-1]] if value else [(token,) for token in param.options][:1]
    if param.name == "dataset":
        alike = {name: (each.kind, each.task) for name, each in BUILT_IN.items()}
        same = [name for name in alike if name != value and alike[name] == alike.get(value)]
        return [] if "n_samples" in form.link else same  # other data would have another size
    if isinstance(param, Choice):
        return [token for token in param.options if token != value]
    if isinstance(param, Flag):
        return [not value]
    # Text is a list of numbers. An empty one is a list of points.
    return [raised(value) or ",".join(["1"] * form.columns)]


def raised(numbers: str) -> str:
    """The same text, with its last number one higher."""
    return re.sub(r"\d+$", lambda last: str(int(last[0]) + 1), numbers)


def moves_in(setting: Setting, done: set[object]) -> Iterator[tuple[Link, list[tuple[Move, bool]]]]:
    """Links, each with the moves that it is the first to offer, and whether they stand alone.

    A move stands alone if no other control depends on it. `done` holds the controls already met.
    """
    first = setting.form()
    variants: list[Link] = [{}]
    for name, param in first.params.items():
        switches = type(param) is Flag or (
            type(param) is Choice and len(param.options) <= FEW_OPTIONS
        )
        if switches and name not in ("algorithm", "dataset", "target", "task"):
            variants += [{name: param.tokens(each)} for each in others(param, first)]
    for variant in variants:
        form, moves = setting.form(**variant), []
        for name, param in form.params.items():
            identity = name if name in DATA else (form["algorithm"], name, str(param.label))
            if name == "algorithm" or identity in done:
                continue
            for value in others(param, form):
                with suppress(UserError, ValueError):  # such as no target, or amounts as classes
                    after = setting.form(**variant | {name: param.tokens(value)}).params
                    tied = any(name in each.resets_with for each in after.values())
                    alone = name not in DATA and not tied and outline(after) == outline(form.params)
                    moves.append((Move(param, form[name], value), alone))
                    done.add(identity)
                    break
        if moves:
            yield form.link, moves


def outline(params: dict[str, Param]) -> list[object]:
    return [(name, each.default, getattr(each, "options", 0)) for name, each in params.items()]
