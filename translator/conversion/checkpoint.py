"""Lightning checkpoints. Each carries its tokenizer and architecture, so it stands alone."""

import zipfile
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch

from translator.architecture import Architecture
from translator.conversion.trained import TrainedModel
from translator.errors import TranslatorError
from translator.model.transformer import Transformer
from translator.text.shortlist import Shortlist
from translator.text.tokenizer import Tokenizer

FORMAT = 1


def describe_model(trained: TrainedModel) -> dict[str, Any]:
    """What a checkpoint needs besides the weights."""
    return {
        "format": FORMAT,
        "architecture": asdict(trained.model.shape),
        "languages": trained.languages,
        "tokenizer": _as_tensor(trained.tokenizer.serialised),
        "shortlist": trained.shortlist and _as_tensor(trained.shortlist.to_bytes()),
        "alignment_head": trained.alignment_head and _as_tensor(trained.alignment_head),
    }


def _as_tensor(data: bytes) -> torch.Tensor:
    return torch.frombuffer(bytearray(data), dtype=torch.uint8)


def is_checkpoint(name: str) -> bool:
    """Any other name of a model is a folder's or a Hub id."""
    return Path(name).is_file() or (Path(name).suffix == ".ckpt" and not Path(name).is_dir())


def read_checkpoint(path: Path) -> dict[str, Any]:
    with path.open("rb") as stream:
        try:
            if zipfile.ZipFile(stream).testzip():  # torch checks no sums
                raise ValueError
            stream.seek(0)
            checkpoint: dict[str, Any] = torch.load(stream, map_location="cpu", weights_only=True)
            later = checkpoint["format"] > FORMAT
        except Exception:  # a damaged archive or pickle can raise nearly anything
            raise TranslatorError(f"{path} is damaged, or is not a checkpoint of ours.") from None
    if later:
        raise TranslatorError(
            f"{path} was written by a later version. Install that one to read it."
        )
    return checkpoint


def restore_model(checkpoint: dict[str, Any]) -> TrainedModel:
    model = Transformer(Architecture(**checkpoint["architecture"])).eval()
    weights = checkpoint["state_dict"]
    model.load_state_dict({name.removeprefix("model."): weights[name] for name in weights})
    tokenizer = Tokenizer.load(checkpoint["tokenizer"].numpy().tobytes())
    listed, head = (
        None if (saved := checkpoint.get(name)) is None else saved.numpy().tobytes()
        for name in ("shortlist", "alignment_head")
    )
    shortlist = Shortlist.from_bytes(listed) if listed else None
    return TrainedModel(model, tokenizer, checkpoint["languages"], shortlist, head)


def average_checkpoints(paths: Sequence[Path]) -> TrainedModel:
    """The model whose every weight is the mean of theirs."""
    mean = restore_model(read_checkpoint(paths[0]))
    for count, path in enumerate(paths[1:], start=2):
        other = restore_model(read_checkpoint(path))
        if (
            other.model.shape != mean.model.shape
            or other.tokenizer != mean.tokenizer
            or other.languages != mean.languages
        ):
            raise TranslatorError(
                f"{path} and {paths[0]} differ in architecture, tokenizer or languages. "
                "Average the checkpoints of one run."
            )
        for ours, theirs in zip(mean.model.parameters(), other.model.parameters(), strict=True):
            ours.data.lerp_(theirs.data, 1 / count)
    return mean
