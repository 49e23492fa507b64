"""The options that say what `evaluate` scores against, and reading that."""

import argparse
from typing import NamedTuple

from translator.cli.options import Once
from translator.errors import TranslatorError
from translator.text.lines import read_lines


class Named(NamedTuple):
    name: str
    lines: list[str]

    @classmethod
    def read(cls, path: str, encoding: str) -> "Named":
        return cls(path, list(read_lines(path, encoding)))


def add_test_set_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the test set").add_argument
    add("--source", action=Once, metavar="FILE", help="what the model translates")
    add("--reference", metavar="FILE", action="append", default=[], help="may be repeated")
    add("--test-set", action=Once, metavar="NAME", help="one of sacreBLEU's, such as wmt14")
    add("--dataset", action=Once, metavar="CORPUS", help="a corpus, as `train` takes it")
    add("--dataset-config", metavar="NAME", help="its config on the Hub, such as en-fr")
    add("--split", metavar="NAME", help="its split (default: test, or a file's all)")
    add("--columns", metavar="SOURCE,TARGET", help="its columns, by name or by number from 1")
    add("--languages", metavar="en-fr", help="default: the model's")


def choose_languages(asked: str | None, of_models: list[tuple[str, str]]) -> tuple[str, str]:
    first, *others = [*filter(None, [asked]), *map("-".join, of_models)] or ["en-fr"]
    if differing := set(others) - {first}:
        raise TranslatorError(f"One table cannot hold both {first} and {differing.pop()}.")
    if of_models:
        return of_models[0]
    source, _, target = first.partition("-")
    if not source or not target:
        raise TranslatorError(f"--languages takes a pair such as en-fr, not {first}.")
    return source, target


def read_test_set(
    options: argparse.Namespace, languages: tuple[str, str]
) -> tuple[Named | None, list[Named]]:
    """The source, if there is one, and the references."""
    ways = [options.source or options.reference, options.test_set, options.dataset]
    if sum(map(bool, ways)) != 1 or (options.source and not options.reference):
        raise TranslatorError(
            "Give one test set: --source with --reference, --test-set or --dataset."
        )
    if not options.dataset and (options.dataset_config or options.split or options.columns):
        raise TranslatorError("--dataset-config, --split and --columns need --dataset.")
    if options.dataset:
        from translator.corpora.corpus import Corpus
        from translator.corpora.reading import read_pairs

        split = options.split or "test"
        columns = options.columns and [name.strip() for name in options.columns.split(",")]
        corpus = Corpus(options.dataset, None, options.dataset_config, split, columns)
        pairs = list(read_pairs(corpus, languages, options.encoding))
        sides = [
            Named(options.dataset, [" ".join(pair[side].splitlines()) for pair in pairs])
            for side in (0, 1)
        ]
        return sides[0], sides[1:]
    source, references, encoding = options.source, options.reference, options.encoding
    if options.test_set:
        from translator.evaluation.named_sets import sacrebleu_files

        (source, *references), encoding = sacrebleu_files(options.test_set, languages), "utf-8"
    read = [Named.read(path, encoding) for path in references]
    return Named.read(source, encoding) if source else None, read


def require_same_length(texts: list[Named]) -> None:
    first, count = texts[0].name, len(texts[0].lines)
    for name, lines in texts:
        if not lines:
            raise TranslatorError(f"{name} is empty.")
        if len(lines) != count:
            raise TranslatorError(
                f"{name} has {len(lines)} lines but {first} has {count}. "
                "They must match line for line."
            )
