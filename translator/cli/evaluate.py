"""Score a model, or files of translations, with sacreBLEU's BLEU and chrF."""

import argparse
from typing import Any

from translator.cli.options import Once, add_encoding, add_model_options, load_translator
from translator.cli.streams import json_line, output, process
from translator.errors import TranslatorError
from translator.text.lines import read_lines

EXAMPLE = "translator evaluate --source test.en --reference test.fr"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--source", action=Once, metavar="FILE", help="what the model translates")
    add("--reference", metavar="FILE", action="append", required=True, help="may be repeated")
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
    add_model_options(parser)


def run(options: argparse.Namespace) -> None:
    from translator.evaluation.scores import score

    with_model = bool(options.model or options.output or not options.hypothesis)
    if with_model and not options.source:
        raise TranslatorError("Give --source for a model to translate, or only --hypothesis files.")
    files = _read_files(options)
    references = [files[path] for path in options.reference]
    systems = [({"name": path}, files[path]) for path in options.hypothesis]
    if with_model:
        systems.insert(0, _translate(options, files[options.source]))
    rows: list[dict[str, Any]] = []
    for description, translations in systems:
        scores = score(translations, *references)
        rows.append(description | {"bleu": scores.bleu, "chrf": scores.chrf})
    if options.format == "json":
        print(json_line({"systems": rows, "signatures": scores.signatures}))
    else:
        print(_table(rows, scores.signatures))


def _read_files(options: argparse.Namespace) -> dict[str, list[str]]:
    paths = [*options.reference, *filter(None, [options.source]), *options.hypothesis]
    files = {path: list(read_lines(path, options.encoding)) for path in paths}
    count = len(files[paths[0]])
    for path, lines in files.items():
        if not lines:
            raise TranslatorError(f"{path} is empty.")
        if len(lines) != count:
            raise TranslatorError(
                f"{path} has {len(lines)} lines but {paths[0]} has {count}. "
                "They must match line for line."
            )
    return files


def _translate(options: argparse.Namespace, sources: list[str]) -> tuple[dict[str, Any], list[str]]:
    translator = load_translator(options)
    search = {"beam": options.beam, "length_penalty": options.length_penalty}
    translations = []
    with output(
        options.output, [options.source, *options.reference, *options.hypothesis]
    ) as stream:
        for block in process([sources], lambda lines: translator.translate(lines, **search)):
            translations += [translation.text for translation in block]
        if options.output:
            print(*translations, sep="\n", file=stream)
    description = {"name": options.model or "bundled", "hash": translator.folder.hash}
    return description | search | {"raw": options.raw, "runtime": translator.runtime}, translations


def _table(rows: list[dict[str, Any]], signatures: dict[str, str]) -> str:
    width = max(len("system"), *(len(row["name"]) for row in rows))
    lines = [f"{'system':{width}}    BLEU    chrF"]
    lines += [f"{row['name']:{width}}{row['bleu']:8.2f}{row['chrf']:8.2f}" for row in rows]
    return "\n".join([*lines, "", f"BLEU {signatures['bleu']}", f"chrF {signatures['chrf']}"])
