"""Scores links against people's: precision, recall and Och and Ney's alignment error rate."""

import re
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from translator.alignment.result import Alignment
from translator.errors import TranslatorError

Link = tuple[int, int]


@dataclass(frozen=True)
class Gold:
    sure: set[Link]
    possible: set[Link]  # includes the sure ones


@dataclass(frozen=True)
class LinkScores:
    """In percent."""

    precision: float
    recall: float
    aer: float
    links_from: str


class GoldFile:
    def __init__(self, name: str, lines: Iterable[str], one_based: bool) -> None:
        self.name, self.one_based = name, one_based
        self.pairs = parse_links(name, lines, one_based)
        if not any(gold.possible for gold in self.pairs):
            raise TranslatorError(f"{name} has no links.")
        for line, gold in enumerate(self.pairs, start=1):
            if any(min(link) < 0 for link in gold.possible):
                raise self._no_such_word(line)
        if counts_from_one(self.pairs) and not one_based:
            raise TranslatorError(f"{name} has no 0, so it counts from 1. Give --one-based.")

    def score_alignments(
        self, alignments: Iterable[Alignment], show: Callable[[Iterator[Alignment]], None] | None
    ) -> LinkScores:
        """`show` sees each as it passes. Only their links are kept."""
        found: list[tuple[list[Link], str]] = []

        def noted() -> Iterator[Alignment]:
            for alignment in self._checked(alignments):
                found.append((alignment.links, alignment.links_from))
                yield alignment

        if show:
            show(noted())
        else:
            deque(noted(), maxlen=0)
        return self.score([links for links, _ in found], found[0][1])

    def _checked(self, alignments: Iterable[Alignment]) -> Iterator[Alignment]:
        """The same alignments, as long as they are the ones that this file is about."""
        count, remaining = 0, iter(alignments)
        for gold, alignment in zip(self.pairs, remaining, strict=False):
            count += 1
            if any(
                i >= len(alignment.source) or j >= len(alignment.target) for i, j in gold.possible
            ):
                raise self._no_such_word(count)
            yield alignment
        self._require_length(count + sum(bool(extra.source) for extra in remaining))

    def score(self, found: Sequence[Collection[Link]], links_from: str) -> LinkScores:
        self._require_length(
            len(found[: len(self.pairs)]) + sum(map(bool, found[len(self.pairs) :]))
        )
        ours = sure = ours_sure = ours_possible = 0
        for links, gold in zip(map(set, found), self.pairs, strict=False):
            ours, sure = ours + len(links), sure + len(gold.sure)
            ours_sure += len(links & gold.sure)
            ours_possible += len(links & gold.possible)
        return LinkScores(
            100 * ours_possible / max(1, ours),
            100 * ours_sure / max(1, sure),
            100 - 100 * (ours_sure + ours_possible) / max(1, ours + sure),
            links_from,
        )

    def _require_length(self, pairs: int) -> None:
        """Blank lines at the file's end are no further pairs."""
        if pairs > len(self.pairs) or any(gold.possible for gold in self.pairs[pairs:]):
            raise TranslatorError(f"{self.name} has {len(self.pairs)} lines for {pairs} pairs.")

    def _no_such_word(self, line: int) -> TranslatorError:
        remedy = "If it counts from 0, leave out" if self.one_based else "If it counts from 1, give"
        return TranslatorError(
            f"{self.name}, line {line}: it links a word that is not there. {remedy} --one-based."
        )


def counts_from_one(pairs: list[Gold]) -> bool:
    firsts = [min(map(min, gold.possible)) for gold in pairs if gold.possible]
    return len(firsts) >= 10 and min(firsts) > 0


def parse_links(name: str, lines: Iterable[str], one_based: bool = False) -> list[Gold]:
    """A line a pair. `i-j` is a sure link, and `ipj` or `i?j` a possible one."""
    pairs = []
    for number, line in enumerate(lines, start=1):
        gold = Gold(set(), set())
        for text in line.split():
            if not (match := re.fullmatch(r"(\d{1,9})([-p?])(\d{1,9})", text)):
                raise TranslatorError(
                    f"{name}, line {number}: {text[:20]!r} is not a link such as 2-3 or 2p3."
                )
            link = int(match[1]) - one_based, int(match[3]) - one_based
            gold.possible.add(link)
            if match[2] == "-":
                gold.sure.add(link)
        pairs.append(gold)
    return pairs
