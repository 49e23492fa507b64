"""A quick statistical aligner: IBM Model 1 with a preference for the diagonal, by online EM."""

import torch
from torch import Tensor

from translator.text.tokenizer import PAD

SLOTS = 2**25  # counts of (source, target) share a hash table, as V² of them would not fit


class Lexicon:
    """How often each source id gave each target id. The ids may stand for pieces or for words."""

    def __init__(self, ids: int) -> None:
        self._counts, self._totals = torch.full((SLOTS,), 1e-3), torch.ones(ids)

    def align(self, source: Tensor, target: Tensor) -> Tensor:
        """Which source id each target id came from, (B, T, S). Adds that to the counts."""
        slots = (source.unsqueeze(1) * 1_000_003 + target.unsqueeze(2)) & (SLOTS - 1)
        chances = self._counts.take(slots) * ((source != PAD) / self._totals[source]).unsqueeze(1)
        rows, columns = (torch.linspace(0, 1, side.shape[1]) for side in (target, source))
        chances *= (-4 * (rows[:, None] - columns).abs()).exp()
        chances *= (target != PAD).unsqueeze(2) / chances.sum(dim=2, keepdim=True)
        self._counts.index_add_(0, slots.flatten(), chances.flatten())
        self._totals.index_add_(0, source.flatten(), chances.sum(dim=1).flatten())
        return chances

    def discount(self) -> None:
        """Ends a warm-up, whose counts were guesses."""
        self._counts *= 0.1
        self._totals *= 0.1
