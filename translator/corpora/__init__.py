"""Parallel text, wherever it lies and however it was saved, as pairs of strings."""
