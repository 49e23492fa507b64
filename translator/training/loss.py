"""The output projection and label-smoothed cross-entropy, fused.

Logits (tokens, V) are by far the largest tensor of a training step. Done plainly, they are
written and read about ten times in fp32. Here each chunk of them is made, turned into its
gradient by one softmax, and used up while it is still in the processor's cache.
"""

from typing import Any

import torch
from torch import Tensor

CHUNK_TOKENS = 1024


def smoothed_cross_entropy(
    states: Tensor, table: Tensor, labels: Tensor, smoothing: float
) -> Tensor:
    """Equals `cross_entropy(states @ table.T, labels, label_smoothing=…, reduction="sum")`.

    states (tokens, D), table (V, D), labels (tokens,). Products run in the type of `states`.
    """
    with torch.autocast(states.device.type, enabled=False):
        loss: Tensor = _FusedCrossEntropy.apply(states, table, labels, smoothing)
    return loss


class _FusedCrossEntropy(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, states: Tensor, table: Tensor, labels: Tensor, smoothing: float
    ) -> Tensor:
        weights = table.to(states.dtype)
        states_gradient = torch.empty_like(states)
        table_gradient = torch.zeros_like(table)
        loss = table.new_zeros(())
        for start in range(0, len(states), CHUNK_TOKENS):
            rows = slice(start, start + CHUNK_TOKENS)
            logits = states[rows] @ weights.T
            label = torch.arange(len(logits), device=labels.device), labels[rows]
            probabilities = logits.softmax(dim=-1)
            correct = probabilities[label].to(table.dtype)
            # loss = -log p(label) + smoothing · (the label's logit - the mean logit)
            loss -= correct.clamp(min=torch.finfo(states.dtype).tiny).log().sum()
            loss += smoothing * logits[label].to(table.dtype).sum()
            gradient = probabilities.index_put_(label, (correct - 1 + smoothing).to(states.dtype))
            torch.mm(gradient, weights, out=states_gradient[rows])
            table_gradient += gradient.T @ states[rows]

        # The mean logit is linear in both inputs, so its share needs no pass over the logits.
        states_sum, table_mean = states.sum(dim=0, dtype=table.dtype), table.mean(dim=0)
        loss -= smoothing * (states_sum @ table_mean)
        states_gradient -= (smoothing * table_mean).to(states.dtype)
        table_gradient -= smoothing / len(table) * states_sum
        ctx.save_for_backward(states_gradient, table_gradient)
        return loss

    @staticmethod
    def backward(ctx: Any, scale: Tensor) -> tuple[Tensor, Tensor, None, None]:
        states_gradient, table_gradient = ctx.saved_tensors
        return states_gradient * scale, table_gradient * scale, None, None
