"""Sentences of many lengths into rectangular batches."""

from collections.abc import Iterator, Sequence

import numpy as np

from translator.decoding.runtime import Integers, Pieces
from translator.text.tokenizer import PAD, START


def pad(sentences: Sequence[Pieces]) -> Integers:
    padded = np.full((len(sentences), max(map(len, sentences))), PAD, np.int64)
    for row, sentence in zip(padded, sentences, strict=True):
        row[: len(sentence)] = sentence
    return padded


def pad_targets(targets: Sequence[Pieces]) -> Integers:
    """(B, 1 + T): the decoder reads all but the last column, and predicts all but the first."""
    return pad([[START, *pieces] for pieces in targets])


def by_length(lengths: Sequence[int], max_sentences: int, max_pieces: int) -> Iterator[list[int]]:
    """Batches of indices, longest first, each of at most `max_pieces` with its padding."""
    order = sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True)
    start = 0
    while start < len(order):
        size = max(1, min(max_sentences, max_pieces // lengths[order[start]]))
        yield order[start : start + size]
        start += size
