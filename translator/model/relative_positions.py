"""T5's relative positions: a learnt attention bias for each head and distance."""

import math

import torch
from torch import Tensor, nn

BUCKETS = 32
FARTHEST = 128  # all that lies further off shares the last bucket


class RelativePositions(nn.Module):
    buckets: Tensor  # for each distance from -FARTHEST to FARTHEST, counted from key to query

    def __init__(self, heads: int, causal: bool) -> None:
        super().__init__()
        self.causal = causal
        self.table = nn.Parameter(torch.zeros(BUCKETS, heads))
        distances = torch.arange(-FARTHEST, FARTHEST + 1)
        if causal:
            buckets = _bucket(distances.clamp(min=0), BUCKETS)
        else:
            buckets = _bucket(distances.abs(), BUCKETS // 2) + (distances < 0) * (BUCKETS // 2)
        self.register_buffer("buckets", buckets, persistent=False)

    def forward(self, visible: Tensor) -> Tensor:
        """visible (B, queries, keys) → a bias (B or 1, H, queries, keys)"""
        if self.causal:
            # A query is the last key that it sees. Other hypotheses' keys add no distance.
            distances = visible.sum(dim=2, keepdim=True) - visible.cumsum(dim=2)
        else:
            places = torch.arange(visible.shape[2], device=visible.device)
            distances = (places[:, None] - places).unsqueeze(0)
        buckets = self.buckets[distances.clamp(-FARTHEST, FARTHEST) + FARTHEST]
        return self.table[buckets].permute(0, 3, 1, 2)


def _bucket(distances: Tensor, count: int) -> Tensor:
    """Half of the buckets hold one distance each. The rest widen geometrically."""
    exact = count // 2
    share = (distances.clamp(min=exact) / exact).log() / math.log(FARTHEST / exact)
    return distances.minimum(exact + (share * exact).long()).clamp(max=count - 1)
