"""One self-contained HTML file. `page.html` has its style and its script."""

import base64
import html
import io
import json
from collections.abc import Iterable, Sequence
from importlib import resources
from typing import TextIO

import numpy as np

from translator.alignment.gold import Gold
from translator.alignment.result import ORIGINS, Alignment
from translator.errors import TranslatorError
from translator.limits import MAX_PAGE_WEIGHTS
from translator.text.display import printable


def write_page(
    alignments: Iterable[Alignment],
    stream: TextIO,
    layer: int | None = None,
    head: int | None = None,
    golds: Sequence[Gold] = (),
) -> None:
    template = resources.files(__package__).joinpath("page.html").read_text("utf-8")
    top, bottom = template.split("<!-- pairs -->")
    stream.write(top)
    settings, weights = None, 0
    for number, alignment in enumerate(alignments):
        if (weights := weights + alignment.heads.size) > MAX_PAGE_WEIGHTS:
            raise TranslatorError(f"A page is full after {number:,} of these pairs. Give fewer.")
        if alignment.source and alignment.target:
            alignment.attention(layer, head)  # refuses a view that the model lacks
            layers, heads = alignment.heads.shape[:2]
            settings = {
                "layers": layers,
                "heads": heads,
                "linksFrom": ORIGINS[alignment.links_from],
            }
            stream.write(_section(number + 1, alignment, golds[number] if golds else None))
    if settings is None:
        raise TranslatorError("There are no words to align.")
    chosen = {"layer": layers - 1 if layer is None else layer, "head": head, "gold": bool(golds)}
    stream.write(f'<div id="settings" data-json="{_json(settings | chosen)}"></div>{bottom}')


def embedded_page(alignment: Alignment) -> str:
    """For a notebook: in a frame, so that its style and its script keep to themselves."""
    if not (alignment.source and alignment.target):
        return "<em>There are no words to align.</em>"
    write_page([alignment], page := io.StringIO())
    height = min(900, 380 + 22 * len(alignment.target))
    return (
        f'<iframe title="Alignment" sandbox="allow-scripts" srcdoc="{html.escape(page.getvalue())}"'
        f' style="width: 100%; height: {height}px; border: 0"></iframe>'
    )


def _section(number: int, alignment: Alignment, gold: Gold | None) -> str:
    data = {
        "links": alignment.links,
        "sure": sorted(gold.sure) if gold else [],
        "possible": sorted(gold.possible - gold.sure) if gold else [],
        "weights": base64.b64encode(
            np.rint(alignment.heads * 255).astype(np.uint8).tobytes()
        ).decode(),
    }
    source, target = (
        " ".join(f'<bdi tabindex="0">{html.escape(printable(word))}</bdi>' for word in words)
        for words in (alignment.source, alignment.target)
    )
    return (
        f'<section id="pair-{number}" data-json="{_json(data)}"><h2>{number}</h2>'
        f'<p class="source">{source}</p><p class="target">{target}</p>'
        '<div class="matrix"></div></section>\n'
    )


def _json(data: object) -> str:
    return html.escape(json.dumps(data, separators=(",", ":")))
