"""Words and short phrases with their translations, cut out of the corpus's own sentences.

A model that has only read sentences answers one word with a sentence of its own making.
"""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

import torch

from translator.corpora.reading import Pair
from translator.decoding.batching import by_length, pad
from translator.text.tokenizer import AFTER_ELISION
from translator.training.data.lexicon import Lexicon

Links = list[tuple[int, int]]  # (source, target)

LONGEST_SENTENCE = 32  # words; longer ones align worse, and cost the square of their length
LONGEST_PHRASE = 4
PHRASE_SHARE = 0.3  # of the sentences, that offer a phrase
_WORD = re.compile(rf"\b\w{{1,2}}'(?={AFTER_ELISION})|\w+(?:['-]\w+)*|\S", re.IGNORECASE)


def find_fragments(pairs: Iterable[Pair]) -> list[Pair]:
    ids: dict[str, int] = defaultdict(lambda: len(ids))
    ids[""]  # padding
    sentences = []
    for pair in pairs:
        source, target = map(_WORD.findall, pair)
        if max(len(source), len(target)) <= LONGEST_SENTENCE:
            sentences.append(([ids[word] for word in source], [ids[word] for word in target]))
    words, chance = list(ids), random.Random(0)
    glosses: dict[int, Counter[tuple[int, ...]]] = defaultdict(Counter)
    phrases = []
    for source, target, links in _aligned(sentences, words):
        for i in range(1, len(source)):  # the first word's capital is not its own
            if span := _counterpart(links, i, i):
                glosses[source[i]][tuple(target[span])] += 1
        if len(source) > 3 and chance.random() < PHRASE_SHARE:
            first = chance.randrange(1, len(source) - 2)
            last = first + chance.randrange(1, LONGEST_PHRASE)
            if span := _counterpart(links, first, last):
                phrases.append((source[first : last + 1], target[span]))
    for word, counts in glosses.items():
        [(gloss, count)] = counts.most_common(1)
        if count >= max(2, counts.total() / 4):
            phrases.append(([word], list(gloss)))

    fragments = set()
    for phrase in phrases:
        sides = [[words[i] for i in side] for side in phrase]
        if all(w[0].isalpha() for side in sides for w in side) and sides[1][-1][-1] != "'":
            left, right = ("".join(w + " " * (w[-1] != "'") for w in s).strip() for s in sides)
            if left[0].islower():
                fragments.add((left, right))
            if not left[0].islower() or chance.random() < 0.4:  # as on a button or in a heading
                fragments.add((_capital(left), _capital(right)))
    return sorted(fragments.union(_as_in_a_form(sorted(fragments), chance)))


def _as_in_a_form(fragments: list[Pair], chance: random.Random) -> Iterator[Pair]:
    """Each word as the name of a field, and some as one of two choices."""
    words = [pair for pair in fragments if pair[0].islower() and pair[0].isalpha()]
    for source, target in words:
        number = str(chance.randrange(100))
        value = chance.choice(fragments) if chance.random() < 0.8 else (number, number)
        yield f"{_capital(source)}: {value[0]}", f"{_capital(target)}: {value[1]}"
        if chance.random() < 0.3:
            other = chance.choice(words)
            yield f"{source} / {other[0]}", f"{target} / {other[1]}"


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]


def _aligned(
    sentences: list[tuple[list[int], list[int]]], words: list[str]
) -> Iterator[tuple[list[int], list[int], Links]]:
    """Each pair, with the links that the two directions agree on."""
    first_seen: dict[str, int] = {}
    folded = torch.tensor([first_seen.setdefault(word.lower(), i) for i, word in enumerate(words)])
    forward, backward = Lexicon(len(words)), Lexicon(len(words))
    lengths = [len(source) * (LONGEST_SENTENCE + 1) + len(target) for source, target in sentences]
    batches = list(by_length(lengths, 200, 10**9))
    random.Random(0).shuffle(batches)
    for warming_up in (True, False):
        for batch in batches:
            chosen = [sentences[i] for i in batch]
            source, target = (folded[pad(side)] for side in zip(*chosen, strict=True))
            there, back = forward.align(source, target).mT, backward.align(target, source)
            if not warming_up:
                links: list[Links] = [[] for _ in batch]
                # The second kind is how "potato" gets all of "pomme de terre".
                agreed = (there * back > 0.25) | ((there > 0.5) & (back > 0.03))
                for row, i, j in agreed.nonzero().tolist():
                    links[row].append((i, j))
                yield from ((*pair, found) for pair, found in zip(chosen, links, strict=True))
        forward.discount()
        backward.discount()


def _counterpart(links: Links, first: int, last: int) -> slice | None:
    """The target words that translate these source words, and no others."""
    inside = [(i, j) for i, j in links if first <= i <= last]
    if not inside or inside[0][0] != first or inside[-1][0] != last:
        return None
    targets = {j for _, j in inside}
    start, stop = min(targets), max(targets) + 1
    unlinked = stop - start - len(targets), last + 1 - first - len({i for i, _ in inside})
    if max(unlinked) > 1 or sum(start <= j < stop for _, j in links) > len(inside):
        return None
    return slice(start, stop)
