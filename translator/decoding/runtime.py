"""What search needs from a model. Shapes follow `translator.model`; K is hypotheses a sentence."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Pieces = Sequence[int]
Integers = NDArray[np.int64]
Floats = NDArray[np.float32]
Booleans = NDArray[np.bool_]


@dataclass(frozen=True)
class Scored:
    """What the model makes of a batch of given sources and targets, with its padding."""

    log_probabilities: Floats  # (B, T)
    source_states: Floats  # (B, S, 2·D): the encoder's output, and its input
    target_states: Floats  # (B, T, 2·D): the decoder's, at the step that predicts each piece
    cross_attention: Floats  # (B, layers, H, T, S), at that step too


class Decoder(Protocol):
    """A batch of encoded sentences, with the key-value cache of all that was fed to it.

    A sentence's K hypotheses are fed as K positions of one sequence, and `visible` lets each see
    only its own ancestors. So they share the encoder's memory, and the cache is never reordered.
    """

    def step(
        self, pieces: Integers, position: int, visible: Booleans, candidates: int
    ) -> tuple[Floats, Integers]:
        """Feeds pieces (B, K) with visible (B or 1, K, cached + K).

        Returns the log-probabilities and the ids (B, K, candidates) of the best next pieces.
        """

    def keep(self, sentences: Integers) -> None:
        """Makes these rows, in this order, the batch."""


class Runtime(Protocol):
    name: str
    workers: int  # how many batches it is best to run at once, each in a thread
    batch_pieces: int  # the most in a batch, counted once for each hypothesis and twice as memory

    def encode(self, sources: Sequence[Pieces]) -> Decoder: ...

    def score(
        self, sources: Sequence[Pieces], targets: Sequence[Pieces], attention_only: bool = False
    ) -> Scored:
        """`attention_only` skips the costly output projection, and gives log-probabilities of 0."""
