"""Where a run stands, and the check that a resumed run is still the same run."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from translator.architecture import SIZES
from translator.conversion.checkpoint import read_checkpoint, restore_model
from translator.errors import TranslatorError
from translator.training.data.preparation import describe_data
from translator.training.parent import Start, describe_parent, inherit, is_same_parent, load_parent
from translator.training.run_folder import RunFolder
from translator.training.schedule import Length, Progress
from translator.training.settings import Settings, flatten


@dataclass
class Standing:
    start: Start | None
    progress: Progress
    data: dict[str, Any]  # all that the prepared data depends on
    identity: dict[str, Any]  # that, and whatever else may not change when the run resumes
    changes: dict[str, str]  # to the settings that may: a description, by the setting's name


def take_stock(settings: Settings, run: RunFolder) -> Standing:
    """Writes nothing. Fills in the inherited settings."""
    saved = _read_last(run) if run.last.exists() else None
    start = Start(restore_model(saved)) if saved else None
    if settings.init_from:
        start = start or load_parent(settings.init_from)
        inherit(settings, start.trained)
    data = describe_data(settings.data)
    identity = data | {f"model.{name}": getattr(settings.model, name) for name in SIZES}
    identity |= {"seed": settings.seed, "trainer.batch_tokens": settings.trainer.batch_tokens}
    identity["trainer.min_batches"] = settings.trainer.min_batches
    if not saved:
        identity["init_from"] = describe_parent(settings.init_from)
        return Standing(start, Progress(), data, identity, {})

    if is_same_parent(saved["identity"]["init_from"], settings.init_from):
        identity["init_from"] = saved["identity"]["init_from"]
    else:
        identity["init_from"] = {"name": settings.init_from}
    _require_same_run(saved["identity"], identity, run.last)
    progress, before = Progress(**saved["progress"]), saved["settings"]["length"]
    done_now, done_before = (
        Length.parse(x).share_done(progress) for x in (settings.length, before)
    )
    if done_now == 1 > done_before:
        raise TranslatorError(
            f"This run is past length={settings.length}, on its way to {before}. "
            "Give that length, or take the weights as they are with `translator export`."
        )
    old, new = flatten(saved["settings"]), flatten(asdict(settings))
    tuning = [key for key in new if key.startswith(("model.", "optim.", "trainer."))]
    changes = {key: _change(key, old, new) for key in tuning if old.get(key, new[key]) != new[key]}
    return Standing(start, progress, data, identity, changes)


def _read_last(run: RunFolder) -> dict[str, Any]:
    remedy = f"To resume from {run.best.name}, copy that over it."
    try:
        saved = read_checkpoint(run.last)
    except TranslatorError as error:
        raise TranslatorError(f"{error} {remedy}") from None
    if "optimizer_states" not in saved:
        raise TranslatorError(f"{run.last} holds only weights. {remedy}")
    return saved


def _require_same_run(saved: dict[str, Any], given: dict[str, Any], checkpoint: Path) -> None:
    changes = []
    for key in saved | given:
        if saved.get(key) == given.get(key) or key.removesuffix(".weight") in changes:
            continue
        plain = all(isinstance(side.get(key), int | float) for side in (saved, given))
        changes.append(_change(key, saved, given) if plain else key)
    if changes:
        raise TranslatorError(
            f"Cannot resume {checkpoint}, as these changed: {', '.join(changes)}. "
            "A corpus counts by its contents. Choose another output_dir; with the same "
            "--config-name, init_from=CHECKPOINT carries the weights and the tokenizer over."
        )


def _change(key: str, old: dict[str, Any], new: dict[str, Any]) -> str:
    return f"{key} ({old[key]} → {new[key]})"
