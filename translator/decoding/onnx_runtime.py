"""The runtime that calls the int8 graphs. `translator.conversion.onnx.graphs` describes them."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import onnxruntime

from translator.decoding.batching import pad, pad_targets
from translator.decoding.onnx_decoder import OnnxDecoder
from translator.decoding.runtime import Integers, Pieces, Scored
from translator.folder import GRAPH_WEIGHTS, SHORTLIST, ModelFolder
from translator.graph_loading import open_graph
from translator.text.shortlist import Shortlist
from translator.text.tokenizer import NEVER_GENERATED, PAD

_BIAS = np.array([-np.inf, 0], np.float32)
_NO_PIECES = np.array([PAD])  # the least shortlist that the graphs take


class OnnxRuntime:
    name = "onnx"

    def __init__(self, folder: ModelFolder, threads: int, shortlist: Shortlist | None) -> None:
        self.workers = threads  # a batch for each core beats all cores on one batch
        self.folder, self.shortlist = folder, shortlist
        self.shape = folder.architecture
        # A small model's batch should stay in the processor's cache. A large model's weights
        # cannot, and each step should do as much as it can with them.
        self.batch_pieces = 1_600 if self.shape.width <= 256 else 6_400
        weights = folder.read(GRAPH_WEIGHTS)
        self.encoder = open_graph(folder.read("encode.onnx"), weights)
        self.encoded_names = [output.name for output in self.encoder.get_outputs()]
        self.stepper = open_graph(folder.read("step.onnx"), weights)

    @cached_property
    def scorer(self) -> onnxruntime.InferenceSession:
        return open_graph(self.folder.read("score.onnx"), self.folder.read(GRAPH_WEIGHTS))

    def encode(self, sources: Sequence[Pieces]) -> OnnxDecoder:
        if SHORTLIST in self.folder.files:
            inputs, pieces = self._encode_with_shortlist(sources)
        else:  # the step graph has the whole projection
            inputs, pieces = self._encode(sources, _NO_PIECES), self._generated
        return OnnxDecoder(self.stepper, _taken_by(self.stepper, inputs), pieces, self.shape)

    @cached_property
    def _generated(self) -> Integers:
        return np.delete(np.arange(self.shape.vocabulary_size), NEVER_GENERATED)

    def _encode_with_shortlist(self, sources: Sequence[Pieces]) -> tuple[dict[str, Any], Integers]:
        allowed = np.full((len(sources), self.shape.vocabulary_size), self.shortlist is None)
        if self.shortlist is not None:
            for row, source in zip(allowed, sources, strict=True):
                row[self.shortlist.pieces_for(source)] = True
        allowed[:, NEVER_GENERATED] = False
        # The batch shares one projection, and each sentence's bias hides its neighbours' pieces.
        union = np.flatnonzero(allowed.any(axis=0))
        inputs = self._encode(sources, union)
        inputs["shortlist_bias"] = _BIAS.take(allowed.take(union, axis=1)[:, None])
        return inputs, union

    def score(
        self, sources: Sequence[Pieces], targets: Sequence[Pieces], attention_only: bool = False
    ) -> Scored:
        target = pad_targets(targets)
        pieces = _NO_PIECES if attention_only else np.arange(self.shape.vocabulary_size)
        inputs = self._encode(sources, pieces)
        inputs["pieces"] = target[:, :-1]
        inputs["labels"] = target[:, 1:, None] * (not attention_only)
        inputs["visible"] = np.tri(target.shape[1] - 1, dtype=bool)[None]
        chosen, source, target, *layers = self.scorer.run(None, _taken_by(self.scorer, inputs))
        return Scored(chosen[..., 0], source, target, np.stack(layers, axis=1))

    def _encode(self, sources: Sequence[Pieces], pieces: Integers) -> dict[str, Any]:
        """The encoder's inputs and outputs."""
        source = pad(sources)
        inputs = {"source": source, "source_mask": source != PAD, "shortlist": pieces}
        return inputs | dict(zip(self.encoded_names, self.encoder.run(None, inputs), strict=True))


def _taken_by(session: onnxruntime.InferenceSession, arrays: dict[str, Any]) -> dict[str, Any]:
    return {name: arrays[name] for name in (i.name for i in session.get_inputs()) if name in arrays}
