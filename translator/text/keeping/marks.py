"""Takes a span that the model must not see out of a sentence, and notes where it stood."""

import re

from translator.text.keeping.placement import Insert
from translator.text.keeping.spans import Role, Span, unescape
from translator.text.spelling import JOINT, count_words, respell

_WORD_START = re.compile(r"<?\w")
_OPENED = re.compile(r"""(?<!\S)["'(]+word$""")
# Tags that leave the letters on their two sides one word, unlike <br> and <sup>.
_INSIDE_A_WORD = re.compile(
    r"(?:</?(?:[abiu]|em|strong|mark|span|font|wbr)\b[^<>]*>|\*+|\[(?=[a-z]+\]\()|\]\([^)]*\)"
    r"|\x1b\[[\d;]*[mK])++[a-z]"
)


def hide(text: str, span: Span, shown: str, just_closed: bool) -> tuple[str, Insert]:
    """`shown` is what the model sees before the span. It gains a space if the span parts words.

    `just_closed` is for the third tag of <b>on</b><b>off</b>.
    """
    start, end, role = span
    mark, after = text[start:end], text[end : end + 2]
    parts = not (shown[-1:].isalpha() and _INSIDE_A_WORD.match(text, start))
    if role is Role.OPENING:
        shown += " " * (just_closed or (parts and shown[-1:].isalnum()))
        return shown, _opening(mark, shown, " " * after[:1].isspace())
    before = respell(shown)
    words_before, after_punctuation = count_words(before), not before[-1:].isalnum()
    if text[start - 1].isspace():
        insert = Insert(words_before, " " + mark, role, after_punctuation)
    else:
        is_space = unescape(mark).isspace() and bool(_WORD_START.match(text, end))
        at_joint = bool(after[1:].strip() and JOINT.search(f"{shown[-1:]}{after[0]}word"))
        insert = Insert(words_before, mark, role, is_space or after_punctuation, is_space, at_joint)
    return shown + " " * (parts and after[:1].isalnum()), insert


def _opening(mark: str, shown: str, space: str) -> Insert:
    """It goes before its word, even if that starts earlier, as in un<b>known."""
    spelt = respell(f"{shown}{space}word")
    opened, at_joint = bool(_OPENED.search(spelt)), bool(JOINT.search(spelt[-len("a-word") :]))
    return Insert(count_words(spelt) - 1, mark + space, Role.OPENING, opened, at_joint=at_joint)


def any_at_joint(marks: list[Insert]) -> bool:
    return any(mark.at_joint for mark in marks)
