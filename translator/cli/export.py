"""Turn a training checkpoint, or the average of several, into a model folder."""

import argparse
from pathlib import Path

from translator.errors import TranslatorError
from translator.extras import needs_extra

EXAMPLE = "translator export runs/mine/checkpoints/best.ckpt -o my-model"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sources", nargs="+", type=Path, metavar="SOURCE", help="checkpoints, or one model folder"
    )
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="FOLDER")


def run(options: argparse.Namespace) -> None:
    with needs_extra("train", "Exporting"):
        from translator.conversion.checkpoint import average_checkpoints
        from translator.conversion.trained import load_folder, save_folder
        from translator.folder import ModelFolder

    first, *others = options.sources
    if (first / "checkpoints").is_dir():
        raise TranslatorError(f"{first} is a training run. Name a file in {first / 'checkpoints'}.")
    if first.is_dir() and not others:
        save_folder(load_folder(ModelFolder(first)), options.output)
    else:
        save_folder(average_checkpoints(options.sources), options.output)
    print(options.output)
