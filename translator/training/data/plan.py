"""Which pairs make up each batch: a pure function of the seed and the epoch.

That is what lets a run resume in the middle of an epoch, and lets ranks share out the batches
without talking to each other.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count, islice

import numpy as np
from numpy.typing import NDArray

from translator.training.data.store import FRAGMENTS, Store
from translator.training.settings import DataSettings

Indices = NDArray[np.int32]

POOL = 200_000  # pairs that are sorted by length together
LEAST_TOKENS = 80  # a batch that shrinks further is mostly noise
MOST_REPEATS = 5  # of a corpus in an epoch, where it is too small even for such batches


@dataclass(frozen=True)
class PlannedBatch:
    pairs: Indices
    next_batch: tuple[int, int]  # the epoch and the place of the one that follows
    epochs_done: float


@dataclass(frozen=True)
class BatchPlan:
    lengths: NDArray[np.uint16]  # (pairs, 2): the source's and the target's
    corpora: list[tuple[int, float]]  # the size and the weight of each, in the order of `lengths`
    batch_tokens: int
    seed: int

    @classmethod
    def over(cls, store: Store, data: DataSettings, batch_tokens: int, seed: int) -> "BatchPlan":
        weights = {FRAGMENTS: 1.0} | {name: corpus.weight for name, corpus in data.train.items()}
        corpora = [(size, weights[name]) for name, size in store.sizes.items()]
        return cls(store.lengths, corpora, batch_tokens, seed)

    def with_at_least(self, batches: int) -> "BatchPlan":
        """About so many in an epoch."""
        if batches == 1:
            return self
        tokens = sum(int(self.lengths[pairs, 1].sum()) for pairs in self._mix(0))
        size = min(self.batch_tokens, max(LEAST_TOKENS, tokens // batches))
        repeats = min(MOST_REPEATS, max(1, round(batches * size / tokens)))
        corpora = [(pairs, weight * repeats) for pairs, weight in self.corpora]
        return replace(self, corpora=corpora, batch_tokens=size)

    def batches_from(self, first_epoch: int, first_place: int) -> Iterator[PlannedBatch]:
        """Endless: one epoch runs into the next, so no step is ever short of a batch."""
        for epoch in count(first_epoch):
            skip = first_place if epoch == first_epoch else 0
            for place, (pairs, share) in islice(enumerate(self._epoch(epoch)), skip, None):
                yield PlannedBatch(pairs, (epoch, place + 1), epoch + share)

    def sample(self, count: int, below: int) -> Indices:
        """Up to `count` different pairs among the first `below`, mixed as in training."""
        mixed = np.zeros(len(self.lengths), bool)  # np.unique would take 50 bytes for each pair
        for pairs in self._mix(0):
            mixed[pairs] = True
        pairs = np.flatnonzero(mixed[:below]).astype(np.int32)
        return np.random.default_rng(self.seed).permutation(pairs)[:count]

    def _epoch(self, epoch: int) -> Iterator[tuple[Indices, float]]:
        random = np.random.default_rng([self.seed, epoch])
        pairs = np.concatenate(list(self._mix(epoch)))
        random.shuffle(pairs)
        done = 0
        for pool in np.array_split(pairs, -(-len(pairs) // POOL)):
            batches = self._cut(pool)
            for i in random.permutation(len(batches)):
                done += len(batches[i])
                yield batches[i], done / len(pairs)

    def _mix(self, epoch: int) -> Iterator[Indices]:
        """Each corpus is an endless run of shuffles, of which an epoch takes the next stretch.

        So a weight of 0.25 shows all of a corpus in four epochs, not the same quarter in each.
        """
        first = 0
        for corpus, (size, weight) in enumerate(self.corpora):
            taken = max(1, round(size * weight))
            start, stop = epoch * taken, (epoch + 1) * taken
            for shuffle in range(start // size, (stop - 1) // size + 1):
                order = np.arange(first, first + size, dtype=np.int32)
                np.random.default_rng([self.seed, corpus, shuffle, 1]).shuffle(order)
                yield order[max(0, start - shuffle * size) : stop - shuffle * size]
            first += size

    def _cut(self, pool: Indices) -> list[Indices]:
        """Batches of like lengths, with at most `batch_tokens` on the target side, padded."""
        source, target = self.lengths[pool].astype(np.int32).T
        # Target lengths rise and fall in turn, so that they do not jump where the source's steps.
        order = np.lexsort((np.where(source % 2, target, -target), source))
        costs = np.maximum(target, source * 3 // 4)[order].tolist()
        cuts, start, widest = [], 0, 0
        for i, cost in enumerate(costs):
            widest = max(widest, cost)
            if (i + 1 - start) * widest > self.batch_tokens and i > start:
                cuts.append(i)
                start, widest = i, cost
        return np.split(pool[order], cuts)
