"""Aligns texts with their translations through the model's scoring pass."""

from collections.abc import Sequence
from dataclasses import dataclass

from translator.alignment.result import Alignment
from translator.alignment.words import Side, word_attention
from translator.decoding.engine import Engine
from translator.errors import LineError
from translator.limits import MAX_ALIGNED_WORDS
from translator.text.codec import Encoded
from translator.text.tokenizer import Tokenizer


@dataclass(frozen=True)
class Aligner:
    engine: Engine
    tokenizer: Tokenizer
    heads: tuple[int, int]  # the decoder's layers, and the heads in each

    def align(self, pairs: Sequence[tuple[Encoded, Encoded]]) -> list[Alignment]:
        """Sentence i of a source goes with sentence i of its target."""
        sentences = [both for s, t in pairs for both in zip(s.pieces, t.pieces, strict=False)]
        attention = iter(
            self.engine.cross_attention([s for s, _ in sentences], [t for _, t in sentences])
        )
        alignments = []
        for source, target in pairs:
            sides = zip(self._sides(source), self._sides(target), strict=False)
            attended = [(s, t, next(attention)) for s, t in sides]
            source_text, target_text = source.passage.text, target.passage.text
            weights = word_attention(source_text, target_text, attended, self.heads)
            alignments.append(Alignment(source_text.split(), target_text.split(), weights))
        return alignments

    def _sides(self, text: Encoded) -> list[Side]:
        return [
            Side(start, end, [self.tokenizer.spell(piece) for piece in pieces])
            for (start, end), pieces in zip(text.passage.spans(), text.pieces, strict=True)
        ]


def require_alignable(texts: Sequence[str]) -> None:
    """Attention has a cell for every pair of words, so a text's length is limited."""
    for line, text in enumerate(texts, start=1):
        if (words := len(text.split())) > MAX_ALIGNED_WORDS:
            raise LineError(
                line, f"it has {words:,} words; the limit for aligning is {MAX_ALIGNED_WORDS:,}."
            )
