"""The layout of a run's `output_dir`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from translator.atomic import remove_leftovers
from translator.errors import TranslatorError


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.settings = path / "settings.yaml"
        self.data = path / "prepared"
        self.logs = path / "logs"
        self.model = path / "model"
        self.checkpoints = path / "checkpoints"
        self.last = self.checkpoints / "last.ckpt"
        self.best = self.checkpoints / "best.ckpt"

    def snapshot(self, step: int) -> Path:
        return self.checkpoints / f"step-{step:07}.ckpt"

    def snapshots(self, up_to_step: int) -> list[Path]:
        """Oldest first. A run that was killed may have left one that is ahead of `last`."""
        found = sorted(self.checkpoints.glob("step-*.ckpt"))
        return [path for path in found if path <= self.snapshot(up_to_step)]

    def set_model_aside(self, step: int) -> Path:
        """Keeps the model of a finished run that is about to be extended."""
        return self.model.rename(self.path / f"model-step-{step}")

    @contextmanager
    def locked(self) -> Iterator[None]:
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self.path / ".lock").acquire(blocking=False)
        except Timeout:
            raise TranslatorError(f"Another process is training in {self.path}.") from None
        with lock:
            for folder in (self.path, self.checkpoints, self.logs):
                remove_leftovers(folder)
            yield
