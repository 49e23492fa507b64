"""One sentence: what the model is shown of it, and how the model's answer is made whole again."""

import re
import unicodedata
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from translator.text import casing
from translator.text.keeping import stand_ins
from translator.text.keeping.marks import any_at_joint, hide
from translator.text.keeping.numbers import (
    correct_numbers,
    find_numbers,
    keep_currencies,
    keep_scales,
)
from translator.text.keeping.placement import Insert, place
from translator.text.keeping.spans import Role, Span, unescape
from translator.text.keeping.stand_ins import STAND_IN
from translator.text.normalisation import normalise
from translator.text.rules import NO_BREAK_SPACE, TextRules
from translator.text.spelling import (
    count_words,
    parted,
    respell,
    with_apostrophes,
    with_slashes_as_in,
    with_spaced_choices,
)
from translator.text.tokenizer import UNKNOWN, Tokenizer

_DIGIT = re.compile("[0-9]")
_CITATION = re.compile(r"\d[/.-]\d")  # what "No." sets off
_LOOP = re.compile(r"(?<![^\s,])(\S.{0,80}?)(?:[ ,]+\1(?![^\s,.!?])){2,}|(\w{1,6}?)\2{4,}", re.I)
_LOUD, _QUIET = "\x0e", "\x0f"  # placed like a pair of tags; what is between them gets capitals


@dataclass
class Sentence:
    shown: str
    pieces: list[int]
    shouted: bool = False
    nouns: dict[str, str] = field(default_factory=dict)  # by their stand-ins
    marks: list[Insert] = field(default_factory=list)
    lower_case: list[int] = field(default_factory=list)  # a label's pieces without its capital
    title_case: list[int] = field(default_factory=list)  # a title's pieces with its capitals
    escapes: dict[int, str] = field(default_factory=dict)  # how the source spells &, ' and the like


@dataclass
class Draft:
    """An answer that lacks only its spans. Placing `inserts` takes the links between words."""

    target: str
    source: str = ""  # as the model was shown it
    escapes: dict[int, str] = field(default_factory=dict)
    edits: list[tuple[int, int, str]] = field(default_factory=list)  # a stretch, and its new text
    inserts: list[Insert] = field(default_factory=list)

    def pair(self) -> tuple[str, str]:
        return parted(self.source), self._words.replace(NO_BREAK_SPACE, "")

    def place(self, strengths: NDArray[np.float32]) -> None:
        """`strengths` (target words, source words) is for `pair`."""
        self.edits += place(self._words, self.inserts, strengths)

    @property
    def _words(self) -> str:
        """No tag goes inside the target's compounds unless one is inside the source's."""
        return parted(self.target) if any_at_joint(self.inserts) else self.target

    def text(self) -> str:
        result, done, loud = "", 0, False
        last = len(self.target), len(self.target), ""
        for start, end, text in [*sorted(self.edits, key=lambda edit: edit[:2]), last]:
            words = self.target[done:start]
            result += (words.upper() if loud else words).translate(self.escapes)
            if text in (_LOUD, _QUIET):
                loud = text == _LOUD
            else:
                result += text
            done = end
        return result


