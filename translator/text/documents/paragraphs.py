"""Joins the hard-wrapped lines of plain text."""

import re
from collections.abc import Iterable, Iterator

from translator.text.documents.marked import Marked
from translator.text.keeping.patterns import CUE_TIMES
from translator.text.splitting import LIST_MARKER
from translator.text.tokenizer import Tokenizer

_ALONE = re.compile(rf"\s*$|\s*#{{1,6}}\s|{CUE_TIMES}")
_NEW_SPEAKER = re.compile(r"<v[ .]|&gt;&gt;|(?:<[^<>]+>)+[-–—]")
_BROKEN_WORD = re.compile(r"(?<![^\W\d_])([^\W\d_]+)([-\u2010\u00ad])$")
_REST_OF_WORD = re.compile(r"(?!(?:and|or|to)\s)[^\W\d_]+")  # not as in "pre- and post-war"


def join_paragraphs(blocks: Iterable[list[str]], tokenizer: Tokenizer) -> Iterator[list[str]]:
    """Makes one line of each hard-wrapped paragraph, list item or row of a table."""
    paragraph: list[str] = []
    for block in blocks:
        joined: list[str] = []
        for line in block:
            marker, alone = LIST_MARKER.match(line), _ALONE.match(Marked.of(line).prose)
            starts = (marker and marker[0].strip()) or _NEW_SPEAKER.match(line)
            if paragraph and (alone or starts or "\t" in line.strip()):
                joined.append(Marked.joining(paragraph))
                paragraph = []
            if alone:
                joined.append(line)
            elif paragraph:
                paragraph[-1] = _leading_into(paragraph[-1], line.strip(), tokenizer)
                paragraph.append(line.strip())
            else:
                paragraph.append(line.rstrip())
        yield joined
    yield [Marked.joining(paragraph)] if paragraph else []


def _leading_into(line: str, following: str, tokenizer: Tokenizer) -> str:
    """The vocabulary tells gov-ernment from well-known: a word has fewer pieces than its parts."""
    start, rest = _BROKEN_WORD.search(line), _REST_OF_WORD.match(following)
    if not (start and rest):
        return line + " "
    whole, *parts = (len(tokenizer.split(x)) for x in (start[1] + rest[0], start[1], rest[0]))
    return line[:-1] if start[2] == "\u00ad" or whole < sum(parts) else line
