"""Scores links against people's: precision, recall and Och and Ney's alignment error rate."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from translator.errors import LineError

Link = tuple[int, int]


@dataclass(frozen=True)
class Gold:
    sure: set[Link]
    possible: set[Link]  # includes the sure ones

    def fits(self, source_words: int, target_words: int) -> bool:
        return all(0 <= i < source_words and 0 <= j < target_words for i, j in self.possible)


@dataclass(frozen=True)
class LinkScores:
    """In percent."""

    precision: float
    recall: float
    aer: float


def parse_gold(lines: Iterable[str], one_based: bool) -> list[Gold]:
    """A line a pair. `i-j` is a sure link, and `ipj` or `i?j` a possible one."""
    pairs = []
    for number, line in enumerate(lines, start=1):
        gold = Gold(set(), set())
        for text in line.split():
            if not (match := re.fullmatch(r"(\d{1,9})([-p?])(\d{1,9})", text)):
                raise LineError(number, f"{text[:20]!r} is not a gold link such as 2-3 or 2p3.")
            link = int(match[1]) - one_based, int(match[3]) - one_based
            gold.possible.add(link)
            if match[2] == "-":
                gold.sure.add(link)
        pairs.append(gold)
    return pairs


def score_links(pairs: Iterable[tuple[Iterable[Link], Gold]]) -> LinkScores:
    found = sure = found_sure = found_possible = 0
    for links, gold in pairs:
        ours = set(links)
        found, sure = found + len(ours), sure + len(gold.sure)
        found_sure += len(ours & gold.sure)
        found_possible += len(ours & gold.possible)
    return LinkScores(
        100 * found_possible / max(1, found),
        100 * found_sure / max(1, sure),
        100 - 100 * (found_sure + found_possible) / max(1, found + sure),
    )
