"""One spelling for all the ways of typing a sentence. Training and translation both use it."""

import re
import unicodedata

_REPLACEMENTS = {
    **dict.fromkeys("’‘‚ʼ\ua78c", "'"),
    "❨": "(",
    "❩": ")",
    **dict.fromkeys("“”„«»", '"'),
    **dict.fromkeys("\u2010\u2011", "-"),
    **dict.fromkeys("\u00ad\u200b\u2060\ufeff", ""),  # the soft hyphen, and spaces of no width
    **{ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ…"},
}
REPLACED = "".join(_REPLACEMENTS)
_REPLACEABLE = re.compile(f"[{REPLACED}]")
_INSIDE_GUILLEMETS = re.compile(r"« ?([^«»]*?) ?»|(?<!\S)« | »(?!\w)")
_SPACE_BEFORE_PUNCTUATION = re.compile(r" (?=[?!:;,.]{1,3}(?:[ \"')]|$))")


def normalise(text: str) -> str:
    if not text.isascii():
        if "«" in text or "»" in text:
            text = _INSIDE_GUILLEMETS.sub(_tighten, " ".join(text.split()))
        text = _REPLACEABLE.sub(lambda match: _REPLACEMENTS[match[0]], text)
        text = unicodedata.normalize("NFC", text)
    return _SPACE_BEFORE_PUNCTUATION.sub("", " ".join(text.split()))


def _tighten(quotation: re.Match[str]) -> str:
    return quotation[0].strip() if quotation[1] is None else f"«{quotation[1]}»"
