"""A pretrained model's files, in a folder or on the Hub. They are read as data and never run."""

import json
from pathlib import Path
from typing import Any

import huggingface_hub
import safetensors.torch
import torch
from huggingface_hub import errors
from torch import Tensor

from translator.errors import TranslatorError


class ModelFiles:
    """Each file is fetched when it is first asked for, so a refusal comes before the weights."""

    def __init__(self, source: Path | str) -> None:
        """`source` is a folder, or a Hub id."""
        self.source = source

    def has(self, name: str) -> bool:
        return self._find(name) is not None

    def json(self, name: str, required: bool = True) -> dict[str, Any]:
        if not required and not self.has(name):
            return {}
        return dict(json.loads(self.read(name)))

    def read(self, name: str) -> bytes:
        if (path := self._find(name)) is None:
            raise self.unsupported(f"it has no {name}")
        return path.read_bytes()

    def weights(self) -> dict[str, Tensor]:
        path = self._find("model.safetensors") or self._find("pytorch_model.bin")
        if path is None:
            raise self.unsupported("it has neither model.safetensors nor pytorch_model.bin")
        try:
            if path.suffix == ".bin":
                weights = torch.load(path, map_location="cpu", weights_only=True)
            else:
                weights = safetensors.torch.load_file(path)
            return {name: tensor.float() for name, tensor in weights.items()}
        except Exception:  # a damaged archive or pickle can raise nearly anything
            raise self.unsupported(f"{path.name} is damaged, or holds more than weights") from None

    def require(self, config: dict[str, Any], **expected: Any) -> None:
        """A setting that the config leaves out has the expected value."""
        for name, value in expected.items():
            if config.get(name, value) != value:
                raise self.unsupported(f"its {name} is {config[name]}, where {value} is needed")

    def unsupported(self, cause: str) -> TranslatorError:
        return TranslatorError(f"{self.source} cannot be used: {cause}.")

    def _find(self, name: str) -> Path | None:
        if isinstance(self.source, Path):
            return self.source / name if (self.source / name).is_file() else None
        try:
            return Path(huggingface_hub.hf_hub_download(self.source, name))
        except errors.RemoteEntryNotFoundError:
            return None
        except (errors.RepositoryNotFoundError, errors.HFValidationError):
            raise TranslatorError(
                f"{self.source} is neither a folder nor a model on the Hugging Face Hub. "
                "Check its spelling; a private or gated model needs HF_TOKEN."
            ) from None
        except Exception as error:  # each network fault has an exception of its own
            # An earlier look may have fetched the file, or found that the model has none.
            if (known := huggingface_hub.try_to_load_from_cache(self.source, name)) is not None:
                return Path(known) if isinstance(known, str) else None
            reason = str(error.__cause__ or error).strip().partition("\n")[0].rstrip(".")
            raise TranslatorError(
                f"{self.source} is not a folder, and the Hugging Face Hub did not deliver it: "
                f"{reason}. Check the name and the network, which only its first use needs."
            ) from None
