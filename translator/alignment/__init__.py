"""From cross-attention between pieces to links between words, and pictures of both."""
