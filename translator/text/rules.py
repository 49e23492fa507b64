"""What belongs to a language pair. A model folder carries its own, so no pair gets another's."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import cached_property

from translator.text.tokenizer import Tokenizer

NO_BREAK_SPACE = "\u00a0"


def base_language(code: str) -> str:
    """Without its region: fr for fr-CA."""
    return re.split("[-_]", code.lower())[0]


def _is_of_another_script(character: str) -> bool:
    return character.isalpha() and "LATIN" not in unicodedata.name(character, "")


@dataclass(frozen=True)
class TextRules:
    keep_other_scripts: bool = False  # true if the vocabulary is of the Latin script
    separators: dict[str, str] = field(default_factory=dict)  # in quantities: source's → target's
    elisions: list[str] = field(default_factory=list)  # target words that join the next after '
    space_before: str = ""  # target punctuation that follows a no-break space
    currencies: dict[str, str] = field(default_factory=dict)  # each sign's name in the target
    scales: dict[str, str] = field(default_factory=dict)  # million and above: source's → target's

    @classmethod
    def for_model(cls, languages: tuple[str, str], tokenizer: Tokenizer) -> "TextRules":
        pieces = (tokenizer.decode([piece]) for piece in range(len(tokenizer)))
        others = sum(any(map(_is_of_another_script, piece)) for piece in pieces)
        latin = others < 0.02 * len(tokenizer)
        source, target = map(base_language, languages)
        if target != "fr":
            return cls(latin)
        separators = {",": NO_BREAK_SPACE, ".": ","} if source == "en" else {}
        elisions = ["c", "d", "j", "l", "m", "n", "s", "t", "qu", "jusqu", "lorsqu", "puisqu"]
        currencies = {"$": "dollar", "€": "euro", "£": "livre", "¥": "yen"}
        scales = {"million": "million", "billion": "milliard", "trillion": "billion"}
        scales = scales | {"bn": "milliard", "tn": "billion"} if source == "en" else {}
        return cls(latin, separators, elisions, "?!:;", currencies, scales)

    def typeset(self, sentence: str) -> str:
        if self.elisions:
            sentence = sentence.replace("’", "'")  # a pretrained model writes both
        if self.elisions and "' " in sentence:  # a copied name brings its space along
            sentence = self._open_elision.sub(r"\1", sentence)
        if any(mark in sentence for mark in self.space_before):
            sentence = self._tight_punctuation.sub(NO_BREAK_SPACE + r"\1", sentence)
        return sentence

    @cached_property
    def _open_elision(self) -> re.Pattern[str]:
        return re.compile(rf"(?<![\w'])((?:{'|'.join(map(re.escape, self.elisions))})') ", re.I)

    @cached_property
    def _tight_punctuation(self) -> re.Pattern[str]:
        marks = re.escape(self.space_before)
        return re.compile(rf"(?<=[^\s{marks}(]) ?([{marks}]+)(?![^\s\"'])")
