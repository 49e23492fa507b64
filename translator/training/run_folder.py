"""The layout of a run's `output_dir`."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from itertools import count
from pathlib import Path

import yaml
from filelock import FileLock, Timeout

from translator.atomic import remove_leftovers
from translator.errors import TranslatorError
from translator.training.settings import Settings, flatten, to_yaml

log = logging.getLogger(__name__)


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

    def has_settings(self, settings: Settings, *keys: str) -> bool:
        """Whether the run last started with these values of `keys`."""
        if not self.settings.exists():
            return False
        old, new = flatten(yaml.safe_load(self.settings.read_bytes())), flatten(asdict(settings))
        return all(old.get(key) == new[key] for key in keys)

    def start(self, settings: Settings, step: int) -> None:
        """Notes the settings, and keeps the model that a finished run has left."""
        if self.model.exists():
            names = (f"model-step-{step}{f'-{n}' * (n > 1)}" for n in count(1))
            aside = next(self.path / name for name in names if not (self.path / name).exists())
            log.info("the model so far is kept as %s", self.model.rename(aside))
        self.write_settings(settings)

    def write_settings(self, settings: Settings) -> None:
        self.settings.write_text(to_yaml(settings), "utf-8")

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
