"""The three graphs of a model folder. U is the size of a batch's shortlist."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from translator.conversion.onnx.builder import GraphBuilder, SharedWeights
from translator.conversion.onnx.lowering import Lowering
from translator.conversion.onnx.quantisation import measure_ranges
from translator.folder import GRAPH_WEIGHTS
from translator.model.attention import KeysValues
from translator.model.transformer import Memory, Transformer


def write_graphs(model: Transformer, folder: Path) -> None:
    ranges, weights = measure_ranges(model), SharedWeights()
    for name, build in {"encode": _encode, "step": _step, "score": _score}.items():
        # For a step, the runtime expands the padding bias itself, once for all steps.
        lowering = Lowering(model, ranges, GraphBuilder(weights), expand_bias=name != "step")
        (folder / f"{name}.onnx").write_bytes(lowering.graph.finish(build(lowering)))
    (folder / GRAPH_WEIGHTS).write_bytes(weights.data)


def _encode(lowering: Lowering) -> dict[str, str]:
    """→ the shortlist's output projection and its scales, the padding bias, and the memory."""
    graph = lowering.graph
    source = graph.input("source", np.int64, "B", "S")
    mask = graph.input("source_mask", bool, "B", "S")
    rows, scales = lowering.table_rows(graph.input("shortlist", np.int64, "U"))

    def call(wrap: Callable[[Any], Any]) -> list[Any]:
        memory = lowering.model.encode(wrap(source), wrap(mask))
        return [memory.padding_bias, *_flat(memory.projected)]

    bias, *projected = lowering.run(call)
    outputs = {"projection": graph.add("Transpose", rows), "projection_scales": scales}
    return outputs | {"padding_bias": bias} | _numbered("memory", projected)


def _step(lowering: Lowering) -> dict[str, str]:
    """→ the best log-probabilities, their places in the shortlist, and the cache with T more."""
    graph = lowering.graph
    position = graph.input("position", np.float32, 1)
    lowering.cached_length = graph.input("cached_length", np.int64, "B")
    logits, _, cache = _decode(lowering, position, cached=True)
    logits = graph.add("Add", logits, graph.input("shortlist_bias", np.float32, "B", 1, "U"))
    candidates = graph.input("candidates", np.int64, 1)
    best, places = graph.add_many(2, "TopK", graph.add("LogSoftmax", logits), candidates)
    return {"best": best, "places": places} | _numbered("new_cache", cache)


def _score(lowering: Lowering) -> dict[str, str]:
    """→ the log-probability of each label, and each layer's cross-attention."""
    graph = lowering.graph
    logits, cross_attention, _ = _decode(lowering, None, cached=False)
    labels = graph.input("labels", np.int64, "B", "T", 1)
    chosen = graph.add("GatherElements", graph.add("LogSoftmax", logits), labels, axis=2)
    return {"log_probabilities": chosen} | _numbered("cross_attention", cross_attention)


def _decode(
    lowering: Lowering, position: str | None, cached: bool
) -> tuple[str, list[str], list[str]]:
    graph, model, shape = lowering.graph, lowering.model, lowering.model.shape
    pieces = graph.input("pieces", np.int64, "B", "T")
    visible = graph.input("visible", bool, "B_or_1", "T", "seen")
    projection = graph.input("projection", np.int8, shape.width, "U")
    scales = graph.input("projection_scales", np.float32, "U")
    bias = graph.input("padding_bias", np.float32, "B", 1, "T_or_1", "S")

    def call(wrap: Callable[[Any], Any]) -> tuple[Any, ...]:
        def layers(kind: str, length: str) -> list[KeysValues]:
            names = [f"{kind}_{i}" for i in range(2 * shape.decoder_layers)]
            inputs = [
                wrap(graph.input(name, np.float32, "B", length, shape.width)) for name in names
            ]
            return list(map(KeysValues, inputs[::2], inputs[1::2]))

        memory = Memory(layers("memory", "S"), wrap(bias))
        cache = layers("cache", "seen") if cached else None
        decoded = model.decode(wrap(pieces), wrap(visible), memory, cache, wrap(position))
        return decoded.states, decoded.cross_attention, _flat(decoded.cache)

    states, cross_attention, cache = lowering.run(call)
    return lowering.product(states, model, projection, scales), cross_attention, cache


def _numbered(name: str, values: list[str]) -> dict[str, str]:
    return {f"{name}_{i}": value for i, value in enumerate(values)}


def _flat(layers: list[KeysValues]) -> list[Any]:
    return [tensor for layer in layers for tensor in layer]
