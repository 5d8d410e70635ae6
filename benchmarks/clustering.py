"""Clustering at scale, and the player: python -m benchmarks.clustering [WORD IN A TITLE]"""

import sys

from scipy.cluster import hierarchy

from algorithms.clustering import agnes
from benchmarks.browser import chromium, serving
from benchmarks.cases.clustering import table
from benchmarks.sliders import open_case
from benchmarks.timing import Case, median_seconds, play_rate
from datasets import BUILT_IN, Recipe, prepare

UPLOAD = "clustering?dataset=upload&algorithm="
LARGE = [
    Case("Ward, swiss roll", "clustering?dataset=swiss-roll&algorithm=agnes", ""),
    *(
        Case(
            f"DBSCAN, 100,000 x 2, eps {eps}",
            f"{UPLOAD}dbscan&eps={eps}",
            "",
            upload=lambda: table(100_000, 2),
        )
        for eps in (0.005, 0.1, 100)
    ),
    *(
        Case(f"{name}, 100,000 x 5", f"{UPLOAD}{name}", "", upload=lambda: table(100_000, 5))
        for name in ("dbscan", "hdbscan")
    ),
    *(
        Case(
            f"{name}, 500,000 x 14 (46 MB)",
            f"{UPLOAD}{name}&k=6",
            "",
            upload=lambda: table(500_000, 14),
        )
        for name in ("kmeans", "minibatch", "birch")
    ),
]
REPLAYS = [
    Case(f"{name}, 1,000 points", f"clustering?dataset=four-blobs&step=0&algorithm={name}&k=9", "")
    for name in ("kmeans", "kmedoids", "dbscan", "agnes", "diana", "birch")
]


def main(word: str = "") -> None:
    if word in "Ward, swiss roll":
        dataset = BUILT_IN["swiss-roll"].load()
        X = prepare(dataset, Recipe.of(dataset)).X
        ours = median_seconds(lambda: agnes.fit(X, k=6))[0]
        theirs = median_seconds(lambda: hierarchy.linkage(X, "ward"))[0]
        print(
            f"Ward on the swiss roll: {ours:.2f} s; SciPy {theirs:.1f} s ({theirs / ours:.0f}x)\n"
        )
    with chromium() as browser:
        print(
            "| on a new server | to the first chart, s | server's peak, MB |\n| --- | --- | --- |"
        )
        for case in (each for each in LARGE if word in each.title):
            with (
                serving(weighed=True) as server,
                open_case(browser, f"{server.url}/{case.link}", case) as page,
            ):
                taken = page.evaluate("(window.charted - (window.uploaded ?? 0)) / 1000")
                print(f"| {case.title} | {taken:.1f} | {server.peak:.0f} |", flush=True)
        print("\n| replay | frames a second |\n| --- | --- |")
        with serving() as server:
            for case in (each for each in REPLAYS if word in each.title):
                with open_case(browser, f"{server.url}/{case.link}", case) as page:
                    print(f"| {case.title} | {play_rate(page):.0f} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
