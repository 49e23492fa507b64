"""One sentence: what the model is shown of it, and how the model's answer is made whole again."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from translator.text import casing
from translator.text.normalisation import normalise
from translator.text.numbers import correct_numbers, find_numbers
from translator.text.placement import Insert, place
from translator.text.rules import NO_BREAK_SPACE, TextRules
from translator.text.spans import Role, Span
from translator.text.tokenizer import UNKNOWN, Tokenizer

# A source and a target → the strength of the links between their words, (target, source).
Attend = Callable[[str, str], NDArray[np.float32]]

STAND_INS = "XZJBKQ"  # models copy a lone capital, and decline nothing around it
_STAND_IN = re.compile(rf"(?<!\w)[{STAND_INS}](?!'?\w)")
_GLUED_STAND_IN = re.compile(rf"(?<=[a-zà-ÿ])(?=[{STAND_INS}]\b)")
_WORD = re.compile(r"""[^\s"'(.,;:!?)](?:\S*[^\s"'(.,;:!?)])?""")
_BARE_DECIMAL = re.compile(r"(?<![^\s($-])\.(?=\d)")
_PLAIN_DIGITS = str.maketrans("０１２３４５６７８９−", "0123456789-")
_DIGIT = re.compile("[0-9]")
_LOOP = re.compile(r"(?<![^\s,])(\S.{0,80}?)(?:[ ,]+\1(?![^\s,.!?])){2,}|(\w{1,6}?)\2{4,}", re.I)


@dataclass
class Sentence:
    shown: str
    pieces: list[int]
    shouted: bool = False
    nouns: dict[str, str] = field(default_factory=dict)  # by their stand-ins
    marks: list[Insert] = field(default_factory=list)


def unused_stand_ins(text: str) -> list[str]:
    taken = _STAND_IN.findall(text.upper())
    return [letter for letter in STAND_INS if letter not in taken]


def show(text: str, spans: list[Span], tokenizer: Tokenizer) -> Sentence | None:
    """None if there are too few stand-ins for its spans."""
    nouns: dict[str, str] = {}
    marks, shown, done = [], "", 0
    unused = unused_stand_ins(normalise(text)) if spans else []
    for start, end, role in spans:
        shown += text[done:start]
        if role is Role.NOUN:
            if not unused:
                return None
            nouns[letter := unused.pop(0)] = text[start:end]
            # Where the span touches a word, as in "%dth", the stand-in still has to be one itself.
            shown += " " * shown[-1:].isalnum() + letter + " " * text[end : end + 1].isalnum()
        else:
            space_before, space_after = text[start - 1].isspace(), text[end : end + 1].isspace()
            if role is Role.OPENING:
                mark = text[start:end] + " " * space_after
            else:
                mark = " " * space_before + text[start:end]
            before = normalise(shown)
            marks.append(Insert(len(before.split()), mark, role, not before[-1:].isalnum()))
            inside_a_word = role is Role.TRAILING and text[end : end + 1].isalnum()
            shown += " " * (inside_a_word or (role is Role.OPENING and shown[-1:].isalnum()))
        done = end
    shown = normalise(shown + text[done:])
    if not shown.isascii():
        shown = shown.translate(_PLAIN_DIGITS)
    shown = _BARE_DECIMAL.sub("0.", shown)
    words = _STAND_IN.sub("", shown) if nouns else shown
    shouted = casing.is_shouted(words)
    if shouted or casing.is_title(words, tokenizer):
        shown = casing.sentence_case(shown, tokenizer)
        for letter in nouns:
            shown = re.sub(rf"(?<![\w']){letter.lower()}(?!\w)", letter, shown)
    pieces = tokenizer.encode(shown)
    if UNKNOWN in pieces:  # a pretrained vocabulary cannot spell everything
        unused = unused_stand_ins(shown)
        for word in reversed(list(_WORD.finditer(shown))):
            if UNKNOWN in tokenizer.split(word[0]):
                if not unused:
                    return None
                nouns[letter := unused.pop(0)] = _STAND_IN.sub(
                    lambda m: nouns.pop(m[0], m[0]), word[0]
                )
                shown = shown[: word.start()] + letter + shown[word.end() :]
        pieces = tokenizer.encode(shown)
    return Sentence(shown, pieces, shouted, nouns, marks)


def restore(sentence: Sentence, answer: str, rules: TextRules, attend: Attend) -> str:
    """Every span and number of the source is in the result once, whatever `answer` is."""
    shown, inserts = sentence.shown, list(sentence.marks)
    target = _tame(answer, shown)
    if _DIGIT.search(shown):
        target, lost = correct_numbers(target, find_numbers(shown, rules.separators))
        inserts += [Insert(len(shown[: n.start].split()), n.written, Role.NOUN) for n in lost]
    if sentence.shouted:
        target = target.upper()
    if not sentence.nouns and not inserts:
        return rules.typeset(target)

    if sentence.nouns and not _GLUED_STAND_IN.search(shown):
        target = _GLUED_STAND_IN.sub(" ", target)
    for letter in sentence.nouns:  # only the first of each counts
        first, *rest = re.split(rf"(?<!\w){letter}+(?!'?\w)", target)
        target = " ".join((first + letter * bool(rest) + "".join(rest)).split())
    target = rules.typeset(target)
    nouns = {letter: _localised(noun, rules) for letter, noun in sentence.nouns.items()}
    edits = [(m.start(), m.end(), nouns[m[0]]) for m in _STAND_IN.finditer(target) if m[0] in nouns]
    found = {target[start] for start, _, _ in edits}
    for letter, noun in nouns.items():
        if letter not in found:
            before = re.split(rf"(?<!\w){letter}(?!\w)", shown)[0]
            inserts.append(Insert(len(before.split()), noun, Role.NOUN))
    if inserts:
        inserts.sort(key=lambda insert: insert.words_before)
        strengths = attend(shown, target.replace(NO_BREAK_SPACE, ""))
        edits += [(at, at, text) for at, text in place(target, inserts, strengths)]
    result, done = "", 0
    for start, end, text in sorted(edits, key=lambda edit: edit[:2]):
        result += target[done:start] + text
        done = end
    return result + target[done:]


def _localised(noun: str, rules: TextRules) -> str:
    """A sum of money is still a quantity."""
    is_money = noun[0] != "$" and "Sc" in map(unicodedata.category, noun[0] + noun[-1])
    if is_money and len(numbers := find_numbers(noun, rules.separators)) == 1:
        return correct_numbers(noun, numbers)[0]
    return noun


def _tame(answer: str, shown: str) -> str:
    """Removes what a weak model adds of its own accord. With nothing left, the source stands."""
    answer = answer.replace("\ufffd", "")  # byte pieces that spell no character
    if len(answer) > 1.5 * len(shown) and not _LOOP.search(shown):
        answer = _LOOP.sub(lambda loop: loop[1] or loop[2], answer)
    if shown[-1:].isalnum() and answer.endswith(".") and answer.count(".") == 1:
        answer = answer[:-1]  # a fragment stays a fragment
    if shown[:1].islower() and answer[1:].islower():
        answer = answer[0].lower() + answer[1:]
    return answer.strip() if any(map(str.isalnum, answer)) else shown
