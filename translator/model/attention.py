"""Multi-head attention: softmax(Q Kᵀ / √d + bias) V.

The encoder's self-attention, the decoder's masked self-attention and cross-attention are all
this one module. They differ in where the keys and values come from, and in the bias, which is
the mask: 0 for a key that may be seen, and very negative otherwise. (`biases` are nn.Linear's.)
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

# Added to the score of a key that may not be seen. Unlike -inf, it cannot make a NaN.
HIDDEN = -1e30


class KeysValues(NamedTuple):
    keys: Tensor  # (B, keys, D)
    values: Tensor  # (B, keys, D)

    def extend(self, later: "KeysValues") -> "KeysValues":
        return KeysValues(
            torch.cat([self.keys, later.keys], dim=1), torch.cat([self.values, later.values], dim=1)
        )


class MultiHeadAttention(nn.Module):
    def __init__(self, width: int, heads: int, biases: bool = False) -> None:
        super().__init__()
        self.query = nn.Linear(width, width, bias=biases)
        self.key = nn.Linear(width, width, bias=biases)
        self.value = nn.Linear(width, width, bias=biases)
        self.attend = ScaledDotProductAttention(heads)
        self.output = nn.Linear(width, width, bias=biases)

    def project(self, x: Tensor) -> KeysValues:
        """x (B, keys, D) is what will be attended to. Apart from `forward`, so it can be cached."""
        return KeysValues(self.key(x), self.value(x))

    def forward(self, x: Tensor, attended: KeysValues, bias: Tensor) -> tuple[Tensor, Tensor]:
        """x (B, queries, D) → its update (B, queries, D) and the weights (B, H, queries, keys)."""
        mixed, weights = self.attend(self.query(x), attended.keys, attended.values, bias)
        return self.output(mixed), weights


class ScaledDotProductAttention(nn.Module):
    def __init__(self, heads: int) -> None:
        super().__init__()
        self.heads = heads

    def forward(
        self, queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor
    ) -> tuple[Tensor, Tensor]:
        queries, keys, values = map(self._split_heads, (queries, keys, values))
        scores = (queries @ keys.mT).float() * keys.shape[-1] ** -0.5 + bias
        weights = scores.softmax(dim=-1)  # in fp32, and with each row's maximum subtracted
        mixed = weights.to(values.dtype) @ values  # (B, H, queries, d)
        return mixed.transpose(1, 2).flatten(2), weights

    def _split_heads(self, x: Tensor) -> Tensor:
        """(B, length, D) → (B, H, length, d)"""
        return x.unflatten(2, (self.heads, -1)).transpose(1, 2)


def attention_bias(visible: Tensor) -> Tensor:
    """Booleans (B, queries, keys) → a bias (B, 1, queries, keys). B and queries may be 1."""
    return torch.where(visible, 0.0, HIDDEN).unsqueeze(1)


def causal_mask(length: int, device: torch.device) -> Tensor:
    """(1, T, T): each position sees itself and those before it."""
    return torch.ones(1, length, length, dtype=torch.bool, device=device).tril()
