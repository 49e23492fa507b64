"""What a run starts from, and the check that a resumed run is still the same run."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from translator.architecture import SIZES, Architecture
from translator.conversion.checkpoint import read_checkpoint, restore_model
from translator.conversion.trained import TrainedModel, load_folder
from translator.errors import TranslatorError
from translator.locating import locate
from translator.training.data.preparation import describe_data
from translator.training.run_folder import RunFolder
from translator.training.schedule import Length, Progress
from translator.training.settings import Settings


@dataclass
class Start:
    """The model that training begins with: `init_from`'s, or the run's own last checkpoint."""

    trained: TrainedModel
    optimiser_state: dict[int, Any] | None = None


@dataclass
class Origin:
    start: Start | None
    progress: Progress
    data: dict[str, Any]  # all that the prepared data depends on
    identity: dict[str, Any]  # that, and whatever else may not change when the run resumes


def find_origin(settings: Settings, run: RunFolder) -> Origin:
    """Writes nothing, and refuses what cannot be trained. Fills in the inherited settings."""
    saved = read_checkpoint(run.last) if run.last.exists() else None
    start = Start(restore_model(saved)) if saved else None
    if settings.init_from:
        start = start or load_parent(settings.init_from)
        inherit(settings, start.trained)
    architecture(settings, settings.data.vocabulary_size)
    data = describe_data(settings.data)
    identity, progress = run_identity(settings, data), Progress()
    if saved:
        require_same_run(saved["identity"], identity, run.last)
        progress = Progress(**saved["progress"])
        now, before = (Length.parse(text) for text in (settings.length, saved["length"]))
        if now.share_done(progress) == 1 > before.share_done(progress):
            raise TranslatorError(
                f"This run is past length={settings.length}, on its way to {saved['length']}. "
                "Give that length, or take the weights as they are with `translator export`."
            )
    elif run.model.exists():
        raise TranslatorError(
            f"{run.model} exists, with no checkpoint to resume. Choose another output_dir."
        )
    return Origin(start, progress, data, identity)


def architecture(settings: Settings, vocabulary_size: int) -> Architecture:
    return Architecture(vocabulary_size, *(getattr(settings.model, name) for name in SIZES))


def parent_name(init_from: str | None) -> str | None:
    """The same from any working directory."""
    return str(Path(init_from).resolve()) if init_from and Path(init_from).exists() else init_from


def load_parent(init_from: str) -> Start:
    if not (path := Path(init_from)).is_file():
        return Start(load_folder(locate(init_from)))
    checkpoint = read_checkpoint(path)
    optimisers = checkpoint.get("optimizer_states")
    return Start(restore_model(checkpoint), optimisers[0]["state"] if optimisers else None)


def inherit(settings: Settings, parent: TrainedModel) -> None:
    for name in SIZES:
        setattr(settings.model, name, getattr(parent.model.shape, name))
    for name, language in zip(
        ("source_language", "target_language"), parent.languages, strict=True
    ):
        if getattr(settings.data, name) == "inherited":
            setattr(settings.data, name, language)


def run_identity(settings: Settings, data_origin: dict[str, Any]) -> dict[str, Any]:
    """The settings that a checkpoint's weights and its place in the data rest on."""
    shape = {f"model.{name}": getattr(settings.model, name) for name in SIZES}
    order = {"seed": settings.seed, "trainer.batch_tokens": settings.trainer.batch_tokens}
    parent = parent_name(settings.init_from)
    return data_origin | shape | order | {"init_from (the tokenizer and first weights)": parent}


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
            "A corpus counts by its contents. "
            "Choose another output_dir; init_from=CHECKPOINT carries the weights over."
        )
