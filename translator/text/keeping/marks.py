"""Takes a span that the model must not see out of a sentence, and notes where it stood.

Its place is the number of words before it, once they are respelt. A rewrite that reaches across the
span can put that off by one.
"""

import re

from translator.text.keeping.placement import Insert
from translator.text.keeping.spans import Role, Span, unescape
from translator.text.spelling import JOINT, count_words, respell
from translator.text.tokenizer import Tokenizer

_NEXT = "word"  # stands for whatever follows a span, which may be another one
_WORD_START = re.compile(r"<?\w")
_OPENED = re.compile(rf"""(?<!\S)["'(]+{_NEXT}$""")
# Tags that may stand inside a word, unlike <br> and <sup>, and the letters after them.
_INLINE = re.compile(
    r"(?:</?(?:[abiu]|em|strong|mark|span|font|wbr)\b[^<>]*>|\*+|\[(?=[a-z]+\]\()|\]\([^)]*\)"
    r"|\x1b\[[\d;]*[mK])++([a-z]+)"
)
_LAST_LETTERS = re.compile(r"[^\W\d_]+$")
_AFFIXED = re.compile(r"(?:un|dis|im|ir|il|non|mis|re) .+|.+ (?:e?s|ed|ing)", re.IGNORECASE)


def hide(
    text: str, span: Span, shown: str, earlier: list[Insert], tokenizer: Tokenizer
) -> tuple[str, Insert]:
    """`shown` is what the model sees before the span. It gains a space if the span parts words."""
    start, end, role = span
    mark, after = text[start:end], text[end : end + 2]
    floor = earlier[-1].words_before if earlier else 0
    in_a_word = _is_in_a_word(text, start, shown, tokenizer)
    if role is Role.OPENING:
        shown += " " * (shown.endswith(":") or (shown[-1:].isalnum() and not in_a_word))
        insert = _opening(mark, shown, after)
        if insert.words_before < floor:  # the last pair has that word, as in <b>a</b>+<b>c</b>
            shown += " "
            insert = _opening(mark, shown, after)
    else:
        before = respell(shown)
        insert = Insert(count_words(before), mark, role, not before[-1:].isalnum())
        if text[start - 1].isspace():
            insert = insert._replace(text=" " + mark)
        elif unescape(mark).isspace() and _WORD_START.match(text, end):
            insert = insert._replace(after_punctuation=True, is_space=True)
        elif after[1:].strip():
            insert = insert._replace(at_joint=_ends_at_joint(shown + after[0]))
        shown += " " * (after[:1].isalnum() and not in_a_word)
    return shown, insert._replace(words_before=max(floor, insert.words_before))


def any_at_joint(marks: list[Insert]) -> bool:
    return any(mark.at_joint for mark in marks)


def _opening(mark: str, shown: str, after: str) -> Insert:
    """It goes before its word, even if that starts earlier, as in un<b>known."""
    space = " " * after[:1].isspace()
    spelt = respell(shown + space + _NEXT)
    opened, at_joint = bool(_OPENED.search(spelt)), _ends_at_joint(shown + space)
    return Insert(count_words(spelt) - 1, mark + space, Role.OPENING, opened, at_joint=at_joint)


def _ends_at_joint(text: str) -> bool:
    return bool(JOINT.search(text[-2:] + _NEXT))


def _is_in_a_word(text: str, start: int, shown: str, tokenizer: Tokenizer) -> bool:
    """True in <b>un</b>happy, not in <b>Name</b>required. Two words take more pieces as one."""
    right, left = _INLINE.match(text, start), _LAST_LETTERS.search(shown[-40:])
    if not (left and right):
        return False
    apart = f"{left[0]} {right[1]}"
    as_two, as_one = len(tokenizer.split(apart)), len(tokenizer.split(left[0] + right[1]))
    return as_one < as_two or 2 < as_one == as_two or bool(_AFFIXED.fullmatch(apart))
