"""The optional last stage: an alignment head, taught by a statistical aligner's links."""
