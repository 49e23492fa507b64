"""ALL CAPS, no capitals, Title Case and labels, which a model hardly sees, as ordinary text."""

import re

from translator.text.tokenizer import Tokenizer

_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)?")
_MINOR = "a|an|the|and|or|but|as|at|by|for|from|in|into|of|on|over|to|with|vs|is"
_LABEL = re.compile(r"(?!(?:May|March|August)\b)([A-Z][a-z]+)(?:(?: |/[A-Z]?)[a-z\d'-]+){0,3}:?")
# The common word that opens a place's name.
_PLACE = re.compile(
    r"\b(?:new(?= (?:York|Zealand|Delhi|Jersey|Mexico|Orleans|England|Brunswick))|great(?= Britain)"
    r"|(?:north|south|east|west|lake|mount|saint|cape)(?= [A-Z]))"
)
# A person's name, which may be a common word too.
_NAME = re.compile(
    r"\b(?i:mrs?|ms|dr|prof)\.? ([A-Z]\w+)"
    r"|\b(?:Thanks|You|Regards|Wishes|Morning|Afternoon|Evening|Birthday), "
    r"([A-Z]\w+(?: [A-Z]\w+)?)\W*$"
)
# Without one of these, words in capitals are mostly acronyms or keywords.
_STRESSED = re.compile(
    r"NOT?|\w+N'T|CANNOT|NEVER|NOTHING|NONE|ALWAYS|ALL|ANY|EVERY\w*|BOTH|ONLY|VERY|REALLY|TOO|MUST"
    r"|SHOULD|BEFORE|AFTER|WITHOUT|NOW|TODAY|HERE|YOUR?|NEW|FREE|PLEASE|IMPORTANT|URGENT|WARNING"
    r"|CAUTION|DANGER|ERROR|NOTE"
)
_CAPITALS = re.compile(r"(?<![\w'-])[A-Z][A-Z']*[A-Z](?: [A-Z][A-Z']*[A-Z])*(?![\w'-])")
# Where a place, a date or a language stands. Elsewhere, as in "user: michael", the case may matter.
_MAYBE_A_NAME = re.compile(
    r"\b((?:in|from|at|on|to|next|last|every|until|speaks?) )([a-z]{3,}+)(?![\w/=+(-])"
)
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
    names = {i for name in _NAME.finditer(sentence) for i in range(*name.span(name.lastindex or 0))}

    def recased(word: re.Match[str]) -> str:
        return word[0].capitalize() if word.start() in names else usual_case(word[0], tokenizer)

    plain = _WORD.sub(recased, sentence)
    plain = _PLACE.sub(lambda word: word[0].capitalize(), plain)
    return _WORD.sub(lambda word: word[0][0].upper() + word[0][1:], plain, count=1)


def with_names(lower_case: str, tokenizer: Tokenizer) -> str:
    """Gives "on monday" and "in paris" their capitals. A name has fewer pieces with one."""

    def recased(match: re.Match[str]) -> str:
        spellings = match[2], match[2].capitalize()
        return match[1] + min(spellings, key=lambda word: len(tokenizer.split(word)))

    return _MAYBE_A_NAME.sub(recased, lower_case)


def stressed(sentence: str, tokenizer: Tokenizer) -> list[tuple[int, int]]:
    """Where ordinary words are in capitals, as in "Do NOT open it", which a model would copy."""

    def is_common(word: str) -> bool:
        return word not in ("US", "UN") and len(tokenizer.split(word.lower())) == 1

    return [
        run.span()
        for run in _CAPITALS.finditer(sentence)
        if all(is_common(word) or _STRESSED.fullmatch(word) for word in run[0].split())
        and any(map(_STRESSED.fullmatch, run[0].split()))
    ]


def is_label(sentence: str, tokenizer: Tokenizer) -> bool:
    """A few words, as on a button. A corpus has "Price" mostly as a name, which a model copies."""
    label = _LABEL.fullmatch(sentence)
    return label is not None and usual_case(label[1], tokenizer).islower()
