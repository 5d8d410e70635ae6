"""Each limit, just under and just over, on the real page in a server that may use 1 GB.

    python -m benchmarks.limits [WORD]

WORD picks the rows whose titles have it.
"""

import logging
import multiprocessing
import os
import re
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import Any
from unittest.mock import patch

import numpy as np

from algorithms.boosting import trees as boosting
from algorithms.clustering import agnes, dbscan, gmm
from algorithms.network import mlp as network
from algorithms.prediction.family import MOST_OUTPUTS
from algorithms.reduction.family import MOST_WIDTH
from algorithms.text import UserError
from benchmarks import large_files as files
from benchmarks.browser import Memory
from datasets import drawing, to_csv
from datasets.baskets.reading import MOST_ENTRIES, MOST_ITEMS
from datasets.builtin import generated
from datasets.preparation import checks
from datasets.reading import options
from ui.case import contest
from ui.labs.clustering.algorithms import K

CAP_MB = 1000
LEFT = "left while working"
File = Callable[[], bytes]
Visit = tuple[str, File | None]  # a link, and what is uploaded there


@dataclass(frozen=True)
class Case:
    title: str
    under: Visit
    over: Visit | None = None
    seconds: float = 4  # after which the visitor leaves
    thorough: bool = False  # also open each tab and the replay, and take the exports


def sized(
    title: str, link: str, make: Callable[[int], bytes], most: int, step: int = 1, **more: Any
) -> Case:
    under, over = ((link, partial(make, size)) for size in (most, most + step))
    return Case(f"{title}: {most:,}", under, over, **more)


def linked(title: str, link: str, most: int, file: File | None = None, **more: Any) -> Case:
    under, over = ((link.format(value), file) for value in (most, most + 1))
    return Case(f"{title}: {most:,}", under, over, **more)


def sketch(count: int) -> str:
    points = ([(i % 71 / 8, i % 73 / 8, i % 2)] for i in range(count))
    return "clustering?dataset=draw&drawing=" + "".join(map(drawing.encode_drawing, points))


