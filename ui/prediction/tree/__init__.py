"""The decision tree, for any lab that predicts."""

from ui.prediction.tree.algorithm import ALGORITHM, DEPTH
from ui.prediction.tree.display import DISPLAY
from ui.prediction.tree.settings import NODE, adapt_to_data

__all__ = ["ALGORITHM", "DEPTH", "DISPLAY", "NODE", "adapt_to_data"]
