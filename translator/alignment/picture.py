"""Heat maps as PNG, SVG or PDF. Cells have one size, so a long sentence makes a larger picture."""

import io
import warnings
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from translator.alignment.result import ORIGINS, Alignment
from translator.decoding.runtime import Floats
from translator.errors import TranslatorError
from translator.text.display import printable, shorten

MAX_WORDS = 200
MAX_VECTOR_CELLS = 5_000  # more are a bitmap, which some viewers blur
MAX_GRID_CELLS = 1_500_000
_STYLE: Any = {
    "text.parse_math": False,  # users' `$x$` is text, not a formula
    "text.usetex": False,
    "svg.fonttype": "none",  # text stays text, in whatever font has its script
    "pdf.fonttype": 42,  # publishers refuse Type 3
}
_GREY, _ORANGE = "#555555", "#e07000"


def can_draw(alignment: Alignment) -> bool:
    return all(0 < len(words) <= MAX_WORDS for words in (alignment.source, alignment.target))


def draw(figure: Figure, kind: str) -> bytes:
    stream = io.BytesIO()
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        dpi = max(50, min(300, 4000 / max(figure.get_size_inches())))
        figure.savefig(stream, format=kind, dpi=dpi, bbox_inches="tight", facecolor="white")
    return stream.getvalue()


def make_figure(
    alignment: Alignment,
    layer: int | None = None,
    head: int | None = None,
    grid: bool = False,
    plain: bool = False,
) -> Figure:
    weights = alignment.attention(layer, head)
    if not can_draw(alignment):
        raise TranslatorError(f"A picture takes 1 to {MAX_WORDS} words on each side.")
    layers, heads = map(range, alignment.heads.shape[:2])
    views: list[list[tuple[int | None, int | None]]] = [[(layer, head)]]
    if grid:
        views = [[(i, j) for j in heads] for i in (layers if layer is None else [layer])]
    if (cells := len(views) * len(views[0]) * weights.size) > MAX_GRID_CELLS:
        raise TranslatorError("That grid is too large to draw. Choose one layer.")
    cell = 0.19 if grid else 0.3  # inches, as are these:
    width, height, gap = weights.shape[1] * cell, weights.shape[0] * cell, 0.36
    pitch = max(width + gap / 2, 1.1 * grid), height + gap
    whole = pitch[0] * (len(views[0]) - 1) + width, pitch[1] * (len(views) - 1) + height

    with matplotlib.rc_context(_STYLE | {"font.size": 8 if grid else 10}):
        figure = Figure(figsize=whole)

        def place(left: float, top: float, across: float, down: float) -> Axes:
            bottom = 1 - (top + down) / whole[1]
            return figure.add_axes((left / whole[0], bottom, across / whole[0], down / whole[1]))

        for row, panels in enumerate(views):
            for column, view in enumerate(panels):
                axes = place(column * pitch[0], row * pitch[1], width, height)
                _heat_map(axes, alignment.attention(*view), cells <= MAX_VECTOR_CELLS)
                if not plain:
                    _links(axes, alignment.links, cell)
                _words(axes, alignment.source * (row == 0), alignment.target * (column == 0))
                if grid or not plain:
                    axes.set_xlabel(alignment.describe(*view), color=_GREY, fontsize=8, loc="left")
        captions = 2.4 if whole[1] < 1.6 else 0  # the scale reaches down beside them
        bar = place(max(whole[0], pitch[0] * grid * len(views[0]), captions) + 0.15, 0, 0.1, 1.4)
        _scale(bar)
        if not plain:
            note = f"● links, from {ORIGINS[alignment.links_from]}"
            figure.text(0, -0.3 / whole[1], note, color=_ORANGE, fontsize=8, va="top")
    return figure


def _heat_map(axes: Axes, weights: Floats, as_vectors: bool) -> None:
    rows, columns = weights.shape
    if as_vectors:
        edges = np.arange(columns + 1) - 0.5, np.arange(rows + 1) - 0.5
        axes.pcolormesh(*edges, weights, cmap="Blues", vmin=0, vmax=1)
    else:
        axes.imshow(weights, cmap="Blues", vmin=0, vmax=1, aspect="auto", interpolation="none")
    axes.hlines([j + 0.5 for j in range(rows - 1)], -0.5, columns - 0.5, "white", lw=0.6)
    axes.vlines([i + 0.5 for i in range(columns - 1)], -0.5, rows - 0.5, "white", lw=0.6)
    axes.set(xlim=(-0.5, columns - 0.5), ylim=(rows - 0.5, -0.5))
    axes.spines[:].set_visible(False)


def _links(axes: Axes, links: list[tuple[int, int]], cell: float) -> None:
    across, down = [i for i, _ in links], [j for _, j in links]
    axes.scatter(across, down, s=320 * cell**2, c=_ORANGE, ec="white", lw=0.6, zorder=3)


def _scale(axes: Axes) -> None:
    steps = [[step / 99] for step in range(100)]
    axes.imshow(steps, cmap="Blues", aspect="auto", origin="lower", extent=(0, 1, 0, 1))
    axes.set(xticks=[], yticks=[0, 0.5, 1], ylabel="cross-attention")
    axes.yaxis.set(ticks_position="right", label_position="right")
    axes.spines[:].set_visible(False)


def _words(axes: Axes, source: list[str], target: list[str]) -> None:
    for axis, words in [(axes.xaxis, source), (axes.yaxis, target)]:
        labels = [shorten(printable(word), 40) for word in words]
        axis.set_ticks(range(len(words)), labels, parse_math=False, usetex=False)
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    for label in axes.get_xticklabels():
        label.set(rotation=50, ha="left", va="center", rotation_mode="anchor")
