"""A user's text to the pieces that the model reads, and the pieces that it writes to text."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from translator.errors import LineError
from translator.limits import MAX_LINE_CHARACTERS, MAX_SEQUENCE_PIECES
from translator.text.documents.marked import Marked
from translator.text.keeping.spans import Role, Span, SpanFinder
from translator.text.normalisation import normalise
from translator.text.pairing import pair_sentences
from translator.text.rules import TextRules, base_language
from translator.text.sentence import Draft, Sentence, restore, show
from translator.text.splitting import Passage, sentence_spans, split_sentences
from translator.text.tokenizer import Tokenizer

SENTENCE_PIECES = 100  # training has few longer sources, and the model loses its way in them
PAIRED_WORDS = 50  # a given pair of several sentences is split past this
_MASKS = {Role.NOUN: "_", Role.ESCAPE: "_", Role.BREAK: "\n"}


@dataclass(frozen=True)
class Encoded:
    passage: Passage
    pieces: list[list[int]]  # for each sentence
    shown: list[Sentence] = field(default_factory=list)  # of a source that was split


Answer = tuple[Encoded, list[list[int]]]  # a source, and the model's pieces for each sentence
# Sources and targets → the strength of the links between each pair's words, (target, source).
Attend = Callable[[list[tuple[Encoded, Encoded]]], Iterable[NDArray[np.float32]]]


class TextCodec:
    def __init__(self, tokenizer: Tokenizer, languages: tuple[str, str], rules: TextRules) -> None:
        self.tokenizer, self.languages, self.rules = tokenizer, languages, rules
        self.finder = SpanFinder(tokenizer, rules.keep_other_scripts)
        self._english = base_language(languages[0]) == "en"

    def read(self, text: str, line: int, whole: bool) -> Encoded:
        """`whole` keeps the text as one sequence. `line` is for error messages."""
        _require_readable(text, line)
        if whole:
            return self._read_stretches(text, [(0, len(text))] * bool(text.strip()), line, False)
        prose = Marked.of(text).prose
        spans = self.finder.find(prose)
        masked = _masked(prose, spans)
        shown: dict[tuple[int, int], Sentence] = {}

        def fits(start: int, end: int) -> bool:
            if end - start > 100 * SENTENCE_PIECES:
                return False
            if len(masked[start:end].split()) > SENTENCE_PIECES:  # a word is a piece at least
                return False
            inside = spans[bisect_left(spans, (start,)) : bisect_left(spans, (end,))]
            moved = [Span(i - start, j - start, role) for i, j, role in inside]
            if sentence := show(text[start:end], moved, self.tokenizer, self._english):
                shown[start, end] = sentence
            return sentence is not None and len(sentence.pieces) <= SENTENCE_PIECES

        passage = split_sentences(text, masked, self.languages[0], fits)
        sentences = [shown[span] for span in passage.spans()]
        return Encoded(passage, [sentence.pieces for sentence in sentences], sentences)

    def write(self, answers: Sequence[Answer], attend: Attend) -> list[Encoded]:
        """Each source's translation."""
        drafts = [self._drafts(*answer) for answer in answers]
        if waiting := [draft for text in drafts for draft in text if draft.inserts]:
            pairs = [self.read_pair(*draft.pair(), line=1, whole=True) for draft in waiting]
            for draft, strengths in zip(waiting, attend(pairs), strict=True):
                draft.place(strengths)
        return [
            Encoded(Passage(source.passage.gaps, [draft.text() for draft in text]), pieces)
            for (source, pieces), text in zip(answers, drafts, strict=True)
        ]

    def _drafts(self, source: Encoded, pieces: list[list[int]]) -> list[Draft]:
        # Byte pieces can spell a line break, which would shift every line after it.
        texts = [" ".join(self.tokenizer.decode(found).split()) for found in pieces]
        if not source.shown:
            return [Draft(text) for text in texts]
        return [restore(*both, self.rules) for both in zip(source.shown, texts, strict=True)]

    def read_pair(
        self, source: str, target: str, line: int, whole: bool
    ) -> tuple[Encoded, Encoded]:
        """A text and a given translation of it, in as few stretches as the model can follow."""
        texts = source, target
        for text in texts:
            _require_readable(text, line)

        def read(stretches: Sequence[Sequence[tuple[int, int]]]) -> tuple[Encoded, Encoded]:
            return (
                self._read_stretches(source, stretches[0], line, target=False),
                self._read_stretches(target, stretches[1], line, target=True),
            )

        def fits(*spans: tuple[int, int]) -> bool:
            words = (len(text[i:j].split()) for text, (i, j) in zip(texts, spans, strict=True))
            return max(words) <= PAIRED_WORDS

        if not (whole or fits((0, len(source)), (0, len(target)))):
            sides = [
                list(sentence_spans(_masked(text, self.finder.find(text)), language))
                for text, language in zip(texts, self.languages, strict=True)
            ]
            if all(sides):
                return read(list(zip(*pair_sentences(sides[0], sides[1], fits), strict=True)))
        return read([[(0, len(text))] * bool(text.strip()) for text in texts])

    def _read_stretches(
        self, text: str, spans: Sequence[tuple[int, int]], line: int, target: bool
    ) -> Encoded:
        passage = Passage.cut(text, spans)
        pieces = [self.tokenizer.encode(normalise(part), target) for part in passage.sentences]
        if (longest := max(map(len, pieces), default=0)) > MAX_SEQUENCE_PIECES:
            raise LineError(
                line,
                f"it has {longest:,} pieces in a row; the limit for text that is not split into "
                f"sentences is {MAX_SEQUENCE_PIECES:,}.",
            )
        return Encoded(passage, pieces)


def _require_readable(text: str, line: int) -> None:
    if len(text) > MAX_LINE_CHARACTERS:
        raise LineError(
            line, f"it has {len(text):,} characters; the limit is {MAX_LINE_CHARACTERS:,}."
        )
    try:
        text.encode()
    except UnicodeEncodeError:
        raise LineError(line, "it is not valid Unicode. Check the text's encoding.") from None


def _masked(text: str, spans: list[Span]) -> str:
    """Of the same length. Tags and emoji become spaces, so those around a sentence stay put."""
    parts, done = [], 0
    for start, end, role in spans:
        parts += [text[done:start], _MASKS.get(role, " ") * (end - start)]
        done = end
    return "".join(parts) + text[done:]
