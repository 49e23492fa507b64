"""English to French translation with an encoder-decoder Transformer."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from translator.errors import TranslatorError

if TYPE_CHECKING:
    from translator.alignment.result import Alignment
    from translator.api import Translator
    from translator.evaluation.scores import Scores
    from translator.translation import Alternative, Translation

__all__ = ["Alignment", "Alternative", "Scores", "Translation", "Translator", "TranslatorError"]
__version__ = "0.1.0"

# Left alone, these libraries report their use to their makers. They read this when imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_UPDATE_DOWNLOAD_COUNTS", "0")


def _import(name: str) -> Any:
    # Imported on first use, so that `translator --help` does not wait for NumPy.
    if name not in __all__:
        raise AttributeError(f"module 'translator' has no attribute {name!r}")
    module = {"Scores": ".evaluation.scores", "Alternative": ".translation"}.get(name, ".api")
    return getattr(import_module(module, __name__), name)


if not TYPE_CHECKING:  # or a type checker would take any misspelt name for one of ours
    __getattr__ = _import


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
