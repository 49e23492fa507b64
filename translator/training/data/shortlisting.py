"""Learns the shortlist from the links between the corpus's pieces."""

from array import array
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from translator.decoding.batching import pad
from translator.text.shortlist import Shortlist
from translator.text.tokenizer import END, PAD
from translator.training.data.lexicon import Lexicon
from translator.training.data.plan import BatchPlan
from translator.training.data.store import Store
from translator.training.settings import DataSettings

BATCH_TOKENS = 5_000
MAX_BATCHES = 4_800
COMMON = 500  # the most frequent target pieces, which every sentence may use
SELECTIVITY = 0.008  # the share of a typical source piece's links that a target needs to be listed


def learn_shortlist(store: Store, data: DataSettings) -> Shortlist:
    size = len(store.tokenizer)
    plan = BatchPlan.over(store, data, BATCH_TOKENS, seed=0)
    lexicon = Lexicon(size)
    frequencies = torch.zeros(size, dtype=torch.int64)
    for source, target in _batches(store, plan, MAX_BATCHES // 12):
        lexicon.align(source, target)
    lexicon.discount()
    links, weights = array("q"), array("f")
    for source, target in _batches(store, plan, MAX_BATCHES):
        weight, place = lexicon.align(source, target).topk(2, dim=2)  # (B, T, 2)
        link = source.gather(1, place.flatten(1)).view_as(place) * size + target.unsqueeze(2)
        links.frombytes(link[weight > 0.1].numpy().tobytes())
        weights.frombytes(weight[weight > 0.1].numpy().tobytes())
        frequencies += target.flatten().bincount(minlength=size)
    frequencies[PAD] = 0
    ranked = frequencies.argsort(descending=True, stable=True)[:COMMON]
    common = ranked[frequencies[ranked] > 0].numpy()

    unique, inverse = np.unique(links, return_inverse=True)
    sources, targets = np.divmod(unique, size)
    linked = np.bincount(inverse, weights)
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
