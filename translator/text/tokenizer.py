"""A SentencePiece vocabulary that both languages share."""

import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import sentencepiece

from translator.errors import TranslatorError

PAD, UNKNOWN, START, END = range(4)
# Private-use characters, each a piece of its own, that stand in for spans kept verbatim.
PLACEHOLDERS = "".join(chr(0xE000 + i) for i in range(8))


@dataclass
class Tokenizer:
    serialised: bytes = field(repr=False)

    def __post_init__(self) -> None:
        self._processor = sentencepiece.SentencePieceProcessor(model_proto=self.serialised)

    @classmethod
    def train(cls, sentences: Iterable[str], size: int) -> "Tokenizer":
        """Learns up to `size` pieces from normalised sentences. A small corpus gives fewer."""
        model = io.BytesIO()
        try:
            sentencepiece.SentencePieceTrainer.train(
                sentence_iterator=iter(sentences),
                model_writer=model,
                model_type="bpe",
                vocab_size=size,
                hard_vocab_limit=False,
                normalization_rule_name="identity",
                byte_fallback=True,  # any character can be spelt, so UNKNOWN never occurs
                character_coverage=0.9999,
                split_digits=True,
                user_defined_symbols=list(PLACEHOLDERS),
                pad_id=PAD,
                unk_id=UNKNOWN,
                bos_id=START,
                eos_id=END,
                minloglevel=2,
            )
        except (RuntimeError, ValueError) as error:
            raise TranslatorError(
                f"No vocabulary of {size} pieces fits this corpus: raise data.vocabulary_size. "
                f"SentencePiece says: {str(error).rpartition('] ')[2]}"
            ) from None
        return cls(model.getvalue())

    def __len__(self) -> int:
        return int(self._processor.vocab_size())

    def encode(self, sentence: str) -> list[int]:
        """The sentence's pieces, then END."""
        return [*self._processor.encode(sentence), END]

    def decode(self, pieces: Sequence[int]) -> str:
        return str(self._processor.decode(list(pieces)))

    def characters(self) -> str:
        """Those that have a piece of their own."""
        pieces = self._processor.id_to_piece(list(range(len(self))))
        return "".join(piece for piece in pieces if len(piece) == 1)

    def spell(self, piece: int) -> bytes:
        """The UTF-8 that a piece stands for, without its space."""
        if piece <= END:
            return b""
        name: str = self._processor.id_to_piece(piece)
        if self._processor.is_byte(piece):
            return bytes([int(name[1:-1], 16)])
        return name.replace("▁", "").encode()
