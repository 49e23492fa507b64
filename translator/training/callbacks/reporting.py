"""The progress bar, sample translations, and the CSV and TensorBoard logs."""

import csv
import logging
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

import pytorch_lightning as pl
from pytorch_lightning.utilities import rank_zero_only
from tqdm import tqdm

from translator.atomic import replacing
from translator.text.display import printable
from translator.training.data.loader import Batch
from translator.training.module import TranslationModule, mean_loss

log = logging.getLogger(__name__)

SAMPLES = 3
COLUMNS = ["step", "tokens", "epochs", "seconds", "learning_rate", "tokens_per_second"]
COLUMNS += ["train_loss", "validation_loss", "validation_bleu"]


class Reporting(pl.Callback):
    def __init__(self, logs: Path) -> None:
        self.logs = logs

    def on_fit_start(self, trainer: pl.Trainer, pl_module: pl.LightningModule) -> None:
        self.module = cast(TranslationModule, pl_module)

    def on_train_start(self, trainer: pl.Trainer, pl_module: pl.LightningModule) -> None:
        progress = self.module.progress
        self.first_share, self.first_second = self._share(), progress.seconds
        self.logged_tokens, self.logged_seconds = progress.tokens, progress.seconds
        size = sum(weight.numel() for weight in pl_module.parameters())
        log.info(
            "training %s: %s parameters on %s in %s, for %s",
            " → ".join(self.module.trained.languages),
            f"{size:,}",
            pl_module.device.type,
            "bf16" if "bf16" in trainer.precision else "fp32",
            self.module.settings.length,
        )
        self.bar = tqdm(
            total=1.0,
            bar_format="{percentage:3.0f}%|{bar}| {desc}",
            disable=None if trainer.is_global_zero else True,  # None: only on a terminal
            dynamic_ncols=True,
        )

    def on_train_batch_end(
        self, trainer: pl.Trainer, pl_module: pl.LightningModule, _: Any, batch: Batch, __: int
    ) -> None:
        if batch.step_end is None:
            return
        module, progress = self.module, self.module.progress
        due = progress.step % module.settings.trainer.log_every == 0 or trainer.should_stop
        if self.bar.disable and not due:
            return
        loss, share = mean_loss(module.losses), self._share()
        seconds = max(progress.seconds - self.logged_seconds, 1e-9)
        speed = (progress.tokens - self.logged_tokens) / seconds
        left = (1 - share) * (progress.seconds - self.first_second) / (share - self.first_share)
        status = f"step {progress.step}, loss {loss:.2f}, {speed:,.0f} tokens/s, "
        status += f"{tqdm.format_interval(left)} left"
        self.bar.set_description_str(status, refresh=False)
        self.bar.update(share - self.bar.n)
        if due:
            self._record(train_loss=loss, learning_rate=module.rate, tokens_per_second=speed)
            module.losses.clear()
            self.logged_tokens, self.logged_seconds = progress.tokens, progress.seconds
            if self.bar.disable:
                log.info("%3.0f%% %s", 100 * share, status)

    def on_validation_end(self, trainer: pl.Trainer, pl_module: pl.LightningModule) -> None:
        module = self.module
        self._record(**module.scores)
        lines = [
            f"step {module.progress.step}: validation loss {module.scores['validation_loss']:.3f}, "
            f"BLEU {module.scores['validation_bleu']:.1f}"
        ]
        pairs = list(zip(module.store.validation, module.translations, strict=True))
        for (source, _), translation in pairs[:: max(1, len(pairs) // SAMPLES)][:SAMPLES]:
            lines += [f"    {printable(source[:200])}", f"  → {printable(translation[:200])}"]
        with tqdm.external_write_mode():
            log.info("%s", "\n".join(lines))

    def on_train_end(self, trainer: pl.Trainer, pl_module: pl.LightningModule) -> None:
        self.bar.close()

    def on_exception(self, *_: Any) -> None:
        if hasattr(self, "bar"):
            self.bar.close()

    def _share(self) -> float:
        return self.module.length.share_done(self.module.progress)

    @rank_zero_only
    def _record(self, **metrics: float) -> None:
        progress = self.module.progress
        progress.history.append({name: getattr(progress, name) for name in COLUMNS[:4]} | metrics)
        for logger in self.module.loggers:
            logger.log_metrics(metrics, step=progress.step)
        # Written whole from the checkpointed history: Lightning's CSVLogger starts anew on resume.
        self.logs.mkdir(exist_ok=True)
        with (
            suppress(PermissionError),  # Windows, while a spreadsheet has it open
            replacing(self.logs / "metrics.csv") as draft,
            draft.open("w", newline="") as stream,
        ):
            writer = csv.DictWriter(stream, COLUMNS)
            writer.writeheader()
            writer.writerows(progress.history)
