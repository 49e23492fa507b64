"""Merges attention between pieces into attention between the user's own words."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

import numpy as np

from translator.decoding.runtime import Floats


@dataclass(frozen=True)
class Side:
    """One side of a sentence that the model saw."""

    start: int  # where it lies in the whole text
    end: int
    pieces: Sequence[bytes]  # what each piece spells, without spaces; END spells nothing


def word_attention(
    source: str, target: str, sentences: Sequence[tuple[Side, Side, Floats]], heads: tuple[int, int]
) -> Floats:
    """Each sentence's (layers, H, T, S) → (layers, H, target words, source words).

    A source word gets the sum of its pieces' weights, and a target word the mean of its pieces'
    rows. The weight on END belongs to no word, so rows are scaled to sum to 1 without it.
    """
    source_words, target_words = _word_of_each_character(source), _word_of_each_character(target)
    merged = np.zeros((*heads, len(target.split()), len(source.split())), np.float32)
    for source_side, target_side, attention in sentences:
        if target_side.start == target_side.end:
            continue
        columns, source_shares = _shares(source, source_words, source_side)
        rows, target_shares = _shares(target, target_words, target_side)
        merged[:, :, rows, columns] += target_shares.T @ attention @ source_shares
    # A target word that the model did not write, such as a list marker, is a copy of its source.
    copies, place = source.split(), 0
    for row, word in enumerate(target.split()):
        if merged[:, :, row].any():
            place = int(np.flatnonzero(merged[0, 0, row] >= merged[0, 0, row].max())[0])
        elif word in copies:
            nearest = min(
                (i for i, c in enumerate(copies) if c == word), key=lambda i: abs(i - place)
            )
            merged[:, :, row, nearest] = 1
    merged += 1e-30
    return merged / merged.sum(axis=-1, keepdims=True)


def _word_of_each_character(text: str) -> list[int]:
    """White space gets the number of the word before it."""
    words, word, after_space = [], -1, True
    for character in text:
        word += after_space and not character.isspace()
        after_space = character.isspace()
        words.append(word)
    return words


def _shares(text: str, words: list[int], side: Side) -> tuple[slice, Floats]:
    """A sentence's words, and how much of each piece lies in each word: (pieces, words)."""
    characters = [i for i in range(side.start, side.end) if not text[i].isspace()]
    typed = b"".join(text[i].encode() for i in characters)
    word_of = [words[i] - words[characters[0]] for i in characters for _ in text[i].encode()]
    piece_of = [i for i, piece in enumerate(side.pieces) for _ in piece]
    shares = np.zeros((len(side.pieces), word_of[-1] + 1), np.float32)
    # The model saw a normalised spelling, so match its bytes to the ones that were typed.
    seen = b"".join(side.pieces)
    blocks = [("equal", 0, len(seen), 0, len(seen))]
    if seen != typed:
        blocks = list(SequenceMatcher(None, seen.lower(), typed.lower(), False).get_opcodes())
    for kind, seen_start, seen_end, typed_start, typed_end in blocks:
        pieces, found = piece_of[seen_start:seen_end], word_of[typed_start:typed_end]
        if kind == "equal":
            np.add.at(shares, (pieces, found), 1)
        elif kind == "replace":
            shares[np.ix_(pieces, found)] += 1
    first = words[characters[0]]
    return slice(first, first + shares.shape[1]), shares / shares.sum(1, keepdims=True).clip(min=1)
