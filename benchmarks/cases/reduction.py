import numpy as np
import pandas as pd

from benchmarks.timing import Case

TSNE_POINTS = "reduction?algorithm=tsne&dataset=swiss-roll&n_samples=1000"


def table(rows: int, columns: int) -> bytes:
    rng = np.random.default_rng(0)
    points = rng.normal(size=(rows, columns)) @ rng.normal(size=(columns, columns))
    return str(pd.DataFrame(points.round(3)).add_prefix("c").to_csv(index=False)).encode()


CASES = [
    Case(
        "PCA `n_components`, digits",
        "reduction?algorithm=pca&dataset=digits&n_components=5",
        "n_components",
    ),
    Case(
        "PCA `n_components`, wine",
        "reduction?algorithm=pca&dataset=wine&n_components=2",
        "n_components",
        (0.2, 0.9),
    ),
    Case(
        "PCA `n_components`, upload of 50,000 x 40",
        "reduction?algorithm=pca&dataset=upload&n_components=5",
        "n_components",
        upload=lambda: table(50_000, 40),
    ),
    Case("t-SNE `max_iter`, 1,000 points", TSNE_POINTS, "max_iter", (0.1, 0.5), moves=3),
    Case("t-SNE `perplexity`, 1,000 points", TSNE_POINTS, "perplexity", live=False, moves=2),
    Case(
        "t-SNE `max_iter`, upload of 20,000 x 10",
        "reduction?algorithm=tsne&dataset=upload",
        "max_iter",
        (0.1, 0.5),
        upload=lambda: table(20_000, 10),
        moves=2,
    ),
]
