"""The spelling of a sentence that a model translates best, and the words that it then has.

Letters that open a word are other pieces than the same letters inside one. Straight after a dash or
a comma they are pieces that a model hardly knows, and it drops or copies the word.
"""

import re

from translator.text.normalisation import normalise

_PLAIN_DIGITS = str.maketrans("０１２３４５６７８９−", "0123456789-")
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"\.(?<![^\s($-]\.)(?=\d)", "0."),
        (r"[,;](?<=[a-z]{2}.)(?=[a-z]{2})", r"\g<0> "),
        (r"/(?<=\d/)(?=(?:hour|day|night|week|month|year|person|user)\b)", " per "),
        (r"(\d) ?([ap]m)[-–](?=[\d:.]{1,5} ?[ap]m\b)", r"\1\2 to "),
        (r"–(?<=[a-z]–)(?=[a-z])", "-"),  # as in cost–benefit
    ]
]
# Between two words. It is no such dash in a range, a rule, an option or speech that breaks off.
_DASH = re.compile(
    r"""(?<=[^\s—-])(?!(?<=\d)[—-]+\d)(—|---?)(?=["'(]?[\w$£€]| \S)"""
    r"""|(?<=\S )(—)(?=["'(]?[\w$£€])"""
)
JOINT = re.compile(r"(?<=\w)[-/–](?=\w)")  # of a compound


def respell(text: str) -> str:
    text = normalise(text)
    if not text.isascii():
        text = text.translate(_PLAIN_DIGITS)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    if "—" in text or "--" in text:
        text = " ".join(_DASH.sub(r" \g<0> ", text).split())
    return text


def parted(text: str) -> str:
    """Of the same length, with each part of a compound as a word."""
    return JOINT.sub(" ", text)


def count_words(text: str) -> int:
    return len(parted(text).split())
