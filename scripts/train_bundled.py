"""From the corpora to the bundled model's folder. Run again, it continues where it stopped.

1. A stronger model translates general English, which the parallel corpora lack.
2. The main stage trains at a flat learning rate, so that a greater --tokens can extend it.
3. A copy of that ends on the most general corpora as the rate falls, and gets an alignment head.
"""

import argparse
import subprocess
import sys
from pathlib import Path

from distil import distil


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    add = parser.add_argument
    add("--corpora", type=Path, required=True, help="laid out as data/README.md says")
    add("--english", type=Path, required=True, help="general English, a sentence a line")
    add("--lines", type=int, default=122_000, help="of that, for the teacher to translate")
    add("--tokens", type=int, default=56, help="millions, in the main stage")
    add("--output", type=Path, default=Path("runs/bundled"))
    add("overrides", nargs="*", metavar="KEY=VALUE", help="for both stages of training")
    options = parser.parse_args()

    distilled, main_stage = options.output / "distilled.jsonl", options.output / "main"
    options.output.mkdir(parents=True, exist_ok=True)
    distil(options.english, distilled, "google-t5/t5-base", options.lines)

    def train(recipe: str, weight: float, *overrides: str) -> None:
        data = [f"data.root={options.corpora}", f"+data.train.distilled.path={distilled}"]
        data.append(f"+data.train.distilled.weight={weight}")
        # In a process of its own: with several devices, Lightning starts that command again.
        command = [sys.executable, "-m", "translator", "train", "--config-name", recipe]
        if code := subprocess.call([*command, *data, *overrides, *options.overrides]):
            sys.exit(code)

    train("bundled", 1.5, f"output_dir={main_stage}", f"length={options.tokens}Mtokens")
    ending = options.output / f"ending-{options.tokens}M"
    last = main_stage / "checkpoints" / "last.ckpt"
    train("bundled_ending", 1, f"output_dir={ending}", f"init_from={last}")


if __name__ == "__main__":
    main()
