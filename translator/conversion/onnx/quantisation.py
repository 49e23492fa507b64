"""The integers that stand for weights and activations.

A scale taken from a whole batch's activations, as is usual, would make a sentence's translation
depend on its neighbours. Our own models get scales that are fixed at export. Pretrained ones have
outliers that no fixed range holds, so their graphs scale each position on its own.
"""

from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from translator.model.transformer import Transformer
from translator.text.tokenizer import END, START

# Seven bits. Without VNNI, processors add two products in 16 bits: 2 · 255 · 64 still fits.
WEIGHT_LIMIT = 64


class Weights(NamedTuple):
    integers: NDArray[np.int8]  # (outputs, inputs)
    scales: NDArray[np.float32]  # (outputs,)


class Table(NamedTuple):
    """An embedding is its integers · its scale · spread + centre.

    A few dimensions of a trained table dwarf the rest, and would take all of a row's seven bits.
    As an output projection it needs no centre, which adds the same to every logit.
    """

    integers: NDArray[np.int8]  # (V, D)
    scales: NDArray[np.float32]  # (V,)
    spread: NDArray[np.float32]  # (D,)
    centre: NDArray[np.float32]  # (D,)


class Range(NamedTuple):
    """An activation is (its byte - zero) · scale."""

    scale: NDArray[np.float32]
    zero: NDArray[np.uint8]


def quantise(weight: Tensor) -> Weights:
    weight = weight.detach()
    scales = weight.abs().amax(dim=1).clamp(min=1e-12) / WEIGHT_LIMIT
    return Weights((weight / scales[:, None]).round().to(torch.int8).numpy(), scales.numpy())


@torch.no_grad()
def quantise_table(table: Tensor) -> Table:
    spread, centre = table.std(dim=0).clamp(min=1e-12), table.mean(dim=0)
    return Table(*quantise((table - centre) / spread), spread.numpy(), centre.numpy())


@torch.no_grad()
def measure_ranges(model: Transformer, table: Table) -> dict[nn.Module, Range]:
    """The range of each linear map's input, and under `model` that of the output projection's.

    It needs no corpus: the model reads random pieces, and then its own translation of them.
    """
    if not model.shape.is_native:
        return {}
    bounds: dict[nn.Module, tuple[float, float]] = {}

    def note(module: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        low, high = bounds.get(module, (0.0, 1e-6))
        bounds[module] = min(low, float(inputs[0].min())), max(high, float(inputs[0].max()))

    hooks = [m.register_forward_pre_hook(note) for m in model.modules() if isinstance(m, nn.Linear)]
    random = torch.Generator().manual_seed(0)
    for length in (2, 4, 8, 16, 32):
        shape = 256 // length, length
        source = torch.randint(END + 1, model.shape.vocabulary_size, shape, generator=random)
        source[:, -1] = END
        memory = model.encode(source, torch.ones(shape, dtype=torch.bool))
        pieces, cache = torch.full((len(source), 1), START), None
        for position in range(length + 2):
            visible = torch.ones(1, 1, position + 1, dtype=torch.bool)
            states, cache, _ = model.decode(
                pieces, visible, memory, cache, torch.tensor([position])
            )
            note(model, (states * torch.from_numpy(table.spread),))
            pieces = model.logits(states).argmax(dim=-1)
    for hook in hooks:
        hook.remove()
    return {module: _range(low, high) for module, (low, high) in bounds.items()}


def _range(low: float, high: float) -> Range:
    scale = (high - low) / 255
    return Range(np.array(scale, np.float32), np.array(round(-low / scale), np.uint8))
