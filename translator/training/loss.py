"""The output projection and label-smoothed cross-entropy, fused.

Logits (tokens, V) are by far the largest tensor of a training step. Done plainly, they are
written and read about ten times in fp32. Here each chunk of them is made, turned into its
gradient by one softmax, and used up while it is still in the processor's cache.
"""

from typing import Any

import torch
from torch import Tensor

CHUNK_LOGITS = 12_000_000
CUDA_CHUNK_LOGITS = 200_000_000  # there, starting many small kernels costs more than memory does


def smoothed_cross_entropy(
    states: Tensor,  # (tokens, D); products run in its type
    table: Tensor,  # (V, D)
    labels: Tensor,  # (tokens,)
    smoothing: float,
    bias: Tensor | None = None,  # (V,)
    chances: Tensor | None = None,  # (V,), and 1 for every label
) -> Tensor:
    """Equals `cross_entropy(states @ table.T + bias, labels, label_smoothing=…, reduction="sum")`.

    With `chances`, it is an estimate of that: each piece joins the softmax with its chance, and
    then counts for as many as it stands for.
    """
    with torch.autocast(states.device.type, enabled=False):
        # loss = -log p(label) + smoothing · (the label's logit - the mean logit)
        mean_logits = states.sum(dim=0, dtype=table.dtype) @ table.mean(dim=0)
        if bias is not None:
            mean_logits = mean_logits + len(states) * bias.mean()
        if chances is not None:
            drawn = torch.rand_like(chances) < chances
            pieces, labels = drawn.nonzero().squeeze(1), drawn.cumsum(dim=0)[labels] - 1
            table = table.index_select(0, pieces)
            bias = ((0 if bias is None else bias) - chances.log())[pieces]
        loss: Tensor = _FusedCrossEntropy.apply(states, table, bias, labels, smoothing)
        return loss - smoothing * mean_logits


class _FusedCrossEntropy(torch.autograd.Function):
    """The sum of -log p(label) + smoothing · the label's logit."""

    @staticmethod
    def forward(
        ctx: Any,
        states: Tensor,
        table: Tensor,
        bias: Tensor | None,
        labels: Tensor,
        smoothing: float,
    ) -> Tensor:
        weights, offsets = table.to(states.dtype), None if bias is None else bias.to(states.dtype)
        states_gradient = torch.empty_like(states)
        table_gradient = torch.zeros_like(table)
        bias_gradient = table.new_zeros(len(table)) if ctx.needs_input_grad[2] else None
        loss = table.new_zeros(())
        chunk_logits = CUDA_CHUNK_LOGITS if states.is_cuda else CHUNK_LOGITS
        chunks = -(-len(states) * len(table) // chunk_logits)
        for x, x_gradient, ids in zip(
            *(t.chunk(chunks) for t in (states, states_gradient, labels)), strict=True
        ):
            logits = torch.nn.functional.linear(x, weights, offsets)
            label = torch.arange(len(logits), device=labels.device), ids
            probabilities = logits.softmax(dim=-1)
            correct = probabilities[label].to(table.dtype)
            loss -= correct.clamp(min=torch.finfo(states.dtype).tiny).log().sum()
            loss += smoothing * logits[label].to(table.dtype).sum()
            gradient = probabilities.index_put_(label, (correct - 1 + smoothing).to(states.dtype))
            torch.mm(gradient, weights, out=x_gradient)
            table_gradient += gradient.T @ x
            if bias_gradient is not None:
                bias_gradient += gradient.sum(dim=0, dtype=table.dtype)
        ctx.gradients = states_gradient, table_gradient, bias_gradient
        return loss

    @staticmethod
    def backward(ctx: Any, scale: Tensor) -> tuple[Tensor | None, ...]:
        gradients = ctx.__dict__.pop("gradients")
        return *(None if each is None else each * scale for each in gradients), None, None
