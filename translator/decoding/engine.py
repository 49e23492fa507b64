"""Runs search and scoring over any number of sentences, in batches of like length."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from translator.decoding.batching import by_length
from translator.decoding.runtime import Pieces, Runtime, Scored
from translator.decoding.search import Hypothesis, beam_search, greedy_search, length_limits

Result = TypeVar("Result")

# Source pieces in a batch, times its hypotheses. It bounds memory whatever the batch size is.
BATCH_PIECES = 8192


class Engine:
    def __init__(self, runtime: Runtime, batch_size: int) -> None:
        self.runtime = runtime
        self.batch_size = batch_size

    def search(
        self, sources: Sequence[Pieces], beam: int, length_penalty: float
    ) -> list[list[Hypothesis]]:
        """Each source's hypotheses, best first."""

        def search_batch(indices: list[int]) -> list[list[Hypothesis]]:
            batch = [sources[i] for i in indices]
            decoder, limits = self.runtime.encode(batch), length_limits(batch)
            if beam == 1:
                return [[hypothesis] for hypothesis in greedy_search(decoder, limits)]
            return beam_search(decoder, limits, beam, length_penalty)

        return self._in_batches(search_batch, [len(source) * beam for source in sources])

    def score(self, sources: Sequence[Pieces], targets: Sequence[Pieces]) -> list[Scored]:
        def score_batch(indices: list[int]) -> list[Scored]:
            return self.runtime.score([sources[i] for i in indices], [targets[i] for i in indices])

        # Scoring holds the logits of every position at once, so its batches are smaller.
        costs = [16 * max(len(s), len(t)) for s, t in zip(sources, targets, strict=True)]
        return self._in_batches(score_batch, costs)

    def _in_batches(
        self, work: Callable[[list[int]], list[Result]], costs: list[int]
    ) -> list[Result]:
        results: dict[int, Result] = {}
        for batch in by_length(costs, self.batch_size, BATCH_PIECES):
            results.update(zip(batch, work(batch), strict=True))
        return [results[i] for i in range(len(costs))]
