"""Greedy and beam search, in NumPy, for any runtime.

Greedy search feeds the decoder its likeliest next piece until that is END. Beam search holds K
partial translations, the hypotheses. At each step it scores K next pieces for each of them, and
keeps the K best of those K × K. One that writes END is finished, and the best finished one wins.

A sentence's hypotheses share one sequence. `history` gains K pieces at each step, and `visible`
marks those that each hypothesis consists of, so it is also the decoder's mask. With K = 2:

    history     START   Le   Un   chat   chien
    visible[0]    ■     ■    ·     ■      ·       "Le chat"
    visible[1]    ■     ■    ·     ·      ■       "Le chien"; "Un" has dropped out
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from translator.decoding.runtime import Booleans, Decoder, Floats, Integers, Pieces
from translator.text.tokenizer import END, START

# A hypothesis is hopeless if it would lose even with this many more pieces at no cost.
FREE_PIECES = 3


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
    shape = limits.max(), len(limits), 1, 1  # (T, B, one hypothesis, one candidate)
    chosen, scores = np.zeros(shape, np.int64), np.zeros(shape, np.float32)
    visible = np.ones((1, 1, limits.max()), bool)
    lengths, nearest_limit = limits.copy(), limits.min()
    sentences = np.arange(len(limits))  # those still in the batch
    pieces = np.full((len(limits), 1), START)
    for position in range(limits.max()):
        log_probability, best = _step(decoder, pieces, position, visible[:, :, : position + 1], 1)
        scores[position, sentences], chosen[position, sentences] = log_probability, best
        pieces = best[:, 0]
        if END in pieces.ravel().tolist() or position + 1 >= nearest_limit:
            ended = (pieces[:, 0] == END) | (limits[sentences] == position + 1)
            lengths[sentences[ended]] = position + 1
            if ended.all():
                break
            if ended.any():  # the batch goes on without them
                rows = _survivors(~ended)
                sentences, pieces = sentences[rows], pieces[rows]
                decoder.keep(rows)
    return [
        Hypothesis(chosen[:length, i, 0, 0].tolist(), float(scores[:length, i].sum()))
        for i, length in enumerate(lengths)
    ]


def beam_search(
    decoder: Decoder, limits: Integers, beam: int, length_penalty: float, only_best: bool = False
) -> list[list[Hypothesis]]:
    """Up to `beam` hypotheses a sentence, best first. Each one that ends narrows its beam.

    With `only_best`, a sentence is left as soon as none of the rest has a hope of winning.
    """
    finished: list[list[Hypothesis]] = [[] for _ in limits]
    beams, nearest_limit = _Beams(len(limits), beam), limits.min()
    best, any_finished = np.full(len(limits), -np.inf), False
    for position in range(limits.max()):
        beams.extend(*_step(decoder, beams.pieces, position, beams.visible, beam))
        if END in beams.pieces.ravel().tolist() or position + 1 >= nearest_limit:
            ended = (beams.pieces == END) | (limits[beams.sentences, None] == position + 1)
            for sentence, hypothesis in beams.finish(ended):
                finished[sentence].append(hypothesis)
                best[sentence] = max(best[sentence], hypothesis.score(length_penalty))
                any_finished = True
        if any_finished:
            hope = beams.totals.max(axis=1) / (position + 1 + FREE_PIECES) ** length_penalty
            hopeful = hope > (best[beams.sentences] if only_best else -np.inf)
            if not hopeful.any():
                break
            if not hopeful.all():
                rows = _survivors(hopeful)
                beams.keep(rows)
                decoder.keep(rows)
    return [sorted(found, key=lambda h: -h.score(length_penalty)) for found in finished]


class _Beams:
    """K hypotheses for each of B sentences. One whose total is -inf is an empty slot."""

    def __init__(self, sentences: int, beam: int) -> None:
        self.sentences = np.arange(sentences)  # (B,)
        self.unfinished = np.full(sentences, beam)  # (B,): how many of the slots are still in use
        self.slots = np.zeros((sentences, beam), np.float32)  # (B, K): 0 for those, and then -inf
        self.totals = np.zeros((sentences, 1), np.float32)  # (B, K): log-probabilities
        self.pieces = np.full((sentences, 1), START)  # (B, K): the newest, not yet fed
        self.history = self.pieces  # (B, cached + K): every piece of every hypothesis
        self.visible = np.ones((sentences, 1, 1), bool)  # (B, K, cached + K): its own ones

    def extend(self, log_probabilities: Floats, candidates: Integers) -> None:
        """Replaces the hypotheses by the best of their continuations (B, K, candidates)."""
        sentences, seen = self.history.shape
        rows = np.arange(sentences)[:, None]
        # Every hypothesis with each of its candidates, in one row: (B, K · candidates).
        totals = (self.totals[:, :, None] + log_probabilities).reshape(sentences, -1)
        best = (-totals).argsort(axis=1, kind="stable")[:, : self.slots.shape[1]]
        width = best.shape[1]
        self.totals = totals[rows, best] + self.slots[:, :width]
        self.pieces = candidates.reshape(sentences, -1)[rows, best]
        self.history = np.concatenate([self.history, self.pieces], axis=1)
        # Each new hypothesis sees what its parent saw, and its own new piece.
        parents = best // candidates.shape[2]
        ancestors = self.visible[rows, parents]
        self.visible = np.empty((sentences, width, seen + width), bool)
        self.visible[:, :, :seen], self.visible[:, :, seen:] = ancestors, _identity(width)

    def finish(self, ended: Booleans) -> list[tuple[int, Hypothesis]]:
        """Takes the hypotheses marked in ended (B, K) out of their beams."""
        finished = []
        for row, slot in zip(*np.nonzero(ended & (self.totals > -np.inf)), strict=True):
            _start, *pieces = self.history[row, self.visible[row, slot]].tolist()
            finished.append(
                (self.sentences[row], Hypothesis(pieces, float(self.totals[row, slot])))
            )
            self.totals[row, slot] = -np.inf
            self.unfinished[row] -= 1
            self.slots[row, self.unfinished[row]] = -np.inf
        return finished

    def keep(self, rows: Integers) -> None:
        for name, array in vars(self).items():
            setattr(self, name, array[rows])


def _survivors(alive: Booleans) -> Integers:
    """The rows to keep. The last ones fill the holes, so that the others need not be copied."""
    rows = np.arange(np.count_nonzero(alive))
    rows[~alive[: len(rows)]] = len(rows) + np.flatnonzero(alive[len(rows) :])
    return rows


@cache
def _identity(size: int) -> Booleans:
    return np.eye(size, dtype=bool)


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
