"""Which pairs are fit to train on."""

import hashlib
import re
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

Hashes = NDArray[np.uint64]
Verdicts = NDArray[np.uint8]

_DIGIT = re.compile("[0-9]")


class Verdict(IntEnum):
    KEPT = 0
    EMPTY = 1
    DUPLICATE = 2
    OVERLAPPING = 3  # shares its source or its target with the validation or test sets
    OVERLONG = 4
    UNEQUAL = 5
    DIGITS = 6  # its sides have different ones
    UNSPELLABLE = 7  # in a pretrained vocabulary
    HELD_OUT = 8  # taken for validation


def sentence_hash(sentence: str) -> int:
    """64 bits stand for a sentence, so that millions can be compared in little memory."""
    if not sentence:
        return 0
    return int.from_bytes(hashlib.blake2b(sentence.encode(), digest_size=8).digest())


def judge_by_text(hashes: Hashes) -> Verdicts:
    """Finds the empty and the duplicate among pairs of hashes (pairs, 2)."""
    verdicts = np.full(len(hashes), Verdict.DUPLICATE, np.uint8)
    _, firsts = np.unique(hashes[:, 0] * np.uint64(3) + hashes[:, 1], return_index=True)
    verdicts[firsts] = Verdict.KEPT
    verdicts[(hashes == 0).any(axis=1)] = Verdict.EMPTY
    return verdicts


def mark_overlap(verdicts: Verdicts, hashes: Hashes, reserved: Hashes) -> None:
    for side in range(2):
        known = np.sort(reserved[:, side])
        nearest = known[np.searchsorted(known, hashes[:, side]).clip(max=len(known) - 1)]
        verdicts[(nearest == hashes[:, side]) & (verdicts == Verdict.KEPT)] = Verdict.OVERLAPPING


def judge_by_length(source: int, target: int, max_pieces: int, max_ratio: float) -> Verdict:
    shorter, longer = sorted((source, target))
    if longer > max_pieces:
        return Verdict.OVERLONG
    slack = 4  # "Go!" may well be "Allez-y !"
    return Verdict.UNEQUAL if longer + slack > max_ratio * (shorter + slack) else Verdict.KEPT


def digits_differ(source: str, target: str) -> bool:
    return sorted(_DIGIT.findall(source)) != sorted(_DIGIT.findall(target))


def report(verdicts: dict[str, Verdicts]) -> str:
    """A table of how many pairs of each corpus met each verdict."""
    counts = {name: np.bincount(found, minlength=len(Verdict)) for name, found in verdicts.items()}
    if len(counts) > 1:
        counts["(all)"] = np.sum(list(counts.values()), axis=0)
    width = max(map(len, counts))
    lines = [" " * width + "".join(f"{v.name.lower().replace('_', ' '):>12}" for v in Verdict)]
    lines += [f"{name:{width}}" + "".join(f"{n:12,}" for n in row) for name, row in counts.items()]
    return "\n".join(lines)
