"""Opens a model folder in a runtime."""

from translator.decoding.runtime import Runtime
from translator.errors import TranslatorError
from translator.extras import needs_extra
from translator.folder import ModelFolder


def load_runtime(folder: ModelFolder, device: str, threads: int | None) -> Runtime:
    with needs_extra("train", "The torch runtime"):
        from translator.decoding.torch_runtime import TorchRuntime

    if threads is not None and threads < 1:
        raise TranslatorError(f"--threads must be 1 or more, not {threads}.")
    return TorchRuntime.load(folder, device, threads)
