"""A heat map in characters, which needs no colour."""

from collections.abc import Iterator

from translator.decoding.runtime import Floats
from translator.text.display import columns, printable, shorten

_SHADES = [(0.6, "██"), (0.35, "▓▓"), (0.18, "▒▒"), (0.07, "░░"), (-1.0, " ·")]
_CELL = 4
_LABEL = 16
_LEGEND = "░ 7%  ▒ 18%  ▓ 35%  █ 60%  [ ] link"


def heat_map(
    source: list[str], target: list[str], weights: Floats, links: list[tuple[int, int]], width: int
) -> str:
    """A row for each target word. Source words that do not fit `width` go into further panels."""
    across = [shorten(printable(word), _LABEL) for word in source]
    down = [shorten(printable(word), _LABEL) for word in target]
    margin = max(map(columns, down), default=0) + 1
    linked = set(links)
    lines = []
    for panel in _panels(across, width - margin):
        lines += [" " * margin + " │  " * n + f" ┌ {across[i]}" for n, i in enumerate(panel)]
        for j, word in enumerate(down):
            cells = (_cell(weights[j, i], (i, j) in linked) for i in panel)
            lines.append((" " * (margin - 1 - columns(word)) + f"{word} {''.join(cells)}").rstrip())
        lines.append("")
    return "\n".join([*lines, _LEGEND])


def _panels(words: list[str], width: int) -> Iterator[list[int]]:
    panel: list[int] = []
    for i, word in enumerate(words):
        if panel and _CELL * len(panel) + 3 + columns(word) > width:
            yield panel
            panel = []
        panel.append(i)
    yield panel


def _cell(weight: float, linked: bool) -> str:
    shade = next(shade for least, shade in _SHADES if weight >= least)
    return f"[{shade}]" if linked else f" {shade} "
