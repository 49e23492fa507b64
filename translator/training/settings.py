"""A recipe as typed settings. Their values and meanings are in `configs/`."""

import re
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from omegaconf import MISSING, OmegaConf

from translator.architecture import SIZES, Architecture
from translator.corpora.columns import LANGUAGE_NAMES
from translator.corpora.corpus import Corpus
from translator.errors import TranslatorError

ROLES = ("train", "validation", "test")
INHERITED = "inherited"  # a language that `init_from` brings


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

    def architecture(self, vocabulary_size: int) -> Architecture:
        return Architecture(vocabulary_size, *(getattr(self, name) for name in SIZES))


@dataclass
class OptimSettings:
    learning_rate: float = MISSING
    warmup_steps: int = MISSING
    decay_share: float = MISSING
    weight_decay: float = MISSING
    label_smoothing: float = MISSING
    exact_share: float = MISSING
    max_gradient_norm: float = MISSING


@dataclass
class TrainerSettings:
    batch_tokens: int = MISSING
    min_batches: int = MISSING
    accumulate: int = MISSING
    accelerator: str = MISSING
    devices: int = MISSING
    bf16: bool = MISSING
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
    r"|optim\.(learning_rate|exact_share|max_gradient_norm)"
)
_BELOW_ONE = {"model.dropout", "optim.label_smoothing"}


def to_yaml(settings: Settings) -> str:
    return OmegaConf.to_yaml(OmegaConf.structured(settings))


def flatten(group: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """Each value by the name that overrides it."""
    flat: dict[str, Any] = {}
    for name, value in group.items():
        key = prefix + name
        flat |= flatten(value, f"{key}.") if isinstance(value, dict) else {key: value}
    return flat


def check(settings: Settings) -> None:
    for key, value in flatten(asdict(settings)).items():
        if isinstance(value, str):
            _check_text(key, value, bool(settings.init_from))
        elif isinstance(value, int | float) and not isinstance(value, bool):
            _check_number(key, value)
    settings.model.architecture(settings.data.vocabulary_size)
    if not any(corpus.weight for corpus in settings.data.train.values()):
        raise TranslatorError("There is nothing to train on. Name a corpus with data.corpus=FILE.")
    for corpus in settings.data.train.values():
        if Path(corpus.path).resolve() == Path(settings.output_dir).resolve():
            raise TranslatorError("output_dir is the corpus's own folder. Choose another.")


def _check_text(key: str, value: str, has_parent: bool) -> None:
    if not value:
        raise TranslatorError(f"{key} is empty.")
    if key.endswith("_language") and value in ("True", "False"):
        raise TranslatorError(f'YAML read {key} as {value}. Put quotes around it: "no".')
    codes = [code for code, names in LANGUAGE_NAMES.items() if value.lower() in names]
    if key.endswith("_language") and codes:  # the rules for text go by the code
        raise TranslatorError(f"{key} takes a language's code: {codes[0]}, not {value}.")
    if key.endswith("_language") and value == INHERITED and not has_parent:
        raise TranslatorError("This recipe needs a model to start from: init_from=FOLDER.")


def _check_number(key: str, value: float) -> None:
    if _ABOVE_ZERO.fullmatch(key) and not value > 0:
        raise TranslatorError(f"{key} must be above 0, not {value}.")
    if not 0 <= value < float("inf"):
        raise TranslatorError(f"{key} must be a number of 0 or more, not {value}.")
    if key in _BELOW_ONE and value >= 1:
        raise TranslatorError(f"{key} must be below 1, not {value}.")
    if key.endswith("_share") and value > 1:
        raise TranslatorError(f"{key} must be 1 or less, not {value}.")
