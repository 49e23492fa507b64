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
from numpy.typing import NDArray
from onnx import TensorProto
from torch import fx, nn

from translator.conversion.onnx.builder import GraphBuilder, Operand
from translator.conversion.onnx.quantisation import Range, Table, quantise
from translator.model.attention import MultiHeadAttention, ScaledDotProductAttention
from translator.model.dropout import Dropout
from translator.model.embedding import Embedding
from translator.model.relative_positions import FARTHEST, RelativePositions
from translator.model.transformer import Transformer

_BOXES = (Dropout, Embedding, RelativePositions, ScaledDotProductAttention)  # besides torch's own


class NoOnnxFormError(Exception):
    """The model was edited, and the graphs would not compute what it does."""


@dataclass(frozen=True)
class Rectified:
    """The ReLU of a product. It costs nothing, as unsigned bytes have no room below zero."""

    name: str


class Lowering:
    def __init__(
        self,
        model: Transformer,
        table: Table,
        ranges: dict[nn.Module, Range],  # empty, if each row is to be scaled on its own
        graph: GraphBuilder,
        expand_bias: bool,
    ) -> None:
        self.model, self.table, self.ranges, self.graph = model, table, ranges, graph
        self.expand_bias = expand_bias
        self.cached_length = ""  # (B,), in a graph that has a cache
        # Attention's 1/√d goes into the queries: with no scale, one query has a faster kernel.
        self._query_factors: dict[nn.Module, float] = {
            module.query: (model.shape.width // model.shape.heads) ** -0.5
            for module in model.modules()
            if isinstance(module, MultiHeadAttention)
        }
        self._factors: dict[str, tuple[Operand, ...]] = {}

    def run(self, function: Callable[[Callable[[Any], Any]], Any]) -> Any:
        """`function(wrap)` calls the model on wrapped graph values. Returns its results' values."""
        tracer = _Tracer()
        values: dict[fx.Node, Any] = {}

        def wrap(value: Any) -> fx.Proxy:
            proxy = tracer.create_proxy("placeholder", f"input_{len(values)}", (), {})
            values[proxy.node] = value
            return proxy

        try:
            traced = tracer.trace(_Root(self.model, lambda: function(wrap)))
        except (fx.proxy.TraceError, TypeError, RuntimeError) as error:
            raise NoOnnxFormError(f"torch.fx cannot follow the model: {error}") from error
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
        if target is operator.add and not any(isinstance(x, Rectified) for x in args):
            return add("Add", *(x if isinstance(x, str) else _float(x) for x in args))
        if target is torch.cat:
            # The cache comes with room to spare, and grows in place.
            return add("TensorScatter", *args[0], self.cached_length, axis=kwargs["dim"])
        if target is torch.where:
            return add("Where", args[0], *map(_float, args[1:]))
        if target == "unsqueeze":
            return add("Unsqueeze", args[0], np.array([args[1]]))
        raise NoOnnxFormError(
            f"{getattr(target, '__name__', target)} has no ONNX form in lowering.py."
        )

    def _module(self, module: nn.Module, x: Any, *rest: Any) -> Any:
        add = self.graph.add
        own = [weight.detach().numpy() for weight in module.parameters()]
        match module:
            case nn.Linear():
                integers, scales = quantise(module.weight)
                factor = _float(self._query_factors.get(module, 1))
                product = self.product(x, module, integers.T, scales * factor)
                return product if module.bias is None else add("Add", product, own[1] * factor)
            case nn.LayerNorm():
                return add("LayerNormalization", x, *own, epsilon=module.eps)
            case nn.RMSNorm():
                return add("RMSNormalization", x, *own, epsilon=module.eps)
            case nn.ReLU():
                return Rectified(x)
            case nn.SiLU():
                return add("QuickGelu", x, alpha=1.0)  # x · sigmoid(alpha · x)
            case nn.GELU():
                return add("Gelu", x)
            case Embedding():
                return self._embedding(module, x, *rest)
            case RelativePositions():
                return self._relative_positions(module, x)
            case ScaledDotProductAttention():
                return self._attention(x, *rest)
            case Dropout() | nn.Identity():
                return x
        raise NoOnnxFormError(f"{type(module).__name__} has no ONNX form in lowering.py.")

    def product(self, x: str | Rectified, user: nn.Module, matrix: Operand, scales: Operand) -> str:
        """x times an int8 matrix (inputs, outputs), with x in the range measured for `user`."""
        add = self.graph.add
        if not self.ranges:
            return self._product_by_rows(x, matrix, scales)
        scale, zero = self.ranges[user]
        if isinstance(x, Rectified):  # that product can go straight to bytes
            assert zero == 0
            integers = add("QLinearMatMul", *self._factors[x.name], scale, zero)
        else:
            integers = add("QuantizeLinear", x, scale, zero)
        product = add("MatMulIntegerToFloat", integers, matrix, scale, scales, zero)
        if not isinstance(scales, str):
            zeros = np.zeros(len(scales), np.int8)
            self._factors[product] = integers, scale, zero, matrix, scales, zeros
        return product

    def _product_by_rows(self, x: str | Rectified, matrix: Operand, scales: Operand) -> str:
        """With each position scaled so that its largest value just fits a byte."""
        add = self.graph.add
        if isinstance(x, Rectified):
            sizes, zero = x.name, np.array(0, np.uint8)
            x = sizes
        else:
            sizes, zero = add("Abs", x), np.array(128, np.uint8)
        step = _float(1 / (255 - int(zero)))
        peaks = add("Max", add("ReduceMax", sizes, np.array([-1])), _float(1e-10))
        integers = add("QuantizeLinear", add("Div", x, peaks), step, zero)
        scales = add("Mul", scales, step) if isinstance(scales, str) else scales * step
        return add("MatMulIntegerToFloat", integers, matrix, peaks, scales, zero)

    def logits(self, states: str, projection: Operand, scales: Operand) -> str:
        """`projection` (D, pieces) has the table's integers, for some pieces or for all."""
        spread = self.graph.add("Mul", states, self.table.spread)
        return self.product(spread, self.model, projection, scales)

    def _embedding(self, module: Embedding, pieces: str, positions: str | None = None) -> str:
        add, table, scale = self.graph.add, self.table, _float(module.scale)
        rows = add("Cast", add("Gather", table.integers, pieces), to=TensorProto.FLOAT)
        rows = add("Mul", rows, add("Gather", table.scales[:, None], pieces))
        rows = add("Add", add("Mul", rows, table.spread * scale), table.centre * scale)
        if not module.sinusoidal:
            return rows
        if positions is None:
            counted = add("Cast", self._places(pieces), to=TensorProto.FLOAT)
            positions = add("Unsqueeze", counted, np.array([1]))
        # The cosines are sines a quarter turn ahead.
        frequencies = module.frequencies.numpy()
        turn = np.repeat(np.array([0, np.pi / 2], np.float32), len(frequencies))
        angles = add("Add", add("Mul", positions, np.tile(frequencies, 2)), turn)
        return add("Add", rows, add("Sin", angles))

    def _relative_positions(self, module: RelativePositions, visible: str) -> str:
        add = self.graph.add
        if module.causal:
            seen = add("Cast", visible, to=TensorProto.INT64)
            distances = add("CumSum", seen, np.array(2), exclusive=1, reverse=1)
        else:
            places = self._places(visible)
            distances = add("Sub", add("Unsqueeze", places, np.array([0, 2])), places)
        # A negative index counts from the end, so those distances go there.
        table = module.table[module.buckets].roll(-FARTHEST, 0).detach().numpy()
        near = add("Clip", distances, np.array(-FARTHEST), np.array(FARTHEST))
        return add("Transpose", add("Gather", table, near), perm=[0, 3, 1, 2])

    def _places(self, x: str) -> str:
        """0, 1, 2… along x's last axis."""
        add = self.graph.add
        return add("Range", np.array(0), add("Squeeze", add("Shape", x, start=-1)), np.array(1))

    def _attention(self, queries: str, keys: str, values: str, bias: str) -> list[str]:
        graph, heads = self.graph, self.model.shape.heads
        if self.expand_bias:  # the kernel wants a row of the bias for each query
            rows = graph.add("Shape", queries, start=1, end=2)
            bias = graph.add("Expand", bias, graph.add("Concat", rows, np.array([1]), axis=0))
        settings = {"q_num_heads": heads, "kv_num_heads": heads, "qk_matmul_output_mode": 3}
        mixed, _, _, weights = graph.add_many(
            4, "Attention", queries, keys, values, bias, scale=1.0, **settings
        )
        return [mixed, weights]


def _float(value: float) -> NDArray[np.float32]:
    return np.array(value, np.float32)


class _Tracer(fx.Tracer):
    def is_leaf_module(self, m: nn.Module, module_qualified_name: str) -> bool:
        return isinstance(m, _BOXES) or super().is_leaf_module(m, module_qualified_name)


class _Root(nn.Module):
    def __init__(self, model: Transformer, call: Callable[[], Any]) -> None:
        super().__init__()
        self.model, self.call = model, call

    def forward(self) -> Any:
        return self.call()
