"""The runtime that calls the torch modules themselves."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import torch
from torch import Tensor

from translator.conversion.trained import load_folder
from translator.decoding.batching import pad, pad_targets
from translator.decoding.runtime import Booleans, Floats, Integers, Pieces, Scored
from translator.errors import TranslatorError
from translator.folder import ModelFolder
from translator.model.attention import KeysValues, causal_mask
from translator.model.transformer import Memory, Transformer
from translator.text.tokenizer import NEVER_GENERATED, PAD


@contextmanager
def explained_memory_errors(setting: str) -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:  # only CUDA has a class of its own for it
        if not re.search("out of memory|allocate memory|not enough memory", str(error)):
            raise
        raise TranslatorError(f"The device is out of memory. Lower {setting}.") from None


class TorchRuntime:
    name = "torch"
    workers = 1  # torch spreads one batch over all the cores
    batch_pieces = 32_000

    def __init__(self, model: Transformer) -> None:
        self.model = model

    @classmethod
    def load(cls, folder: ModelFolder, device: str, threads: int | None) -> "TorchRuntime":
        if threads:
            torch.set_num_threads(threads)
        model = load_folder(folder).model
        try:
            torch.zeros(1, device=device).item()
        except (RuntimeError, AssertionError, ImportError):
            raise TranslatorError(
                f"torch cannot use the device '{device}' here. Try --device cpu."
            ) from None
        return cls(model.to(device))

    @torch.no_grad()
    @explained_memory_errors("the batch size")
    def encode(self, sources: Sequence[Pieces]) -> "TorchDecoder":
        source = _tensor(pad(sources), self.model)
        return TorchDecoder(self.model, self.model.encode(source, source != PAD))

    @torch.no_grad()
    @explained_memory_errors("the batch size")
    def score(
        self, sources: Sequence[Pieces], targets: Sequence[Pieces], attention_only: bool = False
    ) -> Scored:
        source = _tensor(pad(sources), self.model)
        target = _tensor(pad_targets(targets), self.model)
        model, read = self.model, target[:, :-1]
        memory = model.encode(source, source != PAD)
        decoded = model.decode(read, causal_mask(read.shape[1], read.device), memory)
        log_probabilities = torch.zeros(read.shape)
        if not attention_only:
            everything = model.logits(decoded.states).float().log_softmax(dim=-1)
            log_probabilities = everything.gather(2, target[:, 1:, None])[..., 0]
        assert memory.states is not None
        results = [
            log_probabilities,
            torch.cat([memory.states, model.embedding(source)], dim=2),
            torch.cat([decoded.states, model.embedding(read)], dim=2),
            torch.stack(decoded.cross_attention, dim=1),
        ]
        return Scored(*(result.float().cpu().numpy() for result in results))


class TorchDecoder:
    def __init__(self, model: Transformer, memory: Memory) -> None:
        self.model = model
        self.memory = memory
        self.cache: list[KeysValues] = []

    @torch.no_grad()
    @explained_memory_errors("the batch size")
    def step(
        self, pieces: Integers, position: int, visible: Booleans, candidates: int
    ) -> tuple[Floats, Integers]:
        target = _tensor(pieces, self.model)
        states, self.cache, _ = self.model.decode(
            target,
            _tensor(visible, self.model),
            self.memory,
            self.cache,
            target.new_tensor([position]),
        )
        log_probabilities = self.model.logits(states).float().log_softmax(dim=-1)
        log_probabilities[..., NEVER_GENERATED] = -torch.inf
        best = log_probabilities.topk(min(candidates, log_probabilities.shape[-1]))
        return best.values.cpu().numpy(), best.indices.cpu().numpy()

    def keep(self, sentences: Integers) -> None:
        moved = np.flatnonzero(sentences != np.arange(len(sentences)))
        places, origins = (_tensor(rows, self.model) for rows in (moved, sentences[moved]))

        def kept(rows: Tensor) -> Tensor:
            rows[places] = rows[origins]
            return rows[: len(sentences)]

        projected, self.cache = (
            [KeysValues(*map(kept, layer)) for layer in layers]
            for layers in (self.memory.projected, self.cache)
        )
        self.memory = Memory(projected, kept(self.memory.padding_bias))


def _tensor(array: Integers | Booleans, model: Transformer) -> Tensor:
    return torch.from_numpy(array).to(model.embedding.table.device)
