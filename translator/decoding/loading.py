"""Opens a model folder in the runtime that suits the device."""

import os

from translator.decoding.runtime import Runtime
from translator.errors import TranslatorError
from translator.extras import needs_extra
from translator.folder import GRAPH_WEIGHTS, ModelFolder


def load_runtime(
    folder: ModelFolder, name: str | None, device: str, threads: int | None, shortlist: bool
) -> Runtime:
    if threads is not None and threads < 1:
        raise TranslatorError(f"The number of threads must be 1 or more, not {threads}.")
    has_graphs = GRAPH_WEIGHTS in folder.files
    name = name or ("onnx" if device == "cpu" and has_graphs else "torch")
    if name == "torch":
        with needs_extra("train", "The torch runtime"):
            from translator.decoding.torch_runtime import TorchRuntime

        return TorchRuntime.load(folder, device, threads)
    if name != "onnx":
        raise TranslatorError(f"There is no runtime '{name}'. Choose onnx or torch.")
    if device != "cpu":
        raise TranslatorError(f"The onnx runtime is for the CPU. Use torch on {device}.")
    if not has_graphs:
        raise TranslatorError(f"The model in {folder.path} has no ONNX graphs. Use torch.")
    from translator.decoding.onnx_runtime import OnnxRuntime

    return OnnxRuntime(
        folder, threads or available_cores(), folder.shortlist() if shortlist else None
    )


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
