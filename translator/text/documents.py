"""`markdown` and `paragraphs`: lines that are read together, and not each alone."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from translator.text.keeping.patterns import CUE_TIMES
from translator.text.splitting import LIST_MARKER, Marked
from translator.text.tokenizer import Tokenizer

_ALONE = re.compile(rf"\s*$|\s*#{{1,6}}\s|{CUE_TIMES}")
_BROKEN_WORD = re.compile(r"(?<![^\W\d_])([^\W\d_]+)([-\u2010\u00ad])$")
_REST_OF_WORD = re.compile(r"(?!(?:and|or|to)\s)[^\W\d_]+")  # not as in "pre- and post-war"


def read_document(
    blocks: Iterable[list[str]], tokenizer: Tokenizer, markdown: bool, paragraphs: bool
) -> Iterable[list[str]]:
    if markdown:
        from translator.text.markdown import read_markdown

        return [read_markdown(list(chain.from_iterable(blocks)), paragraphs)]
    return join_paragraphs(blocks, tokenizer) if paragraphs else blocks


def as_document(text: str, tokenizer: Tokenizer, markdown: bool, paragraphs: bool) -> str:
    """The same for one text with line breaks in it."""
    ending = "\r\n" if "\r\n" in text else "\n"
    blocks = read_document(
        [text.replace(ending, "\n").split("\n")], tokenizer, markdown, paragraphs
    )
    lines = list(map(Marked.of, chain.from_iterable(blocks)))
    return Marked(ending.join(lines), ending.join(line.prose for line in lines))


def join_paragraphs(blocks: Iterable[list[str]], tokenizer: Tokenizer) -> Iterator[list[str]]:
    """Makes one line of each hard-wrapped paragraph, list item or row of a table."""
    paragraph: list[str] = []
    for block in blocks:
        joined: list[str] = []
        for line in block:
            marker, alone = LIST_MARKER.match(line), _ALONE.match(line)
            if paragraph and (alone or (marker and marker[0].strip()) or "\t" in line.strip()):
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
