"""Show the cross-attention between a text and its translation."""

import argparse
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from translator.cli.options import Once, add_encoding, add_model_options, load_translator
from translator.cli.streams import input_blocks, json_line, output, process
from translator.errors import LineError, TranslatorError
from translator.text.lines import read_lines

if TYPE_CHECKING:
    from translator.alignment.result import Alignment

EXAMPLE = 'translator align "The black cat sleeps." -o attention.png'
# These ask for a picture, and get one or a refusal, never text under a picture's name.
PICTURES = {".png", ".svg", ".jpg", ".jpeg", ".gif", ".bmp", ".tiff", ".webp", ".pdf", ".html"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("text", nargs="?", metavar="TEXT")
    add("--target", metavar="TEXT", help="align with this, not with the model's translation")
    add(
        "-i",
        "--input",
        action=Once,
        metavar="FILE",
        help="lines of `source ||| target`; - is standard input",
    )
    add("-o", "--output", metavar="FILE", help="a picture, if it ends in .png or .svg")
    add_encoding(parser)
    add("--format", choices=["text", "pharaoh", "json"], default="text")
    add("--gold", action=Once, metavar="FILE", help="score the links against these: i-j, or ipj")
    add("--one-based", action="store_true", help="the gold links count words from 1")
    add("--layer", type=int, metavar="N", help="the decoder layer, from 0 (default: the last)")
    add("--head", type=int, metavar="N", help="one head, from 0 (default: their mean)")
    add_model_options(parser, length_penalty=False)


def run(options: argparse.Namespace) -> None:
    if (options.text is None) == (options.input is None) or (options.input and options.target):
        raise TranslatorError("Give either TEXT, with or without --target, or -i FILE.")
    if any(text is not None and not text.strip() for text in (options.text, options.target)):
        raise TranslatorError("There are no words to align.")
    suffix = Path(options.output or "").suffix.lower()
    if options.gold and (suffix in PICTURES or options.format == "pharaoh"):
        raise TranslatorError("--gold prints scores, as text or json, and no links or picture.")
    translator = load_translator(options)
    alignments: Iterable[Alignment]
    if options.text is not None:
        alignments = [translator.align(options.text, options.target, beam=options.beam)]
    else:
        blocks = input_blocks(options.input, options.encoding)
        aligned = process(blocks, lambda lines: translator.align(*_sides(lines)), aligning=True)
        alignments = (alignment for block in aligned for alignment in block)

    if options.gold:
        with output(options.output, filter(None, [options.input, options.gold])) as stream:
            print(_score(alignments, options), file=stream)
        return
    if suffix in PICTURES:
        pairs = (alignment for alignment in alignments if alignment.source)
        first, second = next(pairs, None), next(pairs, None)
        if first is None:
            raise TranslatorError(f"{options.input} is empty.")
        if second is not None:
            raise TranslatorError("A picture shows one pair. Give one, or choose a --format.")
        first.save(options.output, options.layer, options.head)
        return
    with output(options.output, filter(None, [options.input])) as stream:
        for alignment in alignments:
            print(_render(alignment, options), file=stream, flush=True)


def _sides(lines: list[str]) -> tuple[list[str], list[str]]:
    sides = [line.split("|||") if line.strip() else ["", ""] for line in lines]
    for number, parts in enumerate(sides, start=1):
        if len(parts) != 2:
            raise LineError(number, "it must have the form `source ||| target`.")
    return [source for source, _ in sides], [target for _, target in sides]


def _score(alignments: Iterable["Alignment"], options: argparse.Namespace) -> str:
    from translator.alignment.gold import parse_gold, score_links

    golds = parse_gold(read_lines(options.gold, options.encoding), options.one_based)
    found = [(a.links, len(a.source), len(a.target)) for a in alignments]
    if len(golds) != len(found):
        raise TranslatorError(f"{options.gold} has {len(golds)} lines for {len(found)} pairs.")
    for line, ((_, *words), gold) in enumerate(zip(found, golds, strict=True), start=1):
        if not gold.fits(*words):
            remedy = "Leave out" if options.one_based else "If it counts from 1, give"
            raise LineError(
                line, f"{options.gold} links a word that is not there. {remedy} --one-based."
            )
    scores = score_links(zip((links for links, *_ in found), golds, strict=True))
    if options.format == "json":
        return json_line(vars(scores))
    return f"precision {scores.precision:.2f}  recall {scores.recall:.2f}  AER {scores.aer:.2f}"


def _render(alignment: "Alignment", options: argparse.Namespace) -> str:
    from translator.alignment.terminal import heat_map

    source, target, links = alignment.source, alignment.target, alignment.links
    if options.format == "pharaoh":
        return " ".join(f"{i}-{j}" for i, j in links)
    weights = alignment.attention(options.layer, options.head)
    if options.format == "json":
        attention = weights.astype(float).round(7).tolist()
        return json_line(
            {"source": source, "target": target, "links": links, "attention": attention}
        )
    return heat_map(source, target, weights, links, shutil.get_terminal_size().columns)
