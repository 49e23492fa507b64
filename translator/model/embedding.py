"""Pieces and their positions as vectors."""

import torch
from torch import Tensor, nn

from translator.architecture import Architecture
from translator.model.dropout import Dropout


class Embedding(nn.Module):
    """One table serves the source, the target and, transposed, the output projection."""

    frequencies: Tensor

    def __init__(self, shape: Architecture, dropout: float) -> None:
        super().__init__()
        self.table = nn.Parameter(
            torch.randn(shape.vocabulary_size, shape.width) * shape.width**-0.5
        )
        self.scale = shape.width**0.5
        self.dropout = Dropout(dropout)
        self.sinusoidal = shape.positions == "sinusoidal"
        frequencies = 10_000 ** -(torch.arange(0, shape.width, 2) / shape.width)
        self.register_buffer("frequencies", frequencies, persistent=False)

    def forward(self, pieces: Tensor, positions: Tensor | None = None) -> Tensor:
        """pieces (B, length) at positions (length,) → (B, length, D)"""
        x = nn.functional.embedding(pieces, self.table) * self.scale
        if self.sinusoidal:
            if positions is None:
                positions = torch.arange(pieces.shape[1], device=pieces.device)
            angles = positions.unsqueeze(-1) * self.frequencies  # (length, D / 2)
            x = x + torch.cat([angles.sin(), angles.cos()], dim=-1)
        if torch.is_autocast_enabled(x.device.type):
            # Otherwise the residual stream stays in fp32, and every sublayer casts it both ways.
            x = x.to(torch.get_autocast_dtype(x.device.type))
        return self.dropout(x)
