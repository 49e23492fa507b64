"""Multi-head attention: softmax(Q Kᵀ / √d + bias) V.

The encoder's self-attention, the decoder's masked self-attention and cross-attention are all
this one module. They differ in where the keys and values come from, and in the bias.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

# Added to the score of a key that may not be seen. Unlike -inf, it cannot make a NaN.
HIDDEN = -1e30


class KeysValues(NamedTuple):
    keys: Tensor  # (B, H, keys, d)
    values: Tensor  # (B, H, keys, d)

    def extend(self, later: "KeysValues") -> "KeysValues":
        return KeysValues(
            torch.cat([self.keys, later.keys], dim=2), torch.cat([self.values, later.values], dim=2)
        )


class MultiHeadAttention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.head_width = width // heads
        self.query = nn.Linear(width, width, bias=False)
        self.key = nn.Linear(width, width, bias=False)
        self.value = nn.Linear(width, width, bias=False)
        self.output = nn.Linear(width, width, bias=False)

    def project(self, x: Tensor) -> KeysValues:
        """x (B, keys, D) is what will be attended to. Apart from `forward`, so it can be cached."""
        return KeysValues(self._split_heads(self.key(x)), self._split_heads(self.value(x)))

    def forward(self, x: Tensor, attended: KeysValues, bias: Tensor) -> tuple[Tensor, Tensor]:
        """x (B, queries, D) → its update (B, queries, D) and the weights (B, H, queries, keys)."""
        queries = self._split_heads(self.query(x))  # (B, H, queries, d)
        scores = (queries @ attended.keys.mT).float() * self.head_width**-0.5 + bias
        weights = scores.softmax(dim=-1)  # in fp32, and with each row's maximum subtracted
        mixed = weights.to(attended.values.dtype) @ attended.values  # (B, H, queries, d)
        return self.output(mixed.transpose(1, 2).flatten(2)), weights

    def _split_heads(self, x: Tensor) -> Tensor:
        """(B, length, D) → (B, H, length, d)"""
        return x.unflatten(2, (self.heads, self.head_width)).transpose(1, 2)


def attention_bias(visible: Tensor) -> Tensor:
    """Booleans (B, queries, keys) → a bias (B, 1, queries, keys). B and queries may be 1."""
    return torch.where(visible, 0.0, HIDDEN).unsqueeze(1)


def causal_mask(length: int, device: torch.device) -> Tensor:
    """(1, T, T): each position sees itself and those before it."""
    return torch.ones(1, length, length, dtype=torch.bool, device=device).tril()
