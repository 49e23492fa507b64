"""Score and compare models, or files of translations, with sacreBLEU."""

import argparse
from collections.abc import Iterable
from typing import Any

from translator import __version__
from translator.cli.endings import markup_of
from translator.cli.options import (
    Once,
    add_encoding,
    add_model_options,
    given_model_options,
    load_translator,
    positive,
)
from translator.cli.references import (
    Named,
    add_test_set_options,
    choose_languages,
    read_test_set,
    require_same_length,
)
from translator.cli.streams import json_line, output, process, require_writable
from translator.errors import TranslatorError

EXAMPLE = "translator evaluate --source test.en --reference test.fr"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_test_set_options(parser)
    add = parser.add_argument
    add(
        "--hypothesis",
        metavar="FILE",
        action="append",
        default=[],
        help="translations to score in place of a model's, or beside that of -m; may be repeated",
    )
    add("-o", "--output", action=Once, metavar="FILE", help="keeps the model's translations")
    add_encoding(parser)
    add("--format", choices=["text", "json"], default="text")
    add("--ter", action="store_true", help="add TER, which is slow")
    add("--by-length", action="store_true", help="add the scores by sentence length")
    add("--worst", type=positive, metavar="N", help="show the N worst lines")
    add_model_options(parser, several=True)


def run(options: argparse.Namespace) -> None:
    from translator.corpora.columns import require_languages
    from translator.evaluation.records import make_record
    from translator.evaluation.report import report
    from translator.evaluation.scores import RESAMPLES, SEED, compare
    from translator.locating import locate

    models = options.model or [None] * (not options.hypothesis)
    if not models and (given := given_model_options(options)):
        raise TranslatorError(f"{given[0]} is for a model. Add -m bundled, or leave it out.")
    if options.output and (len(models) != 1 or options.output == "-"):
        raise TranslatorError(
            "-o is a file for the translations of one model. The scores go to standard output."
        )
    inputs = [*options.reference, *options.hypothesis, options.source, options.dataset]
    require_writable(options.output, filter(None, inputs))
    if models and options.reference and not options.source:
        raise TranslatorError("Give --source for a model to translate, or only --hypothesis files.")
    languages = choose_languages(options.languages, [locate(model).languages for model in models])
    if models and options.source and options.reference:
        require_languages([options.source, options.reference[0]], languages, "-m a model for {}-{}")
    source, references = read_test_set(options, languages)
    files = [Named.read(path, options.encoding) for path in options.hypothesis]
    require_same_length([*references, *filter(None, [source]), *files])
    sources, expected = source.lines if source else [], [lines for _, lines in references]

    systems = [_translate(options, model, sources) for model in models]
    systems += [({"name": path}, lines) for path, lines in files]
    scores = compare([lines for _, lines in systems], expected, options.ter, languages[1])
    records = [
        about | make_record(found, sources, expected[0], lines, options.by_length, options.worst)
        for (about, lines), found in zip(systems, scores, strict=True)
    ]
    signatures, bootstrap = scores[0].signatures, {"resamples": RESAMPLES, "seed": SEED}
    if options.format == "json":
        print(json_line({"systems": records, "signatures": signatures, "bootstrap": bootstrap}))
    else:
        print(report(records, signatures, bootstrap))


def _translate(
    options: argparse.Namespace, model: str | None, sources: list[str]
) -> tuple[dict[str, Any], list[str]]:
    from translator.text.documents.reading import read_document

    translator = load_translator(argparse.Namespace(**vars(options) | {"model": model}))
    search = {"beam": options.beam, "length_penalty": options.length_penalty}
    blocks: Iterable[list[str]] = [sources]
    if not options.raw and (markup := markup_of(options.source)):
        tokenizer, language = translator.folder.tokenizer(), translator.languages[1]
        blocks = read_document(blocks, tokenizer, language, markup, paragraphs=False)
    translations = []
    with output(options.output) as stream:
        for block in process(blocks, lambda lines: translator.translate(lines, **search)):
            translations += [translation.text for translation in block]
        if options.output:
            print(*translations, sep="\n", file=stream)
    about = {"name": model or "bundled", "hash": translator.folder.hash, "version": __version__}
    how = {"raw": options.raw, "runtime": translator.runtime, "device": options.device}
    return about | search | how, translations
