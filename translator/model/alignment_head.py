"""A small network that reads a frozen Transformer, and says which piece translates which.

Cross-attention shows where the decoder looks, which is often a word ahead, or at nothing. The
head is one more attention, trained for this alone, that also sees the piece once it is written.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from translator.architecture import Architecture
from translator.model.attention import HIDDEN

WIDTH, HEADS, CHANNELS = 128, 4, 16


class AlignmentHead(nn.Module):
    def __init__(self, shape: Architecture) -> None:
        super().__init__()
        self.keys = _Reader(shape.width, offsets=(-1, 0, 1))
        self.queries = _Reader(shape.width, offsets=(0, 1, 2))  # step t + 1 reads piece t
        self.mix = nn.Linear(HEADS + 2 * shape.decoder_layers * shape.heads, CHANNELS)
        # Links come in runs, so each cell of the matrix consults its neighbours.
        self.neighbours = nn.Conv2d(CHANNELS, CHANNELS, 3, padding=1)
        self.scores = nn.Conv2d(CHANNELS, 2, 3, padding=1)

    def forward(
        self,
        source_states: Tensor,  # (B, S, 2·D)
        target_states: Tensor,  # (B, T, 2·D)
        cross_attention: Tensor,  # (B, layers, H, T, S)
        source_mask: Tensor,  # (B, S)
        target_mask: Tensor,  # (B, T)
    ) -> tuple[Tensor, Tensor]:
        """Each target piece's choice (B, T, S + 1), and each source piece's (B, S, T + 1).

        They are probabilities, and the last choice is "no link".
        """
        keys, source_alone = self.keys(source_states, source_mask)
        queries, target_alone = self.queries(target_states, target_mask)
        likeness = queries.transpose(1, 2) @ keys.permute(0, 2, 3, 1)  # (B, HEADS, T, S)
        likeness = likeness.permute(0, 2, 3, 1) * (WIDTH // HEADS) ** -0.5
        real = (target_mask.unsqueeze(2) & source_mask.unsqueeze(1)).unsqueeze(3)  # (B, T, S, 1)
        looks = (cross_attention.flatten(1, 2).permute(0, 2, 3, 1) * 1e3 + 1).log() * real / 4
        cells = self.mix(torch.cat([likeness, looks, _shift(looks, 1)], dim=3))
        cells, real = cells.permute(0, 3, 1, 2), real.permute(0, 3, 1, 2)
        cells = cells.relu() * real
        cells = cells + self.neighbours(cells).relu() * real
        scores = self.scores(cells).float() + likeness.sum(dim=3).unsqueeze(1)
        scores = torch.where(real, scores, HIDDEN)
        return (
            torch.cat([scores[:, 0], target_alone], dim=2).softmax(dim=2),
            torch.cat([scores[:, 1].transpose(1, 2), source_alone], dim=2).softmax(dim=2),
        )


class _Reader(nn.Module):
    """A vector for each piece, from its own states and its neighbours', and a score for no link."""

    def __init__(self, width: int, offsets: tuple[int, ...]) -> None:
        super().__init__()
        self.offsets = offsets
        self.read = nn.Linear(2 * width, len(offsets) * WIDTH)
        self.context = nn.Linear(3 * WIDTH, 2 * WIDTH)
        self.update = nn.Linear(2 * WIDTH, WIDTH)
        self.alone = nn.Linear(2 * WIDTH, 1)

    def forward(self, states: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """(B, length, 2·D) → (B, length, HEADS, WIDTH / HEADS) and (B, length, 1)"""
        mask, halves = mask.unsqueeze(2), states.unflatten(2, (2, -1))
        normed = functional.layer_norm(halves, halves.shape[-1:]).flatten(2)
        parts = (self.read(normed) * mask).chunk(len(self.offsets), dim=2)
        x = torch.stack(list(map(_shift, parts, self.offsets))).sum(dim=0) * mask
        hidden = self.context(torch.cat([_shift(x, -1), x, _shift(x, 1)], dim=2)).relu()
        return (x + self.update(hidden)).unflatten(2, (HEADS, -1)), self.alone(hidden).float()


def _shift(x: Tensor, offset: int) -> Tensor:
    """Position i gets what was at i + offset, or zeros."""
    padded = functional.pad(x, (0, 0) * (x.dim() - 2) + (max(0, -offset), max(0, offset)))
    return padded[:, offset:] if offset >= 0 else padded[:, :offset]
