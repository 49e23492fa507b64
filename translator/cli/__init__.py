"""The `translator` command. Each subcommand imports what it needs only when it runs."""

import argparse
import io
import os
import signal
import sys
from collections.abc import Sequence
from typing import Any, NoReturn

from translator import __version__
from translator.cli import align, completion, evaluate, export, train, translate
from translator.errors import TranslatorError

_MODULES = translate, evaluate, align, train, export, completion
COMMANDS = {module.__name__.rpartition(".")[2]: module for module in _MODULES}


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        # An abbreviation in a user's script would break as soon as a new option shared it.
        super().__init__(allow_abbrev=False, **settings)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"error: {message}\nSee `{self.prog} --help`.\n")


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = _Parser(prog="translator", description="Translate English into French.")
    parser.add_argument("--version", action="version", version=f"translator {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, module in COMMANDS.items():
        command = commands.add_parser(
            name,
            help=module.__doc__,
            description=module.__doc__,
            epilog=f"example:\n  {module.EXAMPLE}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        module.add_arguments(command)
        command.set_defaults(run=module.run, parser=parser, commands=commands.choices)
    if arguments and arguments[0] in COMMANDS:
        return _parse_command(commands.choices[arguments[0]], list(arguments[1:]))
    return parser.parse_args(arguments)


def _parse_command(command: argparse.ArgumentParser, arguments: list[str]) -> argparse.Namespace:
    """Options may stand between texts or overrides. Of itself, argparse then loses a `--`."""
    cut = arguments.index("--") if "--" in arguments else len(arguments)
    rest = arguments[cut + 1 :]
    plain = {f" {text}": text for text in rest if text.startswith("-")}  # a space makes no option
    options = command.parse_intermixed_args(
        [*arguments[:cut], *(" " * text.startswith("-") + text for text in rest)]
    )
    for name, value in vars(options).items():
        if isinstance(value, list):
            value[:] = [plain.get(each, each) for each in value]
        elif isinstance(value, str):
            setattr(options, name, plain.get(value, value))
    return options


def main(arguments: Sequence[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")
    try:
        options = parse(sys.argv[1:] if arguments is None else arguments)
        options.run(options)
        sys.stdout.flush()
    except TranslatorError as error:
        sys.exit(f"error: {error}")
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        sys.exit(
            f"error: {error.filename}: {error.strerror}." if error.filename else f"error: {error}"
        )
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
