"""Pieces and their positions as vectors."""

import torch
from torch import Tensor, nn

from translator.model.dropout import Dropout


class Embedding(nn.Module):
    """One table serves the source, the target and, transposed, the output projection."""

    frequencies: Tensor

    def __init__(self, vocabulary_size: int, width: int, dropout: float) -> None:
        super().__init__()
        self.table = nn.Parameter(torch.randn(vocabulary_size, width) * width**-0.5)
        self.scale = width**0.5
        self.dropout = Dropout(dropout)
        frequencies = 10_000 ** -(torch.arange(0, width, 2) / width)
        self.register_buffer("frequencies", frequencies, persistent=False)

    def forward(self, pieces: Tensor, positions: Tensor | None = None) -> Tensor:
        """pieces (B, length) at positions (length,) → (B, length, D)"""
        if positions is None:
            positions = torch.arange(pieces.shape[1], device=pieces.device)
        angles = positions.unsqueeze(-1) * self.frequencies  # (length, D / 2)
        sinusoids = torch.cat([angles.sin(), angles.cos()], dim=-1)
        x = nn.functional.embedding(pieces, self.table) * self.scale + sinusoids
        if torch.is_autocast_enabled(x.device.type):
            # Otherwise the residual stream stays in fp32, and every sublayer casts it both ways.
            x = x.to(torch.get_autocast_dtype(x.device.type))
        return self.dropout(x)
