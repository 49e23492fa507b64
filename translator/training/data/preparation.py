"""Reads the corpora once, cleans them, learns the vocabulary and encodes them."""

import logging
import shutil
import tempfile
import time
from array import array
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from random import Random
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from translator.atomic import replacing
from translator.corpora.corpus import Corpus
from translator.corpora.reading import Pair, read_pairs
from translator.errors import TranslatorError
from translator.text.lines import codec_name
from translator.text.normalisation import normalise
from translator.text.tokenizer import UNKNOWN, Tokenizer
from translator.training.data import cleaning
from translator.training.data.augmentation import vary
from translator.training.data.cleaning import Verdict, sentence_hash
from translator.training.data.fragments import find_fragments
from translator.training.data.store import FRAGMENTS, Encoded, Store, write_store
from translator.training.settings import ROLES, DataSettings

log = logging.getLogger(__name__)

VOCABULARY_SAMPLE = 300_000  # pairs
FRAGMENT_SAMPLE = 600_000
HELD_OUT_SHARE = 0.05  # at most, when there is no validation set


def describe_data(data: DataSettings) -> dict[str, Any]:
    """All that the prepared data and its order depend on, by the setting's name."""
    plain = ["source_language", "target_language", "validation_pairs"]
    plain += ["vocabulary_size", "max_pieces", "max_ratio", "same_digits", "augment"]
    origin = {f"data.{name}": getattr(data, name) for name in plain}
    origin["data.encoding"] = codec_name(data.encoding)
    for role in ROLES:
        for name, corpus in getattr(data, role).items():
            if corpus.path.startswith(f"{data.root}/") and not Path(corpus.path).exists():
                raise TranslatorError(
                    f"There is no corpus at {corpus.path}. "
                    "Give the folder with this recipe's corpora: data.root=FOLDER."
                )
            origin[f"data.{role}.{name}"] = corpus.fingerprint()
    return origin | {f"data.train.{name}.weight": c.weight for name, c in data.train.items()}


def prepare(
    data: DataSettings, origin: dict[str, Any], folder: Path, tokenizer: Tokenizer | None
) -> Store:
    """Reuses what is in `folder` if it has that origin. Learns a tokenizer unless given one."""
    if (folder / "contents.json").exists():
        store = Store(folder)
        if store.origin == origin and (tokenizer or store.tokenizer) == store.tokenizer:
            return store
        del store  # Windows cannot delete a mapped file
        shutil.rmtree(folder)
    with (
        replacing(folder) as draft,
        tempfile.TemporaryFile("w+", encoding="utf-8", newline="\n", dir=draft.parent) as scratch,
    ):
        draft.mkdir()
        validation = _read_small(data.validation, data)
        reserved = validation + _read_small(data.test, data)
        pool = _Pool(data, scratch)
        if not validation:
            validation = pool.hold_out()
        pool.drop_overlap(reserved + validation)
        if tokenizer is None:
            log.info("learning a vocabulary of up to %d pieces", data.vocabulary_size)
            sentences = chain.from_iterable(pool.sample(VOCABULARY_SAMPLE))
            tokenizer = Tokenizer.train(sentences, data.vocabulary_size)
        fitting = [
            pair
            for pair in validation
            if max(map(len, tokenizer.encode_pair(*pair))) <= 4 * data.max_pieces
        ]
        validation = [fitting[i] for i in _spread(len(fitting), data.validation_pairs)]
        write_store(draft, pool.encode(tokenizer), validation, tokenizer, origin)
        log.info("%s", cleaning.report({n: pool.verdicts[r] for n, r in pool.ranges.items()}))
        if not validation or not (pool.verdicts == Verdict.KEPT).any():
            raise TranslatorError(
                "Cleaning left no pairs. See data.max_pieces and data.max_ratio, and check that "
                "the validation and test sets are not the training corpus."
            )
    return Store(folder)


def await_prepared(origin: dict[str, Any], folder: Path) -> Store:
    """Under a launcher such as torchrun, the other ranks start before rank 0 has prepared."""
    while True:
        with suppress(FileNotFoundError):
            if (store := Store(folder)).origin == origin:
                return store
        time.sleep(1)


