"""Train a model: data, tokenizer, training and export. The same command again resumes."""

import argparse
import logging
import sys

from translator.cli.options import add_encoding, add_threads
from translator.extras import needs_extra

EXAMPLE = "translator train data.corpus=pairs.csv length=20min output_dir=runs/mine"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("overrides", nargs="*", metavar="KEY=VALUE", help="Hydra overrides")
    add(
        "--config-name",
        metavar="NAME",
        help="the recipe: smoke, tatoeba, finetune, alignment, multi30k, bundled or bundled_ending "
        "(default: tatoeba, or finetune with init_from)",
    )
    add("--config-dir", metavar="DIR", help="a folder with recipes of your own")
    add("--multirun", action="store_true", help="a run for each value, as in seed=1,2,3")
    add(
        "--cfg",
        action="store_true",
        help="print the composed settings and stop",
    )
    add_encoding(parser, default=None)
    add_threads(add)


def run(options: argparse.Namespace) -> None:
    with needs_extra("train", "Training"):
        from translator.training.recipes import load_settings
        from translator.training.settings import to_yaml
        from translator.training.sweeps import load_sweep, sharing_data
    encoding = [f"data.encoding={options.encoding}"] if options.encoding else []
    arguments = options.config_name, options.overrides + encoding, options.config_dir
    runs = load_sweep(*arguments) if options.multirun else [load_settings(*arguments)]
    if options.cfg:
        print("---\n".join(map(to_yaml, runs)), end="")
        return
    with needs_extra("train", "Training"):
        from translator.training.callbacks.saving import Stopped
        from translator.training.hardware import use_threads
        from translator.training.run import is_leader, train

    if options.threads:
        use_threads(options.threads)
    log = logging.getLogger("translator")
    log.addHandler(handler := logging.StreamHandler())
    log.setLevel(logging.INFO if is_leader() else logging.ERROR)
    try:
        for settings in sharing_data(runs):
            model = train(settings)
            if is_leader():
                print(model, flush=True)
    except Stopped as stop:
        log.info("%s", stop)
        sys.exit(128 + stop.signal_number)
    finally:
        log.removeHandler(handler)
