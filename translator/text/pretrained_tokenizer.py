"""A pretrained model's vocabulary, renumbered so that its special ids are ours."""

import io
import json
import re
import zipfile
from collections.abc import Sequence

from sentencepiece import SentencePieceProcessor

from translator.text.tokenizer import END, UNKNOWN, Tokenizer

GAP = "\ufffd"  # where the model wrote UNKNOWN


class PretrainedTokenizer(Tokenizer):
    """Serialised as a zip of a SentencePiece model for each side and a list of the pieces."""

    def __init__(self, serialised: bytes) -> None:
        self.serialised = serialised
        with zipfile.ZipFile(io.BytesIO(serialised)) as archive:
            self._source, self._target = (
                SentencePieceProcessor(model_proto=archive.read(f"{side}.spm"))
                for side in ("source", "target")
            )
            vocabulary = json.loads(archive.read("vocabulary.json"))
        self._names: list[str] = ["", GAP, "", "", *vocabulary["pieces"]]
        self._ids = {name: i for i, name in enumerate(self._names) if i > END}
        self.prefix = [self._ids[name] for name in vocabulary["prefix"]]
        self._guesses: list[list[str]] = vocabulary["guesses"]

    @classmethod
    def build(
        cls,
        models: tuple[bytes, bytes],
        pieces: list[str],  # all but the special ones
        prefix: list[str],  # starts every source, and names the target language
        guesses: Sequence[tuple[str, str]] = (),  # a pattern for a GAP, and the letter for it
    ) -> "PretrainedTokenizer":
        vocabulary = json.dumps({"pieces": pieces, "prefix": prefix, "guesses": guesses}).encode()
        names = "source.spm", "target.spm", "vocabulary.json"
        stream = io.BytesIO()
        with zipfile.ZipFile(stream, "w") as archive:
            for name, data in zip(names, [*models, vocabulary], strict=True):
                entry = zipfile.ZipInfo(name)  # undated and as on Unix, so that its hash repeats
                entry.create_system = 3
                archive.writestr(entry, data)
        return cls(stream.getvalue())

    def __len__(self) -> int:
        return len(self._names)

    def split(self, text: str, target: bool = False) -> list[int]:
        names = (self._target if target else self._source).encode(text, out_type=str)
        return [self._ids.get(name, UNKNOWN) for name in names]

    def decode(self, pieces: Sequence[int]) -> str:
        text = "".join(self._names[piece] for piece in pieces).replace("▁", " ").strip()
        if GAP in text:
            for pattern, letter in self._guesses:
                text = re.sub(pattern, letter, text)
        return text.replace(GAP, "")

    def characters(self) -> str:
        return "".join(name for name in self._ids if len(name) == 1)

    def _spell(self, piece: int) -> bytes:
        return self._names[piece].replace("▁", "").encode()
