"""Translate arguments, a file or standard input, one line out for each line in."""

import argparse
import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, get_args

from translator.cli.endings import markup_of, means_json, require_lines_in, require_lines_out
from translator.cli.options import Once, add_encoding, add_model_options, load_translator, positive
from translator.cli.streams import input_blocks, json_line, output, process, refuse_file_name
from translator.errors import TranslatorError
from translator.text.documents import Markup

if TYPE_CHECKING:
    from translator.api import Translator
    from translator.translation import Translation

EXAMPLE = 'translator translate "How are you?"'


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("texts", nargs="*", metavar="TEXT", help="default: standard input, or a prompt")
    add("-i", "--input", action=Once, metavar="FILE")
    add("-o", "--output", action=Once, metavar="FILE")
    add_encoding(parser)
    add("--paragraphs", action="store_true", help="join hard-wrapped lines; a line out for each")
    add("--markup", choices=get_args(Markup), help="keep its code (default: by the ending of -i)")
    add("--format", choices=["text", "jsonl"], help="default: text, or jsonl for -o FILE.jsonl")
    add("--n-best", type=positive, default=0, metavar="K", help="the K best, as jsonl")
    add("--alignments", action="store_true", help="links between words, as jsonl")
    add_model_options(parser)


def run(options: argparse.Namespace) -> None:
    if options.texts and options.input:
        raise TranslatorError("Give either TEXT or -i, not both.")
    if options.texts and all(map(os.path.isfile, options.texts)):
        refuse_file_name(options.texts[0])
    if not options.markup:
        require_lines_in(options.input)
    elif options.texts:
        raise TranslatorError("--markup is for a document: give -i FILE, or standard input.")
    elif options.raw:
        raise TranslatorError("--raw keeps nothing from the model. Leave out --markup.")
    details = options.n_best or options.alignments
    if details and options.format == "text":
        raise TranslatorError("--n-best and --alignments write jsonl. Leave out --format text.")
    as_json = bool(details) or options.format == "jsonl"
    require_lines_out(options.output, as_json)
    as_json |= not options.format and means_json(options.output)
    translator = load_translator(options)

    def translate(lines: list[str]) -> list[str]:
        translations = translator.translate(
            lines,
            beam=options.beam,
            n_best=options.n_best,
            length_penalty=options.length_penalty,
            alignments=options.alignments,
        )
        return [json_line(_record(t)) if as_json else t.text for t in translations]

    translate([])  # refuses bad settings before waiting for input
    blocks = _blocks(options, translator)
    with output(options.output) as stream:
        for lines in process(blocks, translate, options.alignments):
            print(*lines, sep="\n", file=stream, flush=True)


def _blocks(options: argparse.Namespace, translator: "Translator") -> Iterable[list[str]]:
    from translator.text.documents.reading import read_document

    if options.texts:
        return [[text.replace("\r\n", " ").replace("\n", " ") for text in options.texts]]
    markup = options.markup or (None if options.raw else markup_of(options.input))
    blocks = input_blocks(options.input, options.encoding)
    if not (markup or options.paragraphs):
        return blocks
    tokenizer, language = translator.folder.tokenizer(), translator.languages[1]
    return read_document(blocks, tokenizer, language, markup, options.paragraphs)


def _record(translation: "Translation") -> dict[str, Any]:
    record: dict[str, Any] = {
        "source": translation.source,
        "translation": translation.text,
        "score": round(translation.score, 6),
    }
    if translation.alternatives:
        record["alternatives"] = [
            {"translation": other.text, "score": round(other.score, 6)}
            for other in translation.alternatives
        ]
    if alignment := translation.alignment:
        record.update(source_words=alignment.source, target_words=alignment.target)
        record.update(links=alignment.links, links_from=alignment.links_from)
    return record
