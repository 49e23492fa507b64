"""Rewrites a few pairs as users' text comes: with stand-ins, in odd case, or with no last mark."""

import re
from random import Random

from translator.corpora.reading import Pair
from translator.text.keeping.stand_ins import unused_letters

# Names, numbers and identifiers: whatever is copied has the place in a sentence that a URL has.
_COPIED = re.compile(
    r"(?<![\w'.,-])(?:\w+(?:[_./]+[a-z]\w+)+(?:\(\))?|[A-Z][\w-]+(?: [A-Z][\w-]+)*|\d+)"
    r"(?![\w-]|[.,]\d)"
)
_QUOTED = re.compile(r'(?<!\S)"[^"]+[^".,?!]"(?!\w)')
_LAST_MARK = re.compile(r"[^.?! ][.?!]$")
_WORD_START = re.compile(r"(?<![\w'])\w")


def vary(pair: Pair, chance: Random) -> Pair:
    if varied := chance.random() < 0.12:
        pair = _with_stand_ins(pair, chance)
    source, target = pair
    draw = chance.random()
    bare = 0.04 if source[-1] == "." else 0.12  # questions are fewer, and more often typed so
    if draw < bare and source[-1] == target[-1] and all(map(_LAST_MARK.search, pair)):
        return source[:-1], target[:-1]
    if draw > 0.985 and not varied:  # a stand-in is a capital
        return source.lower(), target
    if draw > 0.975:
        return _WORD_START.sub(lambda letter: letter[0].upper(), source), target
    return pair


def _with_stand_ins(pair: Pair, chance: Random) -> Pair:
    source, target = pair
    letters = unused_letters(f"{source} {target}")
    if chance.random() < 0.3:  # few sentences get as far as the last letters
        chance.shuffle(letters)
    if letters and len(_QUOTED.findall(source)) == len(_QUOTED.findall(target)) == 1:
        letter = letters.pop(0)
        source, target = (_QUOTED.sub(letter, side) for side in pair)
    for copied in _COPIED.findall(source):
        alone = re.compile(rf"(?<![\w'.,-]){re.escape(copied)}(?![\w-]|[.,]\d)")
        if letters and source.count(copied) == target.count(copied) == 1 and alone.search(target):
            letter = letters.pop(0)
            source, target = source.replace(copied, letter), target.replace(copied, letter)
    return source, target
