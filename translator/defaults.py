"""Defaults that the class and the command line share."""

BEAM = 4
LENGTH_PENALTY = 1.0
BATCH_SIZE = 64
BLOCK_LINES = 4000  # enough to sort into even batches, few enough to keep memory flat
BLOCK_ALIGNMENTS = 400  # each holds every head's weights
