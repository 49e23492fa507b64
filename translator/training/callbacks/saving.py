"""When checkpoints are written, and stopping cleanly on a signal."""

import io
import signal
import threading
from pathlib import Path
from types import FrameType
from typing import Any, cast

import pytorch_lightning as pl
import torch
from pytorch_lightning.plugins.io import TorchCheckpointIO

from translator.atomic import replacing
from translator.errors import TranslatorError
from translator.training.data.loader import Batch
from translator.training.module import TranslationModule
from translator.training.run_folder import RunFolder


class Stopped(Exception):  # noqa: N818
    """A signal ended the run, after its checkpoint was written."""

    def __init__(self, signal_number: int, step: int) -> None:
        super().__init__(f"saved at step {step}; the same command resumes from there")
        self.signal_number = signal_number


class AtomicCheckpointIO(TorchCheckpointIO):
    def save_checkpoint(self, checkpoint: dict[str, Any], path: Any, *_: Any, **__: Any) -> None:
        buffer = io.BytesIO()  # writing straight to a full disk, torch would hide the cause
        torch.save(checkpoint, buffer)
        try:
            Path(path).parent.mkdir(exist_ok=True)
            with replacing(Path(path)) as draft:
                draft.write_bytes(buffer.getbuffer())
        except OSError as error:
            raise TranslatorError(
                f"Cannot write {path}: {error.strerror}. "
                "Earlier checkpoints are whole; the same command resumes from the last."
            ) from None


class Saving(pl.Callback):
    """Lightning's ModelCheckpoint cannot save on a signal, or before a due validation's result."""

    def __init__(self, run: RunFolder) -> None:
        self.run = run
        self.signal_number = 0
        self.saved_at = 0.0

    def on_train_start(self, trainer: pl.Trainer, pl_module: pl.LightningModule) -> None:
        self.saved_at = cast(TranslationModule, pl_module).progress.seconds
        if threading.current_thread() is threading.main_thread():
            # Lightning has noted the earlier handlers by now, and puts them back at the end.
            signal.signal(signal.SIGINT, self._note_signal)
            signal.signal(signal.SIGTERM, self._note_signal)
            if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
                signal.signal(signal.SIGHUP, self._note_signal)  # but not under nohup

    def _note_signal(self, number: int, _: FrameType | None) -> None:
        self.signal_number = number

    def on_train_batch_end(
        self, trainer: pl.Trainer, pl_module: pl.LightningModule, _: Any, batch: Batch, __: int
    ) -> None:
        module = cast(TranslationModule, pl_module)
        progress, settings = module.progress, module.settings.trainer
        validation_follows = trainer.should_stop or progress.step % settings.validate_every == 0
        if batch.step_end is None or validation_follows:
            return
        due = progress.step % settings.save_every == 0
        overdue = progress.seconds - self.saved_at >= 60 * settings.save_every_minutes
        self._save_or_stop(trainer, module, save=due or overdue)

    def on_validation_end(self, trainer: pl.Trainer, pl_module: pl.LightningModule) -> None:
        module = cast(TranslationModule, pl_module)
        progress = module.progress
        if trainer.sanity_checking:  # the parent's score
            return
        if module.scores["validation_bleu"] >= progress.best_bleu:
            progress.best_bleu = module.scores["validation_bleu"]
            trainer.save_checkpoint(self.run.best)
        trainer.save_checkpoint(self.run.snapshot(progress.step), weights_only=True)
        self._save_or_stop(trainer, module, save=True)
        if trainer.is_global_zero:
            kept = max(3, module.settings.trainer.average)
            for old in self.run.snapshots(progress.step)[:-kept]:
                old.unlink()

    def _save_or_stop(self, trainer: pl.Trainer, module: TranslationModule, save: bool) -> None:
        signalled = trainer.strategy.reduce_boolean_decision(bool(self.signal_number), all=False)
        if save or signalled:
            module.require_finite(
                sum(float(w.detach().square().sum()) for w in module.parameters())
            )
            trainer.save_checkpoint(self.run.last)
            self.saved_at = module.progress.seconds
        if signalled and not trainer.should_stop:
            raise Stopped(self.signal_number or signal.SIGTERM, module.progress.step)
