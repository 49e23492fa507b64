"""Times every way of using the bundled model, from process start to exit, with its peak memory."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from translator.text.lines import read_lines

COMMAND = [sys.executable, "-m", "translator"]
THE_CLASS = "import translator; translator.Translator.load().translate(open(0, encoding='utf-8'))"


def measure(command: list[str], piped: Path | None = None) -> tuple[float, float]:
    """Seconds and peak megabytes. Needs a POSIX system."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
        assert process.stdin is not None
        process.stdin.write(piped.read_bytes() if piped else b"")
        process.stdin.close()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def start_up() -> None:
    commands = {
        "import torch": [sys.executable, "-c", "import torch"],
        'translate "How are you?"': [*COMMAND, "translate", "How are you?"],
        "--help": [*COMMAND, "--help"],
    }
    rounds = [[measure(command)[0] for command in commands.values()] for _ in range(7)]
    times = [median(column) for column in zip(*rounds, strict=True)]
    for name, seconds in zip(commands, times, strict=True):
        print(f"{name:26}{seconds:8.2f} s{seconds / times[0]:7.2f} of importing torch")


def interfaces(pairs: list[tuple[str, str]], folder: Path, title: str) -> None:
    en, fr, both = folder / "en", folder / "fr", folder / "both"
    for path, form in {en: "{0}\n", fr: "{1}\n", both: "{0} ||| {1}\n"}.items():
        path.write_text("".join(form.format(*pair) for pair in pairs), "utf-8")
    translate = [*COMMAND, "translate", "-i", str(en)]
    cases = {
        "translate -i": (translate, None),
        "translate --beam 1": ([*translate, "--beam", "1"], None),
        "a pipe": ([*COMMAND, "translate"], en),
        "the class": ([sys.executable, "-c", THE_CLASS], en),
        "--n-best 4": ([*translate, "--n-best", "4"], None),
        "--alignments": ([*translate, "--alignments"], None),
        "evaluate": ([*COMMAND, "evaluate", "--source", str(en), "--reference", str(fr)], None),
        "align -i": ([*COMMAND, "align", "-i", str(both), "--format", "pharaoh"], None),
    }
    print(f"\n{title}")
    for name, (command, piped) in cases.items():
        seconds, megabytes = measure(command, piped)
        print(f"{name:26}{seconds:8.2f} s{megabytes:7.0f} MB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--test-set", required=True, help="STEM, of STEM.en and STEM.fr")
    parser.add_argument("--lines", type=int, nargs="+", default=[5_000, 50_000])
    options = parser.parse_args()
    sources, targets = (read_lines(f"{options.test_set}.{side}") for side in ("en", "fr"))
    pairs = list(zip(sources, targets, strict=True))
    start_up()
    with tempfile.TemporaryDirectory() as scratch:
        interfaces([("Hello", "Bonjour")], Path(scratch), "one word")
        for count in options.lines:
            interfaces(list(islice(cycle(pairs), count)), Path(scratch), f"{count:,} lines")


if __name__ == "__main__":
    main()
