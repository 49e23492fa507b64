"""A heat map in characters. Colour is a bonus: shades and brackets carry all of it."""

import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator

from translator.alignment.result import ORIGINS, Alignment
from translator.text.display import columns, printable, shorten

_SHADES = [(0.6, "██"), (0.35, "▓▓"), (0.18, "▒▒"), (0.07, "░░"), (-1.0, " ·")]
_CELL = 4
_LABEL = 16
_BLUE, _ORANGE, _FAINT, _PLAIN = "\033[38;5;33m", "\033[1;38;5;208m", "\033[2m", "\033[0m"


def heat_map(
    alignment: Alignment,
    width: int,
    layer: int | None = None,
    head: int | None = None,
    colour: bool = False,
) -> str:
    """A row for each target word. Source words that do not fit `width` go into further panels."""
    weights, linked = alignment.attention(layer, head), set(alignment.links)
    longest = max(2, min(_LABEL, (width - _CELL) // 2))
    across, down = (
        [shorten(printable(word), longest) for word in words]
        for words in (alignment.source, alignment.target)
    )
    margin = max(map(columns, down), default=0) + 1
    lines = []
    for panel in _panels(across, width - margin):
        lines += [" " * margin + " │  " * n + f" ┌ {across[i]}" for n, i in enumerate(panel)]
        for j, word in enumerate(down):
            cells = (_cell(weights[j, i], (i, j) in linked, colour) for i in panel)
            lines.append((" " * (margin - 1 - columns(word)) + f"{word} {''.join(cells)}").rstrip())
        lines.append("")
    origins = defaultdict(list)
    for i, j in alignment.links:
        origins[j].append(across[i])
    listed = (f"{down[j]}←{'+'.join(origins[j])}" for j in sorted(origins))
    lines += [*_wrapped(listed, width), ""]
    legend = [
        f"at least ░ 7%  ▒ 18%  ▓ 35%  █ 60% of the attention: {alignment.describe(layer, head)}",
        f"[ ] link, from {ORIGINS[alignment.links_from]}",
    ]
    return "\n".join([*lines, *(textwrap.fill(line, max(width, 1)) for line in legend)])


def _wrapped(items: Iterable[str], width: int) -> Iterator[str]:
    """`textwrap` would count a wide character as one column."""
    line = ""
    for item in (shorten(item, max(2, width)) for item in items):
        if line and columns(f"{line}  {item}") > width:
            yield line
            line = ""
        line += "  " * bool(line) + item
    yield line


def _panels(words: list[str], width: int) -> Iterator[list[int]]:
    panel: list[int] = []
    for i, word in enumerate(words):
        if panel and _CELL * len(panel) + 3 + columns(word) > width:
            yield panel
            panel = []
        panel.append(i)
    yield panel


def _cell(weight: float, linked: bool, colour: bool) -> str:
    shade = next(shade for least, shade in _SHADES if weight >= least)
    left, right = "[]" if linked else "  "
    if not colour:
        return left + shade + right
    shade = (_FAINT if "·" in shade else _BLUE) + shade + _PLAIN
    return f"{_ORANGE}[{_PLAIN}{shade}{_ORANGE}]{_PLAIN}" if linked else f" {shade} "
