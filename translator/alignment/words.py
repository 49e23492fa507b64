"""Merges what holds between pieces into what holds between the user's own words."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np

from translator.alignment.copies import link_copies
from translator.decoding.runtime import Floats, Integers
from translator.text.keeping.spans import Span

_IS_SPACE = np.array([chr(code).isspace() for code in range(0x3002)])  # none lies further on


@dataclass(frozen=True)
class Side:
    """One side of a sentence that the model saw."""

    start: int  # where it lies in the whole text
    end: int
    pieces: Sequence[bytes]  # what each piece spells, without spaces; END spells nothing


class Inspected(NamedTuple):
    source: Side
    target: Side
    attention: Floats  # (layers, H, T, S)
    choices: Floats  # (2, T, S), as `Linker.choices` gives them


def merge(
    source: str,
    target: str,
    sentences: Sequence[Inspected],
    heads: tuple[int, int],
    spans: Sequence[Span] = (),
) -> tuple[Floats, Floats]:
    """→ attention (layers, H, target words, source words), and each link's strength.

    A word gets the sum of the weights on its pieces, and gives the mean of theirs. Attention to
    END belongs to no word, so its rows are scaled to sum to 1 without it.
    """
    source_words, target_words = source.split(), target.split()
    attention = np.zeros((*heads, len(target_words), len(source_words)), np.float32)
    strengths = np.zeros(attention.shape[2:], np.float32)
    numbers = _word_numbers(source), _word_numbers(target)
    for sentence in sentences:
        if sentence.target.start == sentence.target.end:
            continue
        columns, across = _shares(source, numbers[0], sentence.source)
        rows, down = _shares(target, numbers[1], sentence.target)
        attention[:, :, rows, columns] += down.T @ sentence.attention @ across
        # A full stop's link is not one of the word that it is typed next to.
        across, down = _lexical(across, sentence.source), _lexical(down, sentence.target)
        forward, backward = down.T @ sentence.choices @ across
        forward /= down.sum(axis=0).clip(min=1e-6)[:, None]
        backward /= across.sum(axis=0).clip(min=1e-6)
        strengths[rows, columns] += (forward + backward) / 2
    link_copies(source, target_words, spans, attention, strengths)
    attention += 1e-30
    return attention / attention.sum(axis=-1, keepdims=True), strengths


def word_shares(text: str, side: Side) -> Floats:
    """How much of each piece lies in each word: (pieces, words)."""
    return _shares(text, _word_numbers(text), side)[1]


def _word_numbers(text: str) -> Integers:
    """For each character; -1 for white space."""
    spaces = _IS_SPACE.take(np.frombuffer(text.encode("utf-32-le"), np.uint32), mode="clip")
    starts = ~spaces
    starts[1:] &= spaces[:-1]
    return np.where(spaces, -1, starts.cumsum() - 1)


def _shares(text: str, numbers: Integers, side: Side) -> tuple[slice, Floats]:
    """A sentence's words, and how much of each piece lies in each."""
    words = [word.encode() for word in text[side.start : side.end].split()]
    first = int(numbers[side.start : side.end].max()) + 1 - len(words)
    word_of = np.arange(len(words)).repeat(list(map(len, words)))  # for each byte
    piece_of = np.arange(len(side.pieces)).repeat(list(map(len, side.pieces)))
    shares = np.zeros((len(side.pieces), len(words)), np.float32)
    # The model saw a normalised spelling, so match its bytes to the ones that were typed.
    seen, typed = b"".join(side.pieces), b"".join(words)
    blocks = [("equal", 0, len(seen), 0, len(seen))]
    if seen != typed:
        blocks = list(SequenceMatcher(None, seen.lower(), typed.lower(), False).get_opcodes())
    for kind, seen_start, seen_end, typed_start, typed_end in blocks:
        pieces, found = piece_of[seen_start:seen_end], word_of[typed_start:typed_end]
        if kind == "equal":
            np.add.at(shares, (pieces, found), 1)
        elif kind == "replace":
            shares[np.ix_(pieces, found)] += 1
    return slice(first, first + len(words)), shares / shares.sum(1, keepdims=True).clip(min=1)


def _lexical(shares: Floats, side: Side) -> Floats:
    """Without the punctuation of words that have more than that."""
    letters = [piece[:1].isalnum() or not piece.isascii() for piece in side.pieces]
    lexical: Floats = shares * np.array(letters)[:, None]
    return np.where(lexical.any(axis=0), lexical, shares)
