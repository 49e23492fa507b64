"""The best translations of a passage, from those of its sentences."""

import heapq
from collections.abc import Sequence
from typing import NamedTuple

from translator.decoding.search import Hypothesis


class Combination(NamedTuple):
    choices: list[int]  # a hypothesis for each sentence
    score: float  # the mean log-probability of all their pieces


def best_combinations(
    sentences: Sequence[Sequence[Hypothesis]], count: int, length_penalty: float
) -> list[Combination]:
    """Every sentence's best, then the combinations that give up least against that."""
    # Each is its loss and its departures from the best, as (sentence, hypothesis) pairs.
    kept: list[tuple[float, tuple[tuple[int, int], ...]]] = [(0.0, ())]
    for i, hypotheses in enumerate(sentences if count > 1 else []):
        best = hypotheses[0]
        losses = [
            (best.score(length_penalty) - other.score(length_penalty)) * len(best.pieces)
            for other in hypotheses
        ]
        extended = [
            (loss + losses[j], (*departures, (i, j)))
            for rank, (loss, departures) in enumerate(kept, start=1)
            for j in range(1, min(len(hypotheses), count // rank))
        ]
        kept = heapq.nsmallest(count, kept + extended)
    combinations = []
    for _, departures in kept:
        choices = [0] * len(sentences)
        for i, j in departures:
            choices[i] = j
        chosen = [hypotheses[j] for hypotheses, j in zip(sentences, choices, strict=True)]
        pieces = max(1, sum(len(hypothesis.pieces) for hypothesis in chosen))
        total = sum(hypothesis.log_probability for hypothesis in chosen)
        combinations.append((-total / pieces**length_penalty, Combination(choices, total / pieces)))
    return [combination for _, combination in [combinations[0], *sorted(combinations[1:])]]
