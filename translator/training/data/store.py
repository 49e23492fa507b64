"""Prepared data on disk, which training maps into memory."""

import json
from array import array
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from translator.folder import TOKENIZER
from translator.text.tokenizer import Tokenizer

Encoded = tuple[list[int], list[int]]

FRAGMENTS = "(fragments)"  # the corpus that is made from the others


class Store:
    """Encoded pairs, corpus after corpus, with their tokenizer and the validation pairs."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        contents = json.loads((folder / "contents.json").read_text("utf-8"))
        self.origin: dict[str, Any] = contents["origin"]
        self.sizes: dict[str, int] = contents["sizes"]
        self.validation: list[tuple[str, str]] = [(s, t) for s, t in contents["validation"]]
        self.tokenizer = Tokenizer.load((folder / TOKENIZER).read_bytes())
        self.lengths: NDArray[np.uint16] = np.load(folder / "lengths.npy", mmap_mode="r")

    def pairs(self, indices: NDArray[np.integer]) -> list[Encoded]:
        # Mapped anew each time: pages that stayed mapped would add up to the whole corpus.
        pieces = np.asarray(np.memmap(self.folder / "pieces.bin", _piece_type(self.tokenizer), "r"))
        starts = np.load(self.folder / "starts.npy", mmap_mode="r")[indices].tolist()
        return [
            (pieces[start : start + s].tolist(), pieces[start + s : start + s + t].tolist())
            for start, (s, t) in zip(starts, self.lengths[indices].tolist(), strict=True)
        ]


def write_store(
    folder: Path,
    pairs: Iterable[tuple[str, Encoded]],  # each with its corpus's name
    validation: list[tuple[str, str]],
    tokenizer: Tokenizer,
    origin: dict[str, Any],
) -> None:
    sizes: dict[str, int] = {}
    flat_lengths, piece_type = array("H"), _piece_type(tokenizer)
    with (folder / "pieces.bin").open("wb") as stream:
        for name, (source, target) in pairs:
            stream.write(array(piece_type, source + target))
            flat_lengths.extend((len(source), len(target)))
            sizes[name] = sizes.get(name, 0) + 1
    lengths = np.array(flat_lengths, np.uint16).reshape(-1, 2)
    totals = lengths.sum(axis=1, dtype=np.int64)
    np.save(folder / "lengths.npy", lengths)
    np.save(folder / "starts.npy", totals.cumsum() - totals)
    (folder / TOKENIZER).write_bytes(tokenizer.serialised)
    contents = {"origin": origin, "sizes": sizes, "validation": validation}
    (folder / "contents.json").write_text(json.dumps(contents), "utf-8")


def _piece_type(tokenizer: Tokenizer) -> str:
    return "H" if len(tokenizer) <= 2**16 else "I"
