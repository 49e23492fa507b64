"""Defaults that the class and the command line share."""

BEAM = 4
LENGTH_PENALTY = 1.0
BATCH_SIZE = 64
