"""A whole run: data, tokenizer, training and export, skipping what is already done."""

import logging
import os
import warnings
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import pytorch_lightning as pl
import torch
from pytorch_lightning.loggers import TensorBoardLogger
from pytorch_lightning.utilities import disable_possible_user_warnings, rank_zero_only

from translator.conversion.checkpoint import average_checkpoints
from translator.conversion.trained import TrainedModel, save_folder
from translator.decoding.torch_runtime import explained_memory_errors
from translator.errors import TranslatorError
from translator.extras import needs_extra
from translator.model.transformer import Transformer
from translator.text.shortlist import Shortlist
from translator.training import hardware
from translator.training.callbacks.reporting import Reporting
from translator.training.callbacks.saving import AtomicCheckpointIO, Saving
from translator.training.curves import plot_curves
from translator.training.data.preparation import await_prepared, prepare
from translator.training.data.store import Store
from translator.training.module import TranslationModule
from translator.training.origin import (
    Origin,
    Start,
    architecture,
    find_origin,
)
from translator.training.recipes import to_yaml
from translator.training.run_folder import RunFolder
from translator.training.schedule import Length, Progress
from translator.training.settings import Settings

log = logging.getLogger(__name__)


def train(settings: Settings, callbacks: Sequence[pl.Callback] = ()) -> Path:
    """Returns the model folder. With several devices, every rank runs this."""
    run, length = RunFolder(Path(settings.output_dir)), Length.parse(settings.length)
    if not length.amount and not (settings.init_from and settings.alignment_pairs):
        raise TranslatorError("A length of 0 is only for adding an alignment head to init_from.")
    if settings.alignment_pairs:
        with needs_extra("align", "An alignment head"):  # now, and not after hours of training
            from translator.training.alignment import fitting  # noqa: F401
    origin = find_origin(settings, run)
    start, progress = origin.start, origin.progress
    trainer, leader = _trainer(settings, run, callbacks), is_leader()

    with run.locked() if leader else nullcontext():
        if start and not length.amount:
            _save(start.trained, _begin(run, settings, origin), settings, run)
        elif length.share_done(progress) < 1:
            store = (
                _begin(run, settings, origin) if leader else await_prepared(origin.data, run.data)
            )
            module = _module(settings, store, start, origin.identity)
            with explained_memory_errors("trainer.batch_tokens"):
                trainer.fit(
                    module, ckpt_path=run.last if progress.step else None, weights_only=True
                )
            progress = module.progress
        elif run.model.exists():
            log.info("this run finished at step %d; a greater length= extends it", progress.step)
        if leader and not run.model.exists():
            _finish(run, settings, progress)
    return run.model


def is_leader() -> bool:
    """Whether this process is rank 0, the only one that writes."""
    return getattr(rank_zero_only, "rank", 0) == 0


def _begin(run: RunFolder, settings: Settings, origin: Origin) -> Store:
    tokenizer, progress = origin.start.trained.tokenizer if origin.start else None, origin.progress
    store = prepare(settings.data, origin.data, run.data, tokenizer)
    if progress.step:
        log.info("resuming from step %d", progress.step)
    if run.model.exists():
        log.info("the model so far is kept as %s", run.set_model_aside(progress.step))
    run.settings.write_text(to_yaml(settings), "utf-8")
    return store


def _finish(run: RunFolder, settings: Settings, progress: Progress) -> None:
    plot_curves(progress.history, run.path / "curves.png")
    earlier = run.snapshots(progress.step - 1)[::-1][: settings.trainer.average - 1]
    _save(average_checkpoints([run.last, *earlier]), Store(run.data), settings, run)
    log.info(
        "trained for %d steps, %s target tokens and %.1f minutes",
        progress.step,
        f"{progress.tokens:,}",
        progress.seconds / 60,
    )


def _save(trained: TrainedModel, store: Store, settings: Settings, run: RunFolder) -> None:
    if settings.alignment_pairs:
        from translator.training.alignment.fitting import train_head

        device = hardware.choose_accelerator(settings.trainer.accelerator, devices=1)
        trained.alignment_head = train_head(trained, store, settings, device)
    save_folder(trained, run.model)


def _module(
    settings: Settings, store: Store, start: Start | None, identity: dict[str, Any]
) -> TranslationModule:
    torch.manual_seed(settings.seed)
    shape = start.trained.model.shape if start else architecture(settings, len(store.tokenizer))
    model = Transformer(shape, settings.model.dropout)
    learnt = store.shortlist()
    shortlist: Shortlist | None = learnt
    if start:
        model.load_state_dict(start.trained.model.state_dict())
        # A new corpus alone would not list all that the parent knows.
        shortlist = start.trained.shortlist and start.trained.shortlist.union(learnt)
    languages = settings.data.source_language, settings.data.target_language
    trained = TrainedModel(model, store.tokenizer, languages, shortlist)
    optimiser_state = start.optimiser_state if start else None
    return TranslationModule(trained, store, settings, identity, optimiser_state)


def _trainer(settings: Settings, run: RunFolder, callbacks: Sequence[pl.Callback]) -> pl.Trainer:
    hardware.tune_memory()
    disable_possible_user_warnings()
    warnings.filterwarnings("ignore", module=r"pytorch_lightning\.utilities\._pytree")
    warnings.filterwarnings("ignore", "Mismatch dtype between input and weight")  # T5's norm
    for name in ("pytorch_lightning", "lightning_fabric"):
        logging.getLogger(name).setLevel(logging.WARNING)
    accelerator = hardware.choose_accelerator(
        settings.trainer.accelerator, settings.trainer.devices
    )
    if accelerator == "cpu" and settings.trainer.devices > 1:
        threads = max(1, torch.get_num_threads() // settings.trainer.devices)
        torch.set_num_threads(int(os.environ.setdefault("OMP_NUM_THREADS", str(threads))))
    return pl.Trainer(
        accelerator=accelerator,
        devices=settings.trainer.devices,
        strategy="ddp" if settings.trainer.devices > 1 else "auto",
        precision="bf16-mixed" if hardware.has_fast_bf16(accelerator) else "32-true",
        accumulate_grad_batches=settings.trainer.accumulate,
        max_epochs=-1,  # the module stops the run when its length is reached
        use_distributed_sampler=False,
        num_sanity_val_steps=0,
        logger=TensorBoardLogger(run.logs, name="", version="tensorboard", default_hp_metric=False),
        callbacks=[Reporting(run.logs), Saving(run), *callbacks],
        plugins=[AtomicCheckpointIO()],
        enable_checkpointing=False,
        enable_progress_bar=False,
        enable_model_summary=False,
    )
