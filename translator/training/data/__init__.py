"""Corpora to batches: `corpus` → `cleaning` → `preparation` → `store` → `plan` → `loader`."""
