"""What each family of models has to say for itself."""

from collections.abc import Callable
from dataclasses import dataclass

from torch import Tensor

from translator.architecture import Architecture
from translator.text.tokenizer import Tokenizer

Weights = dict[str, Tensor]


@dataclass(frozen=True)
class Description:
    shape: Architecture
    tokenizer: Tokenizer
    languages: tuple[str, str]
    rows: list[int]  # for each of our ids, the model's own
    rename: Callable[[Weights], Weights]  # its weights, by our names and in our conventions
