"""The model that `init_from` names."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from translator.architecture import SIZES
from translator.conversion.checkpoint import is_checkpoint, read_checkpoint, restore_model
from translator.conversion.trained import TrainedModel, load_folder
from translator.errors import TranslatorError
from translator.locating import locate
from translator.training.settings import INHERITED, Settings


@dataclass
class Start:
    """The model that training begins with: `init_from`'s, or the run's own last checkpoint."""

    trained: TrainedModel
    optimiser_state: dict[int, Any] | None = None


def load_parent(init_from: str) -> Start:
    if not is_checkpoint(init_from):
        return Start(load_folder(locate(init_from)))
    checkpoint = read_checkpoint(Path(init_from))
    optimisers = checkpoint.get("optimizer_states")
    return Start(restore_model(checkpoint), optimisers[0]["state"] if optimisers else None)


def inherit(settings: Settings, parent: TrainedModel) -> None:
    """Fills in the settings that the parent fixes."""
    for name in SIZES:
        setattr(settings.model, name, getattr(parent.model.shape, name))
    settings.data.vocabulary_size = len(parent.tokenizer)
    names = "source_language", "target_language"
    for name, language in zip(names, parent.languages, strict=True):
        if getattr(settings.data, name) == INHERITED:
            setattr(settings.data, name, language)


def describe_parent(init_from: str | None) -> dict[str, str] | None:
    return {"name": init_from, "hash": _hash(init_from)} if init_from else None


def is_same_parent(saved: dict[str, str] | None, init_from: str | None) -> bool:
    """Resuming does not read the parent, so it may have been moved, replaced or deleted."""
    if not (saved and init_from):
        return not (saved or init_from)
    try:
        return init_from == saved["name"] or _hash(init_from) == saved["hash"]
    except (TranslatorError, OSError):
        return False


def _hash(init_from: str) -> str:
    if not is_checkpoint(init_from):
        return locate(init_from).hash
    with open(init_from, "rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()[:12]
