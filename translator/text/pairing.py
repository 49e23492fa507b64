"""Cuts a text and its given translation into stretches that translate each other."""

from collections.abc import Callable, Iterator
from itertools import product

Stretch = tuple[int, int]


def pair_sentences(
    source: list[Stretch], target: list[Stretch], fits: Callable[[Stretch, Stretch], bool]
) -> Iterator[tuple[Stretch, Stretch]]:
    """Halves the two sides' sentences together, until the halves fit or are single sentences."""
    whole = (source[0][0], source[-1][1]), (target[0][0], target[-1][1])
    if len(source) == 1 or len(target) == 1 or fits(*whole):
        yield whole
        return
    # Translations keep their proportions, so a true boundary is as far along on both sides.
    along = [
        [(start - first) / (last - first) for start, _ in side]
        for side, (first, last) in zip((source, target), whole, strict=True)
    ]

    def misfit(cut: tuple[int, int]) -> float:
        i, j = cut
        unpaired = abs(i - j) + abs(len(source) - i - (len(target) - j))
        lengths = abs(along[0][i] - along[1][j]) * (len(source) + len(target))
        return lengths + unpaired / 2 + abs(along[0][i] - 0.5) / 2

    i, j = min(product(range(1, len(source)), range(1, len(target))), key=misfit)
    yield from pair_sentences(source[:i], target[:j], fits)
    yield from pair_sentences(source[i:], target[j:], fits)