def show(text: str, spans: list[Span], tokenizer: Tokenizer, english: bool) -> Sentence | None:
    """None if there are too few stand-ins for its spans."""

    def encode(spelt: str) -> list[int]:
        return tokenizer.encode(with_spaced_choices(spelt))

    nouns: dict[str, str] = {}
    marks: list[Insert] = []
    escapes, shown, done = {}, "", 0
    unused = stand_ins.unused_letters(normalise(text)) if spans else []
    for start, end, role in spans:
        shown += text[done:start]
        if role is Role.NOUN:
            if not unused:
                return None
            nouns[letter := unused.pop(0)] = text[start:end]
            # Where the span touches a word, as in "%dth", the stand-in still has to be one itself.
            shown += " " * shown[-1:].isalnum() + letter + " " * text[end : end + 1].isalnum()
        elif role is Role.ESCAPE:
            shown += (character := unescape(text[start:end]))
            if character.isascii() or (character == "’" and text[end : end + 1].isalpha()):
                escapes[ord(character.replace("’", "'"))] = text[start:end]
        else:
            shown, mark = hide(text, Span(start, end, role), shown, marks, tokenizer)
            marks.append(mark)
        done = end
    shown = respell(shown + text[done:])
    if english:
        shown = with_apostrophes(shown)
    words = STAND_IN.sub("", shown) if nouns else shown
    shouted = casing.is_shouted(words)
    if not shouted:
        shown = _unstressed(shown, marks, tokenizer)
    if words.islower():
        shown = casing.with_names(shown, tokenizer)
    typed = shown
    if shouted or casing.is_title(words, tokenizer):
        shown = casing.sentence_case(shown, tokenizer)
        for letter in nouns:
            shown = re.sub(rf"(?<![\w']){letter.lower()}(?!\w)", letter, shown)
    pieces = encode(shown)
    title_case = [] if shouted or typed == shown else encode(typed)
    if UNKNOWN in pieces + title_case:
        title_case = []
    if UNKNOWN in pieces:  # a pretrained vocabulary cannot spell everything
        if (spellable := stand_ins.hide_unspellable(shown, nouns, tokenizer)) is None:
            return None
        shown, pieces = spellable, encode(spellable)
    lower_case = encode(shown.lower()) if casing.is_label(shown, tokenizer) else []
    return Sentence(shown, pieces, shouted, nouns, marks, lower_case, title_case, escapes)


def _unstressed(shown: str, marks: list[Insert], tokenizer: Tokenizer) -> str:
    """Adds the marks that bring the capitals back."""
    for start, end in casing.stressed(shown, tokenizer):
        calm = shown[start:end].lower() if start else shown[:end].capitalize()
        shown = shown[:start] + calm + shown[end:]
        marks.append(Insert(count_words(shown[: start + 1]) - 1, _LOUD, Role.OPENING))
        marks.append(Insert(count_words(shown[:end]), _QUIET, Role.TRAILING))
    return shown


def restore(sentence: Sentence, answer: str, rules: TextRules) -> Draft:
    """Every span and number of the source is in the result once, whatever `answer` is."""
    shown, inserts = sentence.shown, list(sentence.marks)
    target = with_slashes_as_in(shown, _tame(answer, shown))
    if _DIGIT.search(shown):
        numbers = find_numbers(shown, rules.separators)
        target, lost = correct_numbers(target, numbers)
        target = keep_scales(shown, target, numbers, rules.scales)
        target = keep_currencies(shown, target, numbers, rules.currencies)
        for number in lost:
            text = keep_currencies(shown, number.written, [number], rules.currencies)
            inserts.append(Insert(count_words(shown[: number.start]), text, Role.NOUN))
    if sentence.shouted:
        target = target.upper()
    elif sentence.lower_case:
        target = target[:1].upper() + target[1:]
    if not sentence.nouns and not inserts:
        return Draft(rules.typeset(target), shown, sentence.escapes)

    if sentence.nouns:
        target = stand_ins.tidy(target, shown, sentence.nouns)
    target = rules.typeset(target)
    nouns = {letter: _localised(noun, rules) for letter, noun in sentence.nouns.items()}
    edits = [(m.start(), m.end(), nouns[m[0]]) for m in STAND_IN.finditer(target) if m[0] in nouns]
    found = {target[start] for start, _, _ in edits}
    places = {match[0]: match.start() for match in STAND_IN.finditer(shown)}
    for letter, noun in nouns.items():
        if letter not in found:
            inserts.append(Insert(count_words(shown[: places.get(letter)]), noun, Role.NOUN))
    inserts.sort(key=lambda insert: insert.words_before)
    return Draft(target, shown, sentence.escapes, edits, inserts)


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
    babble = len(answer) > 3 * len(shown.encode()) + 20  # bytes allow for dense scripts
    if babble or (" " not in shown and not _DIGIT.search(shown) and _CITATION.search(answer)):
        return shown
    if shown[-1:].isalnum() and answer.endswith(".") and answer.count(".") == 1:
        answer = answer[:-1]  # a fragment stays a fragment
    if shown[:1].islower() and answer[1:].islower():
        answer = answer[0].lower() + answer[1:]
    return answer.strip() if any(map(str.isalnum, answer)) else shown