class _Pool:
    """All training pairs, normalised, in a scratch file, with a verdict on each in memory."""

    def __init__(self, data: DataSettings, scratch: IO[str]) -> None:
        self.data, self.scratch = data, scratch
        self.ranges: dict[str, slice] = {}
        hashes = array("Q")
        for name, corpus in data.train.items():
            if not corpus.weight:
                continue
            log.info("reading %s", corpus.path)
            start = len(hashes) // 2
            for source, target in _normalised(corpus, data):
                scratch.write(f"{source}\t{target}\n")
                hashes.extend((sentence_hash(source), sentence_hash(target)))
            self.ranges[name] = slice(start, len(hashes) // 2)
        self.hashes = np.frombuffer(hashes, np.uint64).reshape(-1, 2)
        self.verdicts = cleaning.judge_by_text(self.hashes)
        if (self.verdicts == Verdict.KEPT).sum() < 2:
            raise TranslatorError("The corpus has fewer than two different pairs with both sides.")

    def hold_out(self) -> list[Pair]:
        kept = np.flatnonzero(self.verdicts == Verdict.KEPT)
        count = max(1, min(self.data.validation_pairs, int(HELD_OUT_SHARE * len(kept))))
        self.verdicts[kept[_spread(len(kept), count)]] = Verdict.HELD_OUT
        return [pair for _, _, pair in self._select(self.verdicts == Verdict.HELD_OUT)]

    def drop_overlap(self, reserved: list[Pair]) -> None:
        hashes = np.array([[sentence_hash(side) for side in pair] for pair in reserved], np.uint64)
        cleaning.mark_overlap(self.verdicts, self.hashes, hashes)

    def sample(self, count: int) -> Iterator[Pair]:
        """Up to about `count` pairs, drawn as training will mix them."""
        chances = (self.verdicts == Verdict.KEPT).astype(np.float32)
        for name, rows in self.ranges.items():
            chances[rows] *= self.data.train[name].weight
        draws = np.random.default_rng(0).random(len(chances), np.float32)
        for _, _, pair in self._select(draws * chances.sum() < chances * count):
            yield pair

    def encode(self, tokenizer: Tokenizer) -> Iterator[tuple[str, Encoded]]:
        data, chance = self.data, Random(0)
        for index, name, pair in self._select(self.verdicts == Verdict.KEPT):
            source, target = tokenizer.encode_pair(*(vary(pair, chance) if data.augment else pair))
            verdict = cleaning.judge_by_length(
                len(source), len(target), data.max_pieces, data.max_ratio
            )
            if data.same_digits and cleaning.digits_differ(*pair):
                verdict = Verdict.DIGITS
            if UNKNOWN in source or (UNKNOWN in target and tokenizer.decode(target) != pair[1]):
                verdict = Verdict.UNSPELLABLE
            if verdict == Verdict.KEPT:
                yield name, (source, target)
            else:
                self.verdicts[index] = verdict
        if data.augment:
            fragments = find_fragments(self.sample(FRAGMENT_SAMPLE))
            log.info("added %s words and phrases from those pairs", f"{len(fragments):,}")
            for pair in fragments:
                source, target = tokenizer.encode_pair(*pair)
                if max(len(source), len(target)) <= data.max_pieces:
                    yield FRAGMENTS, (source, target)

    def _select(self, wanted: NDArray[np.bool_]) -> Iterator[tuple[int, str, Pair]]:
        self.scratch.seek(0)
        for name, rows in self.ranges.items():
            for index, line in zip(range(rows.start, rows.stop), self.scratch, strict=False):
                if wanted[index]:
                    source, target = line[:-1].split("\t")
                    yield index, name, (source, target)


def _normalised(corpus: Corpus, data: DataSettings) -> Iterator[Pair]:
    languages = data.source_language, data.target_language
    for source, target in read_pairs(corpus, languages, data.encoding):
        yield normalise(source), normalise(target)


def _read_small(corpora: dict[str, Corpus], data: DataSettings) -> list[Pair]:
    return [pair for corpus in corpora.values() for pair in _normalised(corpus, data) if all(pair)]


def _spread(total: int, count: int) -> NDArray[np.int64]:
    """Up to `count` indices below `total`, evenly apart."""
    count = min(count, total)
    return np.arange(count) * total // max(1, count)
