"""Which target pieces a source sentence may call for: a small share of the vocabulary."""

import io
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from translator.text.tokenizer import END


class Shortlist:
    """Pairs (source piece, target piece). Every source ends in END, which lists the common ones."""

    def __init__(self, pairs: NDArray[np.integer]) -> None:
        """`pairs` (n, 2) is sorted by its first column."""
        self.pairs = pairs
        self._targets = pairs[:, 1].astype(np.intp)
        self._starts: list[int] = [0, *np.bincount(pairs[:, 0]).cumsum().tolist()]

    def pieces_for(self, source: Sequence[int]) -> NDArray[np.intp]:
        """With repeats. The source's own pieces are among them, so that names can be copied."""
        starts, known = self._starts, len(self._starts) - 1
        lists = [self._targets[starts[p] : starts[p + 1]] for p in source if p < known]
        return np.concatenate([*lists, [*source, END]])

    def union(self, other: "Shortlist") -> "Shortlist":
        return Shortlist(np.unique(np.concatenate([self.pairs, other.pairs]), axis=0))

    def to_bytes(self) -> bytes:
        stream = io.BytesIO()
        np.save(stream, self.pairs.astype(np.min_scalar_type(self.pairs.max())))
        return stream.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Shortlist":
        return cls(np.load(io.BytesIO(data), allow_pickle=False))
