"""Aligns texts with their translations through the model's scoring pass."""

from collections.abc import Iterator, Sequence

from translator.alignment.linking import Linker
from translator.alignment.result import Alignment
from translator.alignment.words import Inspected, Side, merge
from translator.decoding.engine import Engine
from translator.decoding.runtime import Floats, Scored
from translator.defaults import BLOCK_ALIGNMENTS
from translator.errors import LineError
from translator.folder import ModelFolder
from translator.limits import MAX_ALIGNED_WORDS
from translator.text.codec import Encoded, TextCodec


class Aligner:
    def __init__(self, folder: ModelFolder, engine: Engine, codec: TextCodec) -> None:
        self._engine, self._codec, self._linker = engine, codec, Linker(folder)
        self._heads = folder.architecture.decoder_layers, folder.architecture.heads

    def align(self, pairs: Sequence[tuple[Encoded, Encoded]]) -> list[Alignment]:
        """Sentence i of a source goes with sentence i of its target."""
        inspected = iter(self._inspect(pairs))
        alignments = []
        for source, target in pairs:
            sides = zip(self._sides(source, False), self._sides(target, True), strict=False)
            sentences = [Inspected(*both, *next(inspected)) for both in sides]
            texts = source.passage.text, target.passage.text
            heads, strengths = merge(
                *texts, sentences, self._heads, self._codec.finder.find(texts[0])
            )
            links = self._linker.links(strengths)
            alignments.append(
                Alignment(
                    texts[0].split(), texts[1].split(), links, self._linker.name, strengths, heads
                )
            )
        return alignments

    def strengths(self, pairs: Sequence[tuple[Encoded, Encoded]]) -> Iterator[Floats]:
        """Of the links alone, so that no more than some pairs' attention is held at once."""
        for i in range(0, len(pairs), BLOCK_ALIGNMENTS):
            yield from (each.strengths for each in self.align(pairs[i : i + BLOCK_ALIGNMENTS]))

    def _inspect(self, pairs: Sequence[tuple[Encoded, Encoded]]) -> list[tuple[Floats, Floats]]:
        """Each sentence's attention, and its pieces' choices."""
        sentences = [both for s, t in pairs for both in zip(s.pieces, t.pieces, strict=False)]
        sources, targets = [s for s, _ in sentences], [t for _, t in sentences]

        def read(indices: list[int], scored: Scored) -> list[tuple[Floats, Floats]]:
            batch = [sources[i] for i in indices], [targets[i] for i in indices]
            padded = zip(
                *batch, scored.cross_attention, self._linker.choices(scored, *batch), strict=True
            )
            return [
                (attention[..., : len(t), : len(s)], choices[..., : len(t), : len(s)])
                for s, t, attention, choices in padded
            ]

        return self._engine.inspect(sources, targets, read)

    def _sides(self, text: Encoded, target: bool) -> list[Side]:
        return [
            Side(start, end, self._codec.tokenizer.spell_all(pieces, target))
            for (start, end), pieces in zip(text.passage.spans(), text.pieces, strict=True)
        ]


def require_alignable(texts: Sequence[str]) -> None:
    """Attention has a cell for every pair of words, so a text's length is limited."""
    for line, text in enumerate(texts, start=1):
        if (words := len(text.split())) > MAX_ALIGNED_WORDS:
            raise LineError(
                line, f"it has {words:,} words; the limit for aligning is {MAX_ALIGNED_WORDS:,}."
            )
