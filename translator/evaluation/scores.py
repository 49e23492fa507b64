"""sacreBLEU's scores on detokenised text, with intervals and tests from its bootstrap."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sacrebleu import BLEU, CHRF, TER
from sacrebleu.metrics.base import Metric
from sacrebleu.significance import _compute_p_value, estimate_ci

from translator.errors import TranslatorError
from translator.text.rules import base_language

COUNTED_AT_ONCE = 500  # lines
RESAMPLES, SEED = 1000, 12345  # sacreBLEU's own

Lines = Sequence[str]


class Interval(NamedTuple):
    """With 95% confidence, the score lies within `margin` of `mean`."""

    mean: float
    margin: float


@dataclass(frozen=True)
class Scores:
    bleu: float
    chrf: float
    ter: float | None
    # All by the metric's name. The p-values are for the difference from the first system.
    intervals: dict[str, Interval]
    p_values: dict[str, float]
    signatures: dict[str, str]
    tallies: dict[str, "Tally"] = field(repr=False, compare=False)


class Tally:
    """One metric's counts for each line, from which the score of any choice of lines follows.

    `metric.corpus_score` does the same, but holds 40 kB of n-grams a line, and its bootstrap a
    thousand copies of the counts.
    """

    def __init__(self, metric: Metric, translations: Lines, references: Sequence[Lines]) -> None:
        self.metric = metric
        blocks = [
            slice(i, i + COUNTED_AT_ONCE) for i in range(0, len(translations), COUNTED_AT_ONCE)
        ]
        count = metric._extract_corpus_statistics
        self.counts: NDArray[np.float64] = np.concatenate(
            [np.array(count(translations[b], [r[b] for r in references]), float) for b in blocks]
        )

    def score(self, lines: Sequence[int] | slice = slice(None)) -> float:
        return self._score_of(self.counts[lines].sum(axis=0).tolist())

    def resampled(self) -> NDArray[np.float64]:
        """The scores of sets drawn from these lines: the same sets for every system."""
        random, size = np.random.default_rng(SEED), len(self.counts)
        draws = (np.bincount(random.choice(size, size), minlength=size) for _ in range(RESAMPLES))
        return np.array(
            [self._score_of(list((times @ self.counts).astype(np.float32))) for times in draws]
        )

    def _score_of(self, totals: list[float]) -> float:
        return float(self.metric._compute_score_from_stats(totals).score)


def bleu_for(language: str) -> BLEU:
    """Chinese, Japanese and Korean have tokenizers of their own."""
    code = base_language(language)
    try:
        return BLEU(force=True, trg_lang=code)
    except RuntimeError:
        raise TranslatorError(
            f'BLEU for {language} needs MeCab. Install it with: pip install "sacrebleu[{code}]"'
        ) from None


def compare(
    systems: Sequence[Lines], references: Sequence[Lines], ter: bool = False, language: str = ""
) -> list[Scores]:
    """Each system and each reference is a whole list of lines, in `language`."""
    if not references or not all(systems):
        raise TranslatorError("There is nothing to score: it takes translations and references.")
    for translations in systems:
        for reference in references:
            if len(reference) != len(translations):
                raise TranslatorError(
                    f"There are {len(translations)} translations but {len(reference)} references."
                )
    metrics = {"bleu": bleu_for(language), "chrf": CHRF()} | ({"ter": TER()} if ter else {})
    results: list[Scores] = []
    for translations in systems:
        tallies = {name: Tally(m, translations, references) for name, m in metrics.items()}
        scores = {name: tally.score() for name, tally in tallies.items()}
        samples = {name: tally.resampled() for name, tally in tallies.items()}
        p_values = {}
        if not results:
            baseline, baseline_samples = scores, samples
        for name in metrics if results else ():
            gaps = np.abs(samples[name] - baseline_samples[name])
            real = abs(scores[name] - baseline[name])
            # sacreBLEU would call two equal systems significantly different.
            p_values[name] = _compute_p_value(gaps - gaps.mean(), real) if real else 1.0
        intervals = {name: Interval(*map(float, estimate_ci(samples[name]))) for name in metrics}
        signatures = {name: str(metric.get_signature()) for name, metric in metrics.items()}
        figures = scores["bleu"], scores["chrf"], scores.get("ter")
        results.append(Scores(*figures, intervals, p_values, signatures, tallies))
    return results
