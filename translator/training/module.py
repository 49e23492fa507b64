"""The LightningModule: one training step, and validation."""

import math
import time
from dataclasses import asdict
from functools import cached_property
from itertools import starmap
from typing import Any

import pytorch_lightning as pl
import torch
from torch import Tensor
from torch.utils.data import DataLoader

from translator.conversion.checkpoint import describe_model
from translator.conversion.trained import TrainedModel
from translator.decoding.batching import by_length
from translator.decoding.search import greedy_search, length_limits
from translator.decoding.torch_runtime import TorchRuntime
from translator.errors import TranslatorError
from translator.evaluation.scores import bleu_for
from translator.text.tokenizer import PAD
from translator.training.data.loader import Batch, Loader, collate
from translator.training.data.plan import BatchPlan
from translator.training.data.store import Store
from translator.training.loss import smoothed_cross_entropy
from translator.training.optimiser import MuonAdamW
from translator.training.schedule import Length, Progress, learning_rate
from translator.training.settings import Settings


class TranslationModule(pl.LightningModule):
    def __init__(
        self,
        trained: TrainedModel,
        store: Store,
        settings: Settings,
        identity: dict[str, Any],  # what may not change when the run resumes
        optimiser_state: dict[int, Any] | None = None,  # inherited through `init_from`
    ) -> None:
        super().__init__()
        self.trained, self.model = trained, trained.model.train()
        self.store, self.settings, self.identity = store, settings, identity
        self.optimiser_state = optimiser_state
        self.length = Length.parse(settings.length)
        self.bleu = bleu_for(settings.data.target_language)
        self.progress = Progress()
        self.losses: list[tuple[Tensor, Tensor]] = []  # sums and token counts, until logged
        self.validation_losses: list[tuple[Tensor, Tensor]] = []
        self.translations: list[str] = []
        self.scores: dict[str, float] = {}
        self.rate = 0.0
        self.gradient_norm = torch.zeros(())

    def loss(self, batch: Batch, smoothing: float) -> tuple[Tensor, Tensor]:
        """The sum over the batch's target pieces, and their number."""
        labels = batch.target[:, 1:].flatten()
        real = (labels != PAD).nonzero().squeeze(1)  # first, as it waits for a GPU to catch up
        states = self.model(batch.source, batch.source != PAD, batch.target[:, :-1]).states
        if torch.is_autocast_enabled(self.device.type):
            states = states.to(torch.get_autocast_dtype(self.device.type))
        states = states.flatten(0, 1).index_select(0, real)
        table, bias, chances = self.model.embedding.table, self.model.logits_bias, None
        if self.training and self.settings.optim.exact_share < 1:
            # A sentence's own pieces are the likeliest rivals of its labels, as names get copied.
            present = torch.cat([batch.source.flatten(), labels])
            chances = self.chances.to(self.device).index_fill(0, present, 1.0)
        loss = smoothed_cross_entropy(states, table, labels[real], smoothing, bias, chances)
        return loss, loss.new_full((), len(real))

    @cached_property
    def chances(self) -> Tensor:
        """Each piece's chance to be in a training softmax, which falls with its rank in targets."""
        pairs = self.store.pairs(self.plan.sample(50_000, below=len(self.store.lengths)))
        pieces = torch.tensor([piece for _, target in pairs for piece in target])
        counts = pieces.bincount(minlength=len(self.store.tokenizer))
        ranks = counts.argsort(descending=True, stable=True).argsort() + 1
        return (self.settings.optim.exact_share * len(ranks) / ranks).clamp(max=1)

    # Training

    @cached_property
    def plan(self) -> BatchPlan:
        data, trainer = self.settings.data, self.settings.trainer
        plan = BatchPlan.over(self.store, data, trainer.batch_tokens, self.settings.seed)
        return plan.with_at_least(trainer.min_batches)

    def train_dataloader(self) -> Loader:
        ranks = self.global_rank, self.trainer.world_size
        return Loader(self.store, self.plan, self.progress, self.settings.trainer, *ranks)

    def configure_optimizers(self) -> MuonAdamW:
        optimiser = MuonAdamW(self.model, self.settings.optim.weight_decay)
        if self.optimiser_state:
            optimiser.load_state_dict(optimiser.state_dict() | {"state": self.optimiser_state})
        return optimiser

    def on_train_start(self) -> None:
        self.clock_start = time.monotonic() - self.progress.seconds

    def training_step(self, batch: Batch, batch_index: int) -> Tensor:
        self.require_finite(float(self.gradient_norm))  # a step late, so a GPU is not kept waiting
        # Dropout depends on the place in the run alone, so a checkpoint needs no random state.
        place = self.progress.step, batch_index % self.settings.trainer.accumulate, self.global_rank
        torch.manual_seed(hash((self.settings.seed, *place)))
        loss, tokens = self.loss(batch, self.settings.optim.label_smoothing)
        self.losses.append((loss.detach(), tokens))
        self.step_end = batch.step_end
        # A constant, not this batch's count, gives each piece the same weight in every batch.
        return loss / self.plan.batch_tokens

    def configure_gradient_clipping(self, *_: Any, **__: Any) -> None:
        limit = self.settings.optim.max_gradient_norm
        self.gradient_norm = torch.nn.utils.clip_grad_norm_(self.parameters(), limit)

    def optimizer_step(self, epoch: int, index: int, optimizer: Any, closure: Any = None) -> None:
        progress, optim = self.progress, self.settings.optim
        self.rate = learning_rate(optim, progress.step, self.length.share_done(progress))
        for group in optimizer.param_groups:
            group["lr"] = self.rate
        optimizer.param_groups[1]["weight_decay"] = optim.weight_decay  # not the checkpoint's
        optimizer.step(closure=closure)
        assert self.step_end is not None
        tokens, progress.next_batch, progress.epochs = self.step_end
        progress.step += 1
        progress.tokens += tokens
        progress.seconds = self.trainer.strategy.broadcast(time.monotonic() - self.clock_start)
        self.trainer.should_stop = self.length.share_done(progress) == 1

    def require_finite(self, value: float) -> None:
        if not math.isfinite(value):
            raise TranslatorError(
                f"The loss is not finite at step {self.progress.step}; no checkpoint has it. "
                "Lower optim.learning_rate and run the command again."
            )

    # Validation

    def val_dataloader(self) -> DataLoader[list[int]]:
        """Batches of indices into the validation pairs. Every rank validates on them all."""
        self.validation_pairs = list(
            starmap(self.store.tokenizer.encode_pair, self.store.validation)
        )
        lengths = [len(source) for source, _ in self.validation_pairs]
        batches: Any = list(by_length(lengths, 256, self.settings.trainer.batch_tokens))
        return DataLoader(batches, batch_size=None)

    def on_validation_start(self) -> None:
        self.validation_losses = []
        self.translations = [""] * len(self.validation_pairs)

    def validation_step(self, indices: list[int], _: int) -> None:
        pairs = [self.validation_pairs[i] for i in indices]
        batch = self.transfer_batch_to_device(collate(pairs), self.device, 0)
        self.validation_losses.append(self.loss(batch, smoothing=0.0))
        sources = [source for source, _ in pairs]
        found = greedy_search(TorchRuntime(self.model).encode(sources), length_limits(sources))
        for i, hypothesis in zip(indices, found, strict=True):
            self.translations[i] = self.store.tokenizer.decode(hypothesis.pieces)

    def on_validation_epoch_end(self) -> None:
        references = [target for _, target in self.store.validation]
        bleu = self.bleu.corpus_score(self.translations, [references]).score
        scores = {"validation_loss": mean_loss(self.validation_losses), "validation_bleu": bleu}
        self.scores = self.trainer.strategy.broadcast(scores)
        self.require_finite(self.scores["validation_loss"])

    # Checkpoints

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        del checkpoint["loops"]  # `Loader` starts from `progress`
        checkpoint.update(describe_model(self.trained))
        checkpoint.update(progress=asdict(self.progress), identity=self.identity)
        checkpoint["settings"] = asdict(self.settings)

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        self.progress = Progress(**checkpoint["progress"])


def mean_loss(losses: list[tuple[Tensor, Tensor]]) -> float:
    return float(sum(loss for loss, _ in losses) / sum(tokens for _, tokens in losses))
