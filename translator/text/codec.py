"""A user's text to the pieces that the model reads, and the pieces that it writes to text."""

from bisect import bisect_left
from dataclasses import dataclass, field

from translator.errors import LineError
from translator.limits import MAX_LINE_CHARACTERS, MAX_SEQUENCE_PIECES
from translator.text.normalisation import normalise
from translator.text.rules import TextRules
from translator.text.sentence import Attend, Sentence, restore, show
from translator.text.spans import Role, Span, SpanFinder
from translator.text.splitting import Passage, split_sentences
from translator.text.tokenizer import Tokenizer

SENTENCE_PIECES = 100  # training has few longer sources, and the model loses its way in them


@dataclass(frozen=True)
class Encoded:
    passage: Passage
    pieces: list[list[int]]  # for each sentence
    shown: list[Sentence] = field(default_factory=list)  # of a source that was split


class TextCodec:
    def __init__(self, tokenizer: Tokenizer, language: str, rules: TextRules) -> None:
        self.tokenizer, self.language, self.rules = tokenizer, language, rules
        self._finder = SpanFinder(tokenizer, rules.keep_other_scripts)

    def read(self, text: str, line: int, whole: bool, target: bool = False) -> Encoded:
        """`whole` keeps the text as one sequence, as a `target` is. `line` is for errors."""
        if len(text) > MAX_LINE_CHARACTERS:
            raise LineError(
                line, f"it has {len(text):,} characters; the limit is {MAX_LINE_CHARACTERS:,}."
            )
        try:
            text.encode()
        except UnicodeEncodeError:
            raise LineError(line, "it is not valid Unicode. Check the text's encoding.") from None
        if whole:
            return self._read_whole(text, line, target)
        spans = self._finder.find(text)
        shown: dict[tuple[int, int], Sentence] = {}

        def fits(start: int, end: int) -> bool:
            if end - start > 100 * SENTENCE_PIECES:
                return False
            inside = spans[bisect_left(spans, (start,)) : bisect_left(spans, (end,))]
            moved = [Span(i - start, j - start, role) for i, j, role in inside]
            if sentence := show(text[start:end], moved, self.tokenizer):
                shown[start, end] = sentence
            return sentence is not None and len(sentence.pieces) <= SENTENCE_PIECES

        passage = split_sentences(text, _masked(text, spans), self.language, fits)
        sentences = [shown[span] for span in passage.spans()]
        return Encoded(passage, [sentence.pieces for sentence in sentences], sentences)

    def write(self, source: Encoded, pieces: list[list[int]], attend: Attend) -> Encoded:
        """The translation of `source`, given the pieces for each of its sentences."""
        # Byte pieces can spell a line break, which would shift every line after it.
        answers = [" ".join(self.tokenizer.decode(found).split()) for found in pieces]
        for i, sentence in enumerate(source.shown):
            answers[i] = restore(sentence, answers[i], self.rules, attend)
        return Encoded(Passage(source.passage.gaps, answers), pieces)

    def _read_whole(self, text: str, line: int, target: bool) -> Encoded:
        if not text.strip():
            return Encoded(Passage([text], []), [])
        pieces = self.tokenizer.encode(normalise(text), target)
        if len(pieces) > MAX_SEQUENCE_PIECES:
            raise LineError(
                line,
                f"it has {len(pieces):,} pieces; the limit for text that is not split into "
                f"sentences is {MAX_SEQUENCE_PIECES:,}.",
            )
        return Encoded(Passage(["", ""], [text]), [pieces])


def _masked(text: str, spans: list[Span]) -> str:
    """Of the same length. Tags and emoji become spaces, so those around a sentence stay put."""
    parts, done = [], 0
    for start, end, role in spans:
        parts += [text[done:start], ("_" if role is Role.NOUN else " ") * (end - start)]
        done = end
    return "".join(parts) + text[done:]
