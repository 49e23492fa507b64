"""Lightning's Trainer, set up for a run."""

import logging
import os
import warnings
from collections.abc import Sequence

import pytorch_lightning as pl
import torch
from lightning_fabric.plugins.environments.lightning import LightningEnvironment
from lightning_fabric.plugins.environments.torchelastic import TorchElasticEnvironment
from pytorch_lightning.loggers import TensorBoardLogger
from pytorch_lightning.utilities import disable_possible_user_warnings

from translator.training import hardware
from translator.training.callbacks.reporting import Reporting
from translator.training.callbacks.saving import AtomicCheckpointIO, Saving
from translator.training.run_folder import RunFolder
from translator.training.settings import TrainerSettings


def make_trainer(
    settings: TrainerSettings,
    run: RunFolder,
    callbacks: Sequence[pl.Callback],
    validate_first: bool,
) -> pl.Trainer:
    hardware.tune_memory()
    disable_possible_user_warnings()
    warnings.filterwarnings("ignore", module=r"pytorch_lightning\.utilities\._pytree")
    warnings.filterwarnings("ignore", "Mismatch dtype between input and weight")  # T5's norm
    for name in ("pytorch_lightning", "lightning_fabric"):
        logging.getLogger(name).setLevel(logging.WARNING)
    accelerator = hardware.choose_accelerator(settings.accelerator, settings.devices)
    if accelerator == "cpu" and settings.devices > 1:
        threads = max(1, torch.get_num_threads() // settings.devices)
        torch.set_num_threads(int(os.environ.setdefault("OMP_NUM_THREADS", str(threads))))
    # Left to detect SLURM, Lightning would take the job's tasks for the devices.
    launcher = TorchElasticEnvironment if TorchElasticEnvironment.detect() else LightningEnvironment
    bf16 = settings.bf16 and hardware.has_fast_bf16(accelerator)
    return pl.Trainer(
        accelerator=accelerator,
        devices=settings.devices,
        strategy="ddp" if settings.devices > 1 else "auto",
        precision="bf16-mixed" if bf16 else "32-true",
        accumulate_grad_batches=settings.accumulate,
        max_epochs=-1,  # the module stops the run when its length is reached
        use_distributed_sampler=False,
        num_sanity_val_steps=-1 if validate_first else 0,
        default_root_dir=run.path,
        logger=TensorBoardLogger(run.logs, name="", version="tensorboard", default_hp_metric=False),
        callbacks=[Reporting(run.logs), Saving(run), *callbacks],
        plugins=[AtomicCheckpointIO(), launcher()],
        enable_checkpointing=False,
        enable_progress_bar=False,
        enable_model_summary=False,
    )
