"""BLEU and chrF on detokenised text, with the signatures that say how to get them again."""

from collections.abc import Sequence
from dataclasses import dataclass

from sacrebleu import BLEU, CHRF
from sacrebleu.metrics.base import Metric

from translator.errors import TranslatorError

BLOCK_LINES = 500


@dataclass(frozen=True)
class Scores:
    bleu: float
    chrf: float
    signatures: dict[str, str]


def score(translations: Sequence[str], *references: Sequence[str]) -> Scores:
    """Each reference is a whole list of lines, as long as `translations`."""
    if not references or not translations:
        raise TranslatorError("There is nothing to score: it takes translations and references.")
    for reference in references:
        if len(reference) != len(translations):
            raise TranslatorError(
                f"There are {len(translations)} translations but {len(reference)} references."
            )
    bleu, chrf = BLEU(), CHRF()
    return Scores(
        _corpus_score(bleu, translations, references),
        _corpus_score(chrf, translations, references),
        {"bleu": str(bleu.get_signature()), "chrf": str(chrf.get_signature())},
    )


def _corpus_score(
    metric: Metric, translations: Sequence[str], references: Sequence[Sequence[str]]
) -> float:
    """The two halves of `metric.corpus_score`, which whole would hold 40 kB of n-grams a line."""
    statistics = []
    for start in range(0, len(translations), BLOCK_LINES):
        block = slice(start, start + BLOCK_LINES)
        statistics += metric._extract_corpus_statistics(
            translations[block], [reference[block] for reference in references]
        )
    return float(metric._aggregate_and_compute(statistics).score)
