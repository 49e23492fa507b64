"""Assembles ONNX graphs that keep their large weights in one shared file."""

import hashlib
from typing import Any

import numpy as np
import onnx
from numpy.typing import DTypeLike, NDArray
from onnx import external_data_helper, helper, numpy_helper

from translator.folder import GRAPH_WEIGHTS

Operand = str | NDArray[Any]  # a value's name, or a constant

_ORT_OPERATORS = {"MatMulIntegerToFloat", "QuickGelu"}
_OPSETS = [helper.make_opsetid("", 24), helper.make_opsetid("com.microsoft", 1)]


class SharedWeights:
    def __init__(self) -> None:
        self.data = bytearray()
        self._tensors: dict[str, onnx.TensorProto] = {}

    def tensor(self, array: NDArray[Any]) -> onnx.TensorProto:
        """Named by its contents, so that each constant is stored once."""
        identity = f"{array.dtype}{array.shape}".encode() + array.tobytes()
        name = hashlib.sha256(identity).hexdigest()[:16]
        if name not in self._tensors:
            tensor = self._tensors[name] = numpy_helper.from_array(array, name)
            if array.nbytes > 4096:
                self.data += bytes(-len(self.data) % 64)
                external_data_helper.set_external_data(
                    tensor, GRAPH_WEIGHTS, len(self.data), array.nbytes
                )
                self.data += tensor.raw_data
                tensor.ClearField("raw_data")
        return self._tensors[name]


class GraphBuilder:
    def __init__(self, weights: SharedWeights) -> None:
        self._weights = weights
        self._inputs: list[onnx.ValueInfoProto] = []
        self._constants: dict[str, onnx.TensorProto] = {}
        self._nodes: dict[str, onnx.NodeProto] = {}

    def input(self, name: str, dtype: DTypeLike, *shape: str | int) -> str:
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def add(self, operator: str, *operands: Operand, **attributes: Any) -> str:
        return self.add_many(1, operator, *operands, **attributes)[0]

    def add_many(
        self, results: int, operator: str, *operands: Operand, **attributes: Any
    ) -> list[str]:
        """The same operation on the same operands is made once."""
        names = [o if isinstance(o, str) else self._constant(o) for o in operands]
        key = repr((operator, names, attributes))
        if key not in self._nodes:
            outputs = [f"{operator}_{len(self._nodes)}_{i}" for i in range(results)]
            domain = "com.microsoft" if operator in _ORT_OPERATORS else ""
            self._nodes[key] = helper.make_node(
                operator, names, outputs, domain=domain, **attributes
            )
        return list(self._nodes[key].output)

    def finish(self, outputs: dict[str, str]) -> bytes:
        """The graph of all that `outputs` depend on. Each value takes its key as its name."""
        needed, nodes = set(outputs.values()), []
        for node in reversed(self._nodes.values()):
            if needed.intersection(node.output):
                needed.update(node.input)
                nodes.append(node)
                if node.op_type == "Attention":  # its outputs are optional, and cost time
                    node.output[:] = [name if name in needed else "" for name in node.output]
        renamed = {value: name for name, value in outputs.items()}
        for node in nodes:
            for names in (node.input, node.output):
                names[:] = [renamed.get(name, name) for name in names]
        graph = helper.make_graph(
            nodes[::-1],
            "translator",
            self._inputs,
            [helper.make_empty_tensor_value_info(name) for name in outputs],
            [tensor for name, tensor in self._constants.items() if name in needed],
        )
        return bytes(
            helper.make_model(graph, opset_imports=_OPSETS, ir_version=10).SerializeToString()
        )

    def _constant(self, array: NDArray[Any]) -> str:
        tensor = self._weights.tensor(array)
        self._constants[tensor.name] = tensor
        return str(tensor.name)
