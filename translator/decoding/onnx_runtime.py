"""The runtime that calls the int8 graphs. `translator.conversion.onnx.graphs` describes them."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import onnxruntime

from translator.decoding.batching import pad, unpad_scores
from translator.decoding.runtime import NEVER_GENERATED, Booleans, Floats, Integers, Pieces, Scored
from translator.folder import GRAPH_WEIGHTS, ModelFolder
from translator.text.shortlist import Shortlist
from translator.text.tokenizer import PAD, START


class OnnxRuntime:
    def __init__(self, folder: ModelFolder, threads: int, shortlist: Shortlist | None) -> None:
        self.workers = threads  # a batch for each core beats all cores on one batch
        self.folder, self.shortlist = folder, shortlist
        self.shape = folder.architecture
        weights = folder.read(GRAPH_WEIGHTS)
        self.encoder = _Graph(folder.read("encode.onnx"), weights)
        self.stepper = _Graph(folder.read("step.onnx"), weights)

    @cached_property
    def scorer(self) -> "_Graph":
        return _Graph(self.folder.read("score.onnx"), self.folder.read(GRAPH_WEIGHTS))

    def encode(self, sources: Sequence[Pieces]) -> "OnnxDecoder":
        allowed = np.full((len(sources), self.shape.vocabulary_size), self.shortlist is None)
        if self.shortlist is not None:
            for row, source in zip(allowed, sources, strict=True):
                row[self.shortlist.pieces_for(source)] = True
        allowed[:, NEVER_GENERATED] = False
        # The batch shares one projection, and each sentence's bias hides its neighbours' pieces.
        union = np.flatnonzero(allowed.any(axis=0))
        inputs = self._encode(sources, union)
        inputs["shortlist_bias"] = _BIAS.take(allowed.take(union, axis=1)[:, None])
        empty = np.zeros((len(sources), 0, self.shape.width), np.float32)
        cache = {f"cache_{i}": empty for i in range(2 * self.shape.decoder_layers)}
        return OnnxDecoder(self.stepper, inputs, cache, union)

    def score(self, sources: Sequence[Pieces], targets: Sequence[Pieces]) -> list[Scored]:
        target = pad([[START, *pieces] for pieces in targets])
        inputs = self._encode(sources, np.arange(self.shape.vocabulary_size))
        inputs["pieces"], inputs["labels"] = target[:, :-1], target[:, 1:, None]
        inputs["visible"] = np.tri(target.shape[1] - 1, dtype=bool)[None]
        log_probabilities, *layers = self.scorer.run(inputs)
        return unpad_scores(log_probabilities[..., 0], np.stack(layers, axis=1), sources, targets)

    def _encode(self, sources: Sequence[Pieces], pieces: Integers) -> dict[str, Any]:
        source = pad(sources)
        results = self.encoder.run(
            {"source": source, "source_mask": source != PAD, "shortlist": pieces}
        )
        memory = [f"memory_{i}" for i in range(2 * self.shape.decoder_layers)]
        names = ["projection", "projection_scales", "padding_bias", *memory]
        return dict(zip(names, results, strict=True))


_BIAS = np.array([-np.inf, 0], np.float32)


class OnnxDecoder:
    def __init__(
        self, graph: "_Graph", inputs: dict[str, Any], cache: dict[str, Any], shortlist: Integers
    ) -> None:
        self.graph, self.shortlist = graph, shortlist
        self.cache_names = list(cache)
        self.row_names = [name for name in inputs | cache if not name.startswith("projection")]
        self.position, self.candidates = np.zeros(1, np.float32), np.zeros(1, np.int64)
        self.inputs = inputs | cache
        self.inputs.update(position=self.position, candidates=self.candidates)

    def step(
        self, pieces: Integers, position: int, visible: Booleans, candidates: int
    ) -> tuple[Floats, Integers]:
        inputs = self.inputs
        inputs["pieces"], inputs["visible"] = pieces, visible
        self.position[0], self.candidates[0] = position, min(candidates, len(self.shortlist))
        if inputs["padding_bias"].shape[2] != pieces.shape[1]:
            inputs["padding_bias"] = inputs["padding_bias"][:, :, :1].repeat(
                pieces.shape[1], axis=2
            )
        log_probabilities, places, *cache = self.graph.run(inputs)
        inputs.update(zip(self.cache_names, cache, strict=True))
        return log_probabilities, self.shortlist.take(places)

    def keep(self, sentences: Integers) -> None:
        for name in self.row_names:
            self.inputs[name] = self.inputs[name].take(sentences, axis=0)


class _Graph:
    def __init__(self, graph: bytes, weights: bytes) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        options.enable_mem_pattern = False  # it would keep a plan for every shape that it sees
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.add_external_initializers_from_files_in_memory(
            [GRAPH_WEIGHTS], [weights], [len(weights)]
        )
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        self._outputs = [output.name for output in self._session.get_outputs()]

    def run(self, inputs: dict[str, Any]) -> list[Any]:
        results: list[Any] = self._session.run(self._outputs, inputs)
        return results
