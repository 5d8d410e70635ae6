"""The seconds that each explanation takes, with nothing cached: python -m benchmarks.explaining"""

import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from datasets import Dataset, Prepared, Recipe, prepare
from ui.page.navigation import labs
from ui.prediction.explain import scene as explain
from ui.prediction.figures.calibration import calibration_board
from ui.runtime.workers import warm_up

SIZES = (891, 5), (50_000, 18)  # rows, and columns of numbers beside two categories
EXPLANATIONS: dict[str, Callable[[Any], object]] = {
    "importance": explain.importance_of,
    "dependence": lambda scene: explain.dependence_of(scene, "x0"),
    "one row": lambda scene: explain.contributions_of(scene, 0, {}),
    "calibration": calibration_board,
    "costs": explain.mistakes_of,
}


def table(rows: int, numbers: int) -> Prepared:
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(rows, numbers))).add_prefix("x")
    frame = frame.assign(two=rng.choice([*"ab"], rows), three=rng.choice([*"abc"], rows))
    signal = frame.x0 + frame.x1 * frame.x2 + 2 * (frame.two == "a") + rng.normal(size=rows)
    dataset = Dataset(
        name="table",
        key=f"{rows} x {numbers}",
        frame=frame.assign(label=np.where(signal > 1.5, "yes", "no")),
        kinds={name: "number" if name[0] == "x" else "category" for name in [*frame, "label"]},
        features=tuple(frame),
        target="label",
        write_code=str,
    )
    return prepare(dataset, Recipe.of(dataset, task="classes", scale="standard"))


def main() -> None:
    print("| table | model |", " | ".join(EXPLANATIONS), "|")
    print("| --- " * (2 + len(EXPLANATIONS)) + "|")
    warm_up()
    for rows, numbers in SIZES:
        data = table(rows, numbers)
        for lab in (labs()[name] for name in ("models", "boosting", "network")):
            for name in lab.offered(data):
                scene = lab.fit(data, lab.with_defaults(data, {"algorithm": name}))
                scene.headline()  # as on the page, where the scores come first
                seconds = []
                for explanation in EXPLANATIONS.values():
                    start = time.perf_counter()
                    explanation(scene)
                    seconds.append(f"{time.perf_counter() - start:.2f}")
                print(
                    f"| {rows:,} x {numbers + 2} | {lab.name}: {name} |", " | ".join(seconds), "|"
                )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
