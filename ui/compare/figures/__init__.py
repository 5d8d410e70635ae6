"""Several results of one family, side by side."""
