"""Each algorithm's first view and replay."""

from collections.abc import Callable, Iterable
from typing import Any

from ui.charts.board import Board
from ui.labs.reduction.figures import discriminant, kernel_replay, lda_replay, overview, pca_replay
from ui.labs.reduction.scene import Scene

OVERVIEWS: dict[str, Callable[[Scene[Any]], Board]] = {
    "pca": overview.pca_board,
    "kernel-pca": overview.kernel_board,
    "lda": discriminant.lda_board,
}
REPLAYS: dict[str, Callable[[Scene[Any]], Iterable[Board]]] = {
    "pca": pca_replay.replay,
    "kernel-pca": kernel_replay.replay,
    "lda": lda_replay.replay,
}
