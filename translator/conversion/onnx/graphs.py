"""The three graphs of a model folder. U is the size of a batch's shortlist."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from translator.conversion.onnx.builder import GraphBuilder, SharedWeights
from translator.conversion.onnx.checking import check_untraced
from translator.conversion.onnx.lowering import Lowering
from translator.conversion.onnx.quantisation import measure_ranges, quantise_table
from translator.folder import GRAPH_WEIGHTS
from translator.model.attention import KeysValues
from translator.model.transformer import Memory, Transformer
from translator.text.tokenizer import NEVER_GENERATED


def graph_files(model: Transformer, shortlisted: bool) -> dict[str, bytes]:
    table, files = quantise_table(model.embedding.table), {}
    check_untraced(model, table)
    ranges, weights = measure_ranges(model, table), SharedWeights()
    builders: dict[str, Callable[[Lowering], dict[str, str]]]
    builders = {"encode": _encode, "step": partial(_step, shortlisted=shortlisted), "score": _score}
    for name, build in builders.items():
        # For a step, the runtime expands the padding bias itself, once for all steps.
        lowering = Lowering(model, table, ranges, GraphBuilder(weights), expand_bias=name != "step")
        files[f"{name}.onnx"] = lowering.graph.finish(build(lowering))
    return files | {GRAPH_WEIGHTS: bytes(weights.data)}


def _encode(lowering: Lowering) -> dict[str, str]:
    """→ the shortlist's output projection and its scales, the padding bias, and the memory."""
    graph = lowering.graph
    source = graph.input("source", np.int64, "B", "S")
    mask = graph.input("source_mask", bool, "B", "S")
    shortlist, table = graph.input("shortlist", np.int64, "U"), lowering.table
    rows, scales = (graph.add("Gather", part, shortlist) for part in (table.integers, table.scales))

    def call(wrap: Callable[[Any], Any]) -> list[Any]:
        memory = lowering.model.encode(wrap(source), wrap(mask))
        return [memory.states, memory.padding_bias, *_flat(memory.projected)]

    states, bias, *projected = lowering.run(call)
    outputs = {"projection": graph.add("Transpose", rows), "projection_scales": scales}
    return outputs | {"states": states, "padding_bias": bias} | _numbered("memory", projected)


def _step(lowering: Lowering, shortlisted: bool) -> dict[str, str]:
    """→ the best log-probabilities, their places in the shortlist, and the cache with T more."""
    graph, model = lowering.graph, lowering.model
    position = graph.input("position", np.float32, 1)
    lowering.cached_length = graph.input("cached_length", np.int64, "B")
    states, _, cache = _decode(lowering, position, cached=True)
    if shortlisted:
        bias = graph.input("shortlist_bias", np.float32, "B", 1, "U")
        logits = graph.add("Add", _shortlist_logits(lowering, states), bias)
    else:  # as a constant, the projection is laid out for the kernel once, not at every step
        generated = np.delete(np.arange(model.shape.vocabulary_size), NEVER_GENERATED)
        table = lowering.table
        logits = lowering.logits(states, table.integers[generated].T, table.scales[generated])
        if model.logits_bias is not None:
            logits = graph.add("Add", logits, model.logits_bias[generated].detach().numpy())
    candidates = graph.input("candidates", np.int64, 1)
    best, places = graph.add_many(2, "TopK", graph.add("LogSoftmax", logits), candidates)
    return {"best": best, "places": places} | _numbered("new_cache", cache)


def _score(lowering: Lowering) -> dict[str, str]:
    """→ each label's log-probability, what the alignment head reads, and the cross-attention."""
    graph, model = lowering.graph, lowering.model
    states, cross_attention, _ = _decode(lowering, None, cached=False)
    logits = _shortlist_logits(lowering, states)
    if model.logits_bias is not None:
        rows = graph.input("shortlist", np.int64, "U")
        logits = graph.add(
            "Add", logits, graph.add("Gather", model.logits_bias.detach().numpy(), rows)
        )
    labels = graph.input("labels", np.int64, "B", "T", 1)
    sides = graph.input("source", np.int64, "B", "S"), "pieces"
    source, target = lowering.run(lambda wrap: [model.embedding(wrap(side)) for side in sides])
    memory = graph.input("states", np.float32, "B", "S", model.shape.width)
    return {
        "log_probabilities": graph.add(
            "GatherElements", graph.add("LogSoftmax", logits), labels, axis=2
        ),
        "source_states": graph.add("Concat", memory, source, axis=2),
        "target_states": graph.add("Concat", states, target, axis=2),
    } | _numbered("cross_attention", cross_attention)


def _decode(
    lowering: Lowering, position: str | None, cached: bool
) -> tuple[str, list[str], list[str]]:
    """→ the decoder's states, each layer's cross-attention, and the cache."""
    graph, model, shape = lowering.graph, lowering.model, lowering.model.shape
    pieces = graph.input("pieces", np.int64, "B", "T")
    visible = graph.input("visible", bool, "B_or_1", "T", "seen")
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

    return lowering.run(call)


def _shortlist_logits(lowering: Lowering, states: str) -> str:
    graph, model = lowering.graph, lowering.model
    projection = graph.input("projection", np.int8, model.shape.width, "U")
    scales = graph.input("projection_scales", np.float32, "U")
    return lowering.logits(states, projection, scales)


def _numbered(name: str, values: list[str]) -> dict[str, str]:
    return {f"{name}_{i}": value for i, value in enumerate(values)}


def _flat(layers: list[KeysValues]) -> list[Any]:
    return [tensor for layer in layers for tensor in layer]
