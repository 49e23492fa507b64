"""Writes alignments as a picture or a page, by the file's ending."""

from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

from translator.alignment.endings import PAGES, PICTURES
from translator.alignment.gold import Gold
from translator.alignment.result import Alignment
from translator.atomic import replacing
from translator.errors import TranslatorError


def save(
    alignments: Iterable[Alignment],
    path: Path,
    layer: int | None = None,
    head: int | None = None,
    grid: bool = False,
    plain: bool = False,
    golds: Sequence[Gold] = (),
) -> None:
    suffix = path.suffix.lower()
    if suffix not in PICTURES + PAGES:
        raise TranslatorError(f"{path}: the name must end in .png, .svg, .pdf or .html.")
    if grid and (head is not None or suffix in PAGES):
        raise TranslatorError("A grid is a picture of every head, or of one layer's heads.")
    with replacing(path) as draft:
        if suffix in PAGES:
            from translator.alignment.page import write_page

            with draft.open("w", encoding="utf-8") as stream:
                write_page(alignments, stream, layer, head, golds)
            return
        from translator.alignment.picture import draw, make_figure

        pairs = list(islice((each for each in alignments if each.source), 2))
        if len(pairs) != 1:
            raise TranslatorError("A picture shows one pair. For several, write an .html page.")
        draft.write_bytes(draw(make_figure(pairs[0], layer, head, grid, plain), suffix[1:]))
