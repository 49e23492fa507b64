"""Print the script that lets a shell complete commands and options."""

import argparse

EXAMPLE = 'eval "$(translator completion bash)"'


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=["bash", "zsh", "tcsh"])


def run(options: argparse.Namespace) -> None:
    import shtab

    for command in options.commands.values():
        for action in command._actions:
            if action.metavar in ("FILE", "SOURCE", "MODEL", "FOLDER", "DIR", "CORPUS"):
                action.complete = shtab.FILE
    print(shtab.complete(options.parser, options.shell))
