"""Trains the head in one pass over labelled pairs, on what the frozen model makes of them."""

import logging
import random
from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from translator.alignment.linking import head_inputs
from translator.conversion.onnx.head import head_graph
from translator.conversion.trained import TrainedModel
from translator.decoding.batching import by_length
from translator.decoding.torch_runtime import TorchRuntime
from translator.errors import TranslatorError
from translator.model.alignment_head import AlignmentHead
from translator.text.tokenizer import Tokenizer
from translator.training.alignment.labels import Labelled, label
from translator.training.data.plan import BatchPlan
from translator.training.data.store import FRAGMENTS, Store
from translator.training.hardware import has_fast_bf16
from translator.training.settings import Settings

log = logging.getLogger(__name__)

BATCH_PIECES = 2_000
LEARNING_RATE = 3e-3
ENOUGH_PAIRS = 10_000  # for a head that serves other text than its corpus
LEAST_STEPS = 300  # a small corpus is gone through several times


def train_head(trained: TrainedModel, store: Store, settings: Settings, device: str) -> bytes:
    """Returns the head's graph."""
    plan = BatchPlan.over(store, settings.data, 1, settings.seed)
    sentences = len(store.lengths) - store.sizes.get(FRAGMENTS, 0)
    pairs = store.pairs(plan.sample(settings.alignment_pairs, below=sentences))
    if trained.alignment_head and len(pairs) < ENOUGH_PAIRS:
        log.info("%d pairs would teach a worse head than the model has, so that stays", len(pairs))
        return trained.alignment_head
    log.info("labelling %s pairs with eflomal", f"{len(pairs):,}")
    if not (labelled := label(pairs, trained.tokenizer)):
        raise TranslatorError("The corpus has no pair with words on both sides to align.")
    log.info("training the alignment head")
    return fit(trained, labelled, device, settings.seed)


def fit(trained: TrainedModel, labelled: list[Labelled], device: str, seed: int) -> bytes:
    torch.manual_seed(seed)
    runtime = TorchRuntime(trained.model.eval().to(device))
    head = AlignmentHead(trained.model.shape).to(device)
    lengths = [len(pair.source) + len(pair.target) for pair in labelled]
    batches = list(by_length(lengths, 128, BATCH_PIECES))
    batches *= -(-LEAST_STEPS // len(batches))
    random.Random(seed).shuffle(batches)
    optimiser = torch.optim.AdamW(head.parameters(), LEARNING_RATE, betas=(0.9, 0.98))
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, LEARNING_RATE, len(batches), pct_start=0.05, cycle_momentum=False
    )

    def inputs(batch: Sequence[Labelled]) -> list[Tensor]:
        sides = [pair.source for pair in batch], [pair.target for pair in batch]
        arrays = head_inputs(runtime.score(*sides, attention_only=True), *sides)
        return [torch.from_numpy(array).to(device) for array in arrays]

    for indices in batches:
        batch = [labelled[i] for i in indices]
        with torch.autocast(device, torch.bfloat16, enabled=has_fast_bf16(device)):
            chosen = head(*inputs(batch))
        _loss(chosen, batch, trained.tokenizer).backward()
        torch.nn.utils.clip_grad_norm_(head.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
    example = [max(labelled, key=lambda pair: min(len(pair.source), len(pair.target)))] * 2
    return head_graph(head.cpu(), [tensor.cpu() for tensor in inputs(example)])


def _loss(chosen: Sequence[Tensor], batch: Sequence[Labelled], tokenizer: Tokenizer) -> Tensor:
    """Each piece's surprise at its right answers, taken together."""
    answers = zip(*(pair.choices(tokenizer) for pair in batch), strict=True)
    total = chosen[0].new_zeros(())
    for probabilities, right in zip(chosen, answers, strict=True):
        mask = torch.from_numpy(_padded(right, probabilities.shape)).to(probabilities.device)
        total -= ((probabilities * mask).sum(dim=2)[mask.any(dim=2)] + 1e-4).log().mean()
    return total


def _padded(answers: Sequence[NDArray[np.bool_]], shape: Sequence[int]) -> NDArray[np.bool_]:
    """The column for "no link" stays the last."""
    mask = np.zeros(shape, bool)
    for padded, right in zip(mask, answers, strict=True):
        rows, columns = right.shape
        padded[:rows, : columns - 1], padded[:rows, -1] = right[:, :-1], right[:, -1]
    return mask
