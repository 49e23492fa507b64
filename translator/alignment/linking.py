"""Where links come from: the model's alignment head, or else its best cross-attention layer."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from translator.decoding.batching import pad
from translator.decoding.runtime import Floats, Pieces, Scored
from translator.folder import ALIGNMENT_HEAD, ModelFolder
from translator.text.tokenizer import PAD

THRESHOLD = 0.4  # the mean of the two directions' probabilities that makes a link


class Linker:
    def __init__(self, folder: ModelFolder) -> None:
        self._folder, self.has_head = folder, ALIGNMENT_HEAD in folder.files
        # Early layers have not found the word yet, and late ones have moved on to writing it.
        self.layer = int(0.6 * folder.architecture.decoder_layers)
        self.name = "alignment_head" if self.has_head else "attention"

    @cached_property
    def _head(self) -> Any:
        from translator.graph_loading import open_graph

        return open_graph(self._folder.read(ALIGNMENT_HEAD))

    def choices(
        self, scored: Scored, sources: Sequence[Pieces], targets: Sequence[Pieces]
    ) -> Floats:
        """(B, 2, T, S): each target piece's choice of a source piece, and the other way round."""
        if not self.has_head:
            forward = scored.cross_attention[:, self.layer].mean(axis=1)
            forward = forward * (pad(targets) != PAD)[:, :, None]
            return np.stack(
                [forward, forward / (forward.sum(axis=1, keepdims=True) + 1e-9)], axis=1
            )
        names = [each.name for each in self._head.get_inputs()]
        inputs = dict(zip(names, head_inputs(scored, sources, targets), strict=True))
        forward, backward = self._head.run(None, inputs)
        return np.stack([forward[:, :, :-1], backward[:, :, :-1].mT], axis=1)

    def links(self, strengths: Floats) -> list[tuple[int, int]]:
        """(target words, source words) → pairs of a source and a target index."""
        return _pairs(strengths > THRESHOLD) if self.has_head else mutual_favourites(strengths)


def mutual_favourites(weights: Floats) -> list[tuple[int, int]]:
    """Links for weights that are no probabilities, and so have no threshold."""
    rows, columns = (weights.max(axis=axis, keepdims=True, initial=1e-9) for axis in (1, 0))
    return _pairs((weights == rows) & (weights == columns))


def _pairs(linked: NDArray[np.bool_]) -> list[tuple[int, int]]:
    return [(i, j) for i, j in np.argwhere(linked.T).tolist()]


def head_inputs(
    scored: Scored, sources: Sequence[Pieces], targets: Sequence[Pieces]
) -> list[NDArray[Any]]:
    states = [scored.source_states, scored.target_states, scored.cross_attention]
    return [*states, pad(sources) != PAD, pad(targets) != PAD]
