"""The settings that fix a Transformer's shape. Free of torch, so that any layer can read them."""

from dataclasses import dataclass

from translator.errors import TranslatorError


@dataclass(frozen=True)
class Architecture:
    vocabulary_size: int
    width: int
    heads: int
    feed_forward_width: int
    encoder_layers: int
    decoder_layers: int

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if value < 1:
                raise TranslatorError(f"model.{name} must be 1 or more, not {value}.")
        if self.width % self.heads or self.width % 2:
            raise TranslatorError(
                f"model.width ({self.width}) must be even and a multiple of "
                f"model.heads ({self.heads})."
            )
