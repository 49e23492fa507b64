"""What `align` returns."""

import io
from dataclasses import dataclass
from pathlib import Path

from translator.decoding.runtime import Floats
from translator.errors import TranslatorError


@dataclass(frozen=True, eq=False)
class Alignment:
    source: list[str]
    target: list[str]
    heads: Floats  # (layers, H, target words, source words); each row sums to 1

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

    @property
    def links(self) -> list[tuple[int, int]]:
        """(source, target) indices: each target word with the one that it attends to most."""
        if not self.source:
            return []
        return sorted((int(i), j) for j, i in enumerate(self.attention().argmax(axis=1)))

    def save(self, path: str | Path, layer: int | None = None, head: int | None = None) -> None:
        """Writes a heat map, as PNG or SVG by the file's ending."""
        from translator.alignment.picture import save_picture

        save_picture(self.source, self.target, self.attention(layer, head), self.links, Path(path))

    def _repr_png_(self) -> bytes:
        from translator.alignment.picture import draw

        stream = io.BytesIO()
        draw(self.source, self.target, self.attention(), self.links, stream, "png")
        return stream.getvalue()
