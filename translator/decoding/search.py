"""Greedy and beam search, in NumPy, for any runtime."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from translator.decoding.runtime import Booleans, Decoder, Floats, Integers, Pieces
from translator.text.tokenizer import END, START


@dataclass(frozen=True)
class Hypothesis:
    pieces: list[int]  # the last is END, unless the length limit came first
    log_probability: float

    def score(self, length_penalty: float = 1.0) -> float:
        return float(self.log_probability / len(self.pieces) ** length_penalty)


def length_limits(sources: Sequence[Pieces]) -> Integers:
    """The most pieces that each translation may have. Only a model that loops gets that far."""
    return np.array([2 * len(source) + 10 for source in sources])


def greedy_search(decoder: Decoder, limits: Integers) -> list[Hypothesis]:
    """Takes the likeliest piece at every step."""
    chosen = np.zeros((len(limits), limits.max()), np.int64)
    totals = np.zeros(len(limits), np.float32)
    lengths = limits.copy()
    sentences = np.arange(len(limits))  # those still in the batch
    pieces = np.full((len(limits), 1), START)
    position = 0
    while len(sentences):
        visible = np.ones((len(sentences), 1, position + 1), bool)
        log_probabilities, candidates = _step(decoder, pieces, position, visible, 1)
        pieces = candidates[:, 0]
        chosen[sentences, position] = pieces[:, 0]
        totals[sentences] += log_probabilities[:, 0, 0]
        position += 1
        ended = (pieces[:, 0] == END) | (limits[sentences] == position)
        if ended.any():
            lengths[sentences[ended]] = position
            rows = np.flatnonzero(~ended)
            sentences, pieces = sentences[rows], pieces[rows]
            decoder.keep(rows)
    return [
        Hypothesis(row[:length].tolist(), float(total))
        for row, length, total in zip(chosen, lengths, totals, strict=True)
    ]


def beam_search(
    decoder: Decoder, limits: Integers, beam: int, length_penalty: float = 1.0
) -> list[list[Hypothesis]]:
    """Up to `beam` hypotheses a sentence, best first. Each one that ends narrows its beam."""
    finished: list[list[Hypothesis]] = [[] for _ in limits]
    beams = _Beams(len(limits), beam)
    position = 0
    while len(beams.sentences):
        beams.extend(*_step(decoder, beams.pieces, position, beams.visible(), beam))
        position += 1
        ended = (beams.pieces == END) | (limits[beams.sentences, None] == position)
        for sentence, hypothesis in beams.finish(ended):
            finished[sentence].append(hypothesis)
        rows = np.flatnonzero(beams.alive().any(axis=1))
        if len(rows) < len(beams.sentences):
            beams.keep(rows)
            decoder.keep(rows)
    return [sorted(found, key=lambda h: -h.score(length_penalty)) for found in finished]


class _Beams:
    """K hypotheses for each of B sentences. One whose total is -inf is an empty slot."""

    def __init__(self, sentences: int, beam: int) -> None:
        self.sentences = np.arange(sentences)  # (B,)
        self.room = np.full(sentences, beam)  # (B,): the beam, less the hypotheses that ended
        self.totals = np.zeros((sentences, 1), np.float32)  # (B, K): log-probabilities
        self.pieces = np.full((sentences, 1), START)  # (B, K): the newest, not yet fed
        self.fed = np.zeros((sentences, 0), np.int64)  # (B, cached)
        self.ancestors = np.zeros((sentences, 1, 0), bool)  # (B, K, cached)

    def alive(self) -> Booleans:
        return np.greater(self.totals, -np.inf)

    def visible(self) -> Booleans:
        """(B, K, cached + K): each newest piece sees its ancestors and itself."""
        sentences, width, cached = self.ancestors.shape
        visible = np.empty((sentences, width, cached + width), bool)
        visible[:, :, :cached] = self.ancestors
        visible[:, :, cached:] = np.eye(width, dtype=bool)
        return visible

    def extend(self, log_probabilities: Floats, candidates: Integers) -> None:
        """Replaces the hypotheses by the best of their continuations (B, K, candidates)."""
        rows = np.arange(len(self.sentences))[:, None]
        totals = (self.totals[:, :, None] + log_probabilities).reshape(len(rows), -1)
        best = np.argsort(-totals, axis=1, kind="stable")[:, : self.room.max()]
        parents, ranks = np.divmod(best, candidates.shape[2])
        self.fed = np.concatenate([self.fed, self.pieces], axis=1)
        self.ancestors = self.visible()[rows, parents]
        self.pieces = candidates[rows, parents, ranks]
        self.totals = totals[rows, best]
        self.totals[np.arange(best.shape[1]) >= self.room[:, None]] = -np.inf

    def finish(self, ended: Booleans) -> list[tuple[int, Hypothesis]]:
        """Takes the hypotheses marked in ended (B, K) out of their beams."""
        finished = []
        for row, slot in zip(*np.nonzero(ended & self.alive()), strict=True):
            _start, *earlier = self.fed[row, self.ancestors[row, slot]].tolist()
            pieces = [*earlier, int(self.pieces[row, slot])]
            finished.append(
                (self.sentences[row], Hypothesis(pieces, float(self.totals[row, slot])))
            )
            self.totals[row, slot] = -np.inf
            self.room[row] -= 1
        return finished

    def keep(self, rows: Integers) -> None:
        for name, array in vars(self).items():
            setattr(self, name, array[rows])


def _step(
    decoder: Decoder, pieces: Integers, position: int, visible: Booleans, candidates: int
) -> tuple[Floats, Integers]:
    """One step of the decoder, which may not end a translation before its first piece."""
    if position:
        return decoder.step(pieces, position, visible, candidates)
    log_probabilities, ids = decoder.step(pieces, position, visible, candidates + 1)
    log_probabilities[ids == END] = -np.inf
    best = np.argsort(-log_probabilities, axis=2, kind="stable")[:, :, :candidates]
    return np.take_along_axis(log_probabilities, best, 2), np.take_along_axis(ids, best, 2)
