"""The plan's batches as tensors, in the order that one rank trains on them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import torch
from torch import Tensor

from translator.decoding.batching import pad, pad_targets
from translator.training.data.plan import BatchPlan
from translator.training.data.store import Encoded, Store
from translator.training.schedule import Progress
from translator.training.settings import TrainerSettings


class StepEnd(NamedTuple):
    """What a whole step, over all ranks, adds to the run's progress."""

    tokens: int
    next_batch: tuple[int, int]
    epochs_done: float


class Batch(NamedTuple):
    source: Tensor  # (B, S)
    target: Tensor  # (B, 1 + T), from START to END
    step_end: StepEnd | None = None  # set on a step's last batch


def collate(pairs: Sequence[Encoded], step_end: StepEnd | None = None) -> Batch:
    source = pad([source for source, _ in pairs])
    target = pad_targets([target for _, target in pairs])
    return Batch(torch.from_numpy(source), torch.from_numpy(target), step_end)


@dataclass
class Loader:
    """Iterates from where `progress` stands to the next validation.

    That stretch is what Lightning takes for an epoch. It thereby validates at the same steps
    wherever a run resumes, and needs no position of its own in a checkpoint.
    """

    store: Store
    plan: BatchPlan
    progress: Progress
    trainer: TrainerSettings
    rank: int
    ranks: int

    def __iter__(self) -> Iterator[Batch]:
        planned = self.plan.batches_from(*self.progress.next_batch)
        every = self.trainer.validate_every
        for _ in range(every - self.progress.step % every):
            step = list(islice(planned, self.ranks * self.trainer.accumulate))
            tokens = sum(int(self.store.lengths[batch.pairs, 1].sum()) for batch in step)
            end = StepEnd(tokens, step[-1].next_batch, step[-1].epochs_done)
            ours = step[self.rank :: self.ranks]
            for batch in ours:
                yield collate(self.store.pairs(batch.pairs), end if batch is ours[-1] else None)
