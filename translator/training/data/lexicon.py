"""Learns the shortlist from the corpus, with IBM Model 1 and a preference for the diagonal."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from translator.decoding.batching import pad
from translator.text.shortlist import Shortlist
from translator.text.tokenizer import END, PAD
from translator.training.data.plan import BatchPlan
from translator.training.data.store import Store
from translator.training.settings import DataSettings

BATCH_TOKENS = 5_000
MAX_BATCHES = 4_800
COMMON = 500  # the most frequent target pieces, which every sentence may use
SELECTIVITY = 0.008  # the share of a typical source piece's links that a target needs to be listed
SLOTS = 2**25  # counts of (source, target) share a hash table, as V² of them would not fit


def learn_shortlist(store: Store, data: DataSettings) -> Shortlist:
    size = len(store.tokenizer)
    plan = BatchPlan.over(store, data, BATCH_TOKENS, seed=0)
    counts, totals = torch.full((SLOTS,), 1e-3), torch.ones(size)
    frequencies = torch.zeros(size, dtype=torch.int64)
    # Online EM: each batch is aligned with the counts so far, and then added to them.
    for source, target in _batches(store, plan, MAX_BATCHES // 12):
        _align(source, target, counts, totals)
    counts *= 0.1  # the first counts were guesses
    totals *= 0.1
    links, weights = [], []
    for source, target in _batches(store, plan, MAX_BATCHES):
        weight, place = _align(source, target, counts, totals).topk(2, dim=2)  # (B, T, 2)
        link = source.gather(1, place.flatten(1)).view_as(place) * size + target.unsqueeze(2)
        links.append(link[weight > 0.1].numpy())
        weights.append(weight[weight > 0.1].numpy())
        frequencies += target.flatten().bincount(minlength=size)
    frequencies[PAD] = 0
    ranked = frequencies.argsort(descending=True, stable=True)[:COMMON]
    common = ranked[frequencies[ranked] > 0].numpy()

    unique, inverse = np.unique(np.concatenate(links), return_inverse=True)
    sources, targets = np.divmod(unique, size)
    linked = np.bincount(inverse, np.concatenate(weights))
    # Frequent source pieces get longer lists: they are needed more often, and a batch shares them.
    per_source = np.bincount(sources, linked)
    typical = np.median(per_source[per_source > 0])
    likely = linked > SELECTIVITY * np.sqrt(typical * per_source[sources])
    pairs = np.stack([sources, targets], axis=1)[likely & ~np.isin(targets, common)]
    always = np.stack([np.full_like(common, END), common], axis=1)
    return Shortlist(np.unique(np.concatenate([always, pairs]), axis=0))


def _batches(store: Store, plan: BatchPlan, most: int) -> Iterator[tuple[Tensor, Tensor]]:
    for _, batch in zip(range(most), plan.batches_from(0, 0), strict=False):
        sources, targets = zip(*store.pairs(batch.pairs), strict=True)
        yield torch.from_numpy(pad(sources)), torch.from_numpy(pad(targets))
        if batch.epochs_done >= 1:
            return


def _align(source: Tensor, target: Tensor, counts: Tensor, totals: Tensor) -> Tensor:
    """Which source piece each target piece came from, (B, T, S). Adds that to the counts."""
    slots = (source.unsqueeze(1) * 12_289 + target.unsqueeze(2)) & (SLOTS - 1)
    chances = counts.take(slots) * ((source != PAD) / totals[source]).unsqueeze(1)
    offsets = torch.linspace(0, 1, target.shape[1])[:, None] - torch.linspace(0, 1, source.shape[1])
    chances *= (-4 * offsets.abs()).exp()  # translations keep roughly to the diagonal
    chances *= (target != PAD).unsqueeze(2) / chances.sum(dim=2, keepdim=True)
    counts.index_add_(0, slots.flatten(), chances.flatten())
    totals.index_add_(0, source.flatten(), chances.sum(dim=1).flatten())
    return chances
