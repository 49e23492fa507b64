"""A model in memory with all that belongs to it, and its way out of a model folder."""

from dataclasses import dataclass

import safetensors.torch

from translator.folder import (
    ALIGNMENT_HEAD,
    WEIGHTS,
    ModelFolder,
)
from translator.model.transformer import Transformer
from translator.text.shortlist import Shortlist
from translator.text.tokenizer import Tokenizer


@dataclass
class TrainedModel:
    model: Transformer
    tokenizer: Tokenizer
    languages: tuple[str, str]
    shortlist: Shortlist | None
    alignment_head: bytes | None = None  # its graph, which still fits after fine-tuning


def load_folder(folder: ModelFolder) -> TrainedModel:
    model = Transformer(folder.architecture).eval()
    model.load_state_dict(safetensors.torch.load(folder.read(WEIGHTS)))
    head = folder.read(ALIGNMENT_HEAD) if ALIGNMENT_HEAD in folder.files else None
    return TrainedModel(model, folder.tokenizer(), folder.languages, folder.shortlist(), head)
