"""Options that several commands share."""

import argparse
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from translator import defaults

if TYPE_CHECKING:
    from translator.api import Translator


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number of 1 or more")
    return int(text)


class Once(argparse.Action):
    """For a file option: argparse would keep the last of several, and drop the rest unsaid."""

    def __call__(self, parser: Any, namespace: Any, value: Any, option: Any = None) -> None:
        if getattr(namespace, self.dest) is not None:
            parser.error(f"{option} takes one file")
        setattr(namespace, self.dest, value)


def add_encoding(parser: argparse.ArgumentParser, default: str | None = "utf-8") -> None:
    parser.add_argument("--encoding", default=default, help="of input files (default: utf-8)")


def add_threads(add: Callable[..., object]) -> None:
    add("--threads", type=positive, metavar="N", help="default: all cores")


def add_model_options(
    parser: argparse.ArgumentParser, length_penalty: bool = True, several: bool = False
) -> None:
    add = parser.add_argument_group("model and search").add_argument
    add(
        "-m",
        "--model",
        metavar="MODEL",
        action="append" if several else "store",
        help="a folder or a Hub id (default: the bundled model)" + "; may be repeated" * several,
    )
    add(
        "--beam",
        type=positive,
        default=defaults.BEAM,
        metavar="N",
        help="1 is greedy (default: %(default)s)",
    )
    if length_penalty:
        add(
            "--length-penalty",
            type=float,
            default=defaults.LENGTH_PENALTY,
            metavar="A",
            help="rank by log-probability / length**A (default: %(default)s)",
        )
    add("--raw", action="store_true", help="the plain model: a line is one sequence, no shortlist")
    add("--device", default="cpu", help="cpu, cuda, cuda:1 or mps (default: cpu)")
    add("--runtime", choices=["onnx", "torch"], help="default: onnx on the CPU, otherwise torch")
    add_threads(add)
    add(
        "--batch-size",
        type=positive,
        default=defaults.BATCH_SIZE,
        metavar="N",
        help="in sentences (default: %(default)s)",
    )


def given_model_options(options: argparse.Namespace) -> list[str]:
    """Those that differ from their defaults."""
    add_model_options(parser := argparse.ArgumentParser())
    unset = vars(parser.parse_args([]))
    given = (name for name in unset if getattr(options, name, unset[name]) != unset[name])
    return [f"--{name.replace('_', '-')}" for name in given]


def load_translator(options: argparse.Namespace) -> "Translator":
    from translator.api import Translator

    return Translator.load(
        options.model,
        device=options.device,
        runtime=options.runtime,
        threads=options.threads,
        batch_size=options.batch_size,
        raw=options.raw,
    )
