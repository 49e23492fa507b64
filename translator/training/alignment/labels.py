"""Model-labelled links, from eflomal. It is under the GPL, so it has an extra of its own."""

import re
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import eflomal
import numpy as np
from numpy.typing import NDArray

from translator.alignment.words import Side, word_shares
from translator.text.tokenizer import Tokenizer
from translator.training.data.store import Encoded

_TOKEN = re.compile(r"\b\w{1,2}'(?=\w\w)|'\w+|\w+|\S")


class Labelled(NamedTuple):
    source: list[int]
    target: list[int]
    texts: tuple[str, str]  # with a space between all tokens
    links: tuple[str, str]  # as `i-j`: each target token's choice, and each source token's

    def choices(self, tokenizer: Tokenizer) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """The right answers for each target piece (T, S + 1) and each source piece (S, T + 1).

        A link that both directions found is the only one. Failing that, "no link" is right too.
        """
        source, target = (
            word_shares(text, Side(0, len(text), tokenizer.spell_all(pieces, target=bool(i))))
            for i, (text, pieces) in enumerate(zip(self.texts, self[:2], strict=True))
        )
        found = np.zeros((2, target.shape[1], source.shape[1]), bool)
        for matrix, links in zip(found, self.links, strict=True):
            places = np.array(links.replace("-", " ").split(), int)
            matrix[places[1::2], places[::2]] = True
        agreed, *own = (target @ matrix @ source.T > 0 for matrix in (found.all(axis=0), *found))
        return _with_no_link(own[0], agreed), _with_no_link(own[1].T, agreed.T)


def label(pairs: Sequence[Encoded], tokenizer: Tokenizer) -> list[Labelled]:
    texts = [
        [
            " ".join(_TOKEN.findall(tokenizer.decode(pieces)))
            for pieces in (s[len(tokenizer.prefix) :], t)
        ]
        for s, t in pairs
    ]
    with tempfile.TemporaryDirectory() as scratch:
        files = Path(scratch, "forward"), Path(scratch, "reverse")
        eflomal.Aligner().align(*zip(*texts, strict=True), *map(str, files))
        forward, reverse = (file.read_text("utf-8").splitlines() for file in files)
    return [
        Labelled(*pair, (source, target), (there, back))
        for pair, (source, target), there, back in zip(pairs, texts, forward, reverse, strict=True)
        if source and target
    ]


def _with_no_link(own: NDArray[np.bool_], agreed: NDArray[np.bool_]) -> NDArray[np.bool_]:
    return np.hstack([own, ~agreed.any(axis=1, keepdims=True)])
