"""Puts text that the model did not write into its translation, guided by word links."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from translator.text.keeping.spans import Role
from translator.text.rules import NO_BREAK_SPACE

_WORD = re.compile("[^ ]+")  # a no-break space parts nothing
_CLOSING = re.compile(r" ?(?:</|[]*_~])")
_PUNCTUATION = '.,;:!?")/' + NO_BREAK_SPACE
# The share of a word's links that puts it left of an insert. Tags take in too much, not too little.
_ENOUGH = {Role.OPENING: 0.75, Role.NOUN: 0.5, Role.TRAILING: 0.25}
_ENOUGH_INSIDE = 0.15  # and between a pair


class Insert(NamedTuple):
    words_before: int  # in the source
    text: str  # with the space that parted it from the words that it belongs to
    role: Role
    after_punctuation: bool = False
    is_space: bool = False  # it takes the place of one
    at_joint: bool = False  # beside a compound's hyphen or slash


def place(
    target: str, inserts: list[Insert], strengths: NDArray[np.float32]
) -> list[tuple[int, int, str]]:
    """The stretch of `target` that each insert takes. Tags stay nested.

    `strengths` of links is (target words, source words).
    """
    words = list(_WORD.finditer(target))
    strengths = strengths**2  # weak ones say little
    inserts, strengths = _in_target_order(inserts, strengths)
    pairs_left = sum(map(_enclose, inserts, inserts[1:]))
    placed, floor = [], 0
    opened = None  # the source's words before the last opening tag
    gaps = _gaps(inserts, strengths)
    for insert, previous, gap in zip(inserts, inserts[:1] + inserts, gaps, strict=False):
        pairs_left -= _enclose(previous, insert)
        gap = max(0, min(gap, len(words) - pairs_left))  # each of them needs a word
        at_word = not target[:floor][-1:].strip()
        if insert.role is Role.OPENING:
            skipped = "\"'(" * insert.after_punctuation
            later = words[min(gap, len(words) - 1) :]
            starts = (word.end() - len(word[0].lstrip(skipped)) for word in later)
            offset, text = next((at for at in starts if at >= floor), floor), insert.text
        elif insert.role is Role.NOUN and (gap == 0 or words[gap - 1].end() < floor) and at_word:
            offset, text = floor, insert.text + " "
        else:
            word = words[max(gap, 1) - 1]
            kept = word[0] if insert.after_punctuation else word[0].rstrip(_PUNCTUATION)
            offset, text = word.start() + len(kept), insert.text
            if insert.role is Role.NOUN:
                text = " " + text
        encloses = opened is not None and insert.words_before > opened
        if insert.role is Role.TRAILING and encloses and offset <= floor:  # never an empty pair
            rest = _WORD.match(target, floor)
            offset = floor + len(rest[0].rstrip(_PUNCTUATION) or rest[0]) if rest else floor
        if insert.role is not Role.NOUN:
            opened = insert.words_before if insert.role is Role.OPENING else None
        floor = max(floor, offset)
        placed.append((floor, floor + (insert.is_space and target.startswith(" ", floor)), text))
    return placed


def _gaps(inserts: list[Insert], strengths: NDArray[np.float32]) -> list[int]:
    """How many target words come before each insert."""
    totals = strengths.sum(axis=1)

    def gains(start: int, end: int, enough: float) -> NDArray[np.float32]:
        """Up to each gap: how far the links to these source words exceed a share of all links."""
        return np.cumsum([0, *(strengths[:, start:end].sum(axis=1) - enough * totals)])

    # Alone, an insert parts the target words of its left from those of its right.
    gaps = [int(gains(0, each.words_before, _ENOUGH[each.role]).argmax()) for each in inserts]
    # A pair goes around the stretch that has most of its own words and fewest others.
    for i, (first, second) in enumerate(pairwise(inserts)):
        if not _enclose(first, second):
            continue
        inside = gains(first.words_before, second.words_before, _ENOUGH_INSIDE)
        if end := int((inside - np.minimum.accumulate(inside)).argmax()):
            for left, right in _around_the_same_words(inserts, i):
                gaps[left], gaps[right] = int(inside[:end].argmin()), end
    return gaps


def _around_the_same_words(inserts: list[Insert], i: int) -> Iterator[tuple[int, int]]:
    """The pair that opens at `i`, and those that hold no more than it, as in [**red**](a)."""
    words = inserts[i].words_before, inserts[i + 1].words_before
    for left, right in zip(range(i, -1, -1), range(i + 1, len(inserts)), strict=False):
        first, second = inserts[left], inserts[right]
        if not _enclose(first, second) or (first.words_before, second.words_before) != words:
            return
        yield left, right


def _enclose(first: Insert, second: Insert) -> bool:
    """Whether they are a pair of tags with words between them."""
    return (
        (first.role, second.role) == (Role.OPENING, Role.TRAILING)
        and first.words_before < second.words_before
        and bool(_CLOSING.match(second.text))
    )


def _in_target_order(
    inserts: list[Insert], strengths: NDArray[np.float32]
) -> tuple[list[Insert], NDArray[np.float32]]:
    """Makes <b>red</b> <i>car</i> read as <i>car</i> <b>red</b>, if the target has it so."""
    inserts, strengths = list(inserts), strengths.copy()
    for i in range(len(inserts) - 3):
        tags = inserts[i : i + 4]
        a, b, c, d = (tag.words_before for tag in tags)
        if not (_enclose(*tags[:2]) and _enclose(*tags[2:]) and b <= c):
            continue
        first, second = strengths[:, a:b], strengths[:, c:d]
        if second.sum(axis=1).argmax() < first.sum(axis=1).argmax():
            strengths[:, a:d] = np.hstack([second, strengths[:, b:c], first])
            moved = zip(tags[2:] + tags[:2], (a, a + d - c, d - b + a, d), strict=True)
            inserts[i : i + 4] = [tag._replace(words_before=words) for tag, words in moved]
    return inserts, strengths
