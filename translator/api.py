"""`Translator`: text → sentences → pieces → search → pieces → text."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args, overload

from translator import defaults
from translator.alignment.aligner import Aligner, require_alignable
from translator.alignment.result import Alignment
from translator.decoding.engine import Engine
from translator.decoding.loading import load_runtime
from translator.errors import TranslatorError
from translator.folder import ModelFolder
from translator.limits import MAX_BEAM
from translator.locating import locate
from translator.text.codec import TextCodec
from translator.text.documents import Markup
from translator.text.documents.reading import as_document
from translator.translating import Job
from translator.translation import Translation

if TYPE_CHECKING:
    from translator.evaluation.scores import Scores


class Translator:
    """A loaded model. Several threads may share one."""

    def __init__(self, folder: ModelFolder, engine: Engine, raw: bool) -> None:
        self.folder, self.languages, self.runtime = folder, folder.languages, engine.runtime.name
        self._engine, self._raw = engine, raw
        self._codec = TextCodec(folder.tokenizer(), folder.languages, folder.rules)
        self._aligner = Aligner(folder, engine, self._codec)

    @classmethod
    def load(
        cls,
        model: str | Path | None = None,
        *,
        device: str = "cpu",
        runtime: Literal["onnx", "torch"] | None = None,
        threads: int | None = None,
        batch_size: int = defaults.BATCH_SIZE,
        raw: bool = False,
    ) -> "Translator":
        """Opens a folder, a Hub id or the bundled model. With `raw`, a text is one sequence."""
        if batch_size < 1:
            raise TranslatorError(f"The batch size must be 1 or more, not {batch_size}.")
        folder = locate(model)
        loaded = load_runtime(folder, runtime, device, threads, shortlist=not raw)
        return cls(folder, Engine(loaded, batch_size), raw)

    # A string is an iterable of strings too, so the first overload has to win.
    @overload
    def translate(  # type: ignore[overload-overlap]
        self,
        texts: str,
        *,
        beam: int = ...,
        n_best: int = ...,
        length_penalty: float = ...,
        alignments: bool = ...,
        markup: Markup | None = ...,
        paragraphs: bool = ...,
    ) -> Translation: ...

    @overload
    def translate(
        self,
        texts: Iterable[str],
        *,
        beam: int = ...,
        n_best: int = ...,
        length_penalty: float = ...,
        alignments: bool = ...,
        markup: Markup | None = ...,
        paragraphs: bool = ...,
    ) -> list[Translation]: ...

    def translate(
        self,
        texts: str | Iterable[str],
        *,
        beam: int = defaults.BEAM,
        n_best: int = 0,
        length_penalty: float = defaults.LENGTH_PENALTY,
        alignments: bool = False,
        markup: Markup | None = None,
        paragraphs: bool = False,
    ) -> Translation | list[Translation]:
        """One text gives one translation, and a list a list. A beam of 1 is greedy."""
        _check_search(beam, n_best, length_penalty)
        if markup not in (None, *get_args(Markup)):
            raise TranslatorError(f"markup is one of {', '.join(get_args(Markup))}, not {markup}.")
        if markup and self._raw:
            raise TranslatorError("raw keeps nothing from the model. Leave out markup.")
        lines = _as_list(texts)
        if markup or paragraphs:
            tokenizer, language = self._codec.tokenizer, self.languages[1]
            lines = [as_document(text, tokenizer, language, markup, paragraphs) for text in lines]
        if alignments:
            require_alignable(lines)
        search = max(beam, n_best), n_best, length_penalty, n_best < 2 and not self._raw
        job = Job(self._engine, self._codec, self._aligner.strengths, *search)
        translations = []
        for i in range(0, len(lines), defaults.BLOCK_LINES):
            block = lines[i : i + defaults.BLOCK_LINES]
            translations += self._translate(job, block, i + 1, alignments)
        return translations[0] if isinstance(texts, str) else translations

    @overload
    def align(  # type: ignore[overload-overlap]
        self, texts: str, targets: str | None = ..., *, beam: int = ...
    ) -> Alignment: ...

    @overload
    def align(
        self, texts: Iterable[str], targets: Iterable[str] | None = ..., *, beam: int = ...
    ) -> list[Alignment]: ...

    def align(
        self,
        texts: str | Iterable[str],
        targets: str | Iterable[str] | None = None,
        *,
        beam: int = defaults.BEAM,
    ) -> Alignment | list[Alignment]:
        """Aligns each text with its own translation, or with the target given for it."""
        lines = _as_list(texts)
        if targets is None:
            translations = self.translate(lines, beam=beam, alignments=True)
            alignments = [t.alignment for t in translations if t.alignment is not None]
        else:
            given = _as_list(targets)
            if len(given) != len(lines):
                raise TranslatorError(f"There are {len(lines)} texts but {len(given)} targets.")
            require_alignable(lines)
            require_alignable(given)
            pairs = (
                self._codec.read_pair(source, target, line, whole=self._raw)
                for line, (source, target) in enumerate(zip(lines, given, strict=True), start=1)
            )
            alignments = []
            while block := list(islice(pairs, defaults.BLOCK_LINES)):
                alignments += self._aligner.align(block)
        return alignments[0] if isinstance(texts, str) else alignments

    def evaluate(
        self,
        sources: Sequence[str],
        references: Sequence[str] | Sequence[Sequence[str]],
        *,
        beam: int = defaults.BEAM,
        length_penalty: float = defaults.LENGTH_PENALTY,
        ter: bool = False,
    ) -> "Scores":
        """Scores the translations of `sources` against a list of references, or several such."""
        from translator.evaluation.scores import compare

        given: list[Any] = [references] if isinstance(references, str) else list(references)
        several = not any(isinstance(each, str) for each in given)
        expected = list(map(_as_list, given)) if several else [_as_list(given)]
        found = self.translate(_as_list(sources), beam=beam, length_penalty=length_penalty)
        return compare([[t.text for t in found]], expected, ter, self.languages[1])[0]

    def _translate(
        self, job: Job, lines: list[str], first_line: int, alignments: bool
    ) -> list[Translation]:
        sources = [self._codec.read(text, i, self._raw) for i, text in enumerate(lines, first_line)]
        results = job.run(sources)
        translations = [translation for translation, _ in results]
        if alignments:
            pairs = [(s, target) for s, (_, target) in zip(sources, results, strict=True)]
            aligned = zip(translations, self._aligner.align(pairs), strict=True)
            translations = [replace(t, alignment=alignment) for t, alignment in aligned]
        return translations


def _as_list(texts: str | Iterable[str]) -> list[str]:
    if isinstance(texts, Mapping) or getattr(texts, "ndim", 1) > 1:  # they would yield their keys
        raise TypeError(f"Give the texts in a {type(texts).__name__}: its values, or a column.")
    lines = [texts] if isinstance(texts, str) else list(texts)
    for text in lines:
        if not isinstance(text, str):
            raise TypeError(f"Texts must be strings, not {type(text).__name__}.")
    return lines


def _check_search(beam: int, n_best: int, length_penalty: float) -> None:
    if not 1 <= beam <= MAX_BEAM:
        raise TranslatorError(f"The beam must be from 1 to {MAX_BEAM}, not {beam}.")
    if not 0 <= n_best <= MAX_BEAM:
        raise TranslatorError(f"n-best must be from 1 to {MAX_BEAM}, not {n_best}.")
    if not (math.isfinite(length_penalty) and 0 <= length_penalty <= 10):
        raise TranslatorError(f"The length penalty must be from 0 to 10, not {length_penalty}.")
