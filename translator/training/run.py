"""A whole run: data, tokenizer, training and export, skipping what is already done."""

import logging
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

import pytorch_lightning as pl
import torch
from pytorch_lightning.utilities import rank_zero_only

from translator.conversion.checkpoint import average_checkpoints
from translator.conversion.saving import save_folder
from translator.conversion.trained import TrainedModel
from translator.decoding.torch_runtime import explained_memory_errors
from translator.errors import TranslatorError
from translator.extras import needs_extra
from translator.model.transformer import Transformer
from translator.text.shortlist import Shortlist
from translator.training import hardware
from translator.training.curves import plot_curves
from translator.training.data.preparation import await_prepared, prepare
from translator.training.data.shortlisting import learn_shortlist
from translator.training.data.store import Store
from translator.training.module import TranslationModule
from translator.training.resuming import Standing, take_stock
from translator.training.run_folder import RunFolder
from translator.training.schedule import Length
from translator.training.settings import Settings
from translator.training.trainer import make_trainer

log = logging.getLogger(__name__)


@explained_memory_errors("trainer.batch_tokens, or the model's size")
def train(settings: Settings, callbacks: Sequence[pl.Callback] = ()) -> Path:
    """Returns the model folder. With several devices, every rank runs this."""
    run, length = RunFolder(Path(settings.output_dir)), Length.parse(settings.length)
    if not length.amount and not (settings.init_from and settings.alignment_pairs):
        raise TranslatorError("A length of 0 is only for adding an alignment head to init_from.")
    if settings.alignment_pairs:
        with needs_extra("align", "An alignment head"):  # now, and not after hours of training
            from translator.training.alignment import fitting  # noqa: F401
    standing = take_stock(settings, run)
    if run.model.exists() and not standing.progress.step:
        raise TranslatorError(
            f"{run.model} exists, with no checkpoint to resume. Choose another output_dir."
        )
    finished = length.share_done(standing.progress) == 1
    late = [change for key, change in standing.changes.items() if not key.startswith("trainer.")]
    if finished and late:
        raise TranslatorError(
            f"The run in {run.path} has finished, so it is too late for {', '.join(late)}. "
            "Choose another output_dir, or a greater length."
        )
    fresh_from_parent = bool(settings.init_from) and not standing.progress.step
    trainer, leader = make_trainer(settings.trainer, run, callbacks, fresh_from_parent), is_leader()

    with run.locked() if leader else nullcontext():
        if not finished:
            store = (
                _begin(run, settings, standing)
                if leader
                else await_prepared(standing.data, run.data)
            )
            module = _module(settings, store, standing)
            last = run.last if standing.progress.step else None
            trainer.fit(module, ckpt_path=last, weights_only=True)
            standing.progress = module.progress
        elif run.model.exists() and run.has_settings(
            settings, "trainer.average", "alignment_pairs"
        ):
            step = standing.progress.step
            log.info("this run finished at step %d; a greater length= extends it", step)
            return run.model
        elif leader:
            run.start(settings, standing.progress.step)
        if leader:
            _finish(run, settings, standing)
    return run.model


def is_leader() -> bool:
    """Whether this process is rank 0, the only one that writes."""
    return getattr(rank_zero_only, "rank", 0) == 0


def _begin(run: RunFolder, settings: Settings, standing: Standing) -> Store:
    tokenizer = standing.start.trained.tokenizer if standing.start else None
    if not run.settings.exists():  # it marks the folder as no part of a corpus around it
        run.write_settings(settings)
    store = prepare(settings.data, standing.data, run.data, tokenizer)
    if standing.progress.step:
        log.info("resuming from step %d", standing.progress.step)
    if standing.changes:
        log.info("changed since then: %s", ", ".join(standing.changes.values()))
    run.start(settings, standing.progress.step)
    return store


def _module(settings: Settings, store: Store, standing: Standing) -> TranslationModule:
    torch.manual_seed(settings.seed)
    start = standing.start
    shape = (
        start.trained.model.shape if start else settings.model.architecture(len(store.tokenizer))
    )
    model = Transformer(shape, settings.model.dropout)
    if start:
        model.load_state_dict(start.trained.model.state_dict())
    languages = settings.data.source_language, settings.data.target_language
    trained = TrainedModel(model, store.tokenizer, languages, _shortlist(settings, store, standing))
    if start and start.trained.languages == languages:
        trained.alignment_head = start.trained.alignment_head
    optimiser_state = start.optimiser_state if start else None
    return TranslationModule(trained, store, settings, standing.identity, optimiser_state)


def _shortlist(settings: Settings, store: Store, standing: Standing) -> Shortlist | None:
    """Where the parent has none, a new corpus alone would not list all that it knows."""
    old = standing.start.trained.shortlist if standing.start else None
    if standing.progress.step or (standing.start and not old) or not is_leader():
        return old
    log.info("learning the shortlist")
    new = learn_shortlist(store, settings.data)
    return old.union(new) if old else new


def _finish(run: RunFolder, settings: Settings, standing: Standing) -> None:
    if (progress := standing.progress).step:
        plot_curves(progress.history, run.path / "curves.png")
        earlier = run.snapshots(progress.step - 1)[::-1][: settings.trainer.average - 1]
        trained = average_checkpoints([run.last, *earlier])
        if settings.trainer.average > 1:
            log.info("the model is the mean of %d checkpoints", 1 + len(earlier))
        log.info(
            "trained for %d steps, %s target tokens and %.1f minutes",
            progress.step,
            f"{progress.tokens:,}",
            progress.seconds / 60,
        )
    else:
        assert standing.start is not None
        trained = standing.start.trained
    if settings.alignment_pairs:
        from translator.training.alignment.fitting import train_head

        store = prepare(settings.data, standing.data, run.data, trained.tokenizer)
        device = hardware.choose_accelerator(settings.trainer.accelerator, devices=1)
        trained.alignment_head = train_head(trained, store, settings, device)
    save_folder(trained, run.model)
