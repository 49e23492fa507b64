"""Turn a checkpoint, the average of several, or a pretrained model into a model folder."""

import argparse
from glob import glob
from pathlib import Path

from translator.errors import TranslatorError
from translator.extras import needs_extra

EXAMPLE = "translator export runs/mine/checkpoints/best.ckpt -o my-model"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("sources", nargs="+", metavar="SOURCE", help="checkpoints, or one folder or Hub id")
    add("-o", "--output", required=True, type=Path, metavar="FOLDER")
    add("--target-language", metavar="CODE", help="of a pretrained model that has several")


def run(options: argparse.Namespace) -> None:
    with needs_extra("train", "Exporting"):
        from translator.conversion.checkpoint import average_checkpoints, is_checkpoint
        from translator.conversion.pretrained.importing import import_pretrained
        from translator.conversion.saving import require_new_folder, save_folder
        from translator.conversion.trained import load_folder
        from translator.locating import locate, pretrained_source

    # Windows leaves `step-*.ckpt` for the program to expand.
    sources = [
        path
        for source in options.sources
        for path in ("*" in source and sorted(glob(source))) or [source]
    ]
    first, *others = sources
    require_new_folder(options.output)
    if (checkpoints := Path(first, "checkpoints")).is_dir():
        raise TranslatorError(f"{first} is a training run. Name a file in {checkpoints}.")
    if not others and (source := pretrained_source(first)):
        trained = import_pretrained(source, options.target_language)
    elif options.target_language:
        raise TranslatorError("--target-language is only for a pretrained model.")
    elif not others and not is_checkpoint(first):
        trained = load_folder(locate(first))
    else:
        trained = average_checkpoints(list(map(Path, sources)))
    save_folder(trained, options.output)
    print(options.output)
