"""BLEU and chrF on detokenised text, with the signatures that say how to get them again."""

from collections.abc import Sequence
from dataclasses import dataclass

from sacrebleu import BLEU, CHRF

from translator.errors import TranslatorError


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
        bleu.corpus_score(translations, references).score,
        chrf.corpus_score(translations, references).score,
        {"bleu": str(bleu.get_signature()), "chrf": str(chrf.get_signature())},
    )
