"""The model folder: the only thing that translation loads. It holds data, and never code."""

import hashlib
import json
import os
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

from translator.architecture import Architecture
from translator.errors import TranslatorError
from translator.text.rules import TextRules
from translator.text.shortlist import Shortlist
from translator.text.tokenizer import Tokenizer

FORMAT = 1
CONFIG = "config.json"
WEIGHTS = "weights.safetensors"
TOKENIZER = "tokenizer.model"
SHORTLIST = "shortlist.npy"
ALIGNMENT_HEAD = "alignment.onnx"
GRAPH_WEIGHTS = "graphs.data"  # shared by encode.onnx, step.onnx and score.onnx


class ModelFolder:
    def __init__(self, path: str | Path) -> None:
        self.path = Path(os.path.expanduser(path)).absolute()
        if not (self.path / CONFIG).is_file():
            raise TranslatorError(self._not_a_model())
        try:
            text = (self.path / CONFIG).read_text("utf-8-sig")
            config = json.loads(text)
            if config["format"] > FORMAT:
                raise TranslatorError(
                    f"{self.path} has format {config['format']}, and this version reads up to "
                    f"{FORMAT}. Install a later version to read it."
                )
            self.architecture = Architecture(**config["architecture"])
            self.languages: tuple[str, str] = config["source_language"], config["target_language"]
            self.rules = TextRules(**config["text_rules"])
            self.files: dict[str, str] = dict(config["files"])
            self.hash: str = config.pop("hash")
        except (ValueError, KeyError, TypeError) as error:
            raise self._damaged(f"{CONFIG} is not ours or not whole ({error!r})") from None
        if self.hash != _hash(config):
            raise self._damaged(f"{CONFIG} was changed after it was saved")

    def read(self, name: str) -> bytes:
        """A file's bytes, checked against the hash that the config has for it."""
        if not (self.path / name).is_file():
            raise self._damaged(f"{name} is missing")
        data = (self.path / name).read_bytes()
        if hashlib.sha256(data).hexdigest() != self.files.get(name):
            raise self._damaged(f"{name} is not the file that was saved with it")
        return data

    def tokenizer(self) -> Tokenizer:
        return Tokenizer.load(self.read(TOKENIZER))

    def shortlist(self) -> Shortlist | None:
        return Shortlist.from_bytes(self.read(SHORTLIST)) if SHORTLIST in self.files else None

    def _damaged(self, cause: str) -> TranslatorError:
        return TranslatorError(
            f"The model in {self.path} is damaged: {cause}. Copy or export it again."
        )

    def _not_a_model(self) -> str:
        if (self.path / "model" / CONFIG).is_file():
            return f"{self.path} is a training run. Its model is {self.path / 'model'}."
        for run in (self.path, *[self.path.parent] * (self.path.name == "model")):
            if (last := run / "checkpoints" / "last.ckpt").is_file():
                return (
                    f"The run in {run} has not finished. "
                    f"For its model so far: translator export {last} -o FOLDER"
                )
        if self.path.suffix == ".ckpt" and self.path.is_file():
            return f"That is a checkpoint. First: translator export {self.path} -o FOLDER"
        if self.path.is_dir():
            return f"{self.path} is not a model folder: it has no {CONFIG}."
        return f"There is no model folder at {self.path}. A Hub id has the form owner/name."


def write_config(
    folder: Path, architecture: Architecture, languages: tuple[str, str], rules: TextRules
) -> None:
    """Completes a folder whose other files are written."""
    config = {
        "format": FORMAT,
        "source_language": languages[0],
        "target_language": languages[1],
        "architecture": asdict(architecture),
        "text_rules": asdict(rules),
        "files": {
            file.name: hashlib.sha256(file.read_bytes()).hexdigest()
            for file in sorted(folder.iterdir())
        },
    }
    config["hash"] = _hash(config)
    (folder / CONFIG).write_text(json.dumps(config, indent=2) + "\n", "utf-8")


def _hash(config: Mapping[str, object]) -> str:
    """Stands for the whole model, as the config holds the hash of every other file."""
    return hashlib.sha256(json.dumps(config, sort_keys=True).encode()).hexdigest()[:12]
