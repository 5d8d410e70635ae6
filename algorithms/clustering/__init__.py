"""Clustering algorithms, their scores, and evidence for choosing their settings."""
