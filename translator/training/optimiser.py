"""Muon for the layers' matrices and AdamW for the rest, as one optimiser.

`torch.optim.Muon` computes the same update, but a matrix at a time and always in bf16.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from translator.training.hardware import has_fast_bf16

MOMENTUM = 0.95
NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)  # Keller Jordan's coefficients, for five steps


class MuonAdamW(torch.optim.AdamW):
    def __init__(self, model: nn.Module, weight_decay: float) -> None:
        matrices = [module.weight for module in model.modules() if isinstance(module, nn.Linear)]
        taken = set(matrices)
        rest = [weight for weight in model.parameters() if weight not in taken]
        groups: list[dict[str, Any]] = [
            {"params": rest, "weight_decay": 0.0},
            {"params": matrices, "weight_decay": weight_decay},
        ]
        super().__init__(groups, lr=0.0, betas=(0.9, 0.98), fused=True)
        # A fused optimiser says that it unscales gradients itself, and Lightning then won't clip.
        self._step_supports_amp_scaling = False

    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        loss = closure() if closure else None
        group = self.param_groups[1]
        same_shape = defaultdict(list)
        for matrix in group["params"]:
            same_shape[matrix.shape].append(matrix)
        for matrices in same_shape.values():
            self._muon(matrices, group["lr"], group["weight_decay"])
        super().step()  # passes over the matrices, whose gradients are gone
        return loss

    @torch.no_grad()
    def _muon(self, matrices: list[Tensor], rate: float, weight_decay: float) -> None:
        first = matrices[0]
        dtype = torch.bfloat16 if has_fast_bf16(first.device.type) else first.dtype
        directions = first.new_empty(len(matrices), *first.shape, dtype=dtype)
        for matrix, direction in zip(matrices, directions, strict=True):
            assert matrix.grad is not None
            state = self.state[matrix]
            if not state:
                state.update(momentum=torch.zeros_like(matrix), step=torch.zeros(()))
            state["momentum"].lerp_(matrix.grad, 1 - MOMENTUM)
            direction.copy_(matrix.grad.lerp_(state["momentum"], MOMENTUM))  # Nesterov
            matrix.grad = None
        size = 0.2 * max(first.shape) ** 0.5  # as large as AdamW's updates, so one rate serves both
        for matrix, update in zip(matrices, orthogonalise(directions), strict=True):
            matrix.mul_(1 - rate * weight_decay).sub_(update, alpha=rate * size)


def orthogonalise(x: Tensor) -> Tensor:
    """Brings the singular values of each matrix in x (matrices, rows, columns) close to 1."""
    a, b, c = NEWTON_SCHULZ
    tall = x.shape[1] > x.shape[2]
    x = x / torch.linalg.vector_norm(x, dim=(1, 2), keepdim=True).clamp(min=1e-7)
    for _ in range(5):
        gram = x.mT @ x if tall else x @ x.mT
        polynomial = torch.baddbmm(gram, gram, gram, beta=b, alpha=c)
        x = torch.baddbmm(x, *((x, polynomial) if tall else (polynomial, x)), beta=a)
    return x
