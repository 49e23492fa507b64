"""The settings that fix a Transformer's shape. Free of torch, so that any layer can read them."""

from dataclasses import dataclass

from translator.errors import TranslatorError

SIZES = ("width", "heads", "feed_forward_width", "encoder_layers", "decoder_layers")
_CHOICES = {
    "norm": ("layer", "rms"),
    "activation": ("relu", "swish", "gelu"),
    "positions": ("sinusoidal", "relative"),
}


@dataclass(frozen=True)
class Architecture:
    vocabulary_size: int
    width: int
    heads: int
    feed_forward_width: int
    encoder_layers: int
    decoder_layers: int
    # The models that we train have the defaults. Pretrained ones bring the rest.
    norm: str = "layer"
    norm_first: bool = True  # before each block; otherwise after its residual sum
    activation: str = "relu"
    positions: str = "sinusoidal"
    biases: bool = False  # in the linear maps and on the logits

    def __post_init__(self) -> None:
        for name in ("vocabulary_size", *SIZES):
            if (value := getattr(self, name)) < 1:
                raise TranslatorError(f"model.{name} must be 1 or more, not {value}.")
        for name, choices in _CHOICES.items():
            if (value := getattr(self, name)) not in choices:
                raise TranslatorError(f"A model's {name} is {' or '.join(choices)}, not {value}.")
        if self.width % self.heads or self.width % 2:
            raise TranslatorError(
                f"model.width ({self.width}) must be even and a multiple of "
                f"model.heads ({self.heads})."
            )

    @property
    def is_native(self) -> bool:
        return self == Architecture(self.vocabulary_size, *(getattr(self, n) for n in SIZES))
