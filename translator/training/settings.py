"""A recipe as typed settings. Their values and meanings are in `configs/`."""

import re
from dataclasses import dataclass, field

from omegaconf import MISSING

from translator.errors import TranslatorError


@dataclass
class Corpus:
    path: str = MISSING  # a Hub name, a folder or a file
    target_path: str | None = None  # the translations, if `path` is a text file of sources
    config: str | None = None
    split: str = "train"
    columns: list[str] | None = None  # the source's and the target's, by name or by number
    weight: float = 1.0  # passes over it in an epoch


@dataclass
class DataSettings:
    source_language: str = MISSING
    target_language: str = MISSING
    root: str = MISSING
    corpus: str | None = MISSING
    target_corpus: str | None = MISSING
    config: str | None = MISSING
    columns: list[str] | None = MISSING
    encoding: str = MISSING
    train: dict[str, Corpus] = field(default_factory=dict)
    validation: dict[str, Corpus] = field(default_factory=dict)
    test: dict[str, Corpus] = field(default_factory=dict)
    validation_pairs: int = MISSING
    vocabulary_size: int = MISSING
    max_pieces: int = MISSING
    max_ratio: float = MISSING
    same_digits: bool = MISSING
    augment: bool = MISSING


@dataclass
class ModelSettings:
    width: int = MISSING
    heads: int = MISSING
    feed_forward_width: int = MISSING
    encoder_layers: int = MISSING
    decoder_layers: int = MISSING
    dropout: float = MISSING


@dataclass
class OptimSettings:
    learning_rate: float = MISSING
    warmup_steps: int = MISSING
    decay_share: float = MISSING
    weight_decay: float = MISSING
    label_smoothing: float = MISSING
    exact_pieces: int = MISSING
    max_gradient_norm: float = MISSING


@dataclass
class TrainerSettings:
    batch_tokens: int = MISSING
    accumulate: int = MISSING
    accelerator: str = MISSING
    devices: int = MISSING
    log_every: int = MISSING
    validate_every: int = MISSING
    save_every: int = MISSING
    save_every_minutes: float = MISSING
    average: int = MISSING


@dataclass
class Settings:
    output_dir: str = MISSING
    init_from: str | None = MISSING
    length: str = MISSING
    seed: int = MISSING
    alignment_pairs: int = MISSING
    data: DataSettings = field(default_factory=DataSettings)
    model: ModelSettings = field(default_factory=ModelSettings)
    optim: OptimSettings = field(default_factory=OptimSettings)
    trainer: TrainerSettings = field(default_factory=TrainerSettings)


_ABOVE_ZERO = re.compile(
    r"trainer\..*|data\.(validation_pairs|vocabulary_size|max_.*)"
    r"|optim\.(learning_rate|max_gradient_norm)"
)
_BELOW_ONE = {"model.dropout", "optim.label_smoothing"}


def check_ranges(group: object, prefix: str = "") -> None:
    for name, value in (group if isinstance(group, dict) else vars(group)).items():
        key = prefix + name
        if isinstance(value, dict) or hasattr(value, "__dataclass_fields__"):
            check_ranges(value, f"{key}.")
        elif isinstance(value, int | float):
            if _ABOVE_ZERO.fullmatch(key) and not value > 0:
                raise TranslatorError(f"{key} must be above 0, not {value}.")
            if not 0 <= value < float("inf"):
                raise TranslatorError(f"{key} must be a number of 0 or more, not {value}.")
            if key in _BELOW_ONE and value >= 1:
                raise TranslatorError(f"{key} must be below 1, not {value}.")
            if key == "optim.decay_share" and value > 1:
                raise TranslatorError(f"{key} must be 1 or less, not {value}.")
