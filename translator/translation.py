"""What `translate` returns."""

from dataclasses import dataclass, field

from translator.alignment.result import Alignment


@dataclass(frozen=True)
class Alternative:
    text: str
    score: float


@dataclass(frozen=True)
class Translation:
    source: str
    text: str
    score: float  # the mean log-probability of its pieces; 0 if there was nothing to translate
    alternatives: list[Alternative] = field(default_factory=list)  # the n best, from this one on
    alignment: Alignment | None = field(default=None, compare=False)

    def __str__(self) -> str:
        return self.text
