"""Dimensionality reduction. One fit holds every axis, and `n_components` only picks from it."""
