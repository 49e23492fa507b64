"""Where a system fails: its scores by sentence length, and its worst lines."""

from dataclasses import dataclass
from itertools import pairwise

from translator.evaluation.scores import Lines, Scores

BOUNDS = (0, 10, 20, 30, 40, 60)  # words


@dataclass(frozen=True)
class LengthGroup:
    min_words: int
    max_words: int | None
    lines: int
    bleu: float
    chrf: float


@dataclass(frozen=True)
class Failure:
    line: int  # from 1
    chrf: float
    source: str | None
    reference: str
    translation: str


def by_length(scores: Scores, reference: Lines) -> list[LengthGroup]:
    """By the reference's length, so that every system has the same groups."""
    lengths = [len(line.split()) for line in reference]
    groups = []
    for low, high in pairwise([*BOUNDS, float("inf")]):
        if lines := [i for i, length in enumerate(lengths) if low <= length < high]:
            most = None if low == BOUNDS[-1] else int(high) - 1
            bleu, chrf = (scores.tallies[metric].score(lines) for metric in ("bleu", "chrf"))
            groups.append(LengthGroup(int(low), most, len(lines), bleu, chrf))
    return groups


def worst(
    scores: Scores, count: int, sources: Lines | None, reference: Lines, translations: Lines
) -> list[Failure]:
    """By chrF, which unlike BLEU means something for one sentence."""
    chrf = scores.tallies["chrf"]
    ranked = sorted((chrf.score([i]), i) for i, line in enumerate(reference) if line.strip())
    return [
        Failure(i + 1, score, sources[i] if sources else None, reference[i], translations[i])
        for score, i in ranked[:count]
    ]
