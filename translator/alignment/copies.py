"""Links what was copied and not translated: kept spans, list markers, and the like."""

import re
from collections import defaultdict, deque
from collections.abc import Sequence

import numpy as np

from translator.decoding.runtime import Floats
from translator.text.keeping.spans import Span

_EDGES = "\"'()[].,;:!?«»“”"


def link_copies(
    source: str, target: list[str], spans: Sequence[Span], attention: Floats, strengths: Floats
) -> None:
    """Changes the last two in place. Equal words pair off in their order."""
    unwritten = ~attention[0, 0].any(axis=1)  # target words that the model had no part in
    if not spans and not unwritten.any():
        return
    characters = list(source)
    for start, end, _ in spans:
        characters[start:end] = re.sub(r"\S", "\0", source[start:end])
    unread = ~attention[0, 0].any(axis=0)
    waiting: dict[str, deque[int]] = defaultdict(deque)
    for i, (word, rest) in enumerate(zip(source.split(), "".join(characters).split(), strict=True)):
        if unread[i] or ("\0" in rest and not any(map(str.isalnum, rest))):
            waiting[word.strip(_EDGES) or word].append(i)
    for j, word in enumerate(target):
        if twins := waiting.get(word.strip(_EDGES) or word):
            i = twins.popleft()
            strengths[j], strengths[:, i] = 0, 0
            strengths[j, i] = 1
            if unwritten[j]:
                attention[:, :, j] = np.eye(1, len(unread), i)
