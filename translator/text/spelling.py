"""The spelling of a sentence that a model translates best, and the words that it then has.

Letters that open a word are other pieces than the same letters inside one. Straight after
punctuation they are pieces that a model hardly knows, and it drops or copies the word.
"""

import re

from translator.text.normalisation import normalise

_PLAIN_DIGITS = str.maketrans("０１２３４５６７８９−", "0123456789-")
# Words that open a sentence, and not the second half of a name such as file.Name or Task.When.
_OPENERS = (
    "I|You|He|She|It|We|They|The|This|These|There|My|Our|Your|His|Her|Nobody|But|So|What|Why|How"
    "|However|Please|Thanks?"
)
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"\.(?<![^\s($-]\.)(?=\d)", "0."),  # .5
        (r"[,;?](?<=[a-z]{2}.)(?=[A-Za-z]{2,}+(?!=)|I\b)", r"\g<0> "),  # yes,thanks
        (r" ,(?=[A-Za-z])", ", "),  # yes ,thanks
        (rf"[.!](?<=[a-z]{{2}}.)(?=(?:{_OPENERS})[ ,'])", r"\g<0> "),  # home.We
        (r"\.\.\.(?<=[a-z]\.\.\.)(?=[A-Za-z]+[ ,'?])", "... "),  # but not in Loading...done
        (r"\([^ ()]*+ [^()]*+\)(?=[A-Za-z])", r"\g<0> "),  # (a few)more, but not (re)start
        (r"``(?=\w)|''(?:(?=[A-Za-z])|(?<=[A-Za-z.,!?]..))", '"'),  # ``yes''
        (r"/(?<=\d/)(?=(?:hour|day|night|week|month|year|person|user)\b)", " per "),  # $5/day
        (r"(\d) ?([ap]m)[-–](?=[\d:.]{1,5} ?[ap]m\b)", r"\1\2 to "),  # 9am-5pm
        (r"–(?<=[a-z]–)(?=[a-z])", "-"),  # cost–benefit
        (r"/(?<=(?<![\w/])[Ww]/)o(?:ut)?(?= \w)", "ithout"),  # w/o
        (r"/(?<=(?<![\w/])[Ww]/)(?<!\d W/)(?= \w)", "ith"),  # but not watts
    ]
]
# Between two words. It is no such dash in a range, a rule, an option or speech that breaks off.
_DASH = re.compile(
    r"""(?<=[^\s—-])(?!(?<=\d)[—-]+\d)(—|---?)(?=["'(]?[\w$£€]| \S)"""
    r"""|(?<=\S )(—)(?=["'(]?[\w$£€])"""
)
# Where an English word was typed without its apostrophe, and is then no word, or not in this place.
_CONTRACTED = re.compile(
    r"\b(?<![a-z]-)(?<![a-z]- )"  # not in "signifi- cant"
    r"(?:(?:do|does|did|is|are|was|were|has|have|had|[cw]ould|should|must|need|ai|ca)n(?=t\b)"
    r"|(?<!his |her |eir )won(?=t\b(?! to\b))"
    r"|(?:you|they)(?=(?:re|ve|ll|d)\b)|(?:we|[cw]ould|should)(?=ve\b)"
    r"|(?:s?he|that|what|t?here|where|who)(?=s\b)|(?-i:(?:i|^I)(?=m |ve ))"
    r"|it(?=s (?-i:an?|the|been|my|your) )|^it(?=s (?:not|too) )|^let(?=s (?:go|see|try|meet)\b)"
    r"|(?-i:(?:^i|I)(?=d (?:like|love|rather)\b|ll (?:be|call|do|get|go|see|send|take|try)\b)))",
    re.IGNORECASE,
)
_CHOICES = re.compile(r"(?<![\w/.:~@-])[A-Za-z][a-z]++(?:/[A-Za-z][a-z]++)++(?![\w/-]|\.\w)")
_SPACED_SLASH = re.compile(r"(?<=[^\W\d])(?: / ?|/ )(?=[^\W\d])")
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


def with_apostrophes(english: str) -> str:
    """A model reads "dont" as French, and "I dont know" as its opposite."""
    return _CONTRACTED.sub(r"\g<0>'", english)


def with_spaced_choices(text: str) -> str:
    """In "yes/no", a model would copy the second word."""
    return _CHOICES.sub(lambda run: run[0].replace("/", " / "), text) if "/" in text else text


def with_slashes_as_in(source: str, target: str) -> str:
    tight = "/" in source and not _SPACED_SLASH.search(source)
    return _SPACED_SLASH.sub("/", target) if tight else target


def parted(text: str) -> str:
    """Of the same length, with each part of a compound as a word."""
    return JOINT.sub(" ", text)


def count_words(text: str) -> int:
    return len(parted(text).split())
