"""Cuts a line into the sentences that the model translates and the gaps that it never sees."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import sentencex

from translator.text.keeping.patterns import SECTION_NUMBER

_SPACE, _TIGHT_COMMA = re.compile(r"\s+"), re.compile(r"(?<=[,;，、；：])(?=[^\W\d_])")
# Where to cut a sentence that is too long, best first. Each matches the gap between two parts.
_CUTS = [
    re.compile(r"(?<=[.!?…])\s+|(?<=[.!?…][\"”')])\s+"),
    re.compile(r"(?<=[;:])\s+|(?<=\s[-–—])\s+"),
    re.compile(r"(?<=,)\s+"),
    re.compile(r"(?<!\s)\s+(?=(?:and|but|or|because|while|when|which|that)\s)"),
    _SPACE,
    _TIGHT_COMMA,
]
LIST_MARKER = re.compile(
    r"\s*(?:(?:[-*+•◦▪●○■‣·–—\ue000-\uf8ff]|#{1,6}|>+|\d{1,3}[.)]|\(?[a-z]\)|\[[ xX]\]"
    rf"|{SECTION_NUMBER})\s+)*(?:[-–—](?=[A-Z]))?"  # or a speaker's dash
)
_CELL = re.compile(r"[^\t\n]+")
_LETTER = re.compile(r"[^\W\d_]")

Fits = Callable[[int, int], bool]  # whether the model can take the text between these whole


@dataclass(frozen=True)
class Passage:
    """The text is gaps[0], sentences[0], gaps[1], …, gaps[-1]."""

    gaps: list[str]
    sentences: list[str]

    @classmethod
    def cut(cls, text: str, spans: Sequence[tuple[int, int]]) -> "Passage":
        starts, ends = [start for start, _ in spans], [end for _, end in spans]
        gaps = [text[i:j] for i, j in zip([0, *ends], [*starts, len(text)], strict=True)]
        return cls(gaps, [text[start:end] for start, end in spans])

    @property
    def text(self) -> str:
        return "".join(map(str.__add__, self.gaps, [*self.sentences, ""]))

    def spans(self) -> Iterator[tuple[int, int]]:
        """Where each sentence lies in the text."""
        end = 0
        for gap, sentence in zip(self.gaps, self.sentences, strict=False):
            start = end + len(gap)
            end = start + len(sentence)
            yield start, end


def split_sentences(text: str, masked: str, language: str, fits: Fits) -> Passage:
    """`masked` is `text` with its kept spans blanked out, so that they end no sentence."""
    parts = (
        part
        for sentence in sentence_spans(masked, language)
        for part in _fitting_spans(masked, *sentence, fits)
    )
    return Passage.cut(text, [part for part in parts if _LETTER.search(masked, *part)])


def sentence_spans(text: str, language: str) -> Iterator[tuple[int, int]]:
    for cell in _CELL.finditer(text):
        line_start, line = cell.start(), cell[0]
        marker = LIST_MARKER.match(line)
        assert marker is not None
        start = marker.end()
        body, offset = line[start:], start
        ends = [b["end_index"] + offset for b in sentencex.get_sentence_boundaries(language, body)]
        for end in [*ends[:-1], len(line)]:
            if end < len(line) and line[end - 1].isascii() and not line[end - 1].isspace():
                continue  # no space follows, as in "file.Name"
            sentence = line[start:end]
            first = line_start + end - len(sentence.lstrip())
            if sentence.strip():
                yield first, first + len(sentence.strip())
            start = end


def _fitting_spans(text: str, start: int, end: int, fits: Fits) -> Iterator[tuple[int, int]]:
    """Halves a sentence until its parts fit. An overlong run with nowhere to cut stays a gap."""
    if fits(start, end):
        yield start, end
        return
    middle, reach = (start + end) // 2, (end - start) // 3
    for pattern in _CUTS:
        cuts = [cut for cut in pattern.finditer(text, start, end) if cut.start() > start]
        cut = min(cuts, key=lambda found: abs(found.start() - middle), default=None)
        if cut and (abs(cut.start() - middle) <= reach or pattern in (_SPACE, _TIGHT_COMMA)):
            yield from _fitting_spans(text, start, cut.start(), fits)
            yield from _fitting_spans(text, cut.end(), end, fits)
            return
