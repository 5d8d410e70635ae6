"""Decision trees: growing, pruning, and the arithmetic of a split."""
