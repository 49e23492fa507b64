"""Puts text that the model did not write into its translation, guided by word links."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from translator.text.keeping.spans import Role
from translator.text.rules import NO_BREAK_SPACE

_WORD = re.compile("[^ ]+")  # a no-break space parts nothing
_CLOSING = re.compile(r" ?(?:</|[]*_~])")
_PUNCTUATION = '.,;:!?")/' + NO_BREAK_SPACE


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

    `strengths` of links is (target words, source words). Each insert takes the gap that best
    parts the target words of its left from those of its right.
    """
    words = list(_WORD.finditer(target))
    strengths = strengths**2  # weak ones say little
    inserts, strengths = _in_target_order(inserts, strengths)
    pairs_left = sum(map(_enclose, inserts, inserts[1:]))
    totals = strengths.sum(axis=1)
    placed, floor = [], 0
    opened = None  # the source's words before the last opening tag
    for insert, previous in zip(inserts, inserts[:1] + inserts, strict=False):
        from_left = strengths[:, : insert.words_before].sum(axis=1)
        # When words change places, a pair of tags takes in too much rather than too little.
        enough = {Role.OPENING: 0.75, Role.NOUN: 0.5, Role.TRAILING: 0.25}[insert.role]
        gap = int(np.argmax([0, *np.cumsum(from_left - enough * totals)]))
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
