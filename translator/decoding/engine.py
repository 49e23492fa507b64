"""Runs search and scoring over any number of sentences, in batches of like length."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from translator.decoding.batching import by_length
from translator.decoding.runtime import Pieces, Runtime, Scored
from translator.decoding.search import Hypothesis, beam_search, greedy_search, length_limits

Result = TypeVar("Result")


class Engine:
    def __init__(self, runtime: Runtime, batch_size: int) -> None:
        self.runtime = runtime
        self.batch_size = batch_size

    def search(
        self, sources: Sequence[Pieces], beam: int, length_penalty: float, only_best: bool
    ) -> list[list[Hypothesis]]:
        """Each source's hypotheses, best first."""

        def search_batch(indices: list[int]) -> list[list[Hypothesis]]:
            batch = [sources[i] for i in indices]
            decoder, limits = self.runtime.encode(batch), length_limits(batch)
            if beam == 1:
                return [[hypothesis] for hypothesis in greedy_search(decoder, limits)]
            return beam_search(decoder, limits, beam, length_penalty, only_best)

        return self._in_batches(search_batch, [len(source) * (beam + 2) for source in sources])

    def inspect(
        self,
        sources: Sequence[Pieces],
        targets: Sequence[Pieces],
        read: Callable[[list[int], Scored], list[Result]],  # is given each batch, with its indices
    ) -> list[Result]:
        """Runs given pairs through the model, for its attention and its states."""

        def attend(indices: list[int]) -> list[Result]:
            batch = [sources[i] for i in indices], [targets[i] for i in indices]
            return read(indices, self.runtime.score(*batch, attention_only=True))

        costs = [len(s) + len(t) for s, t in zip(sources, targets, strict=True)]
        return self._in_batches(attend, costs)

    def _in_batches(
        self, work: Callable[[list[int]], list[Result]], costs: list[int]
    ) -> list[Result]:
        workers = self.runtime.workers
        size = min(self.batch_size, -(-len(costs) // workers))  # so that every core has a batch
        batches = list(by_length(costs, size, self.runtime.batch_pieces))
        results: dict[int, Result] = {}
        for batch, found in zip(batches, _parallel_map(work, batches, workers), strict=True):
            results.update(zip(batch, found, strict=True))
        return [results[i] for i in range(len(costs))]


def _parallel_map(
    work: Callable[[list[int]], Result], batches: list[list[int]], workers: int
) -> list[Result]:
    if workers == 1 or len(batches) < 2:
        return [work(batch) for batch in batches]
    from concurrent.futures import ThreadPoolExecutor

    pool = ThreadPoolExecutor(workers)
    try:
        return list(pool.map(work, batches))
    finally:
        pool.shutdown(cancel_futures=True)  # Ctrl-C need not wait for the rest
