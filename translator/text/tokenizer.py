"""A SentencePiece vocabulary that both languages share."""

import io
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property

import sentencepiece

from translator.errors import TranslatorError

PAD, UNKNOWN, START, END = range(4)
NEVER_GENERATED = [PAD, START]

# Punctuation that leans on the next word is written as a look-alike and a space, so that a word
# has the same pieces in "l'eau", "(eau" and "d'une eau". `normalise` leaves none of these in a
# text. The apostrophe's is a Latin letter, which lets SentencePiece make one piece of "l'".
# An opening single quote leans too, but not around one word, which is often a name: 'verbose'.
_LEANING = {"'": "\ua78c", '"': "“", "(": "❨", "-": "\u2010"}
AFTER_ELISION = "[aeiouyhàâéèêîôœ]"  # the letters that follow the apostrophe of "l'" or "qu'"
_LEANS = re.compile(
    rf"""'(?:(?={AFTER_ELISION})|(?<![\w.]')(?=[^\W\d_]++(?!'\B)))|["(-](?=[^\W\d_])""",
    re.IGNORECASE,
)


class Tokenizer:
    prefix: Sequence[int] = ()  # starts every source

    def __init__(self, serialised: bytes) -> None:
        self.serialised = serialised
        self._processor = sentencepiece.SentencePieceProcessor(model_proto=serialised)

    @staticmethod
    def load(serialised: bytes) -> "Tokenizer":
        if not serialised.startswith(b"PK"):
            return Tokenizer(serialised)
        from translator.text.pretrained_tokenizer import PretrainedTokenizer

        return PretrainedTokenizer(serialised)

    @classmethod
    def train(cls, sentences: Iterable[str], size: int) -> "Tokenizer":
        """Learns up to `size` pieces from normalised sentences. A small corpus gives fewer."""
        model = io.BytesIO()
        detached = list(map(_detach, sentences))  # SentencePiece would hide their reader's errors
        try:
            sentencepiece.SentencePieceTrainer.train(
                sentence_iterator=iter(detached),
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
            remedy = "Raise data.vocabulary_size" if "smaller" in str(error) else "Check its lines"
            raise TranslatorError(
                f"No vocabulary of {size} pieces fits this corpus. {remedy}. "
                f"SentencePiece says: {str(error).rpartition('] ')[2] or error}"
            ) from None
        return cls(model.getvalue())

    def __len__(self) -> int:
        return int(self._processor.vocab_size())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tokenizer) and self.serialised == other.serialised

    def encode(self, sentence: str, target: bool = False) -> list[int]:
        """A sentence as the model reads it, or as it writes it."""
        return [*(() if target else self.prefix), *self.split(sentence, target), END]

    def encode_pair(self, source: str, target: str) -> tuple[list[int], list[int]]:
        return self.encode(source), self.encode(target, target=True)

    def split(self, text: str, target: bool = False) -> list[int]:
        pieces: list[int] = self._processor.encode(_detach(text))
        return pieces

    def decode(self, pieces: Sequence[int]) -> str:
        return _attach(self._processor.decode(list(pieces)))

    def characters(self) -> str:
        """Those that have a piece of their own."""
        pieces = self._processor.id_to_piece(list(range(len(self))))
        return "".join(piece for piece in pieces if len(piece) == 1)

    def spell_all(self, pieces: Sequence[int], target: bool) -> list[bytes]:
        """A source's prefix spells nothing."""
        skipped = 0 if target else len(self.prefix)
        return [b""] * skipped + list(map(self._cached_spell, pieces[skipped:]))

    @cached_property
    def _cached_spell(self) -> Callable[[int], bytes]:
        return cache(self._spell)

    def _spell(self, piece: int) -> bytes:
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
