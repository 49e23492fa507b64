"""Holds the ONNX that is written by hand to the torch code that it stands for.

Tracing does not look inside these parts, so an edit to one would not reach the graphs.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from translator.conversion.onnx.builder import GraphBuilder, SharedWeights
from translator.conversion.onnx.lowering import Lowering, NoOnnxFormError
from translator.conversion.onnx.quantisation import Table
from translator.graph_loading import open_graph
from translator.model.attention import MultiHeadAttention, attention_bias, causal_mask
from translator.model.transformer import Transformer

EXACT, ROUNDED = 1e-3, 0.1  # relative errors; the table's integers give about 0.01


@torch.no_grad()
def check_untraced(model: Transformer, table: Table) -> None:
    random, shape = torch.Generator().manual_seed(0), model.shape
    x, keys, values = torch.randn(3, 1, 24, shape.width, generator=random)
    pieces = torch.randint(shape.vocabulary_size, (1, 24), generator=random)
    visible = causal_mask(24, x.device)

    def check(
        name: str,
        expected: Tensor,
        build: Callable[..., Any],
        *inputs: Tensor,
        error: float = EXACT,
    ) -> None:
        found = _run(model, table, build, inputs)
        limit = error * expected.norm()
        if not (found.shape == expected.shape and (found - expected).norm() <= limit):
            raise NoOnnxFormError(f"{name} differs from its ONNX form in lowering.py.")

    def calling(module: Callable[..., Any]) -> Callable[..., Any]:
        return lambda lowering, *names: lowering.run(lambda wrap: module(*map(wrap, names)))

    attend = next(m.attend for m in model.modules() if isinstance(m, MultiHeadAttention))
    rest, scaled = (keys, values, attention_bias(visible)), x * (shape.width // shape.heads) ** -0.5
    mixed = calling(lambda *inputs: attend(*inputs)[0])
    check("ScaledDotProductAttention", attend(x, *rest)[0], mixed, scaled, *rest)
    check("Embedding", model.embedding(pieces), calling(model.embedding), pieces, error=ROUNDED)
    for positions in filter(None, [model.encoder_positions, model.decoder_positions]):
        check("RelativePositions", positions(visible), calling(positions), visible)

    def project(lowering: Lowering, states: str) -> str:
        return lowering.logits(states, table.integers[pieces[0]].T, table.scales[pieces[0]])

    # The graph's product leaves out the bias, and the table's centre.
    logits = model.logits(x) - model.logits(0 * x) - x @ torch.from_numpy(table.centre)[:, None]
    check("Transformer.logits", logits[..., pieces[0]], project, x, error=ROUNDED)


def _run(
    model: Transformer, table: Table, build: Callable[..., str], inputs: tuple[Tensor, ...]
) -> Tensor:
    graph = GraphBuilder(weights := SharedWeights())
    arrays = {f"input_{i}": tensor.numpy() for i, tensor in enumerate(inputs)}
    names = [graph.input(name, array.dtype, *array.shape) for name, array in arrays.items()]
    output = build(Lowering(model, table, {}, graph, expand_bias=True), *names)
    session = open_graph(graph.finish({"output": output}), bytes(weights.data) or None)
    return torch.from_numpy(session.run(None, arrays)[0])
