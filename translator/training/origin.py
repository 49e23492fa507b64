"""What a run starts from, and the check that a resumed run is still the same run."""

import hashlib
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from translator.architecture import Architecture
from translator.conversion.checkpoint import read_checkpoint, restore_model
from translator.conversion.trained import TrainedModel, load_folder
from translator.errors import TranslatorError
from translator.folder import ModelFolder
from translator.resources import BUNDLED_MODEL
from translator.training.settings import Settings

SHAPE_SETTINGS = [f.name for f in fields(Architecture) if f.name != "vocabulary_size"]


@dataclass
class Parent:
    """The model that `init_from` names."""

    trained: TrainedModel
    optimiser_state: dict[int, Any] | None

    def tokenizer_hash(self) -> str:
        return hashlib.sha256(self.trained.tokenizer.serialised).hexdigest()[:16]


def load_parent(init_from: str) -> Parent:
    path = Path(init_from)
    if init_from == "bundled" and not path.exists():
        path = BUNDLED_MODEL
    if not path.is_file():
        return Parent(load_folder(ModelFolder(path)), None)
    checkpoint = read_checkpoint(path)
    optimisers = checkpoint.get("optimizer_states")
    return Parent(restore_model(checkpoint), optimisers[0]["state"] if optimisers else None)


def run_identity(settings: Settings, data_origin: dict[str, Any]) -> dict[str, Any]:
    """The settings that a checkpoint's weights and its place in the data rest on."""
    shape = {f"model.{name}": getattr(settings.model, name) for name in SHAPE_SETTINGS}
    order = {"seed": settings.seed, "trainer.batch_tokens": settings.trainer.batch_tokens}
    return data_origin | shape | order


def require_same_run(saved: dict[str, Any], given: dict[str, Any], checkpoint: Path) -> None:
    changes = []
    for key in saved | given:
        if saved.get(key) == given.get(key) or key.removesuffix(".weight") in changes:
            continue
        plain = all(isinstance(side.get(key), int | float) for side in (saved, given))
        changes.append(f"{key} ({saved[key]} → {given[key]})" if plain else key)
    if changes:
        raise TranslatorError(
            f"Cannot resume {checkpoint}, as these changed: {', '.join(changes)}. "
            "Choose another output_dir; init_from=CHECKPOINT carries the weights over."
        )
