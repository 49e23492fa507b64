"""Sizes past which input is refused. All lie far above real use."""

MAX_LINE_CHARACTERS = 1_000_000
MAX_BEAM = 100  # and so the most alternatives
MAX_SEQUENCE_PIECES = 1024  # for a line that is not split: `raw`, or aligned with a given target
MAX_ALIGNED_WORDS = 1000
MAX_PAGE_WEIGHTS = 100_000_000  # on one HTML page: 25,000 ordinary pairs of the bundled model
