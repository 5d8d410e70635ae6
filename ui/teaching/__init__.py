"""Lessons, theory screens and exercises."""
