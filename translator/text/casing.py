"""ALL CAPS, Title Case and labels, which a model hardly sees in training, as ordinary text."""

import re

from translator.text.tokenizer import Tokenizer

_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)?")
_MINOR = "a|an|the|and|or|but|as|at|by|for|from|in|into|of|on|over|to|with|vs|is"
_NEXT_WORD = re.compile(f" ({_WORD.pattern})")
_LABEL = re.compile(r"([A-Z][a-z]+)(?: [a-z\d'-]+){0,3}:?")
_NAME_OPENERS = {"new", "north", "south", "east", "west", "great", "lake", "mount", "saint", "cape"}
_LOWER_CASE_WORD = re.compile(rf"(?<![\w'-])(?!(?:{_MINOR})\b)[a-zà-ÿ]")


def is_shouted(sentence: str) -> bool:
    return sentence.isupper() and sum(map(str.isalpha, sentence)) > 1


def is_title(sentence: str, tokenizer: Tokenizer) -> bool:
    """Only minor words are in lower case, and most others are common words, not names."""
    if _LOWER_CASE_WORD.search(sentence):
        return False
    capitalised = [word for word in _WORD.findall(sentence) if word[0].isupper() and word[1:]]
    common = sum(len(tokenizer.split(word.lower())) == 1 for word in capitalised)
    return len(capitalised) > 1 and common >= max(2, len(capitalised) / 2)


def usual_case(word: str, tokenizer: Tokenizer) -> str:
    """The vocabulary knows: a frequent spelling has fewer pieces, and earlier ones."""
    if word.upper().partition("'")[0] == "I":
        return word.capitalize()

    def rarity(spelling: str) -> tuple[int, int]:
        pieces = tokenizer.split(spelling)
        return len(pieces), sum(pieces)

    return min(word.lower(), word.capitalize(), word, key=rarity)


def sentence_case(sentence: str, tokenizer: Tokenizer) -> str:
    def recased(word: re.Match[str]) -> str:
        following = _NEXT_WORD.match(sentence, word.end())
        if word[0].lower() in _NAME_OPENERS and following:
            name = usual_case(following[1], tokenizer)
            if name[0].isupper():
                return word[0].capitalize()
        return usual_case(word[0], tokenizer)

    plain = _WORD.sub(recased, sentence)
    return _WORD.sub(lambda word: word[0][0].upper() + word[0][1:], plain, count=1)


def is_label(sentence: str, tokenizer: Tokenizer) -> bool:
    """A few words, as on a button. A corpus has "Price" mostly as a name, which a model copies."""
    label = _LABEL.fullmatch(sentence)
    return label is not None and usual_case(label[1], tokenizer).islower()
