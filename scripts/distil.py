"""Lets a stronger model translate plain text, which makes a model-labelled corpus to train on.

Run again, it continues where it stopped.
"""

import argparse
import json
from itertools import islice
from pathlib import Path

from translator import Translation, Translator
from translator.text.lines import read_lines
from translator.training.data.cleaning import digits_differ

BLOCK_LINES = 2000
LEAST_SCORE = -0.5  # below it, a teacher is mostly guessing at a word that it does not know


def is_sound(translation: Translation) -> bool:
    source, target = translation.source, translation.text
    return (
        translation.score > LEAST_SCORE
        and source.lower() != target.lower()
        and 0.75 < (len(target) + 10) / (len(source) + 10) < 1.7
        and not digits_differ(source, target)
    )


def distil(text: Path, corpus: Path, teacher: str, lines: int | None = None) -> None:
    """Of a line with tabs, the last column is the text."""
    written = list(read_lines(corpus)) if corpus.exists() else []
    done = json.loads(written[-1])["line"] if written else 0
    sentences = (line.rpartition("\t")[2] for line in islice(read_lines(text), done, lines))
    translator = Translator.load(teacher, batch_size=128)
    languages = translator.languages
    while block := list(islice(sentences, BLOCK_LINES)):
        records = [
            {"line": line, languages[0]: found.source, languages[1]: found.text}
            for line, found in enumerate(translator.translate(block, beam=1), start=done + 1)
            if is_sound(found)
        ]
        with corpus.open("ab", buffering=0) as stream:  # one write, so no line is left half done
            stream.write("".join(json.dumps(record) + "\n" for record in records).encode())
        done += len(block)
        print(f"{done:,} lines; kept {len(records):,} of the last {len(block):,}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="a sentence a line")
    parser.add_argument("corpus", type=Path, help="the .jsonl file to write")
    parser.add_argument("-m", "--teacher", default="google-t5/t5-base")
    parser.add_argument("--lines", type=int, help="only so many from the start")
    options = parser.parse_args()
    distil(options.text, options.corpus, options.teacher, options.lines)


if __name__ == "__main__":
    main()
