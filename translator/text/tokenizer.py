"""A SentencePiece vocabulary that both languages share."""

import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import sentencepiece

from translator.errors import TranslatorError

PAD, UNKNOWN, START, END = range(4)

# Punctuation that leans on the next word is written as a look-alike and a space, so that a word
# has the same pieces in "l'eau", "(eau" and "d'une eau". `normalise` leaves none of these in a
# text. The apostrophe's is a Latin letter, which lets SentencePiece make one piece of "l'".
_LEANING = {"'": "\ua78c", '"': "“", "(": "❨", "-": "\u2010"}
_LEANS = re.compile(r"""'(?=[aeiouyhàâéèêîôœ])|["(-](?=[^\W\d_])""", re.IGNORECASE)


@dataclass
class Tokenizer:
    serialised: bytes = field(repr=False)

    def __post_init__(self) -> None:
        self._processor = sentencepiece.SentencePieceProcessor(model_proto=self.serialised)
        self._leans = self._processor.piece_to_id(_LEANING["'"]) != UNKNOWN

    @classmethod
    def train(cls, sentences: Iterable[str], size: int) -> "Tokenizer":
        """Learns up to `size` pieces from normalised sentences. A small corpus gives fewer."""
        model = io.BytesIO()
        try:
            sentencepiece.SentencePieceTrainer.train(
                sentence_iterator=map(_detach, sentences),
                model_writer=model,
                model_type="bpe",
                vocab_size=size,
                hard_vocab_limit=False,
                normalization_rule_name="identity",
                byte_fallback=True,  # any character can be spelt, so UNKNOWN never occurs
                character_coverage=0.99997,
                split_digits=True,
                required_chars="".join(_LEANING.values()),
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
        return [*self._processor.encode(_detach(sentence) if self._leans else sentence), END]

    def decode(self, pieces: Sequence[int]) -> str:
        return _attach(self._processor.decode(list(pieces)))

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
        return _attach(name.replace("▁", "")).encode()


def _detach(text: str) -> str:
    return _LEANS.sub(lambda mark: _LEANING[mark[0]] + " ", text)


def _attach(text: str) -> str:
    for mark, stand_in in _LEANING.items():
        if stand_in in text:
            text = text.replace(stand_in + " ", mark).replace(stand_in, mark)
    return text
