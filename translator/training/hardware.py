"""Choices that follow from the machine."""

import ctypes
import os
import platform

import torch

from translator.errors import TranslatorError


def choose_accelerator(asked: str, devices: int) -> str:
    present = {
        "cuda": torch.cuda.device_count(),
        "mps": int(torch.backends.mps.is_available()),
        "cpu": max(2, os.cpu_count() or 1),
    }
    name = next(name for name in present if present[name]) if asked == "auto" else asked
    if present.get(name, 0) < devices:
        raise TranslatorError(
            f"This machine has {present.get(name, 0)} of trainer.accelerator={name}, and "
            f"trainer.devices is {devices}. The accelerators are auto, {', '.join(present)}."
        )
    return name


def use_threads(count: int) -> None:
    """For all of a run's processes together."""
    torch.set_num_threads(count)


def has_fast_bf16(device_type: str) -> bool:
    """Emulated bf16 is many times slower than fp32, so only hardware support counts."""
    if device_type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    if device_type == "cpu":
        capabilities = torch.cpu.get_capabilities()
        return bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))
    return False


def tune_memory() -> None:
    """Every batch has another shape, which suits neither glibc's defaults nor oneDNN's."""
    # oneDNN would keep the kernels of a thousand shapes, and their buffers, though few recur.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "64")
    os.environ.setdefault("LRU_CACHE_CAPACITY", "64")
    if platform.libc_ver()[0] == "glibc":
        # Reuse freed tensors' memory, rather than hand it back and fault it in on every step.
        trim_threshold, mmap_threshold = -1, -3  # from malloc.h
        libc = ctypes.CDLL(None)
        libc.mallopt(trim_threshold, 1 << 30)
        libc.mallopt(mmap_threshold, 32 << 20)
