"""Follows the model's own code with torch.fx, and writes an ONNX Runtime kernel for each step.

`torch.onnx.export` would spell attention out in a dozen nodes. When one sentence is decoded, a
node costs more than its arithmetic, so each box of the model becomes as few as possible here.
"""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from onnx import TensorProto
from torch import fx, nn

from translator.conversion.onnx.builder import GraphBuilder, Operand
from translator.conversion.onnx.quantisation import Range, quantise
from translator.model.attention import ScaledDotProductAttention
from translator.model.dropout import Dropout
from translator.model.embedding import Embedding
from translator.model.transformer import Transformer

_BOXES = (nn.Linear, nn.LayerNorm, Dropout, Embedding, ScaledDotProductAttention)


@dataclass(frozen=True)
class Rectified:
    """The ReLU of a product. It costs nothing: that product goes straight to unsigned bytes."""

    name: str


class Lowering:
    def __init__(
        self,
        model: Transformer,
        ranges: dict[nn.Module, Range],
        graph: GraphBuilder,
        expand_bias: bool,
    ) -> None:
        self.model, self.ranges, self.graph = model, ranges, graph
        self.expand_bias = expand_bias
        self.cached_length = ""  # (B,), in a graph that has a cache
        self._factors: dict[str, tuple[Operand, ...]] = {}

    def run(self, function: Callable[[Callable[[Any], Any]], Any]) -> Any:
        """`function(wrap)` calls the model on wrapped graph values. Returns its results' values."""
        tracer = _Tracer()
        values: dict[fx.Node, Any] = {}

        def wrap(value: Any) -> fx.Proxy:
            proxy = tracer.create_proxy("placeholder", f"input_{len(values)}", (), {})
            values[proxy.node] = value
            return proxy

        traced = tracer.trace(_Root(self.model, lambda: function(wrap)))
        *nodes, output = traced.nodes
        for node in nodes:
            args, kwargs = fx.map_arg((node.args, node.kwargs), values.__getitem__)
            if node.op == "call_module":
                values[node] = self._module(tracer.root.get_submodule(node.target), *args)
            elif node.op != "placeholder":
                values[node] = self._function(node.target, *args, **kwargs)
        return fx.map_arg(output.args[0], values.__getitem__)

    def _function(self, target: Any, *args: Any, **kwargs: Any) -> Any:
        add = self.graph.add
        if target is operator.getitem:
            return args[0][args[1]]
        if target is operator.add:
            return add("Add", *args)
        if target is torch.cat:
            # The cache comes with room to spare, and grows in place.
            return add("TensorScatter", *args[0], self.cached_length, axis=kwargs["dim"])
        if target is torch.where:
            return add("Where", args[0], *(np.array(x, np.float32) for x in args[1:]))
        if target == "unsqueeze":
            return add("Unsqueeze", args[0], np.array([args[1]]))
        if target == "relu":
            return Rectified(args[0])
        raise NotImplementedError(f"The model calls {target}, which has no ONNX form yet.")

    def _module(self, module: nn.Module, x: Any, *rest: Any) -> Any:
        if isinstance(module, nn.Linear):
            integers, scales = quantise(module.weight)
            return self.product(x, module, integers.T, scales)
        if isinstance(module, nn.LayerNorm):
            gain, shift = module.weight.detach().numpy(), module.bias.detach().numpy()
            return self.graph.add("LayerNormalization", x, gain, shift, epsilon=module.eps)
        if isinstance(module, Embedding):
            return self._embedding(module, x, *rest)
        if isinstance(module, ScaledDotProductAttention):
            return self._attention(x, *rest)
        return x  # dropout

    def product(self, x: str | Rectified, user: nn.Module, matrix: Operand, scales: Operand) -> str:
        """x times an int8 matrix (inputs, outputs), with x in the range measured for `user`."""
        add, (scale, zero) = self.graph.add, self.ranges[user]
        if isinstance(x, Rectified):
            assert zero == 0
            integers = add("QLinearMatMul", *self._factors[x.name], scale, zero)
        else:
            integers = add("QuantizeLinear", x, scale, zero)
        product = add("MatMulIntegerToFloat", integers, matrix, scale, scales, zero)
        if not isinstance(scales, str):
            zeros = np.zeros(len(scales), np.int8)
            self._factors[product] = integers, scale, zero, matrix, scales, zeros
        return product

    def table_rows(self, pieces: str) -> tuple[str, str]:
        """The int8 embeddings of these pieces, and their scales."""
        integers, scales = quantise(self.model.embedding.table)
        return self.graph.add("Gather", integers, pieces), self.graph.add("Gather", scales, pieces)

    def _embedding(self, module: Embedding, pieces: str, positions: str | None = None) -> str:
        add = self.graph.add
        integers, scales = quantise(module.table)
        rows = add("Cast", add("Gather", integers, pieces), to=TensorProto.FLOAT)
        rows = add("Mul", rows, add("Gather", scales[:, None] * np.float32(module.scale), pieces))
        if positions is None:
            length = add("Squeeze", add("Shape", pieces, start=1))
            counted = add("Range", np.array(0), length, np.array(1))
            positions = add("Unsqueeze", add("Cast", counted, to=TensorProto.FLOAT), np.array([1]))
        # The cosines are sines a quarter turn ahead.
        frequencies = module.frequencies.numpy()
        turn = np.repeat(np.array([0, np.pi / 2], np.float32), len(frequencies))
        angles = add("Add", add("Mul", positions, np.tile(frequencies, 2)), turn)
        return add("Add", rows, add("Sin", angles))

    def _attention(self, queries: str, keys: str, values: str, bias: str) -> list[str]:
        graph, heads = self.graph, self.model.shape.heads
        if self.expand_bias:  # the kernel wants a row of the bias for each query
            rows = graph.add("Shape", queries, start=1, end=2)
            bias = graph.add("Expand", bias, graph.add("Concat", rows, np.array([1]), axis=0))
        settings = {"q_num_heads": heads, "kv_num_heads": heads, "qk_matmul_output_mode": 3}
        mixed, _, _, weights = graph.add_many(
            4, "Attention", queries, keys, values, bias, **settings
        )
        return [mixed, weights]


class _Tracer(fx.Tracer):
    def is_leaf_module(self, m: nn.Module, module_qualified_name: str) -> bool:
        return isinstance(m, _BOXES)


class _Root(nn.Module):
    def __init__(self, model: Transformer, call: Callable[[], Any]) -> None:
        super().__init__()
        self.model, self.call = model, call

    def forward(self) -> Any:
        return self.call()
