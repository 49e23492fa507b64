"""The letters that the model reads in place of kept spans.

Any model copies a lone capital, and declines nothing around it.
"""

import re

from translator.text.tokenizer import AFTER_ELISION, UNKNOWN, Tokenizer

LETTERS = "XZJBKQ"

_LATIN = "0-9A-Za-zÀ-ɏ_"  # other scripts may touch a stand-in, as some have no spaces
STAND_IN = re.compile(rf"(?<![{_LATIN}])(?!J'(?i:{AFTER_ELISION}))[{LETTERS}](?![{_LATIN}])")
_REPEATED = re.compile(rf"(?<![{_LATIN}])([{LETTERS}])\1+(?![{_LATIN}])")
_AFTER_A_WORD = re.compile(rf"(?<=[a-zà-ÿ])(?=[{LETTERS}]\b)")
_UNSPACED = "\u0e00-\u0eff\u2e80-\u9fff"
_INNER = rf"""[^\s"'(.,;:!?){_UNSPACED}]"""
_WORD = re.compile(rf"[{_UNSPACED}]|{_INNER}(?:[^\s{_UNSPACED}]*{_INNER})?")

Nouns = dict[str, str]  # what each stand-in stands for


def unused_letters(text: str) -> list[str]:
    taken = STAND_IN.findall(text.upper())
    return [letter for letter in LETTERS if letter not in taken]


def hide_unspellable(shown: str, nouns: Nouns, tokenizer: Tokenizer) -> str | None:
    """Adds the words that a pretrained vocabulary cannot spell to `nouns`, if it has room."""
    unused = unused_letters(shown)
    for word in reversed(list(_WORD.finditer(shown))):
        if UNKNOWN in tokenizer.split(word[0]):
            if not unused:
                return None
            whole = STAND_IN.sub(lambda inner: nouns.pop(inner[0], inner[0]), word[0])
            nouns[letter := unused.pop(0)] = whole
            before, after = shown[: word.start()], shown[word.end() :]
            shown = (
                before + " " * before[-1:].isalnum() + letter + " " * after[:1].isalnum() + after
            )
    return shown


def tidy(answer: str, shown: str, nouns: Nouns) -> str:
    """Leaves each stand-in at most once, and clear of the words beside it."""
    if not _AFTER_A_WORD.search(shown):
        answer = _AFTER_A_WORD.sub(" ", answer)
    answer = _REPEATED.sub(
        lambda run: run[1] if run[1] in nouns and run[0] not in shown else run[0], answer
    )
    for match in STAND_IN.finditer(shown):
        following = re.match(r" (\w+)", shown[match.end() :])
        if match[0] in nouns and following and match[0] not in STAND_IN.findall(answer):
            answer = re.sub(rf"\b{match[0]}(?={following[1]}\b)", match[0] + " ", answer, count=1)
    seen = set()

    def only_first(match: re.Match[str]) -> str:
        repeated = match[0] in seen and match[0] in nouns
        seen.add(match[0])
        return "" if repeated else match[0]

    return " ".join(STAND_IN.sub(only_first, answer).split())