LIMITS = options.Limits.of(CAP_MB * 10**6)
ROWS, COLUMNS, CELLS = LIMITS.rows, options.MOST_COLUMNS, LIMITS.cells
ACROSS, DOWN = CELLS // ROWS, CELLS // COLUMNS
TALL, WIDE = partial(files.table, ROWS, ACROSS), partial(files.table, DOWN, COLUMNS)
BOOSTED = partial(
    files.table, boosting.MOST_ROWS, ACROSS, boosting.MOST_CELLS // boosting.MOST_ROWS
)
FOREST, GRADIENT = (
    f"boosting?algorithm={a}&n_estimators=500&max_depth=" for a in ("forest", "gbdt")
)
MOST_K, SAMPLES = (int(max(each.limits or [each.high])) for each in (K, generated.N_SAMPLES))
QUICK, CLASSES = "clustering?n_init=1&max_iter=3", "as_category=label&target=label"
LAYERS = ",".join([str(network.MOST_NEURONS)] * (network.MOST_LAYERS - 1))
FOUR = "a.algorithm=minibatch&b.algorithm=agnes&c.algorithm=dbscan&d.algorithm=gmm"
CASES = [
    sized("file, bytes", "data", lambda n: files.padded(n, 110), LIMITS.size),
    sized("file, one line", "data", lambda n: files.padded(3 * n, n), options.LONGEST_LINE),
    sized(
        "file, rows (tabs, exports)", QUICK, lambda n: files.table(n, ACROSS), ROWS, thorough=True
    ),
    sized(
        "file, columns (tabs, exports)",
        "reduction",
        lambda n: files.table(DOWN, n),
        COLUMNS,
        thorough=True,
        seconds=8,
    ),
    sized(
        "file, cells of money",
        "data",
        lambda n: files.words(ROWS, n // ROWS, ["$5", "$12 ", ""]),
        CELLS,
        step=ROWS,
    ),
    sized(
        "file, cells of Parquet text",
        "data",
        lambda n: files.as_parquet(files.levels(ROWS, n // ROWS, 9)),
        CELLS,
        step=ROWS,
    ),
    sized("file, cells of a sheet", "data", files.full_sheet, LIMITS.sheet_cells, seconds=12),
    sized("file, row of a stray cell", "data", files.stray_cell, LIMITS.sheet_cells // 20),
    *(
        sized(
            f"file, repeated text in {kind}",
            "data",
            partial(files.repeated_text, kind=kind),
            LIMITS.unpacked - 10**5,
            step=2 * 10**5,
        )
        for kind in ("xlsx", "Parquet")
    ),
    sized(
        "prepared, one-hot numbers",
        QUICK,
        lambda n: files.levels(n // 5000, 101, 50),
        CELLS,
        step=5000,
    ),
    Case(
        "prepared, gaps and PCA",
        (QUICK + "&reduce_to=5", partial(files.words, ROWS, ACROSS, ["", "1.5", "2", "7"])),
    ),
    sized("prepared, classes", f"reduction?algorithm=lda&{CLASSES}", TALL, checks.MOST_LEVELS),
    linked("link, n_samples", "clustering?algorithm=agnes&n_samples={}", SAMPLES),
    Case(
        f"link, points drawn: {drawing.MOST_POINTS:,}",
        (sketch(drawing.MOST_POINTS), None),
        (sketch(drawing.MOST_POINTS + 1), None),
    ),
    linked("clustering, k", "clustering?k={}", MOST_K, TALL),
    linked(
        "clustering, k of a mixture",
        "clustering?algorithm=gmm&k={}",
        MOST_K,
        partial(files.table, gmm.ROW_LIMIT, gmm.MOST_FULL_COLUMNS + 1),
        seconds=6,
    ),
    Case(
        "clustering, BIRCH's tree",
        ("clustering?algorithm=birch", WIDE),
        ("clustering?algorithm=birch&threshold=0.001&branching_factor=2", WIDE),
    ),
    Case(
        "clustering, DBSCAN on duplicates",
        (
            "clustering?algorithm=dbscan&min_pts=96&eps=1000",
            partial(files.words, dbscan.row_limit(np.empty((1, 3))), 4, ["0", "1"]),
        ),
    ),
    Case(
        "clustering, wide AGNES",
        (
            "clustering?algorithm=agnes&linkage=average&metric=cosine",
            partial(files.table, agnes.MATRIX_ROWS, COLUMNS),
        ),
    ),
    Case("clustering, wide HDBSCAN", ("clustering?algorithm=hdbscan&min_pts=96", WIDE)),
    sized(
        "reduction, columns",
        "reduction",
        lambda n: files.levels(CELLS // MOST_WIDTH - 300, n // 50 + 1, 50),
        MOST_WIDTH,
        step=50,
    ),
    sized(
        "boosting, rows",
        "boosting?n_estimators=500",
        lambda n: files.table(n, boosting.MOST_CELLS // boosting.MOST_ROWS),
        boosting.MOST_ROWS,
    ),
    Case("boosting, a forest's bytes", (f"{FOREST}8", BOOSTED), (f"{FOREST}0", BOOSTED)),
    Case("boosting, a round's bytes", (f"{GRADIENT}2", BOOSTED), (f"{GRADIENT}0", BOOSTED)),
    sized(
        "network, rows × classes",
        "network?epochs=1",
        lambda n: files.table(ROWS, ACROSS, n // ROWS),
        MOST_OUTPUTS,
        step=ROWS,
        seconds=6,
    ),
    linked(
        "network, neurons",
        "network?dataset=digits&epochs=30&hidden_layer_sizes=" + LAYERS + ",{}",
        network.MOST_NEURONS,
    ),
    Case("network, grid search", ("network?epochs=1&tab=search&search=true", TALL), seconds=7),
    sized(
        "rules, entries", "rules?algorithm=fpgrowth", lambda n: files.baskets(n, 3001), MOST_ENTRIES
    ),
    sized(
        "rules, different items",
        "rules",
        lambda n: files.baskets(MOST_ENTRIES, n),
        MOST_ITEMS,
        seconds=6,
    ),
    Case(
        "rules, itemsets",
        ("rules?dataset=digits&min_support=0.4", None),
        ("rules?dataset=digits&min_support=0.001", None),
    ),
    Case("compare, four fits", (f"compare?{FOUR}", TALL), seconds=8),
    Case("case study, the largest table", ("case", TALL), seconds=6),
    sized(
        "case study, cells in all folds",
        "case?stage=predict&folds=5&test_size=0",
        lambda n: files.table(n // 100, 21, 2),
        contest.MOST_CELLS,
        step=100,
    ),
]


def visit(link: str, content: bytes | None, seconds: float, thorough: bool) -> list[str]:
    """The outcome, and the seconds that it took."""
    Lab = import_module("tests.lab").Lab
    lab = Lab(f"{link}{'&' if '?' in link else '?'}dataset=upload" if content else "data")
    start = time.monotonic()

    def leave() -> None:
        if time.monotonic() > start + seconds:
            raise UserError(LEFT)

    with patch("ui.runtime.progress.end_if_replaced", leave):
        lab = lab.upload(content) if content else Lab(link)
        while any(each.key == "answer_keep" for each in lab.app.button):
            lab.control("answer_keep").click()
            lab.run()
        alerts = [each.value.replace("\\", "") for each in [*lab.app.error, *lab.app.warning]]
        outcome = alerts[0] if alerts else "drawn" if lab.boards() else lab.messages
        if thorough and not alerts:
            seconds *= 10
            list(lab.tabs())
            lab.app.query_params["step"] = "1"
            lab.run().results(), lab.script(), to_csv(lab.build().rows())
    return [outcome.split(". ")[0], f"{time.monotonic() - start:.1f}"]


def serve(pipe: Any) -> None:
    logging.disable(logging.WARNING)
    while True:
        pipe.send(visit(*pipe.recv()))


def measure(case: Case) -> list[str]:
    """One fresh process takes both visits, so the second meets what the first has left behind."""
    pipe, far_end = multiprocessing.Pipe()
    child = multiprocessing.get_context("spawn").Process(target=serve, args=(far_end,))
    child.start()

    memory = Memory(child.pid or 0, 0.05)

    def ask(link: str, file: File | None, seconds: float, thorough: bool) -> list[str]:
        pipe.send((link, file and file(), seconds, thorough))
        while not pipe.poll(0.005):
            if memory.peak > 1.1 * CAP_MB or not child.is_alive():
                raise ChildProcessError(f"**ended at {memory.peak:.0f} MB**")
        return [*pipe.recv(), f"{memory.peak:.0f}"]

    cells = []
    try:
        cells += ask(*case.under, case.seconds, case.thorough)
        cells += ask(*case.over, 20, False)[:2] if case.over else ["", ""]
    except ChildProcessError as error:
        cells.append(str(error))
    finally:
        child.kill()
        child.join()
    return cells


def main(word: str = "") -> None:
    print("| limit | just under | s | peak MB | just over | s |")
    print("| --- " * 6 + "|")
    failed, os.environ["MLSCOPE_MEMORY_MB"] = False, str(CAP_MB)
    for case in filter(lambda case: re.search(word, case.title), CASES):
        cells = measure(case)
        print("|", " | ".join([case.title, *cells]), "|", flush=True)
        failed |= cells[-1].startswith("**")
    sys.exit(failed)


if __name__ == "__main__":
    main(*sys.argv[1:])
