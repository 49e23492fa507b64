"""Writes a model folder."""

import logging
from pathlib import Path

import safetensors.torch

from translator.atomic import replacing
from translator.conversion.onnx.graphs import graph_files
from translator.conversion.onnx.lowering import NoOnnxFormError
from translator.conversion.trained import TrainedModel
from translator.errors import TranslatorError
from translator.folder import (
    ALIGNMENT_HEAD,
    SHORTLIST,
    TOKENIZER,
    WEIGHTS,
    write_config,
)
from translator.model.transformer import Transformer
from translator.text.rules import TextRules

log = logging.getLogger(__name__)


def require_new_folder(path: Path) -> None:
    if path.exists() and (path.is_file() or any(path.iterdir())):
        raise TranslatorError(f"{path} already exists. Choose a new folder.")


def save_folder(trained: TrainedModel, path: Path, needs_graphs: bool = False) -> None:
    require_new_folder(path)
    weights = {name: tensor.cpu().half() for name, tensor in trained.model.state_dict().items()}
    if not all(tensor.isfinite().all() for tensor in weights.values()):
        raise TranslatorError("The weights have diverged. Train with a lower optim.learning_rate.")
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft:
        draft.mkdir()
        (draft / WEIGHTS).write_bytes(safetensors.torch.save(weights))
        (draft / TOKENIZER).write_bytes(trained.tokenizer.serialised)
        if trained.shortlist is not None:
            (draft / SHORTLIST).write_bytes(trained.shortlist.to_bytes())
        if trained.alignment_head is not None:
            (draft / ALIGNMENT_HEAD).write_bytes(trained.alignment_head)
        # From the rounded weights, so that exporting this folder again gives the same graphs.
        rounded = Transformer(trained.model.shape).eval()
        rounded.load_state_dict(weights)
        try:
            for name, data in graph_files(rounded, trained.shortlist is not None).items():
                (draft / name).write_bytes(data)
        except NoOnnxFormError as error:
            if needs_graphs:
                raise TranslatorError(f"{error} Use `translator export` for a folder.") from None
            log.warning("%s So this model has no graphs, and runs on torch.", error)
        rules = TextRules.for_model(trained.languages, trained.tokenizer)
        write_config(draft, trained.model.shape, trained.languages, rules)
