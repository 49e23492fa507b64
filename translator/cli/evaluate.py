"""Score and compare models, or files of translations, with sacreBLEU."""

import argparse
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from translator.cli.options import Once, add_encoding, add_model_options, load_translator, positive
from translator.cli.streams import json_line, output, process, require_writable
from translator.errors import TranslatorError
from translator.extras import needs_extra
from translator.text.lines import read_lines

if TYPE_CHECKING:
    from translator.evaluation.scores import Scores

EXAMPLE = "translator evaluate --source test.en --reference test.fr"

Named = tuple[str, list[str]]  # lines, and where they are from


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the test set").add_argument
    add("--source", action=Once, metavar="FILE", help="what the model translates")
    add("--reference", metavar="FILE", action="append", default=[], help="may be repeated")
    add("--test-set", action=Once, metavar="NAME", help="one of sacreBLEU's, such as wmt14")
    add("--dataset", action=Once, metavar="NAME", help="a corpus, as `train` takes it")
    add("--config", metavar="NAME", help="that corpus's config on the Hub, such as en-fr")
    add("--split", metavar="NAME", help="that corpus's split (default: test, or a file's all)")
    add("--columns", nargs=2, metavar="NAME", help="its source's and its target's")
    add("--languages", metavar="en-fr", help="default: the model's")
    add = parser.add_argument
    add(
        "--hypothesis",
        metavar="FILE",
        action="append",
        default=[],
        help="translations to score in place of a model's, or beside that of -m; may be repeated",
    )
    add("-o", "--output", metavar="FILE", help="keeps the model's translations")
    add_encoding(parser)
    add("--format", choices=["text", "json"], default="text")
    add("--ter", action="store_true", help="add TER, which is slow")
    add("--by-length", action="store_true", help="add the scores by sentence length")
    add("--worst", type=positive, metavar="N", help="show the N worst lines")
    add_model_options(parser, several=True)


def run(options: argparse.Namespace) -> None:
    from translator.evaluation.report import report
    from translator.evaluation.scores import RESAMPLES, SEED, compare

    models = options.model or [None] * (not options.hypothesis)
    if options.output and (len(models) != 1 or options.output == "-"):
        raise TranslatorError(
            "-o is a file for the translations of one model. The scores go to standard output."
        )
    inputs = [*options.reference, *options.hypothesis, options.source, options.dataset]
    require_writable(options.output, filter(None, inputs))
    languages = _languages(options, models)
    source, references = _test_set(options, languages, needs_source=bool(models))
    files = [(path, list(read_lines(path, options.encoding))) for path in options.hypothesis]
    _require_same_length([*references, *filter(None, [source]), *files])
    sources, expected = source[1] if source else [], [lines for _, lines in references]

    systems = [_translate(options, model, sources) for model in models]
    systems += [({"name": path}, lines) for path, lines in files]
    scores = compare([lines for _, lines in systems], expected, options.ter, languages[1])
    records = [
        description | _record(found, options, sources, expected[0], lines)
        for (description, lines), found in zip(systems, scores, strict=True)
    ]
    signatures, bootstrap = scores[0].signatures, {"resamples": RESAMPLES, "seed": SEED}
    if options.format == "json":
        print(json_line({"systems": records, "signatures": signatures, "bootstrap": bootstrap}))
    else:
        print(report(records, signatures, bootstrap))


def _languages(options: argparse.Namespace, models: list[str | None]) -> tuple[str, str]:
    from translator.locating import locate

    languages = [locate(model).languages for model in models]
    pairs = ["-".join(pair) for pair in languages]
    first, *others = [*filter(None, [options.languages]), *pairs] or ["en-fr"]
    if differing := set(others) - {first}:
        raise TranslatorError(f"A model translates {differing.pop()}, and the test is of {first}.")
    if models:
        return languages[0]
    source, _, target = first.partition("-")
    if not source or not target:
        raise TranslatorError(f"--languages takes a pair such as en-fr, not {first}.")
    return source, target


def _test_set(
    options: argparse.Namespace, languages: tuple[str, str], needs_source: bool
) -> tuple[Named | None, list[Named]]:
    """The source, if there is one, and the references."""
    ways = [options.source or options.reference, options.test_set, options.dataset]
    if sum(map(bool, ways)) != 1 or (options.source and not options.reference):
        raise TranslatorError(
            "Give one test set: --source with --reference, --test-set or --dataset."
        )
    if not options.dataset and (options.config or options.split or options.columns):
        raise TranslatorError("--config, --split and --columns need --dataset.")
    if options.dataset:
        with needs_extra("train", "--dataset"):
            from translator.training.data.corpus import read_test_pairs

        where = options.dataset, options.config, options.split, options.columns
        pairs = read_test_pairs(*where, languages, options.encoding)
        sides = [(options.dataset, [pair[side] for pair in pairs]) for side in (0, 1)]
        return sides[0], sides[1:]
    source, references, encoding = options.source, options.reference, options.encoding
    if options.test_set:
        from translator.evaluation.named_sets import sacrebleu_files

        (source, *references), encoding = sacrebleu_files(options.test_set, languages), "utf-8"
    if needs_source and not source:
        raise TranslatorError("Give --source for a model to translate, or only --hypothesis files.")

    def read(path: str) -> Named:
        return path, list(read_lines(path, encoding))

    return read(source) if source else None, list(map(read, references))


def _require_same_length(texts: list[Named]) -> None:
    first, count = texts[0][0], len(texts[0][1])
    for name, lines in texts:
        if not lines:
            raise TranslatorError(f"{name} is empty.")
        if len(lines) != count:
            raise TranslatorError(
                f"{name} has {len(lines)} lines but {first} has {count}. "
                "They must match line for line."
            )


def _translate(
    options: argparse.Namespace, model: str | None, sources: list[str]
) -> tuple[dict[str, Any], list[str]]:
    translator = load_translator(argparse.Namespace(**vars(options) | {"model": model}))
    search = {"beam": options.beam, "length_penalty": options.length_penalty}
    translations = []
    with output(options.output) as stream:
        for block in process([sources], lambda lines: translator.translate(lines, **search)):
            translations += [translation.text for translation in block]
        if options.output:
            print(*translations, sep="\n", file=stream)
    description = {"name": model or "bundled", "hash": translator.folder.hash}
    return description | search | {"raw": options.raw, "runtime": translator.runtime}, translations


def _record(
    scores: "Scores",
    options: argparse.Namespace,
    sources: list[str],
    reference: list[str],
    translations: list[str],
) -> dict[str, Any]:
    from translator.evaluation.failures import by_length, worst

    record: dict[str, Any] = {metric: getattr(scores, metric) for metric in scores.signatures}
    record["intervals"] = {metric: each._asdict() for metric, each in scores.intervals.items()}
    if scores.p_values:
        record["p_values"] = scores.p_values
    if options.by_length:
        record["by_length"] = list(map(asdict, by_length(scores, reference)))
    if options.worst:
        failures = worst(scores, options.worst, sources, reference, translations)
        record["worst"] = list(map(asdict, failures))
    return record
