"""A document's line, with what the lines around it say about it."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

HIDDEN = "\t"  # it parts cells, so it falls into a gap between sentences


class Marked(str):
    """`prose` is a copy of the line, with `HIDDEN` over what has to stay.

    It passes through `Translator.translate` as any text does. Whatever is made from it with a
    string's methods is a plain string again.
    """

    prose: str
    lines: int  # of the input, that were joined to make it

    def __new__(cls, text: str, prose: str, lines: int = 1) -> "Marked":
        line = super().__new__(cls, text)
        line.prose, line.lines = prose, lines
        return line

    @classmethod
    def of(cls, text: str) -> "Marked":
        return text if isinstance(text, Marked) else cls(text, text)

    @classmethod
    def joining(cls, lines: list[str]) -> "Marked":
        return cls(text := "".join(lines), text, len(lines))


def hidden(text: str) -> str:
    return "\n".join(HIDDEN * len(line) for line in text.split("\n"))


def hide(match: re.Match[str]) -> str:
    return hidden(match[0])


def mark(lines: Iterable[str], prose: str) -> list[Marked]:
    """`prose` is for the whole document."""
    pairs = zip(lines, prose.split("\n"), strict=False)
    return [Marked(line, shown, Marked.of(line).lines) for line, shown in pairs]


def join_lines(lines: Sequence[str], continuing: Mapping[int, str]) -> Iterator[str]:
    """`continuing` has the lines that go on from the one before, without their indents."""
    parts: list[str] = []
    for i, line in enumerate(lines):
        text = continuing.get(i, line)
        if i + 1 in continuing:
            parts.append(text.rstrip() + " ")
        else:
            yield Marked.joining([*parts, text])
            parts = []
