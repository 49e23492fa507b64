"""The whole model: embeddings, a stack of encoder layers and a stack of decoder layers.

It keeps no state between calls. Whoever decodes step by step owns the cache.
"""

from collections.abc import Iterable
from typing import NamedTuple, cast

import torch
from torch import Tensor, nn

from translator.architecture import Architecture
from translator.model.attention import KeysValues, attention_bias, causal_mask
from translator.model.embedding import Embedding
from translator.model.layers import DecoderLayer, EncoderLayer, make_norm
from translator.model.relative_positions import RelativePositions


class Memory(NamedTuple):
    """The encoded source, as cross-attention reads it."""

    projected: list[KeysValues]  # (B, S, D) for each decoder layer
    padding_bias: Tensor  # (B, 1, 1, S)
    states: Tensor | None = None  # (B, S, D), before that projection: for the alignment head


class Decoded(NamedTuple):
    states: Tensor  # (B, T, D)
    cache: list[KeysValues]  # (B, cached + T, D) for each layer
    cross_attention: list[Tensor]  # (B, H, T, S) for each layer


class Transformer(nn.Module):
    def __init__(self, shape: Architecture, dropout: float = 0.0) -> None:
        super().__init__()
        self.shape = shape
        self.embedding = Embedding(shape, dropout)
        self.encoder = nn.ModuleList(
            EncoderLayer(shape, dropout) for _ in range(shape.encoder_layers)
        )
        self.encoder_norm = make_norm(shape) if shape.norm_first else nn.Identity()
        self.decoder = nn.ModuleList(
            DecoderLayer(shape, dropout) for _ in range(shape.decoder_layers)
        )
        self.decoder_norm = make_norm(shape) if shape.norm_first else nn.Identity()

        # Only pretrained models have these.
        relative = shape.positions == "relative"
        self.encoder_positions = RelativePositions(shape.heads, causal=False) if relative else None
        self.decoder_positions = RelativePositions(shape.heads, causal=True) if relative else None
        self.logits_bias = (
            nn.Parameter(torch.zeros(shape.vocabulary_size)) if shape.biases else None
        )

        for name, weight in self.named_parameters():
            if name.endswith("output.weight"):
                nn.init.zeros_(weight)  # every sublayer starts as the identity
            if name == "decoder_norm.weight":
                # So the last state starts as the input piece's embedding, whose own logit would
                # be by far the highest. Turning half of its signs makes the first guesses even.
                nn.init.constant_(weight[::2], -1.0)

    def forward(self, source: Tensor, source_mask: Tensor, target: Tensor) -> Decoded:
        """All of target (B, T) in one pass. Its padding comes last, so causality hides it."""
        memory = self.encode(source, source_mask)
        return self.decode(target, causal_mask(target.shape[1], target.device), memory)

    def encode(self, source: Tensor, source_mask: Tensor) -> Memory:
        """source (B, S); source_mask (B, S) is false at padding."""
        visible = source_mask.unsqueeze(1)
        bias = padding_bias = attention_bias(visible)
        if self.encoder_positions:
            bias = bias + self.encoder_positions(visible)
        x = self.embedding(source)
        for layer in self.encoder:
            x = layer(x, bias)
        memory = self.encoder_norm(x)  # (B, S, D)
        # Projected here, once a sentence, so that no decoding step has to.
        layers = cast(Iterable[DecoderLayer], self.decoder)
        projected = [layer.cross_attention.attention.project(memory) for layer in layers]
        return Memory(projected, padding_bias, memory)

    def decode(
        self,
        target: Tensor,  # (B, T)
        visible: Tensor,  # (B, T, cached + T): which target positions each of the T may see
        memory: Memory,
        cache: list[KeysValues] | None = None,
        positions: Tensor | None = None,  # (T,), if they do not count from 0
    ) -> Decoded:
        causal_bias = attention_bias(visible)
        if self.decoder_positions:
            causal_bias = causal_bias + self.decoder_positions(visible)
        x = self.embedding(target, positions)
        new_cache, cross_attention = [], []
        for i, layer in enumerate(self.decoder):
            x, seen, weights = layer(
                x,
                causal_bias,
                cache[i] if cache else None,
                memory.projected[i],
                memory.padding_bias,
            )
            new_cache.append(seen)
            cross_attention.append(weights)
        return Decoded(self.decoder_norm(x), new_cache, cross_attention)

    def logits(self, states: Tensor) -> Tensor:
        """(..., D) → (..., V)"""
        return nn.functional.linear(states, self.embedding.table, self.logits_bias)
