"""English to French translation with an encoder-decoder Transformer."""

from typing import TYPE_CHECKING, Any

from translator.errors import TranslatorError

if TYPE_CHECKING:
    from translator.api import Alignment, Translation, Translator

__all__ = ["Alignment", "Translation", "Translator", "TranslatorError"]
__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `translator --help` does not wait for NumPy.
    if name in __all__:
        from translator import api

        return getattr(api, name)
    raise AttributeError(f"module 'translator' has no attribute {name!r}")
