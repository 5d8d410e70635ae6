"""Clustering at scale, and the player: python -m benchmarks.clustering [ALGORITHM]"""

import sys

from playwright.sync_api import Page
from scipy.cluster import hierarchy

from algorithms.clustering import agnes
from benchmarks.browser import chromium, serving
from benchmarks.cases import table
from benchmarks.moves import new_page, open_link
from benchmarks.timing import median_seconds
from datasets import BUILT_IN, Recipe, prepare

# The algorithm with its settings, and the uploaded table's rows and columns.
LARGE = [
    *((f"dbscan&eps={eps}", 100_000, 2) for eps in (0.005, 0.1, 100)),
    *((name, 100_000, 5) for name in ("dbscan", "hdbscan")),
    *((f"{name}&k=6", 500_000, 14) for name in ("kmeans", "minibatch", "birch")),
]
REPLAYS = ("kmeans", "kmedoids", "dbscan", "agnes", "diana", "birch")
PLAY = """async () => {
  const scrub = document.querySelector('.player input'), start = performance.now();
  document.querySelector('.player-toggle').click();
  do await new Promise(requestAnimationFrame);
  while (scrub.value !== scrub.max);
  return (1000 * scrub.max) / (performance.now() - start);
}"""


def play_rate(page: Page) -> float:
    """Frames a second that the player draws at its highest speed."""
    page.select_option(".player select", "60")
    return float(page.evaluate(PLAY))


def main(word: str = "") -> None:
    if word in "agnes":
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
        for name, rows, columns in (each for each in LARGE if word in each[0]):
            with serving(weighed=True) as server, new_page(browser) as page:
                url = f"{server.url}/clustering?dataset=upload&algorithm={name}"
                taken = open_link(page, url, table(rows, columns)) / 1000
                title = f"{name}, {rows:,} x {columns}"
                print(f"| {title} | {taken:.1f} | {server.peak:.0f} |", flush=True)
        print("\n| replay of 1,000 points | frames a second |\n| --- | --- |")
        with serving() as server, new_page(browser) as page:
            for name in (each for each in REPLAYS if word in each):
                link = f"clustering?dataset=four-blobs&step=0&algorithm={name}&k=9"
                open_link(page, f"{server.url}/{link}")
                print(f"| {name} | {play_rate(page):.0f} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
