"""A user's text to the pieces that the model reads, and the pieces that it writes to text."""

from dataclasses import dataclass

from translator.errors import LineError
from translator.limits import MAX_LINE_CHARACTERS, MAX_SEQUENCE_PIECES
from translator.text.normalisation import normalise
from translator.text.sentences import Passage, split_sentences
from translator.text.tokenizer import Tokenizer

SENTENCE_PIECES = 100  # training has few longer sources, and the model loses its way in them


@dataclass(frozen=True)
class Encoded:
    passage: Passage
    pieces: list[list[int]]  # for each sentence


@dataclass(frozen=True)
class TextCodec:
    tokenizer: Tokenizer
    language: str

    def read(self, text: str, line: int, whole: bool) -> Encoded:
        """`whole` keeps the text as one sequence. `line` is for error messages."""
        if len(text) > MAX_LINE_CHARACTERS:
            raise LineError(
                line, f"it has {len(text):,} characters; the limit is {MAX_LINE_CHARACTERS:,}."
            )
        try:
            text.encode()
        except UnicodeEncodeError:
            raise LineError(line, "it is not valid Unicode. Check the text's encoding.") from None
        if whole:
            return self._read_whole(text, line)
        encoded: dict[str, list[int]] = {}

        def fits(sentence: str) -> bool:
            if len(sentence) > 100 * SENTENCE_PIECES:
                return False
            encoded[sentence] = self.tokenizer.encode(normalise(sentence))
            return len(encoded[sentence]) <= SENTENCE_PIECES

        passage = split_sentences(text, self.language, fits)
        return Encoded(passage, [encoded[sentence] for sentence in passage.sentences])

    def write(self, source: Encoded, pieces: list[list[int]]) -> Encoded:
        """The translation of `source`, given the pieces for each of its sentences."""
        # Byte pieces can spell a line break, which would shift every line after it.
        sentences = [" ".join(self.tokenizer.decode(found).split()) for found in pieces]
        return Encoded(Passage(source.passage.gaps, sentences), pieces)

    def _read_whole(self, text: str, line: int) -> Encoded:
        if not text.strip():
            return Encoded(Passage([text], []), [])
        pieces = self.tokenizer.encode(normalise(text))
        if len(pieces) > MAX_SEQUENCE_PIECES:
            raise LineError(
                line,
                f"it has {len(pieces):,} pieces; the limit for text that is not split into "
                f"sentences is {MAX_SEQUENCE_PIECES:,}.",
            )
        return Encoded(Passage(["", ""], [text]), [pieces])
