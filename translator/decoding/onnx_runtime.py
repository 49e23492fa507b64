"""The runtime that calls the int8 graphs. `translator.conversion.onnx.graphs` describes them."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import onnxruntime

from translator.decoding.batching import pad, pad_targets, unpad_scores
from translator.decoding.onnx_decoder import OnnxDecoder
from translator.decoding.runtime import NEVER_GENERATED, Integers, Pieces, Scored
from translator.folder import GRAPH_WEIGHTS, ModelFolder
from translator.text.shortlist import Shortlist
from translator.text.tokenizer import PAD

_BIAS = np.array([-np.inf, 0], np.float32)


class OnnxRuntime:
    name = "onnx"
    batch_pieces = 1_600  # more would fall out of the processor's cache

    def __init__(self, folder: ModelFolder, threads: int, shortlist: Shortlist | None) -> None:
        self.workers = threads  # a batch for each core beats all cores on one batch
        self.folder, self.shortlist = folder, shortlist
        self.shape = folder.architecture
        weights = folder.read(GRAPH_WEIGHTS)
        self.encoder = _open_graph(folder.read("encode.onnx"), weights)
        self.encoded_names = [output.name for output in self.encoder.get_outputs()]
        self.stepper = _open_graph(folder.read("step.onnx"), weights)

    @cached_property
    def scorer(self) -> onnxruntime.InferenceSession:
        return _open_graph(self.folder.read("score.onnx"), self.folder.read(GRAPH_WEIGHTS))

    def encode(self, sources: Sequence[Pieces]) -> OnnxDecoder:
        allowed = np.full((len(sources), self.shape.vocabulary_size), self.shortlist is None)
        if self.shortlist is not None:
            for row, source in zip(allowed, sources, strict=True):
                row[self.shortlist.pieces_for(source)] = True
        allowed[:, NEVER_GENERATED] = False
        # The batch shares one projection, and each sentence's bias hides its neighbours' pieces.
        union = np.flatnonzero(allowed.any(axis=0))
        inputs = self._encode(sources, union)
        inputs["shortlist_bias"] = _BIAS.take(allowed.take(union, axis=1)[:, None])
        return OnnxDecoder(self.stepper, inputs, union, self.shape)

    def score(
        self, sources: Sequence[Pieces], targets: Sequence[Pieces], attention_only: bool = False
    ) -> list[Scored]:
        target = pad_targets(targets)
        inputs = self._encode(
            sources, np.arange(1 if attention_only else self.shape.vocabulary_size)
        )
        inputs["pieces"], inputs["labels"] = (
            target[:, :-1],
            target[:, 1:, None] * (not attention_only),
        )
        inputs["visible"] = np.tri(target.shape[1] - 1, dtype=bool)[None]
        log_probabilities, *layers = self.scorer.run(None, inputs)
        return unpad_scores(log_probabilities[..., 0], np.stack(layers, axis=1), sources, targets)

    def _encode(self, sources: Sequence[Pieces], pieces: Integers) -> dict[str, Any]:
        source = pad(sources)
        results = self.encoder.run(
            None, {"source": source, "source_mask": source != PAD, "shortlist": pieces}
        )
        return dict(zip(self.encoded_names, results, strict=True))


def _open_graph(graph: bytes, weights: bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    options.enable_mem_pattern = False  # it would keep a plan for every shape that it sees
    options.enable_cpu_mem_arena = False  # malloc is faster here, and gives memory back
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.add_external_initializers_from_files_in_memory(
        [GRAPH_WEIGHTS], [weights], [len(weights)]
    )
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
