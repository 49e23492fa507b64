"""Steps a batch through the step graph, on buffers that stay bound to it.

The cache is both an input and an output of the graph, so it grows in place.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnxruntime import InferenceSession, OrtValue

from translator.architecture import Architecture
from translator.decoding.runtime import Booleans, Floats, Integers

# The cache gains room for this many pieces at a time, and attention reads the spare room too.
GROWTH = 24


class OnnxDecoder:
    def __init__(
        self,
        session: InferenceSession,
        encoded: dict[str, NDArray[Any]],  # the step graph's inputs that no step changes
        shortlist: Integers,
        shape: Architecture,
    ) -> None:
        self._session, self._binding, self._shortlist = session, session.io_binding(), shortlist
        self._caches = [f"cache_{i}" for i in range(2 * shape.decoder_layers)]
        self._buffers: dict[str, NDArray[Any]] = {}
        self._rows, self._width, self._candidates = len(encoded["padding_bias"]), 0, 0
        self._seen = self._capacity = 0
        for name, array in encoded.items():
            self._bind(name, array)
        self._bind("position", np.zeros(1, np.float32))
        self._bind("cached_length", np.zeros(self._rows, np.int64))
        self._empty = np.zeros((self._rows, 0, shape.width), np.float32)

    def step(
        self, pieces: Integers, position: int, visible: Booleans, candidates: int
    ) -> tuple[Floats, Integers]:
        buffers, width, seen = self._buffers, pieces.shape[1], visible.shape[2]
        grown = seen > self._capacity
        if grown:
            self._grow(seen + GROWTH)
        if grown or width != self._width:
            self._bind("visible", np.zeros((self._rows, width, self._capacity), bool))
        if width != self._width or candidates != self._candidates:
            self._reshape(width, candidates)
        buffers["pieces"][...] = pieces
        buffers["position"][0] = position
        buffers["visible"][:, :, :seen] = visible
        buffers["cached_length"].fill(self._seen)
        self._session.run_with_iobinding(self._binding)
        self._seen = seen
        return buffers["best"].copy(), self._shortlist.take(buffers["places"])

    def keep(self, sentences: Integers) -> None:
        self._rows = len(sentences)
        moved = np.flatnonzero(sentences != np.arange(self._rows))
        origins = sentences[moved]
        for name, array in self._buffers.items():
            if name not in ("projection", "projection_scales", "position", "candidates"):
                if len(moved):
                    array[moved] = array[origins]
                self._bind(name, array[: self._rows])

    def _grow(self, capacity: int) -> None:
        for name in self._caches:
            old = self._buffers.get(name, self._empty)
            new = np.zeros((self._rows, capacity, old.shape[2]), np.float32)
            new[:, : self._seen] = old[:, : self._seen]
            self._bind(name, new)
        self._capacity = capacity

    def _reshape(self, width: int, candidates: int) -> None:
        if width != self._width:
            self._bind("pieces", np.zeros((self._rows, width), np.int64))
            self._bind(
                "padding_bias", self._buffers["padding_bias"][:, :, :1].repeat(width, axis=2)
            )
        count = min(candidates, len(self._shortlist))
        self._bind("candidates", np.array([count], np.int64))
        self._bind("best", np.zeros((self._rows, width, count), np.float32))
        self._bind("places", np.zeros((self._rows, width, count), np.int64))
        self._width, self._candidates = width, candidates

    def _bind(self, name: str, array: NDArray[Any]) -> None:
        """The graph then uses the array's own memory, which must be contiguous."""
        self._buffers[name] = array
        if name in ("best", "places"):
            self._binding.bind_ortvalue_output(name, OrtValue.ortvalue_from_numpy(array))
            return
        self._binding.bind_cpu_input(name, array)
        if name in self._caches:
            self._binding.bind_ortvalue_output(f"new_{name}", OrtValue.ortvalue_from_numpy(array))
