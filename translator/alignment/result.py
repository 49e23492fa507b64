"""What `align` returns."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from translator.decoding.runtime import Floats
from translator.errors import TranslatorError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ORIGINS = {
    "alignment_head": "the alignment head",
    "attention": "the cross-attention",
    "file": "a file",
}


@dataclass(frozen=True, eq=False)
class Alignment:
    source: list[str]
    target: list[str]
    links: list[tuple[int, int]]  # a source index and a target index
    links_from: str  # "alignment_head", or "attention" for a model with none
    strengths: Floats = field(repr=False)  # (target words, source words): what links rest on
    heads: Floats = field(repr=False)  # (layers, H, target words, source words); rows sum to 1

    def attention(self, layer: int | None = None, head: int | None = None) -> Floats:
        """(target words, source words). By default, the mean of the last layer's heads."""
        for name, index, count in zip(
            ("layer", "head"), (layer, head), self.heads.shape, strict=False
        ):
            if index is not None and not 0 <= index < count:
                raise TranslatorError(f"There is no {name} {index}: choose from 0 to {count - 1}.")
        weights = self.heads[-1 if layer is None else layer]
        chosen: Floats = weights.mean(axis=0) if head is None else weights[head]
        return chosen

    def describe(self, layer: int | None = None, head: int | None = None) -> str:
        """A caption for that view."""
        layer = len(self.heads) - 1 if layer is None else layer
        return f"layer {layer}, " + ("mean of its heads" if head is None else f"head {head}")

    def save(
        self,
        path: str | Path,
        *,
        layer: int | None = None,
        head: int | None = None,
        grid: bool = False,
        plain: bool = False,
    ) -> None:
        """Writes PNG, SVG, PDF or HTML, by the file's ending. `grid` draws every head."""
        from translator.alignment.saving import save

        save([self], Path(path), layer, head, grid, plain)

    def figure(
        self,
        *,
        layer: int | None = None,
        head: int | None = None,
        grid: bool = False,
        plain: bool = False,
    ) -> "Figure":
        """The picture, to restyle. `plain` leaves out the links and the captions."""
        from translator.alignment.picture import make_figure

        return make_figure(self, layer, head, grid, plain)

    def _repr_html_(self) -> str:
        from translator.alignment.page import embedded_page

        return embedded_page(self)

    def _repr_png_(self) -> bytes | None:
        """For a viewer that runs no script."""
        from translator.alignment.picture import can_draw, draw

        return draw(self.figure(), "png") if can_draw(self) else None
