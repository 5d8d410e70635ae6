"""Training beside scikit-learn, and a long run in the browser: python -m benchmarks.network"""

import statistics
import warnings
from collections.abc import Callable
from functools import partial
from itertools import pairwise

import numpy as np
from sklearn.datasets import load_digits, make_moons
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

from algorithms.network import mlp
from algorithms.work import Array, finish
from benchmarks.browser import WINDOW, chromium, serving, settle, visit
from benchmarks.timing import median_seconds

# The time of each picture of a network with this many weights, and of the key that asked for it.
WATCH = """(size) => {
  const run = (window.run = { paints: [] }), board = () => document.querySelector('.st-key-overview .board');
  addEventListener('keydown', (event) => (run.start = event.timeStamp), { once: true, capture: true });
  let drawn = board().dataset.drawn;
  (function look() {
    if (window.run !== run) return;
    const now = board()?.dataset.drawn, shown = board()?.querySelector('.board-numbers > :last-child strong');
    if (now !== drawn && shown?.textContent === size) setTimeout(() => run.paints.push(performance.now()));
    drawn = now;
    requestAnimationFrame(look);
  })();
}"""


def by_epoch(library: MLPClassifier, X: Array, y: Array) -> MLPClassifier:
    for _ in range(library.max_iter):
        library.partial_fit(X, y, classes=[0, 1])
    return library


def training(
    title: str,
    X: Array,
    y: Array,
    plan: dict,
    usual: Callable[[MLPClassifier, Array, Array], MLPClassifier],
) -> None:
    epochs, rate = 50, 0.01 if X.shape[1] == 2 else 0.002
    options = plan | {"learning_rate_init": rate, "max_iter": epochs, "n_iter_no_change": epochs}
    slow, library = median_seconds(lambda: usual(MLPClassifier(**options, random_state=0), X, y), 3)
    fit = partial(mlp.fit, X, y, y.max() + 1, epochs, learning_rate=rate, **plan)
    quick, model = median_seconds(lambda: finish(fit()), 3)
    scores = f"{library.score(X, y):.3f}, {np.mean(model.predict(X) == y):.3f}"
    print(f"| {title} | {slow * 1e3:,.0f} | {quick * 1e3:,.0f} | {slow / quick:.1f}x | {scores} |")


def long_runs() -> None:
    """Each new network is asked for while the last one is still training."""
    print("\n| long run | first picture, ms | pictures a second | longest gap, ms |")
    print("| --- " * 4 + "|")
    with serving() as server, chromium() as browser:
        for title, link, per_neuron, outputs in [
            ("1,000 points, batches of 4", "dataset=spirals&n_samples=1000&batch_size=4", 4, 1),
            ("digits", "dataset=digits&batch_size=8", 75, 10),
        ]:
            with browser.new_page(viewport=WINDOW) as page:
                visit(page, f"{server.url}/network?{link}&epochs=1")
                page.goto(f"{server.url}/network?{link}&epochs=1500")
                page.wait_for_selector(".st-key-overview [data-drawn]")
                firsts, gaps = [], list[float]()
                for width in range(6, 11):
                    page.locator(".st-key-hidden_layer_sizes input").fill(str(width))
                    page.evaluate(WATCH, str(width * per_neuron + outputs))
                    page.keyboard.press("Enter")
                    page.wait_for_timeout(2000)
                    run = page.evaluate("run")
                    firsts.append(run["paints"][0] - run["start"])
                    gaps += [later - earlier for earlier, later in pairwise(run["paints"])]
                page.locator(".st-key-pause button").click()
                settle(page)
                rate = 1000 / statistics.mean(gaps)
                print(
                    f"| {title} | {statistics.median(firsts):.0f} | {rate:.1f} | {max(gaps):.0f} |"
                )


def main() -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)
    print("| 50 epochs of Adam | scikit-learn, ms | MLScope, ms | speed-up | training accuracies |")
    print("| --- " * 5 + "|")
    plan: dict[str, object]
    with threadpool_limits(1):
        for batch in (32, 200):
            plan = {"hidden_layer_sizes": (6, 4), "activation": "tanh", "batch_size": batch}
            X, y = make_moons(1000, noise=0.15, random_state=0)
            training(f"1,000 points, 6-4, batch {batch}, `partial_fit`", X, y, plan, by_epoch)
        for width, activation, batch in [(32, "tanh", 32), (100, "relu", 200)]:
            plan = {"hidden_layer_sizes": (width,), "activation": activation, "batch_size": batch}
            X, y = load_digits(return_X_y=True)
            title = f"digits, {width} {activation}, batch {batch}, `fit`"
            training(title, X, y, plan, MLPClassifier.fit)
    long_runs()


if __name__ == "__main__":
    main()
