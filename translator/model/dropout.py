"""Dropout with a cheaper source of randomness."""

import torch
from torch import Tensor, nn


class Dropout(nn.Module):
    """`nn.Dropout`, but on a CPU one 64-bit random number decides four elements, not one."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate

    def forward(self, x: Tensor) -> Tensor:
        if not self.training or self.rate == 0:
            return x
        if x.device.type != "cpu":
            return nn.functional.dropout(x, self.rate)
        words = torch.empty((x.numel() + 3) // 4, dtype=torch.int64).random_(-(2**63), None)
        draws = words.view(torch.int16)[: x.numel()].view(x.shape)
        # In place and in one type, as torch's CPU kernels vectorise that and not `>=`.
        last_dropped = round(self.rate * 2**16) - 2**15 - 1
        kept = draws.clamp_(last_dropped, last_dropped + 1).sub_(last_dropped)
        return x * kept.to(x.dtype).mul_(1 / (1 - self.rate))
