"""A heat map as PNG or SVG."""

import warnings
from pathlib import Path
from typing import BinaryIO

import matplotlib
from matplotlib.figure import Figure

from translator.atomic import replacing
from translator.decoding.runtime import Floats
from translator.errors import TranslatorError
from translator.text.display import printable, shorten

CELL_INCHES = 0.3
MAX_WORDS = 200


def save_picture(
    source: list[str], target: list[str], weights: Floats, links: list[tuple[int, int]], path: Path
) -> None:
    kind = path.suffix.lower().lstrip(".")
    if kind not in ("png", "svg"):
        raise TranslatorError(f"{path}: a picture's name must end in .png or .svg.")
    with replacing(path) as draft, draft.open("wb") as stream:
        draw(source, target, weights, links, stream, kind)


def draw(
    source: list[str],
    target: list[str],
    weights: Floats,
    links: list[tuple[int, int]],
    stream: BinaryIO,
    kind: str,
) -> None:
    """Every cell has the same size, so a long sentence makes a larger picture, not smaller type."""
    if not 0 < min(weights.shape) <= max(weights.shape) <= MAX_WORDS:
        raise TranslatorError(f"A picture takes 1 to {MAX_WORDS} words on each side.")
    # Users' `$x$` is text, not a formula.
    with matplotlib.rc_context({"text.parse_math": False, "text.usetex": False}):
        width, height = len(source) * CELL_INCHES, len(target) * CELL_INCHES
        figure = Figure(figsize=(width, height))
        axes = figure.add_axes((0, 0, 1, 1))
        mesh = axes.pcolormesh(weights, cmap="Blues", vmin=0, vmax=1, edgecolors="white", lw=0.5)
        axes.scatter(
            [i + 0.5 for i, _ in links], [j + 0.5 for _, j in links], s=16, c="#f28e2b", ec="white"
        )
        for axis, words in [(axes.xaxis, source), (axes.yaxis, target)]:
            labels = [shorten(printable(word), 40) for word in words]
            axis.set_ticks([i + 0.5 for i in range(len(words))], labels)
        axes.invert_yaxis()
        axes.tick_params(length=0, labeltop=True, labelbottom=False)
        for label in axes.get_xticklabels():
            label.set(rotation=45, ha="left", rotation_mode="anchor")
        axes.spines[:].set_visible(False)
        bar = figure.add_axes((1 + 0.15 / width, 0, 0.12 / width, min(1, 2 / height)))
        figure.colorbar(mesh, cax=bar, label="attention", ticks=[0, 0.5, 1])
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")
            dpi = 200 if max(weights.shape) < 60 else 80
            figure.savefig(stream, format=kind, dpi=dpi, bbox_inches="tight", facecolor="white")
