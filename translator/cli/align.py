"""Show which words translate which, and the cross-attention between them."""

import argparse
import os
import shutil
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from translator.alignment.endings import OTHER_PICTURES, PAGES, PICTURES
from translator.cli.endings import means_json
from translator.cli.options import (
    Once,
    add_encoding,
    add_model_options,
    given_model_options,
    load_translator,
)
from translator.cli.streams import (
    input_blocks,
    json_line,
    output,
    process,
    refuse_file_name,
    require_writable,
)
from translator.errors import LineError, TranslatorError
from translator.text.lines import read_lines

if TYPE_CHECKING:
    from translator.alignment.result import Alignment

EXAMPLE = 'translator align "The black cat sleeps." -o attention.html'
DRAWN = PICTURES + PAGES + OTHER_PICTURES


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
    add(
        "-o",
        "--output",
        action=Once,
        metavar="FILE",
        help="drawn, if it ends in .png, .svg, .pdf or .html",
    )
    add_encoding(parser)
    add(
        "--format",
        choices=["text", "pharaoh", "json", "jsonl"],
        help="json and jsonl are both an object a line (default: text, or json for -o FILE.jsonl)",
    )
    add("--gold", action=Once, metavar="FILE", help="score the links against these: i-j, or ipj")
    add("--one-based", action="store_true", help="the gold links count words from 1")
    add("--layer", type=int, metavar="N", help="the decoder layer, from 0 (default: the last)")
    add("--head", type=int, metavar="N", help="one head, from 0 (default: their mean)")
    add("--grid", action="store_true", help="a picture of every head")
    add("--plain", action="store_true", help="a picture with no links or captions, for a paper")
    add(
        "--links",
        action=Once,
        metavar="FILE",
        help="score these i-j links, from 0, not the model's",
    )
    add_model_options(parser, length_penalty=False)


def run(options: argparse.Namespace) -> None:
    suffix = Path(options.output or "").suffix.lower()
    _check(options, suffix)
    default = "json" if means_json(options.output) else "text"
    options.format = (options.format or default).replace("jsonl", "json")
    inputs = list(filter(None, [options.input, options.gold, options.links]))
    require_writable(options.output, inputs)
    if options.gold:
        scores = _score(options, page=suffix in PAGES)
        with output(None if suffix in PAGES else options.output) as stream:
            print(scores, file=stream)
    elif suffix in DRAWN:
        from translator.alignment.saving import save

        view = options.layer, options.head, options.grid, options.plain
        save(_align(options), Path(options.output), *view)
    else:
        _print(options)


def _check(options: argparse.Namespace, suffix: str) -> None:
    if (options.links or options.one_based) and not options.gold:
        raise TranslatorError("--links and --one-based are for scoring. Give --gold too.")
    if options.links and (options.text or options.input or suffix in PAGES):
        raise TranslatorError("--links takes only --gold: there is nothing to align or to draw.")
    if options.links and (given := given_model_options(options)):
        raise TranslatorError(f"{given[0]} is for a model, and --links needs none. Leave it out.")
    both = (options.text is None) == (options.input is None)
    if not options.links and (both or (options.input and options.target)):
        raise TranslatorError("Give either TEXT, with or without --target, or -i FILE.")
    if any(text is not None and not text.strip() for text in (options.text, options.target)):
        raise TranslatorError("There are no words to align.")
    if options.gold and (suffix in PICTURES + OTHER_PICTURES or options.format == "pharaoh"):
        raise TranslatorError("--gold prints scores, and draws its links only on an .html page.")
    if options.text and options.target is None:
        refuse_file_name(options.text)
        if "|||" in options.text:
            raise TranslatorError("`source ||| target` is for -i. Give the target with --target.")
    drawn = suffix in DRAWN
    if drawn and options.format and not options.gold:
        raise TranslatorError(f"{options.output} is drawn, and has no --format.")
    no_attention = options.format == "pharaoh" or (options.gold and not drawn)
    if no_attention and (options.layer, options.head) != (None, None):
        raise TranslatorError("--layer and --head choose the attention shown, and not the links.")
    if (options.grid or options.plain) and suffix not in PICTURES:
        raise TranslatorError("--grid and --plain are for a picture. Add -o FILE.png or FILE.pdf.")


def _align(options: argparse.Namespace) -> Iterator["Alignment"]:
    translator = load_translator(options)
    if options.text is not None:
        yield translator.align(options.text, options.target, beam=options.beam)
        return
    blocks = input_blocks(options.input, options.encoding)
    for block in process(blocks, lambda lines: translator.align(*_sides(lines)), aligning=True):
        yield from block


def _sides(lines: list[str]) -> tuple[list[str], list[str]]:
    sides = [line.split("|||") if line.strip() else ["", ""] for line in lines]
    for number, parts in enumerate(sides, start=1):
        if len(parts) != 2:
            raise LineError(
                number,
                "it must have the form `source ||| target`. "
                "For lines with no target, use `translate --alignments`.",
            )
    return [source for source, _ in sides], [target for _, target in sides]


def _score(options: argparse.Namespace, page: bool) -> str:
    from translator.alignment.gold import GoldFile, counts_from_one, parse_links
    from translator.alignment.result import ORIGINS
    from translator.alignment.saving import save

    gold = GoldFile(options.gold, read_lines(options.gold, options.encoding), options.one_based)
    if options.links:
        given = parse_links(options.links, read_lines(options.links, options.encoding))
        if counts_from_one(given):
            raise TranslatorError(f"{options.links} has no 0, and --links must count from 0.")
        scores = gold.score([each.possible for each in given], "file")
    else:
        view = {"layer": options.layer, "head": options.head, "golds": gold.pairs}
        show = partial(save, path=Path(options.output), **view) if page else None
        scores = gold.score_alignments(_align(options), show)
    if options.format == "json":
        return json_line(vars(scores))
    figures = f"precision {scores.precision:.2f}  recall {scores.recall:.2f}  AER {scores.aer:.2f}"
    return f"{figures}  (links from {options.links or ORIGINS[scores.links_from]})"


def _print(options: argparse.Namespace) -> None:
    from translator.alignment.result import ORIGINS

    with output(options.output) as stream:
        colour = stream.isatty() and not os.environ.get("NO_COLOR")
        for number, alignment in enumerate(_align(options)):
            if options.format == "pharaoh" and not number:  # that format has no room for it
                print(f"Links are from {ORIGINS[alignment.links_from]}.", file=sys.stderr)
            if options.format == "text" and options.input:
                if not (alignment.source and alignment.target):
                    continue
                print("\n" * bool(number) + f"Line {number + 1}", file=stream)
            print(_render(alignment, options, colour), file=stream, flush=True)


def _render(alignment: "Alignment", options: argparse.Namespace, colour: bool) -> str:
    from translator.alignment.terminal import heat_map

    if options.format == "pharaoh":
        return " ".join(f"{i}-{j}" for i, j in alignment.links)
    if options.format == "json":
        weights = alignment.attention(options.layer, options.head)
        record = {
            key: getattr(alignment, key) for key in ("source", "target", "links", "links_from")
        }
        return json_line(record | {"attention": weights.astype(float).round(7).tolist()})
    width = shutil.get_terminal_size().columns
    return heat_map(alignment, width, options.layer, options.head, colour)
