"""From corpora to a trained model.

`run.py` leads through the rest: `settings` → `data/` → `module` with its `callbacks/`.
"""
