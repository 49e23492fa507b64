"""How long a run is, how far it has come, and the learning rate that follows."""

import re
from dataclasses import dataclass, field

from translator.errors import TranslatorError
from translator.training.settings import OptimSettings

_UNITS = {
    "step": ("step", 1),
    "token": ("tokens", 1),
    "epoch": ("epochs", 1),
    **dict.fromkeys(["s", "sec", "second"], ("seconds", 1)),
    **dict.fromkeys(["m", "min", "minute"], ("seconds", 60)),
    **dict.fromkeys(["h", "hour"], ("seconds", 3600)),
}
_MULTIPLES = {"": 1, "k": 10**3, "M": 10**6, "G": 10**9}


@dataclass
class Progress:
    """All that a checkpoint needs, besides weights and optimiser, to carry on."""

    step: int = 0
    tokens: int = 0  # target pieces, without padding
    seconds: float = 0.0
    epochs: float = 0.0
    next_batch: tuple[int, int] = (0, 0)  # the epoch, and the place in its plan
    best_bleu: float = -1.0
    history: list[dict[str, float]] = field(default_factory=list)


@dataclass(frozen=True)
class Length:
    counter: str  # a field of `Progress`
    amount: float

    @classmethod
    def parse(cls, text: str) -> "Length":
        match = re.fullmatch(rf"(\d+\.?\d*) ?([kMG]?) ?(?!ms|ss)({'|'.join(_UNITS)})s?", text)
        if not match:
            raise TranslatorError(
                f"length={text} is not a length. "
                "Write one like 20min, 2h, 5000steps, 20Mtokens or 3epochs."
            )
        counter, size = _UNITS[match[3]]
        return cls(counter, float(match[1]) * _MULTIPLES[match[2]] * size)

    def share_done(self, progress: Progress) -> float:
        done = getattr(progress, self.counter)
        return 1.0 if done >= self.amount else float(done / self.amount)


def learning_rate(optim: OptimSettings, step: int, share_done: float) -> float:
    """A linear warm-up, then flat, then a linear decay to zero over the run's last share."""
    # A short run warms up over its first tenth, or it would never reach the full rate.
    warm_up = max((step + 1) / max(1, optim.warmup_steps), share_done * 10)
    decay = (1 - share_done) / optim.decay_share if optim.decay_share else 1.0
    return optim.learning_rate * min(1.0, warm_up, decay)
